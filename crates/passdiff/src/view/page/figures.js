// Numbers in words. A function's figures are its `size` in instructions, which is 0 where it does
// not exist, and its estimated `cost`, which is null where its IR is not recorded.

const grouped = (number) => number.toLocaleString("en");

const count = (number, noun, plural = `${noun}s`) =>
  `${grouped(number)} ${number === 1 ? noun : plural}`;

const signed = (number) => (number < 0 ? `−${-number}` : number > 0 ? `+${number}` : "±0");

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const SCIENTIFIC = new Intl.NumberFormat("en", { notation: "scientific", maximumSignificantDigits: 2 });
const compact = (number) => (number < 1e15 ? COMPACT : SCIENTIFIC).format(number);

function relative(factor) {
  if (factor >= 2) return `×${compact(factor)}`;
  const percent = 100 * (factor - 1);
  return `${signed(Number(percent.toFixed(Math.abs(percent) < 10 || percent < -99 ? 1 : 0)))}%`;
}

const costFactor = (before, after) =>
  before.cost > 0 && after.cost !== null ? after.cost / before.cost : null;

/** The class of a factor that is known. */
const verdict = (factor) => factor !== null && (factor < 0.995 ? "gain" : factor > 1.005 && "loss");

function describeFigures({ size, cost }) {
  if (!size) return "does not exist";
  return `${cost === null ? "" : `cost ${compact(cost)}, `}${count(size, "instruction")}`;
}

function describeChange(before, after) {
  if (!after.size) return before.size ? "deleted" : "does not exist";
  if (!before.size) return `new: ${describeFigures(after)}`;
  const [factor, growth] = [costFactor(before, after), after.size - before.size];
  const cost = factor === null ? "" : `cost ${relative(factor)}, `;
  return `${cost}${signed(growth)} instruction${Math.abs(growth) === 1 ? "" : "s"}`;
}
