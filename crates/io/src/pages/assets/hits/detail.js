// What opens below a row: the target's map, which zooms, and the alignments.

const ALIGNMENTS_AT_ONCE = 10;
const LEAST_VIEW = 60;

/** Text with a span for each run of letters whose attributes are alike. */
function painted(letters, attributesAt) {
  const runs = [];
  [...letters].forEach((letter, at) => {
    const [attributes, last] = [attributesAt(at), runs.at(-1)];
    if (JSON.stringify(attributes) === JSON.stringify(last?.attributes)) last.text += letter;
    else runs.push({ attributes, text: letter });
  });
  return runs.map(({ attributes, text }) => html("span", attributes, text));
}

const confidenceStyle = (tenths) =>
  tenths === 10 ? { class: "sure" } : { style: `background:${shaded("#ffffff", tenths)}` };

/** The blocks of `search --format pairs`, wrapped to `room` characters. */
function blocksOf(domain, lines, room) {
  const names = [domain.profile.name, domain.target].map((name) => [...name].slice(0, 20).join(""));
  const nameWidth = Math.max(...names.map((name) => name.length));
  const digits = String(Math.max(domain.target_end, domain.profile_end)).length;
  const across = 10 * Math.max(1, Math.floor((room - nameWidth - 2 * digits - 3) / 10));
  const margin = (name = "", number = "") => `${name.padEnd(nameWidth)} ${String(number).padStart(digits)} `;
  const sign = domain.strand === "-" ? -1 : 1;
  const ends = sign < 0 ? [domain.target_end, domain.target_start] : [domain.target_start, domain.target_end];
  let [column, position] = [domain.profile_start, ends[0]];
  const blocks = [];
  for (let at = 0; at < lines[0].length; at += across) {
    const [consensus, match, residues, confidence] = lines.map((line) => line.slice(at, at + across));
    const [columns, letters] = [consensus.replaceAll(".", "").length, residues.replaceAll("-", "").length];
    const next = position + sign * letters * (domain.frame === null ? 1 : 3);
    // Where a frameshift lies is not recorded, so only the two ends are certain.
    const isCounted = letters > 0 && !domain.frameshifts;
    const first = at === 0 || isCounted ? position : "";
    const last = at + across >= lines[0].length ? ends[1] : isCounted ? next - sign : "";
    const kindAt = (at) =>
      consensus[at] === "." ? "inserted" : ({ " ": "", "+": "favoured" }[match[at]] ?? "identical");
    blocks.push(
      html(
        "pre",
        {},
        [
          margin(names[0], columns ? column : ""),
          html("span", {}, consensus),
          ` ${columns ? column + columns - 1 : ""}\n`,
        ],
        `${margin()}${match}\n`,
        margin(names[1], first),
        painted(residues, (at) => ({ class: kindAt(at) })),
        ` ${last}\n${margin()}`,
        painted(confidence, (at) => confidenceStyle(tenthsOf(confidence[at]))),
      ),
    );
    [column, position] = [column + columns, next];
  }
  return blocks;
}

async function alignmentSection(domain, room) {
  const { profile, strand, frame, frameshifts } = domain;
  const facts = [
    spanOf(domain) +
      (frame !== null
        ? `, frame ${frame > 0 ? "+" : "−"}${Math.abs(frame)}`
        : { "+": ", plus strand", "-": ", minus strand", ".": "" }[strand]),
    frameshifts && counted(frameshifts, "frameshift"),
    `columns ${domain.profile_start}–${domain.profile_end} of ${domain.profile_length}`,
    `${domain.domain_bits.toFixed(1)} bits`,
    `E ${evalueText(domain.domain_evalue)}`,
    `${percent(domain.identity)} identical`,
    profile.accession !== profile.name && profile.accession,
    profile.description,
  ];
  const heading = html("h2", {}, html("b", {}, profile.name), facts.filter(Boolean).join(" · "));
  return html("section", {}, heading, blocksOf(domain, await alignmentOf(domain), room));
}

function characterWidth() {
  const sample = document.body.appendChild(html("pre", { style: "position:absolute" }, "0".repeat(100)));
  const { width } = sample.getBoundingClientRect();
  sample.remove();
  return width / 100;
}

/** The alignments of some domains, a few at a time. */
async function alignmentList(domains, width) {
  const [shown, rest] = [domains.slice(0, ALIGNMENTS_AT_ONCE), domains.slice(ALIGNMENTS_AT_ONCE)];
  const room = width / characterWidth();
  const sections = await Promise.all(shown.map((domain) => alignmentSection(domain, room)));
  const onclick = async ({ target: button }) => {
    button.disabled = true;
    button.replaceWith(await alignmentList(rest, width));
  };
  return html(
    "div",
    {},
    sections,
    rest.length > 0 && html("button", { onclick }, `Show more (${grouped(rest.length)} left)`),
  );
}

/** The panel for a row, with `width` pixels inside. */
function detailOf({ target, domains }, width) {
  const [map, alignments] = [html("div"), html("div")];
  let [range, lit] = [[0, target.length], null];

  const look = (middle, span) => {
    span = Math.round(Math.min(Math.max(span, LEAST_VIEW), target.length));
    const from = Math.round(clamp(middle - span / 2, 0, target.length - span));
    range = [from, from + span];
    map.replaceChildren(largeMap(target, lit, range, width));
  };
  const move = (shift, factor) => {
    const span = range[1] - range[0];
    look(range[0] + span * (0.5 + shift), span * factor);
  };
  const pick = async (domains) => {
    const picked = (lit = new Set(domains));
    const [{ target_start: start, target_end: end }] = domains;
    // One hit in a genome is a speck, so it is shown among its neighbours.
    const isSpeck = domains.length === 1 && 50 * (end - start) < range[1] - range[0];
    if (isSpeck && target.isStranded) look((start + end) / 2, 10 * (end - start));
    else move(0, 1);
    const ordered = [...domains].sort(
      target.isStranded ? byStrength : (a, b) => a.target_start - b.target_start,
    );
    const list = await alignmentList(ordered, width);
    if (lit === picked) alignments.replaceChildren(list);
  };
  map.onclick = (event) => {
    const index = Number(event.target.closest("g")?.dataset.domain);
    const domain = target.domains.find((domain) => domain.index === index);
    if (domain) pick([domain]);
  };
  const saveMap = () => {
    const text = new XMLSerializer().serializeToString(map.firstChild);
    save(new Blob([text], { type: "image/svg+xml" }), `${target.name}.svg`);
  };

  const button = (text, name, onclick) => html("button", { "aria-label": name, title: name, onclick }, text);
  const buttons = [
    button("‹", "Move left", () => move(-0.5, 1)),
    button("›", "Move right", () => move(0.5, 1)),
    button("−", "Zoom out", () => move(0, 3)),
    button("+", "Zoom in", () => move(0, 1 / 3)),
    button("Whole", "Show the whole target", () => look(0, target.length)),
    button("Save SVG", "Save the map as SVG", saveMap),
  ];
  const caption = html("span", {}, html("b", {}, target.name), ` ${target.description}`);
  pick(domains);
  return html(
    "div",
    { class: "panel" },
    html("div", { class: "tools" }, caption, html("span", { class: "group right" }, buttons)),
    map,
    alignments,
  );
}
