// The IR in columns, and the source: lines with their marks, and remarks below them.

/** Unchanged lines that stay in view on each side of a change. */
const CONTEXT = 3;
/** Rows are made this many at a time, as they come near the window. */
const ROWS_AT_ONCE = 200;

const IR_TOKEN = /([%@!#]?(?:"[^"]*"|[-\w.$]+))/;
const IR_COLOURS = [
  [/^%/, "local"],
  [/^@/, "global"],
  [/^[!#]/, "metadata"],
  [/^(-?\d|"|(true|false|null|undef|poison|zeroinitializer)$)/, "constant"],
  [/^(i\d+|ptr|void|half|float|double|label)$/, "type"],
];

const labelOf = (text) => (text?.endsWith(":") ? text.slice(0, -1) : undefined);

function colouredIr(text) {
  if (labelOf(text)) return html("b", {}, text);
  return text.split(IR_TOKEN).map((token) => {
    const colour = IR_COLOURS.find(([pattern]) => pattern.test(token));
    return colour ? html("span", { class: colour[1] }, token) : token;
  });
}

/**
 * A row has a cell for the line before and one for each side, and each side's remarks on it.
 * A cell is an edit, a kept line, or absent where its column has nothing in that row.
 */
function alignRows({ before, sides }) {
  const edits = sides.map((side) => Map.groupBy(side?.edits ?? [], (edit) => edit.at));
  // Remarks without a line of their own go below the function's header.
  const remarks = sides.map((side) => Map.groupBy(side?.remarks ?? [], (it) => it.line ?? 1));
  const rows = [];
  for (let at = 0; at <= before.length; at++) {
    const here = edits.map((byLine) => byLine.get(at) ?? []);
    const added = here.map((list) => list.filter((edit) => edit.kind === "added"));
    for (let index = 0; added.some((list) => index < list.length); index++) {
      rows.push({ cells: [undefined, ...added.map((list) => list[index])], remarks: [] });
    }
    if (at === before.length) break;
    const kept = { kind: "kept", text: before[at] };
    const after = here.map((list, side) =>
      sides[side] ? { ...kept, ...list.find((edit) => edit.kind !== "added") } : undefined);
    rows.push({ number: at + 1, cells: [kept, ...after], remarks: [] });
  }
  const numbered = rows.filter((row) => row.number);
  (numbered.length ? numbered : rows).forEach((row, at) => {
    row.remarks = remarks.map((byLine) => byLine.get(at + 1) ?? []);
  });
  return rows;
}

/** Gathers each long run of rows that are far from any change into one `{ folded }`. */
function foldRows(rows, isWanted) {
  const wanted = rows.map(isWanted);
  if (!wanted.includes(true)) return rows;
  const isNear = (at) => wanted.slice(Math.max(at - CONTEXT, 0), at + CONTEXT + 1).includes(true);
  const items = [];
  rows.forEach((row, at) => {
    if (at === 0 || isNear(at)) items.push(row);
    else if (items.at(-1).folded) items.at(-1).folded.push(row);
    else items.push({ folded: [row] });
  });
  return items.flatMap((item) => (item.folded?.length <= CONTEXT ? item.folded : item));
}

function codeCell(cell) {
  if (!cell) return html("code", { class: "absent" });
  const piece = ({ same, new: added, dropped }) => {
    if (same) return colouredIr(same);
    return added ? html("ins", {}, colouredIr(added)) : html("del", {}, dropped);
  };
  return html("code", { class: cell.kind }, cell.pieces?.map(piece) ?? colouredIr(cell.text));
}

/** A pass that iterates repeats itself, so equal remarks share a bubble. */
function remarksCell(remarks) {
  const groups = Map.groupBy(remarks, (it) => [it.kind, it.pass, it.name, it.message].join());
  const bubble = ([{ kind, pass, name, message, origin }, ...repeats]) =>
    html("p", { class: `remark ${kind}`, title: `${pass}: ${name}` },
      html("b", {}, kind), " ", message,
      repeats.length > 0 && html("small", {}, ` ×${repeats.length + 1}`),
      origin && html("small", {}, ` ${origin.file}:${origin.line}`));
  return html("div", { class: "remarks" }, [...groups.values()].map(bubble));
}

function irRow(row, options) {
  if (row.folded) {
    const unfold = (event) => event.currentTarget.replaceWith(...lazyRows(row.folded, options));
    const words = count(row.folded.length, "unchanged line");
    return html("button", { class: "fold", click: unfold }, words);
  }
  const hasRemarks = options.remarks && row.remarks.some((list) => list.length);
  return html("div", { class: row === options.target ? "row target" : "row" },
    html("span", { class: "number" }, row.number?.toString()),
    row.cells.map(codeCell),
    hasRemarks && [html("span", {}), html("div", {}), row.remarks.map(remarksCell)]);
}

/** The first rows and those around the target are made at once, and others when they are near. */
function lazyRows(rows, options) {
  const batches = [];
  for (let start = 0; start < rows.length; start += ROWS_AT_ONCE) {
    const batch = rows.slice(start, start + ROWS_AT_ONCE);
    const element = html("div", { style: `height: ${batch.length}lh` });
    const make = () => {
      observer.disconnect();
      element.removeAttribute("style");
      setChildren(element, batch.map((row) => irRow(row, options)));
    };
    const whenNear = (sightings) => sightings.some((it) => it.isIntersecting) && make();
    const margins = { root: byId("content"), rootMargin: "1000px" };
    const observer = new IntersectionObserver(whenNear, margins);
    if (start === 0 || batch.includes(options.target)) make();
    else observer.observe(element);
    batches.push(element);
  }
  return batches;
}

function irView({ comparison, headings, block }) {
  const rows = alignRows(comparison);
  const startsBlock = (row) => row.cells.some((cell) => labelOf(cell?.text) === block);
  const options = { remarks: byId("remarks").checked, target: block && rows.find(startsBlock) };
  const isWanted = (row) =>
    row === options.target ||
    row.cells.some((cell) => cell && cell.kind !== "kept") ||
    (options.remarks && row.remarks.some((list) => list.length));
  return html("div", { class: "listing" },
    html("div", { class: "row headings" }, html("span", {}), headings),
    lazyRows(byId("fold").checked ? foldRows(rows, isWanted) : rows, options));
}

function sourceView({ comparison, headings, entry: { source } }) {
  const remarks = comparison.sides.map((side) => {
    const quoted = side?.remarks.filter((remark) => remark.origin?.is_quoted) ?? [];
    return Map.groupBy(quoted, (remark) => remark.origin.line);
  });
  const row = (text, index) => {
    const number = source.first + index;
    const withoutOrigin = (remark) => ({ ...remark, origin: undefined });
    return html("div", { class: "row" },
      html("span", { class: "number" }, number.toString()),
      html("code", {}, text),
      remarks.map((byLine) => remarksCell(byLine.get(number)?.map(withoutOrigin) ?? [])));
  };
  const ownHeadings = [html("h3", {}, "Source"), headings.slice(1)];
  return html("div", { class: "listing source" },
    html("div", { class: "row headings" }, html("span", {}), ownHeadings),
    source.lines.map(row));
}
