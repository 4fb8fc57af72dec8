// The table's columns. `order` is that of the first click, which puts the best or the first on top.

const percent = (share) => `${Math.round(100 * share)}%`;
const evalueText = (value) =>
  value === 0 ? "0" : value < 0.001 ? value.toExponential(1) : String(Number(value.toPrecision(2)));
const line = (text, kind = "") => html("div", { class: kind, title: text ?? "" }, text);
const falling = (value) => ({ order: (a, b) => value(b) - value(a), isFalling: true, kind: "number" });

const swatchOf = ({ colour }) =>
  html("span", { class: "swatch", style: `background:${colour.wash};border-color:${colour.ink}` });

/** Each profile once, with its colour and count, in the order of the target. */
function profileList(domains) {
  const counts = new Map();
  for (const { profile } of [...domains].sort((a, b) => a.target_start - b.target_start)) {
    counts.set(profile, (counts.get(profile) ?? 0) + 1);
  }
  const first = [...counts].slice(0, 30);
  const names = first.map(([{ name }, count]) => (count > 1 ? `${name} ×${grouped(count)}` : name));
  const entries = first.map(([profile], at) => html("span", {}, swatchOf(profile), names[at]));
  return html("div", { class: "profiles", title: names.join(", ") }, entries);
}

const strandMark = (domain) => ({ "+": " (+)", "-": " (−)", ".": "" })[domain.strand];

function coverageBar({ profile_start: start, profile_end: end, profile_length: length }) {
  const style = `margin-left:${(100 * (start - 1)) / length}%;width:${(100 * (end - start + 1)) / length}%`;
  return html(
    "div",
    { class: "share", title: `columns ${start}–${end} of ${length}` },
    html("div", { style }),
  );
}

const [targetOrder, profileOrder] = [targets, profiles].map((things) => nameOrder([...things.values()]));

const longestTarget = hits.reduce((most, { target }) => Math.max(most, target.length), 0);

const TARGET = {
  name: "Target",
  width: "18%",
  order: (a, b) => targetOrder(a.target, b.target),
  cell: ({ target }) => [
    html("button", { class: "opener", "aria-expanded": false, title: target.name }, target.name),
    line(target.description, "minor"),
  ],
};
const PROFILE = {
  name: "Profile",
  width: "14%",
  order: (a, b) => profileOrder(a.best.profile, b.best.profile),
  cell: ({ best: { profile } }) => [
    line(profile.name),
    line(profile.description ?? profile.accession, "minor"),
  ],
};
const EVALUE = {
  name: "E-value",
  width: "80px",
  kind: "number",
  order: byEvalue,
  cell: ({ best }) => evalueText(best.evalue),
};
const BITS = {
  name: "Bits",
  width: "62px",
  ...falling(({ best }) => best.bits),
  cell: ({ best }) => best.bits.toFixed(1),
};
const COVERAGE = {
  name: "Coverage",
  width: "90px",
  ...falling(({ best }) => best.coverage),
  cell: ({ best }) => [percent(best.coverage), coverageBar(best)],
};
const IDENTITY = {
  name: "Identity",
  width: "76px",
  ...falling(({ best }) => best.identity),
  cell: ({ best }) => percent(best.identity),
};
const POSITION = {
  name: "Position",
  width: `${Math.max(130, 50 + 15 * grouped(longestTarget).length)}px`,
  kind: "number",
  order: (a, b) => a.best.target_start - b.best.target_start,
  cell: ({ target, best, domains }) => [
    spanOf(best) + strandMark(best),
    line(`${domains.length > 1 ? `+${domains.length - 1} more, ` : ""}of ${grouped(target.length)}`, "minor"),
  ],
};
const COUNT = {
  name: "Domains",
  width: "86px",
  ...falling((row) => row.domains.length),
  cell: (row) => grouped(row.domains.length),
};
const LENGTH = {
  name: "Length",
  width: "92px",
  ...falling((row) => row.target.length),
  cell: (row) => grouped(row.target.length),
};
const PROFILES = {
  ...PROFILE,
  name: "Profiles",
  width: "20%",
  cell: ({ domains, best: { profile } }) => {
    const best = domains.every((domain) => domain.profile === profile)
      ? profile.description
      : `best: ${profile.name}`;
    return [profileList(domains), line(best, "minor")];
  },
};

const COLUMNS = {
  hit: [TARGET, PROFILE, EVALUE, BITS, COVERAGE, IDENTITY, POSITION],
  target: [TARGET, PROFILES, EVALUE, BITS, COUNT, LENGTH],
};
