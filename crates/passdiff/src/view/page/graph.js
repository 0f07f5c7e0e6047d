// Control-flow graphs, dominator trees and loops. All columns are laid out as one graph, so a block
// has the same position in each.

const CHARACTER_WIDTH = 6.7;
const MOST_CHARACTERS = 28;
const ARROWHEAD = 7;

const shortened = (name) =>
  name.length > MOST_CHARACTERS ? `${name.slice(0, MOST_CHARACTERS - 1)}…` : name;

const widthOf = (name) => (shortened(name).length + 2) * CHARACTER_WIDTH;

/** Each edge has the names of its ends, and may have a label. */
function flowEdges(blocks) {
  return blocks.flatMap(({ name, successors, lines }) => {
    const isTest = lines.at(-1)?.text.startsWith("  br i1 ") && successors[0] !== successors[1];
    return successors.map((to, at) => [name, blocks[to].name, isTest && "TF"[at]]);
  });
}

const treeEdges = (blocks) =>
  blocks.filter((it) => it.dominator !== null).map((it) => [blocks[it.dominator].name, it.name]);

/**
 * A version whose blocks go by the names of their partners in `model`. The two sides of a pipeline
 * number their copies of one block differently.
 */
function renamedAfter(model, version) {
  const renamed = pairLines(model.lines, version.lines, true).slice(1, -1);
  let start = 0;
  const blocks = version.blocks.map((block) => {
    const [{ essence }, ...code] = renamed.slice(start, (start += block.lines.length + 1));
    const lines = code.map((it) => ({ ...it.line, text: it.essence }));
    // The space keeps a block without a partner apart from another of that name.
    const name = essence.startsWith(UNPAIRED) ? `${block.name} ` : labelOf(essence);
    return { ...block, label: block.name, name, lines };
  });
  return { ...version, blocks };
}

function outline(version, edgesOf) {
  const headers = version.loops.flatMap((loop) => loop.headers).map((at) => version.blocks[at].name);
  return {
    version,
    headers: new Set(headers),
    blocks: new Map(version.blocks.map((block) => [block.name, block])),
    edges: new Map(edgesOf(version.blocks).map((edge) => [`${edge[0]}\n${edge[1]}`, edge])),
  };
}

const markOf = (was, is) => (!is ? "removed" : was ? "kept" : "added");

function box(shown, [earlier, later], name, centre) {
  const [was, is] = [earlier.blocks.get(name), later.blocks.get(name)];
  const text = ({ lines }) => lines.map((it) => it.text).join();
  const mark = was && is && was !== is && text(was) !== text(is) ? "changed" : markOf(was, is);
  const isHeader = (is ? later : earlier).headers.has(name);
  const holdsLine = is?.lines.some(({ place }) => shown.entry.comesFrom(place, shown.address.line));
  const facts = [
    mark !== "kept" && mark,
    isHeader && "a loop's header",
    is && `${count(is.lines.length, "instruction")}, run about ${compact(is.runs)} times a call`,
  ];
  const label = is?.label ?? name;
  const open = () => go({ view: "ir", block: label });
  const attributes = {
    class: classes("block", mark, isHeader && "header", holdsLine && "target"),
    transform: `translate(${centre.join(" ")})`,
    tabindex: 0,
    role: "link",
    click: open,
    keydown: onKeys({ Enter: open, " ": open }),
  };
  const width = widthOf(name);
  return Object.assign(svg("g", attributes,
    svg("title", {}, `${label}: ${facts.filter(Boolean).join("; ")}`),
    svg("rect", { x: -width / 2, y: -BOX_HEIGHT / 2, width, height: BOX_HEIGHT, rx: 4 }),
    svg("text", { textLength: label.length > name.length + 1 ? width - 8 : undefined }, shortened(label))), { centre, blockName: name });
}

function arrow(mark, label, points) {
  const [[startX, startY], [endX, endY]] = [points[0], points.at(-1)];
  const direction = Math.sign(endY - startY);
  const curves = points.slice(1).map(([x, y], at) => {
    const middle = (points[at][1] + y) / 2;
    return `C${points[at][0]},${middle} ${x},${middle} ${x},${y}`;
  });
  const base = endY - direction * ARROWHEAD;
  return svg("g", { class: `edge ${mark}` },
    svg("path", { d: `M${startX},${startY}${curves.join("")}` }),
    svg("polygon", { points: `${endX - 3},${base} ${endX},${endY} ${endX + 3},${base}` }),
    label && svg("text", { x: startX, y: startY + direction * 7 }, label));
}

function selfArrow(mark, label, [x, y], width) {
  const side = x + width / 2;
  return svg("g", { class: `edge ${mark}` },
    svg("path", { d: `M${side},${y + 6}c20,8 20,-20 0,-12` }),
    svg("polygon", { points: `${side},${y - 6} ${side + 6},${y - 11} ${side + 8},${y - 5}` }),
    label && svg("text", { x: side + 8, y: y + 10 }, label));
}

/** A later column also has what is gone from the first, if `showsRemoved`. */
function graphColumns(shown, { label, edgesOf, showsRemoved, preface }) {
  const versions = shown.columns.map(({ state }) => shown.entry.version(state?.version ?? null));
  if (shown.ignoresNames) versions[1] = renamedAfter(...versions);
  const outlines = versions.map((version) => outline(version, edgesOf));
  const names = [...new Set(outlines.flatMap((it) => [...it.blocks.keys()]))];
  const positions = new Map(names.map((name, at) => [name, at]));
  const edges = [...new Map(outlines.flatMap((it) => [...it.edges]))];
  const { size, centres, paths } =
    layOut(names.map(widthOf), edges.map(([, [from, to]]) => [positions.get(from), positions.get(to)]));
  const camera = new Camera(`${shown.key} ${label}`, size);

  const drawing = (pair) => {
    const [earlier, later] = pair;
    const isDrawn = (part, key) => later[part].has(key) || (showsRemoved && earlier[part].has(key));
    const arrows = edges.map(([key, [from]], at) => {
      if (!isDrawn("edges", key)) return undefined;
      const mark = markOf(earlier.edges.has(key), later.edges.has(key));
      const [, , words] = later.edges.get(key) ?? earlier.edges.get(key);
      return paths[at] ? arrow(mark, words, paths[at]) : selfArrow(mark, words, centres[positions.get(from)], widthOf(from));
    });
    return [arrows, names.map((name, at) => isDrawn("blocks", name) && box(shown, pair, name, centres[at]))];
  };
  const contents = ({ name, state }, pair) => {
    if (!state) return note("The pipeline failed on this function.");
    if (!state.size) return note("The function does not exist here.");
    return [preface?.(pair), camera.frame(`${label}: ${name}`, drawing(pair))];
  };
  return html("div", { class: "graphs" }, shown.columns.map((column, at) =>
    html("section", {}, heading(column), contents(column, [outlines[0], outlines[at]]))));
}

/** Pointing at a loop lights up its blocks in the tree below. */
function loopList([earlier, later]) {
  const named = ({ version: { blocks, loops } }) => loops.map((loop) => {
    const [headers, members] = [loop.headers, loop.blocks].map((list) =>
      list.map((at) => blocks[at].name));
    const [labels, latchLabels] = [loop.headers, loop.latches].map((list) =>
      list.map((at) => blocks[at].label ?? blocks[at].name));
    const around = loops.filter((it) => it.depth <= loop.depth && it.blocks.includes(loop.headers[0]));
    const path = around.map((it) => `${it.headers[0]}`.padStart(9)).join();
    return { headers, labels, latches: latchLabels, members, depth: loop.depth, path };
  }).sort((one, other) => (one.path < other.path ? -1 : 1));
  const item = ({ headers, labels, latches, members, depth }) => {
    const light = (isOn) => ({ currentTarget }) => {
      const lit = new Set(isOn ? members : []);
      for (const block of currentTarget.closest("section").querySelectorAll(".block")) {
        block.classList.toggle("lit", lit.has(block.blockName));
      }
    };
    const attributes = {
      class: `loop ${markOf(earlier.headers.has(headers[0]), later.headers.has(headers[0]))}`,
      style: `margin-left: ${depth - 1}em`,
      title: members.join(", "),
      mouseenter: light(true),
      mouseleave: light(false),
      focus: light(true),
      blur: light(false),
    };
    return link({ view: "ir", block: labels[0] }, attributes, html("code", {}, labels.join(", ")),
      ` depth ${depth}, ${count(members.length, "block")}, back from ${latches.join(", ")}`);
  };
  const loops = [...named(later), ...named(earlier).filter((it) => !later.headers.has(it.headers[0]))];
  return html("div", { class: "loops" }, loops.length ? loops.map(item) : "No loops");
}

const flowView = (shown) =>
  graphColumns(shown, { label: "Control flow", edgesOf: flowEdges, showsRemoved: !shown.ignoresNames });

const dominatorsView = (shown) =>
  graphColumns(shown, { label: "Dominator tree", edgesOf: treeEdges, preface: loopList });
