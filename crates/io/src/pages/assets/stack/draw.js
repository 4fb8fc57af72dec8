// Draws the part of the stack that is in view, so that a frame's cost depends only on the window.

const MONO = getComputedStyle(document.documentElement).getPropertyValue("--mono");
const glyphs = new Map(profile.logo.glyphs.map(([letter, outline]) => [letter, new Path2D(outline)]));
/** Smaller cells have no letters, and their rows no names. */
const LEGIBLE_HEIGHT = 10;

/** Where each track above the rows ends. */
const LOGO_TOP = 12;
const LOGO_BASE = 84;
const DEPTH_BASE = LOGO_BASE + 22;
const STRUCTURE_BASE = DEPTH_BASE + (profile.structure ? 17 : 0);
const HEAD = STRUCTURE_BASE + 24;

const labelOf = (row) => row.name + row.reading;
const nameFont = (cell) => `${Math.min(12, cell.height - 2)}px ${SANS}`;

function text(pen, words, x, y, align, colour) {
  Object.assign(pen, { textAlign: align, fillStyle: colour });
  pen.fillText(words, x, y);
}

function box(pen, colour, ...rectangle) {
  pen.fillStyle = colour;
  pen.fillRect(...rectangle);
}

function clipped(pen, rectangle, draw) {
  pen.save();
  pen.beginPath();
  pen.rect(...rectangle);
  pen.clip();
  draw();
  pen.restore();
}

/** The visible places and rows, and where they lie on the canvas. */
function windowOf({ cell, left, top, width, height, margin, places, rows }) {
  return {
    from: Math.floor(left / cell.width),
    to: Math.min(places.length, Math.ceil((left + width - margin) / cell.width)),
    firstRow: Math.floor(top / cell.height),
    endRow: Math.min(rows.length, Math.ceil((top + height - HEAD) / cell.height)),
    x: (place) => margin + place * cell.width - left,
    y: (row) => HEAD + row * cell.height - top,
  };
}

function draw(canvas, view, scale) {
  const { width, height, margin } = view;
  Object.assign(canvas, { width: Math.round(width * scale), height: Math.round(height * scale) });
  const [pen, seen] = [canvas.getContext("2d"), windowOf(view)];
  pen.scale(scale, scale);
  Object.assign(pen, { textBaseline: "middle", imageSmoothingEnabled: false, font: `11px ${SANS}` });
  box(pen, "#fff", 0, 0, width, height);
  drawTrackNames(pen, view);
  clipped(pen, [margin, 0, width, HEAD], () => {
    drawTracks(pen, view, seen);
    drawRuler(pen, view, seen);
  });
  clipped(pen, [0, HEAD, width, height], () => drawNames(pen, view, seen));
  clipped(pen, [margin, HEAD, width, height], () => {
    drawCells(pen, view, seen);
    if (view.cell.height >= LEGIBLE_HEIGHT) drawLetters(pen, view, seen);
    if (view.cell.height >= LEGIBLE_HEIGHT && view.places === folded) drawInsertMarks(pen, view, seen);
    drawPointer(pen, view, seen);
  });
}

function drawTrackNames(pen, { margin, cell }) {
  box(pen, FAINT, margin - 5, LOGO_TOP, 1, LOGO_BASE - LOGO_TOP);
  for (let bits = 0; bits <= profile.logo.top; bits++) {
    const y = Math.round(LOGO_BASE - (bits * (LOGO_BASE - LOGO_TOP)) / profile.logo.top);
    box(pen, FAINT, margin - 8, y - 1, 4, 1);
    if (bits === 0 || bits === profile.logo.top) text(pen, bits, margin - 11, y, "right", FAINT);
  }
  text(pen, "bits", margin - 11, (LOGO_TOP + LOGO_BASE) / 2, "right", FAINT);
  text(pen, "filled", margin - 11, DEPTH_BASE - 6, "right", FAINT);
  if (profile.structure && cell.height >= LEGIBLE_HEIGHT)
    text(pen, "structure", margin - 11, STRUCTURE_BASE - 6, "right", FAINT);
  text(pen, "column", margin - 11, HEAD - 12, "right", FAINT);
}

function drawTracks(pen, { cell, places }, { from, to, x }) {
  const [perBit, isLegible] = [(LOGO_BASE - LOGO_TOP) / profile.logo.top, cell.height >= LEGIBLE_HEIGHT];
  const gap = isLegible ? 1 : 0;
  pen.font = `${cell.height - 5}px ${MONO}`;
  for (let place = from; place < to; place++) {
    const column = places[place];
    if (column < 0) continue;
    let top = LOGO_BASE;
    for (const [letter, bits] of profile.logo.stacks[column]) {
      top -= bits * perBit;
      pen.save();
      pen.transform((cell.width - gap) / 100, 0, 0, (bits * perBit) / 100, x(place) + gap / 2, top);
      pen.fillStyle = inkOf(letter);
      if (isLegible) pen.fill(glyphs.get(letter), "evenodd");
      else pen.fillRect(0, 0, 100, 100);
      pen.restore();
    }
    box(pen, UNCOLOURED, x(place), DEPTH_BASE, cell.width - gap, -14);
    box(pen, "#c3cad2", x(place), DEPTH_BASE, cell.width - gap, (-14 * depths[column]) / (rows.length || 1));
    const mark = isLegible && profile.structure?.[column];
    if (mark) text(pen, mark, x(place) + cell.width / 2, STRUCTURE_BASE - 6, "center", FAINT);
  }
}

function drawRuler(pen, { cell, places, margin, width }, { from, to, x }) {
  const step = roundStep(Math.max(10, 60 / cell.width));
  pen.font = `11px ${SANS}`;
  for (let place = from; place < to; place++) {
    const [number, middle] = [places[place] + 1, x(place) + cell.width / 2];
    if (number === 0) continue;
    box(pen, FAINT, x(place), HEAD - 2, cell.width, 1);
    const isNumbered = number === 1 || number % step === 0;
    if (isNumbered || number % (step / 2) === 0)
      box(pen, FAINT, Math.floor(middle), HEAD - 2, 1, isNumbered ? -4 : -2);
    if (!isNumbered) continue;
    const half = pen.measureText(number).width / 2;
    text(pen, number, clamp(middle, margin + half, width - half), HEAD - 12, "center", INK);
  }
}

/** A long name loses its middle, since names of reads differ at the end. */
function fitted(pen, name, room) {
  if (pen.measureText(name).width <= room) return name;
  const letters = [...name];
  const cut = (kept) => `${letters.slice(0, kept).join("")}…${letters.slice(-kept).join("")}`;
  let kept = Math.min(letters.length >> 1, Math.floor(room / 8));
  while (kept > 1 && pen.measureText(cut(kept)).width > room) kept--;
  return cut(kept);
}

function drawNames(pen, { cell, rows, margin, pointer }, { firstRow, endRow, y }) {
  if (pointer) box(pen, "#dcecf7", 0, y(pointer.row), margin, cell.height);
  const hasNames = profile.names && cell.height >= LEGIBLE_HEIGHT;
  const step = roundStep(60 / cell.height);
  pen.font = hasNames ? nameFont(cell) : `11px ${SANS}`;
  for (let row = firstRow; row < endRow; row++) {
    const middle = y(row) + cell.height / 2 + 1;
    if (hasNames) text(pen, fitted(pen, labelOf(rows[row]), margin - 24), 16, middle, "left", INK);
    else if ((row + 1) % step === 0)
      text(pen, `row ${grouped(row + 1)}`, margin - 11, middle, "right", FAINT);
  }
}

/** One pixel a cell, enlarged: far quicker than a rectangle for each. */
function drawCells(pen, view, { from, to, firstRow, endRow, x, y }) {
  const [across, down] = [to - from, endRow - firstRow];
  if (across <= 0 || down <= 0) return;
  const image = new ImageData(across, down);
  const cells = new Uint32Array(image.data.buffer);
  for (let row = firstRow; row < endRow; row++) {
    eachCell(view.rows[row], view.places, from, to, (place, letter, symbol, column) => {
      if (letter !== "-")
        cells[(row - firstRow) * across + place - from] = pixelOf(view, letter, symbol, column);
    });
  }
  const small = new OffscreenCanvas(across, down);
  small.getContext("2d").putImageData(image, 0, 0);
  pen.drawImage(small, x(from), y(firstRow), across * view.cell.width, down * view.cell.height);
}

function drawLetters(pen, { cell, rows, places, margin, shades }, { from, to, firstRow, endRow, x, y }) {
  Object.assign(pen, { font: `${cell.width}px ${MONO}`, textAlign: "center" });
  for (let row = firstRow; row < endRow; row++) {
    pen.fillStyle = INK;
    eachCell(rows[row], places, from, to, (place, letter, symbol) => {
      if (shades && isUnderlined(tenthsOf(symbol))) pen.fillRect(x(place), y(row + 1) - 1.5, cell.width, 1.5);
      pen.fillText(letter === "-" ? "–" : letter, x(place) + cell.width / 2, y(row) + cell.height / 2 + 1);
    });
    box(pen, "#fff", x(from), y(row), x(to) - x(from), 1);
    if (places === folded && !rows[row].matches[1])
      text(pen, "unmapped", margin + 3 * cell.width, y(row) + cell.height / 2 + 1, "center", FAINT);
  }
}

/** Flanks get no mark: nearly every row has them. */
function drawInsertMarks(pen, { cell, rows }, { from, to, firstRow, endRow, x, y }) {
  pen.fillStyle = INK;
  for (let row = firstRow; row < endRow; row++) {
    const [first, letters] = rows[row].matches;
    for (const [start] of rows[row].inserts) {
      const column = columnsBefore[start];
      if (column <= Math.max(first, from - 1) || column >= Math.min(first + letters.length, to + 1)) continue;
      pen.fill(new Path2D(`M${x(column) - 3.5} ${y(row)}h7l-3.5 5z`));
    }
  }
}

function drawPointer(pen, { cell, pointer }, { x, y }) {
  if (!pointer || pointer.place < 0) return;
  Object.assign(pen, { strokeStyle: INK, lineWidth: 1.5 });
  pen.strokeRect(x(pointer.place), y(pointer.row) + 0.5, cell.width, cell.height);
}
