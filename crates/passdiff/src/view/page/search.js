// Finds functions by name. In the overview it filters the rows, and elsewhere it offers a list.

const MOST_OFFERS = 12;

const isOnFunction = () => readAddress().function !== undefined;

const query = () => byId("filter").value.trim().toLowerCase();

/** How well a function answers, from 0 for its very name. It is null unless it holds every word. */
function closeness({ title, symbol }, sought) {
  const [name, all] = [title.toLowerCase(), `${title} ${symbol}`.toLowerCase()];
  if (!sought.split(/\s+/).every((word) => all.includes(word))) return null;
  const path = name.replace(/(::)?<.*>(?=$|\()/, "").replace(/\(.*/, "");
  const last = path.split(/::| /).at(-1);
  const tests = [
    [name, path, symbol.toLowerCase()].includes(sought),
    last === sought,
    last.startsWith(sought) || name.startsWith(sought),
    true,
  ];
  return tests.indexOf(true);
}

/** The closest come first, and equals keep their order. */
function matching(functions) {
  const sought = query();
  if (!sought) return functions;
  const ranked = functions.map((it) => [closeness(it, sought), it]).filter(([rank]) => rank !== null);
  return ranked.sort(([one], [other]) => one - other).map(([, it]) => it);
}

const addressOfFunction = ({ symbol }) => ({ ...WITHOUT_FUNCTION, function: symbol });

function offer(position) {
  const isOpen = query() && document.activeElement === byId("filter") && isOnFunction();
  const found = isOpen ? matching(page.functions).slice(0, MOST_OFFERS) : [];
  const current = Math.max(Math.min(position, found.length - 1), 0);
  const item = (it, at) => link(addressOfFunction(it), { tabindex: -1, "aria-current": at === current }, it.title);
  setChildren(byId("offers"), found.map(item), isOpen && !found.length && note("No function has that name."));
}

function moveOffer(step) {
  offer([...byId("offers").children].findIndex((it) => it.ariaCurrent === "true") + step);
}

/** The overview keeps its filter, so that Back leads to the same rows. */
function endSearch() {
  if (byId("offers").children.length) byId("filter").value = "";
  byId("filter").blur();
}

fill(byId("filter"), {
  input: () => (isOnFunction() ? offer(0) : redraw()),
  focus: () => offer(0),
  blur: () => offer(0),
  keydown: onKeys({
    ArrowDown: () => moveOffer(1),
    ArrowUp: () => moveOffer(-1),
    Enter: () => {
      document.querySelector("#offers [aria-current=true], .overview tbody a")?.click();
      endSearch();
    },
    Escape: () => byId("filter").blur(),
  }),
}, []);
// The field keeps the focus until the click on an offer has arrived.
fill(byId("offers"), { mousedown: (event) => event.preventDefault(), click: endSearch }, []);
