// Builds the document. Strings only ever become text nodes or attributes' values, never markup.

const byId = (id) => document.getElementById(id);

const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** A function among the attributes is a listener. Children may be in arrays, or absent. */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child) element.append(child);
  }
  return element;
}

function setChildren(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

const classes = (...names) => names.filter(Boolean).join(" ");

const note = (...children) => html("p", { class: "note" }, children);

/** A listener that acts on the keys of a table, and leaves the others and all shortcuts alone. */
const onKeys = (actions) => (event) => {
  if (!actions[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  event.stopPropagation();
  actions[event.key]();
};

const page = JSON.parse(byId("data").textContent);
