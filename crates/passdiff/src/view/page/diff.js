// Pairs the lines of two listings, and the words of two lines.

const IR_TOKEN = /([%@!#]?(?:"[^"]*"|[-\w.$]+))/;
const LOCAL_NAME = /%(?:"[^"]*"|[-\w.$]+)/g;
const RESULT = /^ {2}(%(?:"[^"]*"|[-\w.$]+)) = /;

/**
 * For each item of `after`, the position of its partner in `before` or -1. Partners keep their
 * order. It is patience diff, in which each of the `keys` gets the stretches that those before it
 * could not pair.
 */
function pairUp(before, after, keys) {
  const partners = new Int32Array(after.length).fill(-1);
  const tables = [];
  const pending = [[0, before.length, 0, after.length, 0]];
  while (pending.length) {
    let [from, to, start, end, level] = pending.pop();
    if (from === to || start === end || level === keys.length) continue;
    const [old, fresh] = (tables[level] ??= [before.map(keys[level]), after.map(keys[level])]);
    while (from < to && start < end && old[from] === fresh[start]) partners[start++] = from++;
    while (from < to && start < end && old[to - 1] === fresh[end - 1]) partners[--end] = --to;
    const anchors = longestRise(candidates(old, from, to, fresh, start, end));
    for (const [left, right] of anchors) {
      partners[right] = left;
      pending.push([from, left, start, right, level]);
      [from, start] = [left + 1, right + 1];
    }
    pending.push([from, to, start, end, anchors.length ? level : level + 1]);
  }
  return partners;
}

/** Where a key is as frequent on both sides, its first is paired with its first, and so on. */
function candidates(old, from, to, fresh, start, end) {
  const positions = (keys, first, past) =>
    Map.groupBy(Array.from({ length: past - first }, (_, at) => first + at), (at) => keys[at]);
  const [lefts, rights] = [positions(old, from, to), positions(fresh, start, end)];
  const even = [...rights].filter(([key, list]) => lefts.get(key)?.length === list.length);
  const pairs = even.flatMap(([key, list]) => list.map((right, at) => [lefts.get(key)[at], right]));
  return pairs.sort((one, other) => one[1] - other[1]);
}

/** The longest subsequence of pairs whose first members rise. */
function longestRise(pairs) {
  const tops = [];
  for (const pair of pairs) {
    let [low, high] = [0, tops.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (tops[middle].pair[0] < pair[0]) low = middle + 1;
      else high = middle;
    }
    tops[low] = { pair, below: tops[low - 1] };
  }
  const rise = [];
  for (let top = tops.at(-1); top; top = top.below) rise.push(top.pair);
  return rise.reverse();
}

const withoutNames = (text) => (labelOf(text) ? ":" : text.replace(LOCAL_NAME, "%"));

const opcodeOf = (text) => text.replace(RESULT, "").match(/^ *(?:\w*tail )?([^ (]*)/)[1];

/** Two lines are one if they are equal, do the same, have one name, or do the like at one place. */
const lineKeys = (ignoresNames) => [
  ({ text, place }) => `${place} ${ignoresNames && !labelOf(text) ? withoutNames(text) : text}`,
  ({ text }) => text,
  ({ text, place }) => (labelOf(text) && !ignoresNames ? text : `${place} ${withoutNames(text)}`),
  ({ text }) => text.match(RESULT)?.[1] ?? text,
  ({ text, place }) => `${place} ${opcodeOf(text)}`,
];

const UNPAIRED = ".unpaired.";

/** The names that a line defines, each with its `%`. */
function definedBy({ text }) {
  if (labelOf(text)) return [`%${labelOf(text)}`];
  return text.startsWith("define ") ? (text.match(LOCAL_NAME) ?? []) : (text.match(RESULT)?.slice(1) ?? []);
}

/**
 * Pairs `lines` with those of `base`. It gives each its `partner`'s position, and its `essence`: the
 * text by which it is compared. With `ignoresNames`, each name there is that of its own partner.
 */
function pairLines(base, lines, ignoresNames) {
  const partners = pairUp(base, lines, lineKeys(ignoresNames));
  const names = new Map();
  if (ignoresNames) {
    // What has only moved has no partner, but still its name.
    const paired = new Set(partners);
    const free = new Set(base.filter((_, at) => !paired.has(at)).flatMap(definedBy));
    lines.forEach((line, position) => {
      const theirs = partners[position] < 0 ? [] : definedBy(base[partners[position]]);
      definedBy(line).forEach((name, at) =>
        names.set(name, theirs[at] ?? (free.has(name) ? name : `%${UNPAIRED}${names.size}`)));
    });
  }
  const renamed = (name) => names.get(name) ?? name;
  const essenceOf = (text) =>
    (labelOf(text) ? `${renamed(`%${labelOf(text)}`).slice(1)}:` : text.replace(LOCAL_NAME, renamed));
  return lines.map((line, position) =>
    ({ line, partner: partners[position], essence: ignoresNames ? essenceOf(line.text) : line.text }));
}

const wordsOf = (text) => text.split(IR_TOKEN).filter(Boolean);

/** The words of a changed cell, each with whether the line that it is held `against` lacks it. */
function markedWords({ line, essence, against }) {
  const partners = pairUp(wordsOf(against), wordsOf(essence), [(word) => word]);
  return wordsOf(line.text).map((word, at) => ({ word, isOwn: partners[at] < 0 }));
}

/**
 * The rows of listings that stand side by side. A row has a cell for each, unless that has nothing
 * there: a `line`, its `kind`, and what `markedWords` needs if it has changed. A listing may be null.
 */
function alignRows([base, ...others], ignoresNames) {
  const kept = base.map((line) => [{ kind: "kept", line }]);
  const added = Array.from({ length: base.length + 1 }, () => []);
  others.forEach((lines, side) => {
    if (!lines) return;
    kept.forEach((cells) => (cells[side + 1] = { kind: "removed", line: cells[0].line }));
    let waiting = [];
    const addBefore = (at) => {
      waiting.forEach((line, row) => ((added[at][row] ??= [])[side + 1] = { kind: "added", line }));
      waiting = [];
    };
    pairLines(base, lines, ignoresNames).forEach(({ line, partner: at, essence }) => {
      if (at < 0) return waiting.push(line);
      addBefore(at);
      const against = base[at].text;
      kept[at][side + 1] = essence === against ? { kind: "kept", line } : { kind: "changed", line, essence, against };
    });
    addBefore(base.length);
  });
  const rows = added.flatMap((before, at) => (at < base.length ? [...before, kept[at]] : before));
  return (others.length === 1 && others[0] ? asPair(rows) : rows).map((cells, index) => ({ cells, index }));
}

/** Of two listings, the first can show what is gone, beside what has taken its place. */
function asPair(rows) {
  const pairs = [];
  let vacant = 0;
  for (const [before, after] of rows) {
    if (after.kind === "removed") {
      pairs.push([after, undefined]);
    } else if (after.kind === "added") {
      (pairs[vacant++] ??= [undefined])[1] = after;
    } else {
      const mirrored = { ...after, line: before.line, essence: after.against, against: after.essence };
      vacant = pairs.push([mirrored, after]);
    }
  }
  return pairs;
}
