// The source with its remarks, beside the IR of one step. A line leads to its instructions, and an
// instruction to its line.

function sourceView(shown) {
  const column = shown.columns[shown.own];
  const cells = rowsOf(shown).map(({ cells, index }) => ({ cells: [cells[shown.own]], index }));
  const rows = cells.filter(({ cells: [cell] }) => cell && cell.kind !== "removed");
  const lines = rows.map((row) => row.cells[0].line).filter(({ text }) => text.startsWith(" "));
  return html("div", { class: "halves" }, sourcePane(shown, lines), irPane(shown, "beside", [column], rows));
}

/** The function's own file comes first. An item is a `file`'s name, or one of its lines. */
function sourceItems({ files, mainFile }) {
  const quoted = files.filter((file) => file.lines.length);
  const items = quoted.toSorted((one, other) => (other === mainFile) - (one === mainFile)).flatMap((file) => [
    { file },
    file.lines.map(([number, text], at) =>
      ({ id: `${file.name}:${number}`, number, text, followsGap: at > 0 && file.lines[at - 1][0] + 1 < number })),
  ].flat());
  return items.map((item, index) => ({ ...item, index }));
}

function sourcePane({ entry, address, columns }, instructions) {
  const counts = new Map();
  for (const { place } of instructions) {
    for (const id of new Set(entry.chains[place].map((it) => it.id))) counts.set(id, (counts.get(id) ?? 0) + 1);
  }
  const quotedLine = ({ place }) => (entry.home(place)?.isQuoted ? entry.home(place).id : undefined);
  const remarks = Map.groupBy(byId("remarks").checked ? columns.flatMap((it) => it.remarks) : [], quotedLine);
  const makeRow = ({ file, id, number, text, followsGap }) => {
    if (file) return html("h4", {}, file.name);
    const isCurrent = id === address.line;
    const attributes = {
      class: classes("cell", isCurrent && "target"),
      title: `${count(counts.get(id) ?? 0, "instruction")} at this step`,
    };
    return html("div", { class: classes("line", followsGap && "gap") },
      link({ line: isCurrent ? undefined : id }, attributes,
        html("span", { class: "number" }, `${number}`),
        html("code", {}, text),
        html("small", {}, counts.get(id)?.toString())),
      remarks.has(id) && remarkBubbles(remarks.get(id)));
  };

  const items = sourceItems(entry);
  const homeless = remarks.get(undefined);
  const where = ({ place }) => entry.home(place) && html("small", {}, ` ${entry.home(place).id}`);
  const isMissing = !items.length || (address.line && !items.some(({ id }) => id === address.line));
  const frame = (batches) => html("div", { class: "listing" },
    html("div", { class: "headings" }, heading({ name: "Source", detail: "with each line's instructions" })),
    isMissing && note(
      `The page does not quote ${address.line ?? "this function's source"}. For that, run passdiff view again with `,
      html("code", {}, entry.files.length ? "--source PATH" : (entry.option ?? "--cflags -g"))),
    homeless && html("div", { class: "homeless" },
      html("h4", {}, `${count(homeless.length, "remark")} on none of these lines`),
      remarkBubbles(homeless, where)),
    batches);
  return new Pane(`${entry.subject.symbol} source`, items, {
    class: "source",
    label: "Source",
    frame,
    makeRow,
    isTarget: ({ id }) => id && id === address.line,
    target: address.line,
  }).element;
}
