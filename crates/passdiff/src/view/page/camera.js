// One view onto several graphs that have the same layout, so that they zoom and move together.

const MARGIN = 14;
const ZOOM_STEP = 1.3;
const MOST_SCALE = 4;
/** A small graph is fitted no larger, and a block that is sought is shown no smaller than the next. */
const MOST_FITTED_SCALE = 1.2;
const LEGIBLE_SCALE = 0.8;
const KEY_DISTANCE = 60;
/** A pointer that has moved further has dragged, and not clicked. */
const CLICK_DISTANCE = 4;

class Camera {
  #key;
  #size;
  #windows = [];
  /** The point of the layout that is in the middle of each window. Null while the graphs are fitted. */
  #view;
  #resizing = new ResizeObserver(() => this.#apply());

  constructor(key, size) {
    this.#key = key;
    this.#size = size;
    this.#view = bookmarks.get(key) ?? null;
    tenants.push(this);
  }

  /** A window onto a drawing. */
  frame(label, drawing) {
    const pan = (across, down) => () => this.#pan(across, down);
    const page = (direction) => () => this.#pan(0, 0.8 * direction * this.#windows[0].clientHeight);
    const element = svg("svg", {
      class: "graph",
      tabindex: 0,
      role: "group",
      "aria-label": label,
      pointerdown: (event) => this.#drag(event),
      focusin: ({ target }) => target.centre && target.matches(":focus-visible") && this.#reveal(target.centre),
      keydown: onKeys({
        ArrowLeft: pan(-KEY_DISTANCE, 0),
        ArrowRight: pan(KEY_DISTANCE, 0),
        ArrowUp: pan(0, -KEY_DISTANCE),
        ArrowDown: pan(0, KEY_DISTANCE),
        PageUp: page(-1),
        PageDown: page(1),
        "+": () => this.zoom(ZOOM_STEP),
        "=": () => this.zoom(ZOOM_STEP),
        "-": () => this.zoom(1 / ZOOM_STEP),
        0: () => this.fit(),
      }),
    }, svg("g", {}, drawing));
    element.addEventListener("wheel", (event) => this.#turnWheel(event), { passive: false });
    this.#windows.push(element);
    this.#resizing.observe(element);
    return element;
  }

  settle() {
    this.#apply();
  }

  leave() {
    this.#resizing.disconnect();
    bookmarks.set(this.#key, this.#view);
  }

  fit() {
    this.#show(null);
  }

  /** The point that is `offset` from the middle of a window stays where it is. */
  zoom(factor, offset = [0, 0]) {
    const { x, y, scale } = this.#current();
    const next = Math.min(Math.max(scale * factor, this.#fitted().scale / 2), MOST_SCALE);
    const shift = 1 / scale - 1 / next;
    this.#show({ x: x + offset[0] * shift, y: y + offset[1] * shift, scale: next });
  }

  #fitted() {
    const [width, height] = this.#size;
    const scales = this.#windows.flatMap(({ clientWidth, clientHeight }) =>
      [(clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height]);
    return { x: width / 2, y: height / 2, scale: Math.max(Math.min(...scales, MOST_FITTED_SCALE), 1e-4) };
  }

  #current() {
    return this.#view ?? this.#fitted();
  }

  #show(view) {
    this.#view = view;
    this.#apply();
  }

  #apply() {
    const { x, y, scale } = this.#current();
    for (const { clientWidth, clientHeight, firstChild } of this.#windows) {
      const [left, top] = [clientWidth / 2 - x * scale, clientHeight / 2 - y * scale];
      firstChild.setAttribute("transform", `translate(${left} ${top}) scale(${scale})`);
    }
  }

  #pan(across, down) {
    const { x, y, scale } = this.#current();
    this.#show({ x: x + across / scale, y: y + down / scale, scale });
  }

  #reveal([toX, toY]) {
    const [{ x, y, scale }, { clientWidth, clientHeight }] = [this.#current(), this.#windows[0]];
    const isInside = Math.abs(toX - x) * scale < 0.4 * clientWidth && Math.abs(toY - y) * scale < 0.47 * clientHeight;
    if (!isInside || scale < LEGIBLE_SCALE) this.#show({ x: toX, y: toY, scale: Math.max(scale, LEGIBLE_SCALE) });
  }

  #turnWheel(event) {
    event.preventDefault();
    const { left, top, width, height } = event.currentTarget.getBoundingClientRect();
    const steps = -event.deltaY / (event.deltaMode ? 3 : 100);
    this.zoom(ZOOM_STEP ** steps, [event.clientX - left - width / 2, event.clientY - top - height / 2]);
  }

  #drag(press) {
    if (press.button !== 0) return;
    const [element, listening] = [press.currentTarget, new AbortController()];
    let last = press;
    const move = (event) => {
      const [across, down] = [last.clientX - event.clientX, last.clientY - event.clientY];
      if (last === press && Math.hypot(across, down) < CLICK_DISTANCE) return;
      // The click at its end then goes to the window, and not to a block.
      element.setPointerCapture(event.pointerId);
      this.#pan(across, down);
      last = event;
    };
    addEventListener("pointermove", move, { signal: listening.signal });
    for (const name of ["pointerup", "pointercancel"]) {
      addEventListener(name, () => listening.abort(), { signal: listening.signal });
    }
  }
}
