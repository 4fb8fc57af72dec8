// The alignment. A match column counts among the profile's columns, and a place among all that are shown.

const { profile } = about;
const rows = await load("rows");
const columnCount = profile.fits.length;
const isProtein = profile.alphabet === "protein";
const hasConfidence = rows.some((row) => row.matches[2] !== "");
const [CONSENSUS, FAVOURED] = [0, 1];

/** How well an upper-case letter suits a match column; lower is better. */
const fitOf = (column, code) => profile.fits[column].charCodeAt(code - 65) - 48;

/** For each place of the whole grid, the number of match columns before it. */
const columnsBefore = new Int32Array(about.columns.length);
/** With inserts shown, each place's match column, or -1. */
const unfolded = new Int32Array(about.columns.length);
for (let place = 0, column = 0; place < unfolded.length; place++) {
  columnsBefore[place] = column;
  unfolded[place] = about.columns[place] === "-" ? column++ : -1;
}
const folded = Int32Array.from(profile.fits.keys());

/** The number of rows that have a residue in each match column. */
const depths = new Uint32Array(columnCount);
for (const row of rows) {
  const [start, letters] = row.matches;
  let [residues, identical] = [0, 0];
  for (let at = 0; at < letters.length; at++) {
    const code = letters.charCodeAt(at);
    if (code < 65) continue;
    depths[start + at]++;
    residues++;
    if (fitOf(start + at, code) === CONSENSUS) identical++;
  }
  row.identity = identical / Math.max(residues, 1);
  row.text = `${row.name} ${row.description}`.toLowerCase();
}

const ORDERS = {
  input: () => 0,
  name: nameOrder(rows),
  start: (a, b) => a.matches[0] - b.matches[0] || b.matches[1].length - a.matches[1].length,
  identity: (a, b) => b.identity - a.identity,
};

/** Calls `visit(place, letter, confidence, column)` for a row's cells in the places `from` up to `to`. */
function eachCell(row, places, from, to, visit) {
  const [first, letters, symbols] = row.matches;
  for (let place = from; place < to; place++) {
    const at = places[place] - first;
    if (at >= 0 && at < letters.length) visit(place, letters[at], symbols[at], places[place]);
  }
  if (places === folded) return;
  for (const [start, letters, symbols] of row.inserts) {
    for (let place = Math.max(start, from); place < Math.min(start + letters.length, to); place++) {
      visit(place, letters[place - start], symbols[place - start], -1);
    }
  }
}

/** The residues of a row that lie just before a match column. */
function insertedBefore(row, column) {
  const inserts = row.inserts.filter(([start]) => columnsBefore[start] === column);
  return inserts.map(([, letters]) => letters).join("");
}
