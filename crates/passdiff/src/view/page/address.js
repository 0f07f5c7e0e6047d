// The address holds all that is on show, by name, so that the browser's history and links work:
// `pass`, `function`, `step`, `side`, `compare`, `view`, `line`, `block` and `sort`.

const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** What has no meaning in another function. */
const WITHOUT_STEP = { step: undefined, side: undefined, compare: undefined };
const WITHOUT_FUNCTION = { ...WITHOUT_STEP, function: undefined, line: undefined };

/** A block is only ever the target of one jump. */
function hashFor(changes) {
  const fields = Object.entries({ ...readAddress(), block: undefined, ...changes });
  return `#${new URLSearchParams(fields.filter(([, value]) => value !== undefined))}`;
}

/** Whether the address was reached by a link of the page's, and not through the history. */
let isNewVisit = true;

function go(changes) {
  const before = location.href;
  document.querySelector("main").ariaBusy = "true";
  isNewVisit = true;
  location.hash = hashFor(changes);
  if (location.href === before) redraw();
}

const redraw = () => dispatchEvent(new Event("hashchange"));

function link(changes, attributes, ...children) {
  const click = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(changes);
  };
  return html("a", { href: hashFor(changes), click, ...attributes }, children);
}

/** What an address names that the page does not have. */
class UnknownAddress extends Error {}

/** The first of the `choices` stands in for a `name` that is not given. */
function lookUp(noun, name, choices, nameOf) {
  const found = name === undefined ? choices[0] : choices.find((it) => nameOf(it) === name);
  if (!found) throw new UnknownAddress(`There is no ${noun} “${name}” here.`);
  return found;
}
