// Shows what the address names: the overview of a pipeline, or one view of one step of a function.

const VIEWS = [
  { id: "ir", name: "IR", render: irView },
  { id: "flow", name: "Control flow", render: flowView },
  { id: "dominators", name: "Dominators and loops", render: dominatorsView },
  { id: "source", name: "Source", render: sourceView },
];

const nameOf = (study) => study.sides[0].pipeline;

/** Buttons are kept from one showing to the next, so that the keyboard's focus stays put. */
function markCurrent(id, current) {
  [...byId(id).children].forEach((tab, index) => (tab.ariaCurrent = index === current));
}

/** `faults` are sentences, and `render` makes the content once the old has noted its place. */
function present(kind, faults, render) {
  tenants.forEach((it) => it.leave());
  tenants = [];
  document.body.className = kind === "overview" ? kind : "function";
  for (const control of document.querySelectorAll("[data-views]")) {
    control.hidden = !control.dataset.views.split(" ").includes(kind);
  }
  setChildren(byId("faults"), faults.filter(Boolean).map((fault) => html("p", { role: "alert" }, fault)));
  const panes = () => [...byId("content").querySelectorAll(".pane, .graph")];
  const focused = panes().findIndex((it) => it.contains(document.activeElement));
  const wasSorting = document.activeElement.matches("th a");
  setChildren(byId("content"), render());
  if (wasSorting) byId("content").querySelector("[aria-sort] a")?.focus();
  tenants.forEach((it) => it.settle());
  if (!document.activeElement.checkVisibility() || document.activeElement === document.body) {
    (panes()[focused] ?? panes()[0])?.focus({ preventScroll: true });
  }
}

function showOverview(study, address, complaint) {
  const faults = [complaint, ...[study.preparation, ...study.sides].map((it) => it?.fault)];
  document.title = `${page.input} · passdiff view`;
  present("overview", faults, () => overview(study, address));
}

function showFunction(study, address, entry) {
  const timeline = entry.timelines[page.studies.indexOf(study)];
  const view = lookUp("view", address.view, VIEWS, (it) => it.id);
  const selection = select(study, timeline, address);
  const { step, columns } = selection;
  const key = [nameOf(study), entry.subject.symbol, step.id, step.side, selection.ignoresNames].join(" ");
  const shown = { ...selection, entry, address, key };

  document.title = `${entry.subject.title} · ${page.input}`;
  byId("title").textContent = byId("title").title = entry.subject.title;
  markCurrent("views", VIEWS.indexOf(view));
  Object.assign(byId("compare"), {
    checked: selection.ignoresNames ?? false,
    disabled: !step.row || timeline.lanes.length < 2,
  });
  const failed = study.sides.filter((_, side) => !timeline.lanes[side].result);
  present(view.id, [study.preparation, ...failed].map((it) => it?.fault), () => {
    showTimeline(study, timeline, shown);
    if (columns.some(({ state }) => state?.size && state.version === null)) {
      return note("This module is large, so the page has only the function's result. For the IR of every step, ",
        "run passdiff view again with ", html("code", {}, entry.option));
    }
    if (columns.every(({ state }) => state && !state.size)) {
      const isDeleted = timeline.lanes.some(({ steps }) => steps.some((it) => it.effect === "deleted"));
      return note(isDeleted && step.id === "result"
        ? "The function is deleted by the end. The timeline has its steps until then."
        : "The function does not exist here.");
    }
    return view.render(shown);
  });
}

let showings = 0;

async function show() {
  const [main, address, number] = [document.querySelector("main"), readAddress(), ++showings];
  main.ariaBusy = "true";
  let study = page.studies[0];
  try {
    study = lookUp("pass", address.pass, page.studies, nameOf);
    if (address.function === undefined) {
      showOverview(study, address);
    } else {
      const entry = await Entry.of(lookUp("function", address.function, page.functions, (it) => it.symbol));
      // The reader may have gone on in the meantime.
      if (number !== showings) return;
      showFunction(study, address, entry);
    }
  } catch (error) {
    const isUnknown = error instanceof UnknownAddress;
    // Links start from the address, and would otherwise carry the mistake along.
    if (isUnknown) history.replaceState(null, "", `#${new URLSearchParams({ pass: nameOf(study) })}`);
    showOverview(study, {}, isUnknown ? error.message : `This function cannot be shown: ${error}`);
    if (!isUnknown) reportError(error);
  }
  markCurrent("passes", page.studies.indexOf(study));
  isNewVisit = false;
  main.ariaBusy = "false";
}

const SCROLLING_KEYS = ["ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End"];

const pressShortcut = onKeys({
  "/": () => byId("filter").select(),
  "[": () => isOnFunction() && walkTimeline(-1),
  "]": () => isOnFunction() && walkTimeline(1),
  o: () => go(WITHOUT_FUNCTION),
  ...Object.fromEntries(VIEWS.map(({ id }, at) => [at + 1, () => isOnFunction() && go({ view: id })])),
});

addEventListener("keydown", (event) => {
  if (event.target.matches?.("select, [type=search]")) return;
  if (SCROLLING_KEYS.includes(event.key) && !byId("content").contains(event.target)) {
    byId("content").querySelector(".pane, .graph")?.focus();
  }
  pressShortcut(event);
});

const camera = () => tenants.find((it) => it instanceof Camera);

byId("input").textContent = page.input;
byId("llvm").textContent = `LLVM ${page.llvm}`;
setChildren(byId("passes"), page.studies.map((study, number) => {
  const changed = page.functions.filter(({ summaries }) => summaries[number].sides[0]?.is_changed).length;
  const attributes = {
    title: `Changed ${count(changed, "function")}`,
    click: () => go({ ...WITHOUT_STEP, pass: nameOf(study), sort: undefined }),
  };
  return html("button", attributes,
    html("span", {}, nameOf(study)),
    html("small", {}, grouped(changed)),
    study.sides.some((side) => side.fault) && html("small", { title: "One side failed" }, "⚠"));
}));
setChildren(byId("views"), VIEWS.map(({ id, name }, at) =>
  html("button", { title: `Key: ${at + 1}`, click: () => go({ view: id }) }, name)));
for (const [id, act] of Object.entries({
  home: () => go(WITHOUT_FUNCTION),
  closer: () => camera()?.zoom(ZOOM_STEP),
  farther: () => camera()?.zoom(1 / ZOOM_STEP),
  fit: () => camera()?.fit(),
})) byId(id).addEventListener("click", act);
byId("toolbar").addEventListener("change", ({ target }) =>
  (target.id === "compare" ? go({ compare: target.checked ? "sides" : undefined }) : redraw()));
addEventListener("hashchange", show);
if (page.functions.length === 1 && !location.hash) {
  history.replaceState(null, "", hashFor(addressOfFunction(page.functions[0])));
}
show();
