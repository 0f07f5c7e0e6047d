// One function's entry, unpacked: `entry.rs` has written it.

const labelOf = (text) => (text.endsWith(":") ? text.slice(0, -1) : undefined);

const passName = (step) => step.pass || "(deleted as unused)";

class Entry {
  static #latest;
  #versions = new Map();

  static async of(subject) {
    if (Entry.#latest?.subject !== subject) {
      const bytes = Uint8Array.from(atob(subject.entry), (character) => character.charCodeAt(0));
      const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
      Entry.#latest = new Entry(subject, await new Response(json).json());
    }
    return Entry.#latest;
  }

  constructor(subject, data) {
    Object.assign(this, data, { subject });
    for (const twins of Map.groupBy(this.files, (file) => file.name).values()) {
      twins.slice(1).forEach((file, at) => (file.name += ` (${at + 2})`));
    }
    this.files.forEach((file) => (file.quoted = new Map(file.lines)));
    /** For each place, its line and then those of the calls through which it was inlined. */
    this.chains = [[]];
    for (const [number, line, , caller] of this.places) {
      const file = this.files[number - 1];
      const own = { id: `${file.name}:${line}`, file, line, isQuoted: file.quoted.has(line) };
      this.chains.push([...(line ? [own] : []), ...this.chains[caller]]);
    }
    this.lines = this.lines.map(([text, place]) => ({ text, place }));
    // The places of a large module's own text are not kept, though they still tell equal lines.
    for (const { place } of this.lines) this.chains[place] ??= [];
    /** That of the function's header. */
    this.mainFile = this.chains[this.lines[0]?.place ?? 0][0]?.file;
    this.timelines.forEach(connect);
  }

  /** The line to which a place leads: the innermost that the page can show. */
  home(place) {
    return this.chains[place].find((it) => it.isQuoted) ?? this.chains[place][0];
  }

  comesFrom(place, lineId) {
    return this.chains[place].some((it) => it.id === lineId);
  }

  /** Its lines, its blocks and its loops. There are none for a null `id`. */
  version(id) {
    if (id === null) return { lines: [], blocks: [], loops: [] };
    if (!this.#versions.has(id)) {
      const { lines: runs, blocks: shapes, loops } = this.versions[id];
      const lines = runs.flatMap(([first, length]) => this.lines.slice(first, first + length));
      const blocks = [];
      for (const line of lines.slice(1, -1)) {
        const name = labelOf(line.text);
        const [successors, dominator, runs] = shapes[blocks.length] ?? [];
        if (name) blocks.push({ name, successors, dominator, runs, lines: [] });
        else blocks.at(-1).lines.push(line);
      }
      this.#versions.set(id, { lines, blocks, loops });
    }
    return this.#versions.get(id);
  }
}

/** Gives each step its name in the address, its state before and its row, and each row its states. */
function connect({ input, lanes, rows }) {
  lanes.forEach(({ steps }, side) => {
    const runs = new Map();
    steps.forEach((step, at) => {
      runs.set(step.pass, (runs.get(step.pass) ?? 0) + 1);
      const id = `${step.pass || "deleted"}.${runs.get(step.pass)}`;
      Object.assign(step, { id, side, before: steps[at - 1]?.after ?? input });
    });
  });
  let states = lanes.map(() => input);
  for (const row of rows) {
    row.steps = lanes.map((lane, side) => lane.steps[row.steps[side]]);
    row.states = states = states.map((state, side) => row.steps[side]?.after ?? state);
    row.steps.forEach((step) => step && (step.row = row));
  }
}
