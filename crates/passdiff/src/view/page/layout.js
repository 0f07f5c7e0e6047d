// Lays out a graph in layers, after Sugiyama, Tagawa and Toda: rank the nodes, lead long edges
// through the ranks between, order each rank, and place it. All lengths are in pixels.

const BOX_HEIGHT = 22;
const RANK_DISTANCE = 54;
const BOX_GAP = 18;
const EDGE_GAP = 9;
const SWEEPS = 8;

/**
 * `edges` are pairs of positions in `widths`. It gives the `size`, each node's centre, and for each
 * edge the points through which it runs, upright at each. An edge from a node to itself has none.
 */
function layOut(widths, edges) {
  const nodes = widths.map((width) => ({ width, rank: 0, out: [], above: [], below: [] }));
  const routes = edges.map(([from, to]) => ({ from: nodes[from], to: nodes[to] }));
  routes.forEach((route) => route.from.out.push(route));
  const sorted = rank(nodes);
  const layers = [];
  const add = (node) => (layers[node.rank] ??= []).push(node);
  sorted.forEach(add);
  const proper = routes.filter(({ from, to }) => from !== to);
  proper.forEach((route) => leadThrough(route, add));
  order(layers);
  place(layers);

  const all = layers.flat();
  const left = all.reduce((least, node) => Math.min(least, node.x - node.width / 2), Infinity);
  for (const node of all) [node.x, node.y] = [node.x - left, node.rank * RANK_DISTANCE + BOX_HEIGHT / 2];
  const width = all.reduce((most, node) => Math.max(most, node.x + node.width / 2), 0);
  const ports = spreadPorts(proper);
  return {
    size: [width + BOX_GAP, (layers.length - 1) * RANK_DISTANCE + BOX_HEIGHT],
    centres: nodes.map(({ x, y }) => [x, y]),
    paths: routes.map((route) => route.chain && pointsOf(route, ports)),
  };
}

/** Marks the edges that lead back, and puts each node below all that lead forward to it. */
function rank(nodes) {
  const finished = [];
  for (const root of nodes) {
    const path = root.unseen ? [] : [root];
    while (path.length) {
      const node = path.at(-1);
      const route = (node.unseen ??= [...node.out]).pop();
      if (!route) {
        node.isFinished = true;
        finished.push(path.pop());
      } else if (!route.to.unseen) {
        path.push(route.to);
      } else {
        route.isBack = !route.to.isFinished;
      }
    }
  }
  for (const node of finished.reverse()) {
    for (const { to, isBack } of node.out) {
      if (!isBack) to.rank = Math.max(to.rank, node.rank + 1);
    }
  }
  return finished;
}

/** Gives an edge a bend in each rank that it passes. The edges into one node share theirs. */
function leadThrough(route, add) {
  const { from, to, isBack } = route;
  const [step, ahead, behind] = isBack ? [-1, "above", "below"] : [1, "below", "above"];
  to.bends ??= new Map();
  route.chain = [from];
  for (let rank = from.rank + step; route.chain.at(-1) !== to; rank += step) {
    if (rank !== to.rank && !to.bends.has(rank)) {
      to.bends.set(rank, { width: 0, rank, above: [], below: [] });
      add(to.bends.get(rank));
    }
    const [last, next] = [route.chain.at(-1), to.bends.get(rank) ?? to];
    if (!last[ahead].includes(next)) {
      last[ahead].push(next);
      next[behind].push(last);
    }
    route.chain.push(next);
  }
}

/** Goes down and up by turns, and tells each layer on which side its settled neighbours are. */
function sweep(layers, times, visit) {
  for (let turn = 0; turn < times; turn++) {
    const side = turn % 2 ? "below" : "above";
    (turn % 2 ? layers.toReversed() : layers).forEach((layer) => visit(layer, side));
  }
}

const mean = (numbers) => numbers.reduce((sum, it) => sum + it, 0) / numbers.length;

/** Sorts each layer by where its nodes' neighbours are, which undoes most crossings. */
function order(layers) {
  const number = (layer) => layer.forEach((node, at) => (node.position = (at + 0.5) / layer.length));
  layers.forEach(number);
  sweep(layers, SWEEPS + 1, (layer, side) => {
    for (const node of layer.filter((it) => it[side].length)) {
      node.position = mean(node[side].map((it) => it.position));
    }
    number(layer.sort((one, other) => one.position - other.position));
  });
}

/** Draws each node towards its neighbours. Long edges and chains pull hardest, so they are straight. */
function place(layers) {
  layers.forEach((layer) => pack(layer, () => [0, 1]));
  sweep(layers, 2 * SWEEPS + 1, (layer, side) => pack(layer, (node) => {
    const boxes = node[side].filter((it) => it.width);
    const bends = node[side].filter((it) => !it.width);
    const [alike, others] = node.width ? [boxes, bends] : [bends, boxes];
    if (alike.length) return [mean(alike.map((it) => it.x)), node.width ? 2 : 4];
    return others.length ? [mean(others.map((it) => it.x)), 1] : [node.x, 0.1];
  }));
}

/** Puts nodes as near to their wishes as their order allows, by pooling those that collide. */
function pack(layer, wishOf) {
  const pools = [];
  let offset = 0;
  layer.forEach((node, at) => {
    const previous = layer[at - 1];
    if (previous) offset += (previous.width + node.width) / 2 + (previous.width || node.width ? BOX_GAP : EDGE_GAP);
    const [wish, weight] = wishOf(node);
    const pool = { start: wish - (node.offset = offset), weight, first: at };
    while (pools.at(-1)?.start > pool.start) {
      const left = pools.pop();
      pool.start = (left.start * left.weight + pool.start * pool.weight) / (left.weight + pool.weight);
      [pool.weight, pool.first] = [pool.weight + left.weight, left.first];
    }
    pools.push(pool);
  });
  pools.forEach(({ start, first }, at) =>
    layer.slice(first, pools[at + 1]?.first).forEach((node) => (node.x = start + node.offset)));
}

/** For each edge, where it leaves its first box and meets its last. They keep their order there. */
function spreadPorts(routes) {
  const ends = routes.flatMap((route) => [
    { route, end: 0, node: route.from, next: route.chain[1] },
    { route, end: 1, node: route.to, next: route.chain.at(-2) },
  ]);
  const ports = new Map(routes.map((route) => [route, []]));
  for (const [node, own] of Map.groupBy(ends, (it) => it.node)) {
    for (const side of Map.groupBy(own, (it) => it.next.rank).values()) {
      const lane = ({ next, route }) => next.x + (route.isBack ? 0.1 : 0);
      const lanes = [...new Set(side.map(lane))].sort((one, other) => one - other);
      const distance = Math.min(16, (node.width - 8) / lanes.length);
      for (const it of side) {
        ports.get(it.route)[it.end] = node.x + distance * (lanes.indexOf(lane(it)) - (lanes.length - 1) / 2);
      }
    }
  }
  return ports;
}

function pointsOf(route, ports) {
  const half = (route.isBack ? -BOX_HEIGHT : BOX_HEIGHT) / 2;
  const [start, end] = ports.get(route);
  const bends = route.chain.slice(1, -1).flatMap(({ x, y }) => [[x, y - half], [x, y + half]]);
  return [[start, route.from.y + half], ...bends, [end, route.to.y - half]];
}
