// What every page needs. Users' text reaches the document only as text nodes and attribute values.

const INK = "#1c2128";
const FAINT = "#57606a";
const RULE = "#d5d9de";
const SANS = "Helvetica, Arial, 'Liberation Sans', sans-serif";

const byId = (id) => document.getElementById(id);
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
const grouped = new Intl.NumberFormat("en").format;
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/** An order of named things, in which `read9` precedes `read10`. Collating is slow, so it is done once. */
function nameOrder(things) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  let isRanked = false;
  return (a, b) => {
    if (!isRanked)
      [...things].sort((a, b) => compare(a.name, b.name)).forEach((thing, rank) => (thing.rank = rank));
    isRanked = true;
    return a.rank - b.rank;
  };
}

/** Attributes that start with `on` are listeners. Children are nodes or text; false ones are skipped. */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

/** The items in one element of data. */
function unpack(part) {
  const packed = atob(part.textContent);
  const bytes = new Uint8Array(packed.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = packed.charCodeAt(at);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

const partsOf = (name) => [...document.querySelectorAll(`script.${name}`)];
const load = async (name) => (await Promise.all(partsOf(name).map(unpack))).flat();

/** A test for lower-case text: whether it has every word of the query. */
function matcher(query) {
  const words = query.toLowerCase().split(/\s+/);
  return (text) => words.every((word) => text.includes(word));
}

const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/** The colour that lies `share` of the way from one to another. */
function mix(from, to, share) {
  const ends = channels(to);
  const blend = channels(from).map((start, at) => Math.round(start + share * (ends[at] - start)));
  return `#${blend.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

/** A confidence symbol in tenths. What has none counts as sure. */
const tenthsOf = (symbol) => (symbol >= "0" && symbol <= "9" ? Number(symbol) : 10);

/** Doubt turns a colour grey, and is at its darkest from four tenths down. */
const shaded = (colour, tenths) => mix(colour, "#929aa4", 0.9 * Math.min(1, (10 - tenths) / 6) ** 0.9);

/** The least of 1, 2, 5, 10, 20 and so on that is at least `least`. */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least);
}

function save(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function reveal() {
  byId("notice").remove();
  document.body.setAttribute("aria-busy", "false");
}

const [about] = await load("about");
