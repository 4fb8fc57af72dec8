// The controls, scrolling, and the line that describes the cell under the pointer.

const CELLS = [
  [1, 1],
  [2, 2],
  [4, 5],
  [8, 11],
  [10, 14],
  [12, 17],
  [16, 22],
].map(([width, height]) => ({ width, height }));
/** Browsers lay out nothing much larger, so beyond this the scroll bars move the view by more than a pixel. */
const LARGEST_EXTENT = 8_000_000;
const PADDING = 16;

const [scroller, canvas] = [byId("scroller"), byId("canvas")];
const view = { cell: CELLS[5], places: folded, rows, left: 0, top: 0, pointer: null };
const longestLabels = rows
  .map(labelOf)
  .sort((a, b) => b.length - a.length)
  .slice(0, 200);
/** The pixels that the view moves for each that the scroller does. */
const gearing = { left: 1, top: 1 };
let isPinned = false;
let frame = 0;

function redraw() {
  frame ||= requestAnimationFrame(() => {
    frame = 0;
    draw(canvas, view, devicePixelRatio);
  });
}

function marginFor(width) {
  const pen = canvas.getContext("2d");
  pen.font = nameFont(view.cell);
  const labels = profile.names && view.cell.height >= LEGIBLE_HEIGHT ? longestLabels : [];
  const needed = Math.max(0, ...labels.map((label) => pen.measureText(label).width));
  return Math.ceil(clamp(needed + 25, 84, Math.min(300, width / 3)));
}

function layOut() {
  view.margin = marginFor(scroller.offsetWidth);
  const whole = {
    width: view.margin + view.places.length * view.cell.width + PADDING,
    height: HEAD + view.rows.length * view.cell.height + PADDING,
  };
  for (const side in whole) byId("extent").style[side] = `${Math.min(whole[side], LARGEST_EXTENT)}px`;
  // The canvas must not itself call for scroll bars while their room is measured.
  Object.assign(canvas.style, { width: 0, height: 0 });
  Object.assign(view, { width: scroller.clientWidth, height: scroller.clientHeight });
  for (const [edge, side] of [
    ["left", "width"],
    ["top", "height"],
  ]) {
    canvas.style[side] = `${view[side]}px`;
    gearing[edge] = Math.max(1, (whole[side] - view[side]) / (LARGEST_EXTENT - view[side]));
  }
  follow();
}

function follow() {
  view.left = Math.round(scroller.scrollLeft * gearing.left);
  view.top = Math.round(scroller.scrollTop * gearing.top);
  redraw();
}

/** Makes a change and keeps the same row and match column in the top left corner. */
function reshape(change) {
  follow();
  const [place, row] = [Math.floor(view.left / view.cell.width), view.top / view.cell.height];
  const column = view.places === folded ? place : columnsBefore[place];
  change();
  layOut();
  const left = Math.max(0, view.places.indexOf(column)) * view.cell.width;
  scroller.scrollTo((place && left) / gearing.left, (row * view.cell.height) / gearing.top);
  follow();
}

function readControls() {
  const isWanted = matcher(byId("find").value);
  view.rows = rows.filter((row) => isWanted(row.text)).sort(ORDERS[byId("order").value]);
  view.colours = COLOURINGS[byId("colour").value];
  view.shades = hasConfidence && byId("confidence").checked;
  const places = byId("inserts").checked ? unfolded : folded;
  if (places !== view.places) reshape(() => (view.places = places));
  const shown = view.rows.length < rows.length ? `${grouped(view.rows.length)} of ` : "";
  const facts = [
    shown + counted(rows.length, "sequence"),
    counted(columnCount, "match column"),
    profile.note,
  ];
  byId("summary").textContent = facts.filter(Boolean).join(" · ");
  byId("legend").replaceChildren(...legendOf(view));
  isPinned = false;
  point(null);
  layOut();
}

function zoom(steps) {
  const level = CELLS.indexOf(view.cell) + steps;
  reshape(() => (view.cell = CELLS[level]));
  byId("smaller").disabled = level === 0;
  byId("larger").disabled = level === CELLS.length - 1;
}

/** The row and place under the pointer. The place is -1 beside the cells. */
function pointerAt({ offsetX, offsetY }) {
  const row = Math.floor((offsetY - HEAD + view.top) / view.cell.height);
  const place = Math.floor((offsetX - view.margin + view.left) / view.cell.width);
  if (offsetY < HEAD || row >= view.rows.length) return null;
  return { row, place: offsetX < view.margin || place >= view.places.length ? -1 : place };
}

function describeCell(row, place) {
  const column = view.places[place];
  const facts = [column < 0 ? `insert after column ${columnsBefore[place]}` : `column ${column + 1}`];
  eachCell(row, view.places, place, place + 1, (_, letter, symbol) => {
    facts.push(letter === "-" ? "deleted" : letter.toUpperCase());
    if (symbol && letter !== "-") facts.push(`confidence ${(tenthsOf(symbol) / 10).toFixed(1)}`);
  });
  const inserted = view.places === folded ? insertedBefore(row, column + 1) : "";
  if (inserted) facts.push(`then ${inserted.length} unmatched: ${inserted.replace(/(.{30}).+/, "$1…")}`);
  return facts.join(", ");
}

function point(pointer) {
  view.pointer = pointer;
  const row = pointer && view.rows[pointer.row];
  const hint = (words) => html("span", { class: "hint" }, words);
  const parts = row
    ? [
        html("span", {}, html("b", {}, labelOf(row))),
        pointer.place >= 0 && html("span", {}, describeCell(row, pointer.place)),
        hint(row.matches[1] ? `${Math.round(100 * row.identity)}% identical to the consensus` : "unmapped"),
        hint(row.description),
      ]
    : [hint("Point at a residue to describe it, and click to keep the description.")];
  byId("status").replaceChildren(...parts.filter(Boolean));
  redraw();
}

/** Along one side, where the cells that are wholly in view start, and the pixels that they take. */
function wholeCells(offset, room, size, count) {
  const first = Math.ceil(offset / size);
  return [first * size, size * (Math.min(count, Math.floor((offset + room) / size)) - first)];
}

function savePicture() {
  const { cell, margin } = view;
  const [left, across] = wholeCells(view.left, view.width - margin, cell.width, view.places.length);
  const [top, down] = wholeCells(view.top, view.height - HEAD, cell.height, view.rows.length);
  const picture = html("canvas");
  draw(picture, { ...view, left, top, width: margin + across, height: HEAD + down, pointer: null }, 3);
  picture.toBlob((blob) => save(blob, `${profile.name}.png`));
}

byId("name").textContent = profile.name;
byId("colour").value = isProtein ? "conserved" : "all";
byId("confidence").parentElement.hidden = !hasConfidence;
// Among many rows, someone has an insert nearly everywhere, and the padding would hide the rest.
byId("inserts").checked = unfolded.length <= 1.25 * columnCount;
for (const id of ["find", "order", "colour", "confidence", "inserts"]) byId(id).oninput = readControls;
byId("smaller").onclick = () => zoom(-1);
byId("larger").onclick = () => zoom(1);
byId("save").onclick = savePicture;
scroller.onscroll = follow;
canvas.onpointermove = (event) => isPinned || point(pointerAt(event));
canvas.onpointerleave = () => isPinned || point(null);
canvas.onclick = (event) => {
  const pointer = pointerAt(event);
  const isSame = pointer?.row === view.pointer?.row && pointer?.place === view.pointer?.place;
  isPinned = pointer !== null && !(isPinned && isSame);
  point(pointer);
};
reveal();
readControls();
// Amplicons and fragments may all lie far from the first column.
const deepest = depths.reduce((most, depth) => Math.max(most, depth));
const start = view.places.indexOf(depths.findIndex((depth) => 2 * depth >= deepest)) * view.cell.width;
if (start > view.width / 2) scroller.scrollLeft = (start - 5 * view.cell.width) / gearing.left;
new ResizeObserver(layOut).observe(scroller, { box: "border-box" });
