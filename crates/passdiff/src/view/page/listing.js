// The IR in columns: lines with their marks and their places, and remarks below them.

/** Unchanged lines that stay in view on each side of a change. */
const CONTEXT = 3;

const IR_COLOURS = [
  [/^%/, "local"],
  [/^@/, "global"],
  [/^[!#]/, "metadata"],
  [/^(-?\d|"|(true|false|null|undef|poison|zeroinitializer)$)/, "constant"],
  [/^(i\d+|ptr|void|half|float|double|label)$/, "type"],
];

/** By a listing's key, the rows that the reader has unfolded. */
const unfolded = new Map();

function coloured(word) {
  const colour = IR_COLOURS.find(([pattern]) => pattern.test(word));
  return colour ? html("span", { class: colour[1] }, word) : word;
}

function code(cell) {
  const { text } = cell.line;
  if (labelOf(text)) return html("code", {}, html("b", {}, text));
  if (cell.kind !== "changed") return html("code", {}, wordsOf(text).map(coloured));
  const marked = ({ word, isOwn }) => (isOwn ? html("mark", {}, coloured(word)) : coloured(word));
  return html("code", {}, markedWords(cell).map(marked));
}

/** Leads to the line in the source. */
function placeLink(entry, place) {
  const home = entry.home(place);
  if (!home) return undefined;
  const title = entry.chains[place].map((it) => it.id).join(", inlined at ");
  const words = home.file === entry.mainFile ? `${home.line}` : home.id;
  return link({ view: "source", line: home.id }, { class: "place", title }, words);
}

/** Gathers each long run of rows that are far from any wanted one into one `{ folded }`. */
function foldRows(rows, isWanted, isShown) {
  const wanted = rows.map((row) => Boolean(isWanted(row)));
  if (!wanted.includes(true)) return rows;
  const isNear = (at) => wanted.slice(Math.max(at - CONTEXT, 0), at + CONTEXT + 1).includes(true);
  const items = [];
  rows.forEach((row, at) => {
    if (at === 0 || isNear(at) || isShown(row)) items.push(row);
    else if (items.at(-1).folded) items.at(-1).folded.push(row);
    else items.push({ index: row.index, folded: [row] });
  });
  return items.flatMap((item) => (item.folded?.length <= CONTEXT ? item.folded : item));
}

const rowsOf = ({ entry, columns, ignoresNames }) =>
  alignRows(columns.map(({ state }, at) => (state || !at ? entry.version(state?.version ?? null).lines : null)), ignoresNames);

/** Whether a cell is of the line of source, or is the label of the block, that the address names. */
const isChosen = ({ entry, address: { block, line } }, cell) =>
  cell && (block ? labelOf(cell.line.text) === block : entry.comesFrom(cell.line.place, line));

function irPane(shown, name, columns, items) {
  const { entry, address } = shown;
  const key = `${shown.key} ${name}`;
  const cellElement = (cell) => (cell
    ? html("div", { class: classes("cell", cell.kind, isChosen(shown, cell) && "target") },
      code(cell), placeLink(entry, cell.line.place))
    : html("div", { class: "cell absent" }));
  const makeRow = ({ cells, remarks, folded }) => {
    if (folded) {
      const unfold = () => {
        unfolded.set(key, new Set([...(unfolded.get(key) ?? []), ...folded.map((row) => row.index)]));
        redraw();
      };
      return html("button", { class: "fold", click: unfold }, count(folded.length, "unchanged line"));
    }
    const origin = ({ place }) => [" ", placeLink(entry, place)];
    return html("div", { class: "row" },
      columns.map((_, at) => cellElement(cells[at])),
      remarks && columns.map((_, at) => remarkBubbles(remarks[at], origin)));
  };
  const frame = (batches) => html("div", { class: "listing", style: `--columns: ${columns.length}` },
    html("div", { class: "row headings" }, columns.map(heading)), batches);
  return new Pane(key, items, {
    class: "ir",
    label: "IR",
    frame,
    makeRow,
    isTarget: ({ cells }) => cells?.some((cell) => isChosen(shown, cell)),
    target: address.block ?? address.line,
    insists: address.block !== undefined,
  }).element;
}

function irView(shown) {
  const rows = rowsOf(shown);
  if (byId("remarks").checked && !shown.areRemarksStale) placeRemarks(shown.entry, rows, shown.columns);
  const isOfNote = ({ cells, remarks }) => remarks || cells.some((cell) => cell && cell.kind !== "kept");
  const isWanted = (row) => isOfNote(row) || row.cells.some((cell) => isChosen(shown, cell));
  const isShown = (row) => unfolded.get(`${shown.key} ir`)?.has(row.index);
  const folds = byId("fold").checked && rows.some(isOfNote);
  return irPane(shown, "ir", shown.columns, folds ? foldRows(rows, isWanted, isShown) : rows);
}
