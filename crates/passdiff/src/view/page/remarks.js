// Optimisation remarks, and the rows of IR below which they stand.

/** Further ones on the same line are folded. */
const MOST_BUBBLES = 3;

/**
 * Gives each row its `remarks`, by column. A remark knows its block and its place, but not its
 * instruction. Of those that fit, an applied one takes the first that has changed and has no such
 * remark yet. One that nothing fits stands below its block's label, or the function's header.
 */
function placeRemarks(entry, rows, columns) {
  const spot = (place) => entry.places[place - 1]?.slice(0, 3).join();
  columns.forEach(({ remarks }, column) => {
    if (!remarks.length) return;
    const [spots, labels] = [new Map(), new Map()];
    for (const side of new Set([0, column])) {
      let block;
      for (const row of rows.filter(({ cells }) => cells[side])) {
        const { text, place } = row.cells[side].line;
        if (labelOf(text)) labels.set((block = labelOf(text).replace(/^"|"$/g, "")), row);
        if (!entry.places[place - 1]?.[1] || !text.startsWith(" ")) continue;
        if (!spots.has(spot(place))) spots.set(spot(place), []);
        spots.get(spot(place)).push({ row, block });
      }
    }
    for (const remark of remarks) {
      const isDue = (row) => remark.kind === "applied" && row.cells[column]?.kind !== "kept"
        && !row.remarks?.[column]?.some((it) => it.name === remark.name);
      const fits = spots.get(spot(remark.place)) ?? [];
      const near = fits.filter(({ block }) => block === remark.block);
      const choices = (near.length ? near : fits).map(({ row }) => row);
      const row = choices.find(isDue) ?? choices[0] ?? labels.get(remark.block) ?? rows[0];
      if (row) ((row.remarks ??= [])[column] ??= []).push(remark);
    }
  });
}

/** A pass that iterates repeats itself, so equal remarks share a bubble. */
function remarkBubbles(remarks, postscript) {
  const groups = Map.groupBy(remarks ?? [], (it) => [it.kind, it.pass, it.message, it.place].join());
  const bubble = ([remark, ...repeats]) =>
    html("p", { class: `remark ${remark.kind}`, title: `${remark.pass}: ${remark.name}` },
      html("b", {}, `${remark.pass} ${remark.kind}`), " ", remark.message,
      repeats.length > 0 && html("small", {}, ` ×${repeats.length + 1}`),
      postscript?.(remark));
  const bubbles = [...groups.values()].map(bubble);
  const rest = bubbles.length > MOST_BUBBLES ? bubbles.splice(MOST_BUBBLES - 1) : [];
  return html("div", { class: "remarks" }, bubbles,
    rest.length > 0 && html("details", {}, html("summary", {}, count(rest.length, "more remark")), rest));
}
