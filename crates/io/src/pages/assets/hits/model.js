// The results. A domain is a row of the TSV table. A hit or a target is `{ target, best, domains }`.

const targets = new Map();
const profiles = new Map();
const hits = [];

(await load("domains")).forEach(([query, targetIndex, domain], index) => {
  if (!targets.has(targetIndex)) {
    const { target: name, description, target_length: length } = domain;
    targets.set(targetIndex, {
      name,
      description,
      length,
      isStranded: domain.strand !== ".",
      domains: [],
      colourUses: about.colours.map(() => 0),
    });
  }
  if (!profiles.has(query)) {
    const { profile: name, accession } = domain;
    profiles.set(query, {
      name,
      accession,
      description: about.descriptions[query],
      count: 0,
      targets: new Set(),
    });
  }
  const [target, profile] = [targets.get(targetIndex), profiles.get(query)];
  if (domain.domain === 1) {
    const words = [target.name, target.description, profile.name, profile.accession, profile.description];
    hits.push({ target, best: domain, domains: [], text: words.join(" ").toLowerCase() });
  }
  const hit = hits.at(-1);
  Object.assign(domain, { index, hit, profile });
  if (domain.domain_bits > hit.best.domain_bits) hit.best = domain;
  hit.domains.push(domain);
  target.domains.push(domain);
  profile.count++;
  profile.targets.add(target);
});

// Colours must repeat. From the commonest down, each profile takes the one that its targets have least of.
const commonest = [...profiles.values()].sort((a, b) => b.count - a.count);
commonest.forEach((profile, rank) => {
  const choices = about.colours.map((_, step) => (rank + step) % about.colours.length);
  const clashes = (choice) =>
    [...profile.targets].reduce((sum, target) => sum + target.colourUses[choice], 0);
  const choice = choices.reduce((best, other) => (clashes(other) < clashes(best) ? other : best));
  profile.colour = about.colours[choice];
  for (const target of profile.targets) target.colourUses[choice]++;
});

const hasStrands = hits.some((hit) => hit.target.isStranded);
const unitOf = (target) => (target.isStranded ? "nt" : "aa");

/** The least E-values are all zero, and their bits decide. */
const byEvalue = (a, b) => a.best.evalue - b.best.evalue || b.best.bits - a.best.bits;
const byStrength = (a, b) => b.domain_bits - a.domain_bits;
for (const target of targets.values()) target.domains.sort(byStrength);
hits.sort(byEvalue);

/** One row for each target of these hits, which come best first. */
function byTarget(hits) {
  const rows = new Map();
  for (const { target, best, domains } of hits) {
    if (!rows.has(target)) rows.set(target, { target, best, domains: [] });
    for (const domain of domains) rows.get(target).domains.push(domain);
  }
  return [...rows.values()];
}

const alignmentParts = partsOf("alignments");
const unpackedParts = new Map();

/** A domain's consensus, match line, residues and confidence. Every part but the last is equally long. */
async function alignmentOf({ index }) {
  const size = Number(alignmentParts[0].dataset.count);
  const part = alignmentParts[Math.floor(index / size)];
  if (!unpackedParts.has(part)) unpackedParts.set(part, unpack(part));
  return (await unpackedParts.get(part))[index % size];
}
