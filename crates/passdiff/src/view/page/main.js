// What is on show: one pass, one function and one view of it. The address holds all three, so
// that the browser's history and links work.

const page = JSON.parse(byId("data").textContent);

const VIEWS = [
  { id: "ir", name: "IR", render: irView },
  { id: "flow", name: "Control flow", render: flowView },
  { id: "dominators", name: "Dominators and loops", render: dominatorsView },
  { id: "source", name: "Source", render: sourceView, needsSource: true },
];

const changedBy = (pass) => page.functions.filter(({ tallies }) => isChanged(tallies[pass]));

/** Without an address, the page opens on the first thing that a pass changed. */
function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const numbers = [...page.passes.keys()];
  const pass = numbers.find((number) => `${number + 1}` === address.get("pass"))
    ?? numbers.find((number) => changedBy(number).length) ?? 0;
  return {
    pass,
    function: page.functions.find(({ symbol }) => symbol === address.get("function"))
      ?? changedBy(pass)[0] ?? page.functions[0],
    view: VIEWS.find(({ id }) => id === address.get("view")) ?? VIEWS[0],
    block: address.get("block"),
  };
}

function go(changes) {
  const { pass, function: { symbol }, view, block } = { ...readAddress(), block: null, ...changes };
  const address = { pass: pass + 1, function: symbol, view: view.id, ...(block && { block }) };
  document.querySelector("main").ariaBusy = "true";
  const before = location.hash;
  location.hash = new URLSearchParams(address);
  if (location.hash === before) show();
}

async function unpack({ entry }) {
  const bytes = Uint8Array.from(atob(entry), (character) => character.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(json).json();
}

/** Buttons are kept from one showing to the next, so that the keyboard's focus stays put. */
function markCurrent(id, current) {
  [...byId(id).children].forEach((tab, index) => (tab.ariaCurrent = index === current));
}

function headings({ preparation, sides }, tallies) {
  const heading = (name, detail) =>
    html("h3", { title: `${name}: ${detail}` }, name, " ", html("small", {}, detail));
  const outcome = (tally) => {
    if (!tally) return "failed";
    const growth = `${signed(tally.growth)} instruction${Math.abs(tally.growth) === 1 ? "" : "s"}`;
    return tally.edits ? growth : "no change";
  };
  const isPrepared = preparation && !preparation.fault;
  return [
    heading("Before", isPrepared ? `prepared by ${preparation.name}` : "as given"),
    ...sides.map(({ name }, side) => heading(name, outcome(tallies[side]))),
  ];
}

function showFunction(state, entry) {
  const pass = page.passes[state.pass];
  const isOffered = ({ needsSource }) => !needsSource || entry.source !== null;
  const view = isOffered(state.view) ? state.view : VIEWS[0];
  VIEWS.forEach((it, index) => (byId("views").children[index].hidden = !isOffered(it)));
  markCurrent("views", VIEWS.indexOf(view));
  for (const control of document.querySelectorAll("[data-views]")) {
    control.hidden = !control.dataset.views.split(" ").includes(view.id);
  }
  byId("title").textContent = byId("title").title = state.function.title;
  const failed = pass.sides.filter((_, side) => !state.function.tallies[state.pass][side]);
  const faults = [pass.preparation, ...failed].filter((step) => step?.fault);
  setChildren(byId("faults"), faults.map(({ fault }) => html("p", { role: "alert" }, fault)));

  const content = byId("content");
  content.style.setProperty("--sides", pass.sides.length);
  setChildren(content, view.render({
    entry,
    comparison: entry.passes[state.pass],
    headings: headings(pass, state.function.tallies[state.pass]),
    block: state.block,
    showBlock: (block) => go({ view: VIEWS[0], block }),
  }));
  content.scrollTo(0, 0);
  content.querySelector(".target")?.scrollIntoView({ block: "center" });
  content.querySelectorAll(".graph").forEach((graph) => {
    graph.querySelector(".block").scrollIntoView({ block: "nearest", inline: "center" });
  });
}

async function show() {
  const main = document.querySelector("main");
  const [address, state] = [location.hash, readAddress()];
  main.ariaBusy = "true";
  markCurrent("passes", state.pass);
  sidebar.show(state);
  try {
    const entry = await unpack(state.function);
    // The reader may have gone on in the meantime.
    if (address !== location.hash) return;
    showFunction(state, entry);
  } catch (error) {
    setChildren(byId("content"), note(`This function cannot be shown: ${error}`));
  }
  main.ariaBusy = "false";
}

const sidebar = new Sidebar(page.functions, (chosen) => go({ function: chosen }));

document.title = `${page.input} · passdiff view`;
byId("input").textContent = page.input;
byId("llvm").textContent = `LLVM ${page.llvm}`;
setChildren(byId("passes"), page.passes.map(({ sides }, pass) => {
  const changed = page.functions.filter(({ tallies }) => tallies[pass][0]?.edits).length;
  const attributes = { title: `Changed ${count(changed, "function")}`, click: () => go({ pass }) };
  const hasFault = sides.some((side) => side.fault);
  return html("button", attributes,
    html("span", {}, sides[0].name),
    html("small", {}, changed.toLocaleString("en")),
    hasFault && html("small", { title: "One side failed on some functions" }, "⚠"));
}));
setChildren(byId("views"), VIEWS.map((view) =>
  html("button", { click: () => go({ view }) }, view.name)));
byId("toolbar").addEventListener("change", show);
addEventListener("hashchange", show);
show();
