// The steps of one function, in a lane for each side. It is one stop for the tab key, and the arrows
// move within it.

function showTimeline(study, timeline, { entry, address, step: current }) {
  const { input, lanes, rows } = timeline;
  const isListed = (step) => step && (step.effect !== "nothing" || step === current || byId("idle").checked);

  const badge = ({ version }) => {
    if (!address.line || version === null) return undefined;
    const isOfLine = ({ text, place }) => text.startsWith(" ") && entry.comesFrom(place, address.line);
    const number = entry.version(version).lines.filter(isOfLine).length;
    return html("i", { title: `${count(number, "instruction")} from ${address.line}` }, `${number}`);
  };
  const stop = (changes, isCurrent, attributes, ...children) =>
    link(changes, { "aria-current": isCurrent, tabindex: isCurrent ? 0 : -1, ...attributes }, children);
  const end = (id, name, state, words) =>
    stop({ step: id }, current.id === id, { class: "step end" },
      html("span", {}, name), state && badge(state), html("small", {}, words));
  const cell = (step) => {
    if (!isListed(step)) return html("div", {});
    const { before, after, effect, remarks } = step;
    const said = remarks.length ? `; ${count(remarks.length, "remark")}` : "";
    const attributes = {
      class: classes("step", effect, step.is_plugins && "plugins"),
      title: `${passName(step)}: ${describeSteps([step], before, after)}${said}`,
      "data-side": step.side,
    };
    return stop(addressOf(step), step === current, attributes,
      html("span", {}, passName(step)), badge(after), briefly(step));
  };

  const [first, last] = [rows[timeline.partings?.first], rows[timeline.partings?.lasting]];
  const marker = (row, words) =>
    link({ ...addressOf(row.steps.find(Boolean)), compare: "sides" }, { class: "parting", tabindex: -1 }, words);
  const items = rows.map((row) => [
    row.steps.some(isListed) && html("div", { class: classes("lanes", row.is_alike && "alike") }, inOrderShown(row.steps).map(cell)),
    row === first && marker(row, "The sides first differ here"),
    row === last && row !== first && marker(row, "They differ from here to the end"),
  ]);

  const [ours, theirs] = lanes.map((lane) => lane.result);
  const base = theirs && (theirs.size || ours?.size) ? theirs : input;
  const outcome = !ours || theirs === null ? "failed" : describeChange(base, ours);
  const element = byId("timeline");
  const [hadFocus, top] = [element.contains(document.activeElement), element.scrollTop];
  setChildren(element,
    html("div", { class: "lanes headings" }, inOrderShown([...lanes.keys()]).map((side) => html("h3", {}, sideName(study, side)))),
    end("input", "Input", input, describeFigures(input)),
    items,
    end("result", "Result", ours, outcome));
  element.style.setProperty("--lanes", lanes.length);
  element.scrollTop = top;
  const chosen = element.querySelector("[aria-current=true]");
  if (current.row) chosen.scrollIntoView({ block: "nearest" });
  if (hadFocus) chosen.focus({ preventScroll: true });
}

/** The change in cost, or in instructions where that is not known. */
function briefly({ before, after, effect, remarks }) {
  const factor = costFactor(before, after);
  const words = {
    nothing: count(remarks.length, "remark"),
    "loop-form": "form",
    created: "new",
    deleted: "",
  }[effect] ?? (factor === null ? `${signed(after.size - before.size)}` : relative(factor));
  return html("small", { class: classes(effect === "changed" && verdict(factor)) }, words);
}

/** Goes to the next step of the present lane, or with -1 to the one before. */
function walkTimeline(direction) {
  const side = readAddress().side === "other" ? 1 : 0;
  const stops = [...byId("timeline").querySelectorAll(`.end, [data-side="${side}"]`)];
  stops[stops.findIndex((it) => it.ariaCurrent === "true") + direction]?.click();
}

/** Goes to the nearest step of a lane. */
function crossTimeline(side) {
  const top = (element) => element.getBoundingClientRect().top;
  const here = top(byId("timeline").querySelector("[aria-current=true]"));
  const stops = [...byId("timeline").querySelectorAll(`[data-side="${side}"]`)];
  stops.sort((one, other) => Math.abs(top(one) - here) - Math.abs(top(other) - here))[0]?.click();
}

byId("timeline").addEventListener("keydown", onKeys({
  ArrowUp: () => walkTimeline(-1),
  ArrowDown: () => walkTimeline(1),
  ArrowLeft: () => crossTimeline(1),
  ArrowRight: () => crossTimeline(0),
}));
