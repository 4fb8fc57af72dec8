// The table: filters, order and pages. Only one page of rows is ever in the document.

const PAGE_ROWS = 100;
/** The room that a cell's padding takes from a row's map, and that the panel's takes from its own. */
const MAP_INSET = 36;
const PANEL_INSET = 62;

const table = byId("table");
const state = { rows: [], sorter: EVALUE, isReversed: false, page: 0 };
/** The open rows, each known by its best domain, which outlasts filtering and sorting. */
const opened = new Set();
const columns = () => COLUMNS[byId("grouping").value];

/** What a field holds, or `usual` if that is nothing or no number. */
function numberIn(id, usual) {
  const text = byId(id).value.trim();
  const isBad = Number.isNaN(Number(text));
  byId(id).setAttribute("aria-invalid", isBad);
  return text === "" || isBad ? usual : Number(text);
}

function select() {
  const [isWanted, strand] = [matcher(byId("find").value), byId("strand").value];
  const [evalue, coverage] = [numberIn("evalue", Infinity), numberIn("coverage", 0) / 100];
  const passes = ({ best, text }) =>
    best.evalue <= evalue &&
    best.coverage >= coverage &&
    (!strand || best.strand === strand) &&
    isWanted(text);
  const kept = hits.filter(passes);
  state.rows = columns() === COLUMNS.target ? byTarget(kept) : kept;
  if (!columns().includes(state.sorter)) Object.assign(state, { sorter: EVALUE, isReversed: false });
  const { order } = state.sorter;
  state.rows.sort(state.isReversed ? (a, b) => order(b, a) : order);
  turnTo(0);
}

function turnTo(page) {
  state.page = page;
  render();
  byId("scroller").scrollTop = 0;
}

function headingOf(column) {
  const onclick = () => {
    Object.assign(state, { sorter: column, isReversed: state.sorter === column && !state.isReversed });
    select();
    table.querySelector("th[aria-sort] button").focus();
  };
  const attributes = { class: column.kind ?? "", style: `width:${column.width}`, scope: "col" };
  if (column === state.sorter)
    attributes["aria-sort"] = state.isReversed === !column.isFalling ? "descending" : "ascending";
  return html("th", attributes, html("button", { onclick }, column.name));
}

function setOpen(element, row, isOpen) {
  opened[isOpen ? "add" : "delete"](row.best);
  element.classList.toggle("open", isOpen);
  element.querySelector(".opener").setAttribute("aria-expanded", isOpen);
  if (!isOpen) return element.nextSibling.remove();
  const panel = detailOf(row, table.clientWidth - PANEL_INSET);
  element.after(html("tr", { class: "detail" }, html("td", { colspan: element.cells.length }, panel)));
}

/** The residues across a map. One giant must not shrink the rest of the page to specks. */
function scaleOf(rows) {
  const lengths = rows.map((row) => row.target.length).sort((a, b) => a - b);
  return lengths.findLast((length) => length <= 3 * lengths[lengths.length >> 1]);
}

function scaleBar(scale, width, unit) {
  const length = roundStep(scale / 8);
  const end = 1 + (length * (width - 2)) / scale;
  return picture(
    width,
    14,
    svg("path", { d: `M1 3v8M1 7H${end}m0-4v8`, stroke: FAINT }),
    label(end + 6, 11, "start", FAINT, `${grouped(length)} ${unit}`),
  );
}

function render() {
  const { rows, page } = state;
  const shown = rows.slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS);
  const [mapHeading, body] = [html("th", { class: "map", scope: "col" }), html("tbody")];
  table.replaceChildren(html("thead", {}, html("tr", {}, columns().map(headingOf), mapHeading)), body);
  const [width, scale] = [Math.max(60, mapHeading.clientWidth - MAP_INSET), scaleOf(shown)];
  if (scale) mapHeading.append(scaleBar(scale, width, unitOf(shown[0].target)));
  for (const row of shown) {
    const cells = columns().map((column) => html("td", { class: column.kind ?? "" }, column.cell(row)));
    const element = html(
      "tr",
      { class: "row" },
      cells,
      html("td", { class: "map" }, smallMap(row, width, scale)),
    );
    element.onclick = () => getSelection().isCollapsed && setOpen(element, row, !opened.has(row.best));
    body.append(element);
    if (opened.has(row.best)) setOpen(element, row, true);
  }
  const [before, whole] = [page * PAGE_ROWS, counted(rows.length, byId("grouping").value)];
  byId("range").textContent =
    rows.length > PAGE_ROWS ? `${grouped(before + 1)}–${grouped(before + shown.length)} of ${whole}` : whole;
  byId("first").disabled = byId("previous").disabled = page === 0;
  byId("next").disabled = byId("last").disabled = before + PAGE_ROWS >= rows.length;
  byId("empty").hidden = rows.length > 0;
}

function legend() {
  const entry = (...parts) => html("span", {}, ...parts);
  const swatch = (attributes) => html("span", { ...attributes, class: `swatch ${attributes.class ?? ""}` });
  const colours = commonest.length > about.colours.length ? [] : commonest;
  const shape = (fields, height = 12) => {
    const domain = { strand: ".", profile_start: 1, profile_end: 2, profile_length: 2, ...fields };
    const d = outlineOf(domain, 1, 25, 7 - height / 2, height);
    return picture(26, 14, svg("path", { d, fill: MUTED.wash, stroke: FAINT }));
  };
  return [
    ...colours.map((profile) => entry(swatchOf(profile), fitted(profile.name, 160))),
    ...(hasStrands
      ? [
          entry(shape({ strand: "+" }), "plus strand, above"),
          entry(shape({ strand: "-" }), "minus strand, below"),
        ]
      : [
          entry(shape({}), "whole domain"),
          entry(shape({ profile_end: 1 }), "lacks an end of the profile"),
          entry(shape({}, 4), "overlaps a better one"),
        ]),
    entry(picture(26, 14, backbone(0, 26, 7, "4 2")), "shrunk to fit"),
    entry(html("b", {}, "Alignments")),
    ...["identical", "favoured", "inserted"].map((kind) => entry(swatch({ class: kind }), kind)),
    entry(swatch({ style: `background:${shaded("#ffffff", 5)}` }), "unsure"),
  ];
}

reveal();
if (hits.length === 0) {
  byId("tools").hidden = byId("legend").hidden = true;
  Object.assign(byId("empty"), {
    hidden: false,
    textContent: "No hits: nothing passed the thresholds of this search.",
  });
} else {
  const domainCount = commonest.reduce((sum, profile) => sum + profile.count, 0);
  const domains = domainCount > hits.length ? `, with ${counted(domainCount, "domain")}` : "";
  byId("summary").textContent =
    `${counted(hits.length, "hit")} of ${counted(profiles.size, "profile")} on ${counted(targets.size, "target")}${domains}`;
  byId("empty").textContent = "No hits pass these filters.";
  byId("legend").append(...legend());
  byId("strand").parentElement.hidden = !hasStrands;
  byId("grouping").value = profiles.size > 1 && targets.size > 1 && !hasStrands ? "target" : "hit";
  for (const id of ["find", "evalue", "coverage", "strand"]) byId(id).oninput = select;
  byId("grouping").oninput = () => {
    opened.clear();
    select();
  };
  byId("first").onclick = () => turnTo(0);
  byId("previous").onclick = () => turnTo(state.page - 1);
  byId("next").onclick = () => turnTo(state.page + 1);
  byId("last").onclick = () => turnTo(Math.ceil(state.rows.length / PAGE_ROWS) - 1);
  select();
  let drawnWidth = table.clientWidth;
  new ResizeObserver(() => {
    if (table.clientWidth !== drawnWidth) requestAnimationFrame(render);
    drawnWidth = table.clientWidth;
  }).observe(table);
}
