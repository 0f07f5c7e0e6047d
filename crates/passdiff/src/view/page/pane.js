// A long list that scrolls, makes its rows only as they come near, and remembers its place.

const ROWS_AT_ONCE = 100;

/** By a whole address for the history, and by what is listed for a reader who comes back. */
const bookmarks = new Map();

/** What the page shows at present that has a place: each can `settle` there and `leave`. */
let tenants = [];

class Pane {
  #keys;
  #items;
  #options;
  #batches = [];
  #observer;
  #made = new Map();

  /**
   * `key` says what is listed, and each item has an `index` that rises and stays the same for that
   * key. `frame` puts the batches of rows into the pane. `target` says what `isTarget` looks for.
   */
  constructor(key, items, options) {
    this.#keys = [`${location.hash} ${key}`, key];
    this.#items = items;
    this.#options = { tags: ["div", "div"], isTarget: () => false, ...options };
    const [batchTag, rowTag] = this.#options.tags;
    for (let start = 0; start < items.length; start += ROWS_AT_ONCE) {
      const style = `height: ${Math.min(ROWS_AT_ONCE, items.length - start)}lh`;
      this.#batches.push(html(batchTag, {}, html(rowTag, { style })));
    }
    const attributes = { class: `pane ${options.class}`, tabindex: 0, "aria-label": options.label };
    this.element = html("section", attributes, options.frame(this.#batches));
    const whenNear = (sightings) => sightings.forEach(({ isIntersecting, target }) =>
      isIntersecting && this.#row(this.#batches.indexOf(target) * ROWS_AT_ONCE));
    this.#observer = new IntersectionObserver(whenNear, { root: this.element, rootMargin: "1000px" });
    this.#batches.forEach((batch) => this.#observer.observe(batch));
    tenants.push(this);
  }

  /** The element of the item at a position. */
  #row(position) {
    const batch = this.#batches[Math.floor(position / ROWS_AT_ONCE)];
    if (batch && !this.#made.has(batch)) {
      const start = position - (position % ROWS_AT_ONCE);
      const items = this.#items.slice(start, start + ROWS_AT_ONCE);
      this.#made.set(batch, items);
      this.#observer.unobserve(batch);
      setChildren(batch, items.map(this.#options.makeRow));
    }
    return batch?.children[position % ROWS_AT_ONCE];
  }

  #offsetOf(row) {
    return row.getBoundingClientRect().top - this.element.getBoundingClientRect().top;
  }

  #scrollTo(position, offset) {
    const around = [position - ROWS_AT_ONCE, position + ROWS_AT_ONCE];
    around.forEach((it) => it >= 0 && this.#row(it));
    const row = this.#row(position);
    if (row) this.element.scrollTop += this.#offsetOf(row) - offset;
  }

  /** Goes back to its place. A new target is then brought into sight, unless it is there already. */
  settle() {
    const { isTarget, target, insists } = this.#options;
    const visited = !isNewVisit && bookmarks.get(this.#keys[0]);
    const place = visited || bookmarks.get(this.#keys[1]);
    this.#row(0);
    if (place) {
      const position = this.#items.findLastIndex((item) => item.index <= place.index);
      this.#scrollTo(Math.max(position, 0), place.offset);
      this.element.scrollLeft = place.left;
    }
    if (visited || (place && place.target === target && !insists)) return;
    const height = this.element.clientHeight;
    const isInSight = (row) => this.#offsetOf(row) > 30 && this.#offsetOf(row) < height - 20;
    const first = this.#items.findIndex(isTarget);
    if (first >= 0 && ![...this.element.querySelectorAll(".target")].some(isInSight)) {
      this.#scrollTo(first, height / 3);
    }
  }

  leave() {
    this.#observer.disconnect();
    const isBelowTop = (row) => this.#offsetOf(row) + row.offsetHeight > 0;
    const number = this.#batches.findIndex(isBelowTop);
    if (number < 0) return;
    this.#row(number * ROWS_AT_ONCE);
    const rows = [...this.#batches[number].children];
    const at = Math.max(rows.findIndex(isBelowTop), 0);
    const place = {
      index: this.#made.get(this.#batches[number])[at].index,
      offset: this.#offsetOf(rows[at]),
      left: this.element.scrollLeft,
      target: this.#options.target,
    };
    this.#keys.forEach((key) => bookmarks.set(key, place));
  }
}
