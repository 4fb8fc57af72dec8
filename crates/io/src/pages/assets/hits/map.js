// A target's domains, to scale. Nucleotides have the plus strand above their line and the minus strand below.

const SVG = "http://www.w3.org/2000/svg";
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS(SVG, tag), attributes, children);
const label = (x, y, anchor, fill, words) => svg("text", { x, y, "text-anchor": anchor, fill }, words);
const picture = (width, height, ...children) =>
  svg("svg", { width, height, "font-family": SANS, "font-size": 11, role: "img" }, ...children);

const MUTED = { ink: "#a9b1bb", wash: "#eef0f3" };
const spanOf = (domain) => `${grouped(domain.target_start)}–${grouped(domain.target_end)}`;
/** A domain that lacks more of the profile than this at one end is drawn broken there. */
const LACKING_SHARE = 0.1;

/** An arrow along its strand; or in a protein, a box whose ends are round if whole and jagged if not. */
function outlineOf(domain, left, right, top, height) {
  const [reach, half] = [Math.min(5, (right - left) / 3), height / 2];
  if (domain.strand === "+")
    return `M${left} ${top}H${right - reach}l${reach} ${half}l${-reach} ${half}H${left}z`;
  if (domain.strand === "-")
    return `M${right} ${top}H${left + reach}l${-reach} ${half}l${reach} ${half}H${right}z`;
  const end = (lacking, sign) => {
    const [out, along] = [sign * reach, sign * half];
    return lacking > LACKING_SHARE * domain.profile_length
      ? `h${out}${`l${-0.7 * out} ${along / 2}l${0.7 * out} ${along / 2}`.repeat(2)}h${-out}`
      : `q${out} 0 ${out} ${along / 2}v${along}q0 ${along / 2} ${-out} ${along / 2}`;
  };
  const [start, finish] = [
    end(domain.profile_start - 1, -1),
    end(domain.profile_length - domain.profile_end, 1),
  ];
  return `M${left + reach} ${top}H${right - reach}${finish}H${left + reach}${start}z`;
}

const measurer = new OffscreenCanvas(1, 1).getContext("2d");
measurer.font = `11px ${SANS}`;

/** As much of a name as fits, or nothing if that is too little to read. */
function fitted(name, room) {
  if (measurer.measureText(name).width <= room) return name;
  const letters = [...name].slice(0, Math.max(0, room / 4));
  while (letters.length > 2 && measurer.measureText(`${letters.join("")}…`).width > room) letters.pop();
  return letters.length > 2 ? `${letters.join("")}…` : "";
}

function drawDomain({ domain, left, right, isLit, isNamedBeside }, top, height, width) {
  const colour = isLit ? domain.profile.colour : MUTED;
  const [from, to] = [Math.max(left, 0), Math.min(right, width)];
  const name = height >= 12 && fitted(domain.profile.name, to - from - 8);
  const fill = right - left < 4 ? colour.ink : colour.wash;
  const nameAt = (x, anchor, words) => label(x, top + height / 2 + 4, anchor, isLit ? INK : FAINT, words);
  return svg(
    "g",
    { "data-domain": domain.index },
    svg("title", {}, `${domain.profile.name} ${spanOf(domain)}, ${domain.domain_bits} bits`),
    svg("path", { d: outlineOf(domain, left, right, top, height), fill, stroke: colour.ink }),
    isNamedBeside
      ? nameAt(right + 4, "start", domain.profile.name)
      : name && nameAt((from + to) / 2, "middle", name),
  );
}

/**
 * Gives each domain that `x` puts within `width` the first lane of its strand in which it has room. Lit
 * domains go first, and otherwise their order holds. What finds no room is hidden behind the others.
 */
function placed(domains, lit, x, width, laneCount) {
  const [lanes, marks] = [new Map(), []];
  for (const isLit of [true, false]) {
    for (const domain of domains) {
      const [left, end] = [x(domain.target_start - 1), x(domain.target_end)];
      if (end < 0 || left > width || lit.has(domain) !== isLit) continue;
      const right = Math.max(end, left + 1);
      // Neighbours often share a few residues.
      const slack = Math.min(3, (right - left) / 3);
      const from = clamp(Math.floor(left + slack), 0, width);
      const to = clamp(Math.ceil(right - slack), from + 1, width + 1);
      for (let lane = 0; lane < laneCount; lane++) {
        const key = domain.strand + lane;
        if (!lanes.has(key)) lanes.set(key, new Uint8Array(width + 1));
        if (lanes.get(key).subarray(from, to).includes(1)) continue;
        lanes.get(key).fill(1, from, to);
        marks.push({ domain, left, right, isLit, lane, taken: lanes.get(key) });
        break;
      }
    }
  }
  return marks.reverse();
}

/** Puts a name that is too long for its mark to the right of it, if nothing else is there. */
function nameBeside(mark, width) {
  const needed = measurer.measureText(mark.domain.profile.name).width + 8;
  const [from, to] = [Math.ceil(mark.right) + 1, Math.ceil(mark.right + needed)];
  mark.isNamedBeside =
    needed > mark.right - mark.left && to < width && !mark.taken.subarray(from, to).includes(1);
}

const backbone = (from, to, y, dashes = "none") =>
  svg("path", { d: `M${from} ${y}H${to}`, stroke: MUTED.ink, "stroke-width": 2, "stroke-dasharray": dashes });

/** The map in a row of the table, where `width` holds `scale` residues. A longer target is shrunk to fit. */
function smallMap({ target, domains }, width, scale) {
  const x = (position) => 1 + (position * (width - 2)) / Math.max(scale, target.length);
  const shown = target.isStranded ? [...domains].sort(byStrength) : target.domains;
  const marks = placed(shown, new Set(domains), x, width, target.isStranded ? 1 : 2).map((mark) => {
    const protein = mark.lane === 0 ? [9.5, 17] : [29.5, 4];
    const [top, height] = { "+": [2.5, 13], "-": [20.5, 13], ".": protein }[mark.domain.strand];
    return drawDomain(mark, top, height, width);
  });
  return picture(width, 36, backbone(0, x(target.length), 18, target.length > scale ? "4 2" : "none"), marks);
}

/** The map of the residues after `from` and up to `to`, with an axis. */
function largeMap(target, lit, [from, to], width) {
  const [LANE, SIDE] = [22, 8];
  const x = (position) => SIDE + ((position - from) * (width - 2 * SIDE)) / (to - from);
  const marks = placed(target.domains, lit, x, width, 6);
  if (target.isStranded) for (const mark of marks) nameBeside(mark, width);
  const depth = (strand) =>
    1 + Math.max(0, ...marks.filter((mark) => mark.domain.strand === strand).map((mark) => mark.lane));
  const line = target.isStranded ? 10 + LANE * depth("+") : 20;
  const axis = line + LANE * depth(target.isStranded ? "-" : ".") + (target.isStranded ? 10.5 : -4.5);
  const shapes = marks.map((mark) => {
    const away = LANE * mark.lane;
    const top = { "+": line - 21.5 - away, "-": line + 4.5 + away, ".": line - 8.5 + away }[
      mark.domain.strand
    ];
    return drawDomain(mark, top, 17, width);
  });
  const ticks = [svg("path", { d: `M${x(from)} ${axis}H${x(to)}`, stroke: FAINT })];
  const step = roundStep((90 * (to - from)) / width);
  for (let mark = Math.ceil(from / step) * step; mark <= to; mark += step) {
    const [position, at] = [Math.max(mark, 1), x(Math.max(mark, 1) - 0.5)];
    const half = measurer.measureText(grouped(position)).width / 2;
    ticks.push(
      svg("path", { d: `M${at} ${axis}v4`, stroke: FAINT }),
      label(clamp(at, half, width - half), axis + 16, "middle", FAINT, grouped(position)),
    );
  }
  return picture(width, Math.ceil(axis) + 20, backbone(x(from), x(to), line), shapes, ticks);
}
