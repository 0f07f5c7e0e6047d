// The columns that a point of the timeline shows. The later ones are compared with the first.

const LOOP_FORM = "loop form only";

/** The two sides of a ready-made pipeline differ only in the plugin. */
function sideName({ sides }, side) {
  const isTwin = sides[0].pipeline === sides[1]?.pipeline && sides[0].has_plugin !== sides[1].has_plugin;
  if (!isTwin) return sides[side].pipeline;
  return sides[side].has_plugin ? "With the plugin" : "Without the plugin";
}

/** The other side is what the pipeline is held against, so it stands first. */
const inOrderShown = (sides) => sides.toReversed();

const addressOf = (step) => ({ step: step.id, side: step.side ? "other" : undefined });

const remarksOf = (steps) =>
  steps.flatMap((step) => step.remarks.map((remark) => ({ ...remark, pass: step.pass })));

/** What some steps have done together. */
function describeSteps(steps, before, after) {
  const effects = new Set(steps.map((step) => step.effect));
  effects.delete("nothing");
  if (!effects.size && before.size) return "no change";
  const isLoopForm = effects.size === 1 && effects.has("loop-form");
  return isLoopForm ? LOOP_FORM : describeChange(before, after);
}

/** A column's `state` is null if its pipeline has failed. */
function select(study, timeline, address) {
  const { input, lanes } = timeline;
  const { steps } = lookUp("side", address.side, lanes, (lane) => (lane === lanes[0] ? "own" : "other"));
  const ends = [{ id: "result" }, { id: "input" }];
  // The overview knows only that a pass has changed the function, and not in which of its runs.
  const first = steps.find((it) => `${it.pass}.first` === address.step && it.effect !== "nothing");
  const step = first ?? lookUp("step", address.step, [...ends, ...steps], (it) => it.id);
  const chosen = step.row ? ofStep(study, step, address)
    : step.id === "result" ? ofResult(study, timeline)
    : { columns: [inputColumn(study, input)] };
  return { step, own: chosen.columns.length - 1, ...chosen };
}

function inputColumn({ preparation }, state) {
  const prepared = preparation && !preparation.fault ? `; prepared by ${preparation.pipeline}` : "";
  return { name: "Input", detail: describeFigures(state) + prepared, state, remarks: [] };
}

function ofResult(study, { input, lanes }) {
  // A whole pipeline has thousands of remarks, on code that is long gone. The source still has their lines.
  const remarks = lanes.map(({ steps }) => remarksOf(steps.filter((it) => it.is_plugins || !study.is_whole)));
  const results = lanes.map((lane) => lane.result);
  if (study.is_whole && results[0] && results[1]) return { ...across(study, results, remarks), areRemarksStale: true };
  const columns = lanes.map(({ steps, result }, side) => ({
    name: sideName(study, side),
    detail: result ? describeSteps(steps, input, result) : "failed",
    state: result,
    remarks: remarks[side],
  }));
  const isUnrecorded = input.size && input.version === null;
  const first = isUnrecorded ? [] : [inputColumn(study, input)];
  return { columns: [...first, ...inOrderShown(columns)], areRemarksStale: study.is_whole };
}

/** The other side's step stands beside it, if that starts from the very same code. */
function ofStep(study, step, address) {
  const { before, row } = step;
  if (address.compare && row.states.length > 1) {
    return across(study, row.states, row.steps.map((it) => remarksOf(it ? [it] : [])));
  }
  const steps = inOrderShown(row.steps).filter((it) => it === step || (before.size && it?.before.version === before.version));
  const column = (it) => ({
    name: passName(it),
    detail: describeSteps([it], before, it.after),
    state: it.after,
    remarks: remarksOf([it]),
  });
  const first = { name: "Before", detail: describeFigures(before), state: before, remarks: [] };
  return { columns: [first, ...steps.map(column)], own: 1 + steps.indexOf(step) };
}

/** The two sides have gone their own ways, so the names of their values say little. */
function across(study, [ours, theirs], remarks) {
  const detail = ours.size && theirs.size ? describeChange(theirs, ours) : describeFigures(ours);
  return {
    ignoresNames: true,
    columns: [
      { name: sideName(study, 1), detail: describeFigures(theirs), state: theirs, remarks: remarks[1] },
      { name: sideName(study, 0), detail, state: ours, remarks: remarks[0] },
    ],
  };
}

const heading = ({ name, detail }) =>
  html("h3", { title: `${name}: ${detail}` }, name, " ", html("small", {}, detail));
