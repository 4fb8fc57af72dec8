// The colour of each cell, and the legend that explains it.

const { classes } = profile.logo;
const UNCOLOURED = "#f1f3f5";

const washes = [UNCOLOURED, ...classes.map(({ colour }) => colour.wash)];

/** Each upper-case letter's place in `washes`, by its character code. */
const washIndex = new Uint8Array(128);
classes.forEach(({ letters }, index) => {
  const alike = isProtein ? letters : letters.replace(/[TU]/, "TU");
  for (const letter of alike) washIndex[letter.charCodeAt(0)] = index + 1;
});

const inkOf = (letter) => classes[washIndex[letter.charCodeAt(0)] - 1].colour.ink;

/** Each wash at each confidence, as a pixel of an image. */
const pixels = washes.map((wash) => {
  const shades = Array.from({ length: 11 }, (_, tenths) => [...channels(shaded(wash, tenths)), 255]);
  return new Uint32Array(Uint8Array.from(shades.flat()).buffer);
});

const CONSERVED_BITS = 0.5;
const isConserved = profile.logo.stacks.map(
  (stack) => stack.reduce((sum, [, bits]) => sum + bits, 0) >= CONSERVED_BITS,
);

/** Which residues in match columns get their colour. */
const COLOURINGS = {
  conserved: (fit, column) => fit <= FAVOURED && isConserved[column],
  favoured: (fit) => fit <= FAVOURED,
  all: () => true,
  different: (fit) => fit !== CONSENSUS,
  none: () => false,
};

function pixelOf(view, letter, symbol, column) {
  const code = letter.charCodeAt(0);
  const isColoured = column >= 0 && view.colours(fitOf(column, code), column);
  return pixels[isColoured ? washIndex[code] : 0][view.shades ? tenthsOf(symbol) : 10];
}

/** To colour-blind readers some washes look grey too, so a doubtful residue is also underlined. */
const isUnderlined = (tenths) => tenths <= 7;

function legendOf(view) {
  const cell = (text, colour) => html("span", { style: `background:${colour}` }, text);
  const cells = (...parts) => html("span", { class: "cells" }, ...parts);
  const entry = (...parts) => html("span", {}, ...parts);
  const ramp = [4, 5, 6, 7, 8, 9, 10].map((tenths) => {
    const swatch = cell("\u00a0", shaded(UNCOLOURED, tenths));
    swatch.classList.toggle("doubtful", isUnderlined(tenths));
    return swatch;
  });
  const swatches = classes.map(({ letters, name, colour }) => [cell(letters, colour.wash), name]);
  return [
    ...(isProtein
      ? swatches.map(([swatch, name]) => entry(cells(swatch), name))
      : [entry(cells(swatches.map(([swatch]) => swatch)), "bases")]),
    entry(cells(cell("–", "#fff")), "deletion"),
    entry(view.places === folded ? html("span", { class: "mark" }) : cells(cell("a", UNCOLOURED)), "insert"),
    ...(view.shades ? [entry("confidence ≤ 0.4", cells(ramp), "1")] : []),
  ];
}
