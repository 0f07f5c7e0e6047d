// Control-flow graphs, dominator trees and loops, painted where Graphviz has put them.

/** In pixels, as in `graphviz.rs`. */
const BOX_HEIGHT = 22;
const MOST_CHARACTERS = 28;
const ARROWHEAD = 7;
const LABEL_DISTANCE = 10;
const MARGIN = 12;
/** A graph that is fitted to its column shrinks no further than this, and then scrolls. */
const LEAST_SCALE = 0.55;

const shortened = (name) =>
  name.length > MOST_CHARACTERS ? `${name.slice(0, MOST_CHARACTERS - 1)}…` : name;

function box([name, mark], [x, y, width], { shape, changed, showBlock }) {
  const state = mark === "kept" && changed.has(name) ? "changed" : mark;
  const heads = shape.loops.some((loop) => loop.header === name);
  const attributes = {
    class: `block ${state}${heads ? " header" : ""}`,
    transform: `translate(${x} ${y})`,
    click: () => showBlock(name),
  };
  return svg("g", attributes,
    svg("title", {}, `${name}: ${state}${heads ? ", a loop's header" : ""}`),
    svg("rect", { x: -width / 2, y: -BOX_HEIGHT / 2, width, height: BOX_HEIGHT, rx: 4 }),
    svg("text", {}, shortened(name)));
}

function arrow([, , mark, label], points) {
  const [start, ...curves] = points;
  const [x, y] = points.at(-1);
  const [fromX, fromY] = points.findLast((point) => point[0] !== x || point[1] !== y) ?? start;
  const degrees = (Math.atan2(y - fromY, x - fromX) * 180) / Math.PI;
  const [towardX, towardY] = [0, 1].map((axis) => curves[1][axis] - start[axis]);
  const along = LABEL_DISTANCE / (Math.hypot(towardX, towardY) || 1);
  return svg("g", { class: `edge ${mark}` },
    svg("path", { d: `M${start}C${curves.join(" ")}` }),
    svg("polygon", {
      points: `0,-3 ${ARROWHEAD},0 0,3`,
      transform: `translate(${x} ${y}) rotate(${degrees})`,
    }),
    label && svg("text", { x: start[0] + along * towardX, y: start[1] + along * towardY }, label));
}

function drawing(graph, column) {
  if (!graph.nodes.length) return note("The function does not exist here.");
  const { layout, failed, "over-budget": budget } = column.entry.figures[graph.figure];
  if (failed) return note(`Graphviz could not draw this graph (${failed}).`);
  if (!layout) {
    return note(
      `Not drawn: ${count(graph.nodes.length, "block")} and ${count(graph.edges.length, "edge")} `,
      `exceed the budget of ${budget}. To get this graph, run passdiff view again with `,
      html("code", {}, column.entry.option));
  }
  const [width, height] = layout.size.map((length) => length + 2 * MARGIN);
  const least = byId("fit").checked ? width * LEAST_SCALE : width;
  const attributes = {
    viewBox: [-MARGIN, -MARGIN, width, height].join(" "),
    style: `width: clamp(${least}px, 100%, ${width}px)`,
  };
  return html("div", { class: "graph" }, svg("svg", attributes,
    graph.edges.map((edge, index) => arrow(edge, layout.arrows[index])),
    graph.nodes.map((node, index) => box(node, layout.boxes[index], column))));
}

/** Pointing at a loop lights up its blocks in the tree below. */
function loopList({ shape, earlier, showBlock }) {
  const isGone = (old) => !shape.loops.some((loop) => loop.header === old.header);
  const gone = earlier.loops.filter(isGone).map((loop) => ({ ...loop, mark: "removed" }));
  const item = ({ header, latches, blocks, depth, mark }) => {
    const light = (isOn) => (event) => {
      const members = new Set(isOn ? blocks : []);
      event.currentTarget.closest("section").querySelectorAll(".block").forEach((element, at) => {
        element.classList.toggle("lit", members.has(shape.dominators.nodes[at][0]));
      });
    };
    const attributes = {
      class: `loop ${mark}`,
      style: `margin-left: ${depth - 1}em`,
      title: blocks.join(", "),
      click: () => showBlock(header),
      mouseenter: light(true),
      mouseleave: light(false),
    };
    return html("button", attributes, html("code", {}, header),
      ` depth ${depth}, ${count(blocks.length, "block")}, back from ${latches.join(", ")}`);
  };
  const loops = [...shape.loops, ...gone];
  return html("div", { class: "loops" }, loops.length ? loops.map(item) : "No loops");
}

/** One column for the function before, and one for each side. */
function graphColumns({ comparison, headings, entry, showBlock }, contents) {
  const earlier = comparison.shape;
  const column = (side, index) => {
    const changed = new Set(side?.changed_blocks);
    return html("section", {}, headings[index], side
      ? contents({ shape: side.shape ?? earlier, earlier, changed, entry, showBlock })
      : note("The pipeline failed on this function."));
  };
  return html("div", { class: "graphs" }, [{}, ...comparison.sides].map(column));
}

const flowView = (subject) => graphColumns(subject, (it) => drawing(it.shape.flow, it));

const dominatorsView = (subject) =>
  graphColumns(subject, (it) => [loopList(it), drawing(it.shape.dominators, it)]);
