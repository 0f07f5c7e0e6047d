// The list of functions, and its filter.

const isChanged = (tallies) => tallies.some((tally) => tally?.edits);

function brief(tally) {
  if (!tally) return "failed";
  return tally.edits ? signed(tally.growth) : "·";
}

/** How many more instructions the pass leaves than its other side, or than it was given. */
const excess = ([pass, other]) => (pass && other !== null ? pass.growth - (other?.growth ?? 0) : 0);

/** By the values of the `#scope` menu. Each takes a function's tallies in the current pass. */
const SCOPES = {
  all: () => true,
  changed: isChanged,
  remarks: (tallies) => tallies.some((tally) => tally?.remarks),
  more: (tallies) => excess(tallies) > 0,
  fewer: (tallies) => excess(tallies) < 0,
  failed: (tallies) => tallies.includes(null),
};

/** The list grows by this many at a time, so that each keystroke stays quick. */
const FUNCTIONS_AT_ONCE = 200;

class Sidebar {
  #functions;
  #choose;
  #matches = [];
  #listed = FUNCTIONS_AT_ONCE;
  #state;

  constructor(functions, choose) {
    this.#functions = functions;
    this.#choose = choose;
    for (const id of ["filter", "scope"]) {
      byId(id).addEventListener("input", () => {
        this.#listed = FUNCTIONS_AT_ONCE;
        this.show(this.#state);
      });
    }
    document.addEventListener("keydown", (event) => this.#press(event));
  }

  show(state) {
    this.#state = state;
    const words = byId("filter").value.toLowerCase().split(/\s+/);
    const isInScope = SCOPES[byId("scope").value];
    this.#matches = this.#functions.filter(({ title, symbol, tallies }) => {
      const names = `${title} ${symbol}`.toLowerCase();
      return isInScope(tallies[state.pass]) && words.every((word) => names.includes(word));
    });
    const all = count(this.#functions.length, "function");
    byId("count").textContent = `${this.#matches.length.toLocaleString("en")} of ${all}`;

    const hadFocus = byId("functions").contains(document.activeElement);
    const more = () => {
      this.#listed = Infinity;
      this.show(state);
    };
    const rest = this.#matches.length - this.#listed;
    setChildren(byId("functions"),
      this.#matches.slice(0, this.#listed).map((it) => this.#item(it)),
      rest > 0 && html("button", { class: "fold", click: more }, count(rest, "more function")));
    const current = byId("functions").querySelector("[aria-current=true]");
    current?.scrollIntoView({ block: "nearest" });
    if (hadFocus) current?.focus();
  }

  #item(subject) {
    const tallies = subject.tallies[this.#state.pass];
    const attributes = {
      class: isChanged(tallies) ? undefined : "unchanged",
      title: subject.title,
      "aria-current": subject === this.#state.function,
      click: () => this.#choose(subject),
    };
    const growth = (tally) => html("small", {}, brief(tally));
    return html("button", attributes, html("span", {}, subject.title), tallies.map(growth));
  }

  /** `/` goes to the filter. There and in the list, the arrows walk through the matches. */
  #press(event) {
    const isInFilter = event.target === byId("filter");
    const isWalking = isInFilter || byId("functions").contains(event.target);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "/" && !isInFilter) {
      byId("filter").select();
    } else if (event.key === "Enter" && isInFilter) {
      this.#chooseMatch(0);
    } else if (step && isWalking) {
      this.#chooseMatch(this.#matches.indexOf(this.#state.function) + step);
    } else {
      return;
    }
    event.preventDefault();
  }

  #chooseMatch(index) {
    this.#listed = Math.max(this.#listed, index + 1);
    if (this.#matches[index]) this.#choose(this.#matches[index]);
  }
}
