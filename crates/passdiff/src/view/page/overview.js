// The first view of a page: a row for each function, and a column for each pass that changed any.

/** What a function's row says in one study. Its `base` is the other side, or else the input. */
function rowFor(subject, summary) {
  const [ours, theirs] = summary.sides;
  const base = theirs === undefined ? summary.input : theirs;
  const factor = ours && base && costFactor(base, ours);
  const passes = new Map(summary.passes.map(([name, growth, factor]) => [name, { growth, factor }]));
  return { ...subject, summary, ours, base, factor, passes, excess: factor === null ? null : ours.cost - base.cost };
}

/** By the values of the `#scope` menu. */
const SCOPES = {
  all: () => true,
  different: ({ summary: { sides, is_alike } }) => !is_alike && sides.some((it) => !it || it.is_changed),
  cheaper: ({ factor }) => verdict(factor) === "gain",
  dearer: ({ factor }) => verdict(factor) === "loss",
  remarks: ({ summary }) => summary.sides.some((it) => it?.has_remarks),
  failed: ({ summary }) => summary.sides.includes(null),
};

const magnitude = (number) => (number === null || number === undefined ? -1 : Math.abs(number));

const factorCell = (factor) => html("span", { class: classes(verdict(factor)) }, relative(factor));

/**
 * Each column has an `id` for the address, a `group` above its `name`, a row's `cell`, and a `key`
 * by which the greatest, or the first in the alphabet, comes first.
 */
function figureColumns(study, rows) {
  const sides = [["base", study.sides[1] ? sideName(study, 1) : "Input"], ["ours", sideName(study, 0)]];
  const ofSides = (group, field, format) => sides.map(([side, name]) => ({
    id: `${field}-${side}`,
    group,
    name: name.replace(" the plugin", ""),
    key: (row) => magnitude(row[side]?.[field]),
    cell: ({ [side]: figures, summary }) => {
      if (!figures?.size) return html("small", {}, !figures ? "failed" : summary.input.size ? "deleted" : "none");
      return figures[field] !== null && format(figures[field]);
    },
  }));
  const measured = [{
    id: "measured",
    group: "Measured",
    name: "Change",
    help: "In instructions executed, as a share of the whole program's",
    key: (row) => magnitude(row.measured?.share),
    cell: ({ measured: it }) => it && html("span", { class: classes(it.share && (it.share < 0 ? "gain" : "loss")) },
      `${signed(Number((100 * it.share).toFixed(2)))}%`),
  }, {
    id: "executed",
    group: "Measured",
    name: "Executed",
    help: "Instructions, without the plugin",
    key: (row) => magnitude(row.measured?.stock),
    cell: (row) => row.measured && compact(row.measured.stock),
  }];
  const change = {
    id: "cost",
    group: "Estimated cost of a call",
    name: "Change",
    help: "Sorted by the difference, and not by the ratio",
    key: (row) => magnitude(row.excess),
    cell: ({ summary, factor }) => (summary.is_alike ? html("small", {}, "same") : factor !== null && factorCell(factor)),
  };
  const parting = {
    id: "parting",
    group: "",
    name: "Sides differ from",
    class: "text",
    key: ({ summary }) => summary.parts_at ?? "\uFFFF",
    cell: ({ summary }) => summary.parts_at,
  };
  return [
    rows.some((row) => row.measured) ? measured : [],
    change,
    ofSides(change.group, "cost", compact),
    ofSides("Instructions", "size", grouped),
    study.is_whole && rows.some((row) => row.summary.parts_at) ? parting : [],
  ].flat();
}

/** The plugin's passes stand for all, unless the reader asks for LLVM's too. */
function passColumns(study, rows) {
  const active = new Set(rows.flatMap((row) => [...row.passes.keys()]));
  const plugins = page.plugins.filter((name) => active.has(name));
  const showsAll = byId("builtins").checked || !study.is_whole || !plugins.length;
  const column = (name) => ({
    id: `pass:${name}`,
    group: "Change by pass",
    name,
    class: "pass",
    key: ({ passes }) => {
      const { growth, factor } = passes.get(name) ?? {};
      return factor === undefined ? -1 : magnitude(factor === null ? growth : Math.log(factor || 1e-9));
    },
    cell: (row) => {
      if (!row.passes.has(name)) return undefined;
      const { growth, factor } = row.passes.get(name);
      const title = `${name}: ${factor === null ? "" : `cost ${relative(factor)}, `}${signed(growth)} instructions`;
      return link({ ...addressOfFunction(row), step: `${name}.first` }, { title, tabindex: -1 },
        factor === null ? html("small", {}, signed(growth)) : factorCell(factor));
    },
  });
  return [...new Set([...plugins, ...(showsAll ? active : [])])].map(column);
}

function sortedBy(rows, columns) {
  const keyed = rows.map((row) => ({ row, keys: columns.map((it) => it.key(row)) }));
  const compare = (one, other) => (typeof one === "string" ? (one > other) - (one < other) : other - one);
  keyed.sort((one, other) => one.keys.map((key, at) => compare(key, other.keys[at])).find(Boolean) ?? 0);
  return keyed.map(({ row }) => row);
}

function overview(study, address) {
  const number = page.studies.indexOf(study);
  const rows = page.functions.map((it) => rowFor(it, it.summaries[number]));
  const title = {
    id: "name",
    group: "",
    name: "Function",
    class: "text name",
    key: (row) => row.title,
    cell: (row) => link(addressOfFunction(row), { title: row.title }, row.title),
  };
  const [figures, passes] = [figureColumns(study, rows), passColumns(study, rows)];
  const columns = [title, ...figures, ...passes];
  const sort = columns.find(({ id }) => id === address.sort) ?? figures[0];
  const ties = [figures.find(({ id }) => id === "cost"), ...passes.slice(0, 1)];
  const listed = matching(sortedBy(rows.filter(SCOPES[byId("scope").value]), [sort, ...ties]));
  byId("count").textContent = `${grouped(listed.length)} of ${count(rows.length, "function")}`;

  const header = (column) => {
    const order = column.class?.includes("text") ? "ascending" : "descending";
    return html("th", { class: column.class, scope: "col", "aria-sort": column === sort ? order : undefined },
      link({ sort: column.id }, { title: column.help ?? `Sort by ${column.name}` }, column.name));
  };
  const groups = columns.filter((it, at) => it.group !== columns[at - 1]?.group).map(({ group }) =>
    html("th", { scope: "colgroup", colspan: group ? columns.filter((it) => it.group === group).length : 1 }, group));
  const frame = (batches) => html("table", {},
    html("colgroup", {}, columns.map((it) => html("col", { class: it.class }))),
    html("thead", {}, html("tr", {}, groups), html("tr", {}, columns.map(header))),
    batches);
  const makeRow = (row) => html("tr", {}, columns.map((it) => html("td", { class: it.class }, it.cell(row))));
  const key = ["overview", number, sort.id, byId("scope").value, query()].join(" ");
  const items = listed.map((row, index) => ({ ...row, index }));
  return new Pane(key, items, { class: "overview", label: "Functions", tags: ["tbody", "tr"], frame, makeRow }).element;
}
