//! Estimates the work of one call: each instruction, weighted by how often its block runs.
//!
//! LLVM's block frequencies would not do. They give every loop some 32 trips, so a loop that is split or
//! vectorised would seem to run several times over. Here those trips belong to the loop *in the source*.
//! Its copies, which are known by their places, share them, and a copy that is vectorised or unrolled covers
//! several in one.

use rustc_hash::FxHashMap;

use super::chances::Guesser;
use super::copies::Origin;
use super::loops::Part;
use super::{Block, Flow, TripCounts};
use crate::compare::cost::weight;
use crate::view::text;

pub fn total(flow: &Flow, runs: &[f64]) -> f64 {
    let work = |block: &Block| {
        block.instructions.iter().map(|it| weight(text::definition(&it.text).1)).sum::<f64>()
    };
    flow.blocks.iter().zip(runs).map(|(block, runs)| runs * work(block)).sum()
}

/// How often each block runs in one call.
pub fn runs(flow: &Flow, trip_counts: &TripCounts) -> Vec<f64> {
    let loops = &flow.loops;
    let mut guesser = Guesser::new(flow);
    let (mut runs, mut trips) = (vec![0.0; flow.blocks.len()], vec![1.0; loops.len()]);
    for (number, outer) in loops.iter().enumerate() {
        let (mut copies, mut guards) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
        for (part, chance) in guesser.chances(outer) {
            match part {
                Part::Block(block) => {
                    runs[block] = trips[number] * chance;
                    if let Some(place) = flow.ending(block) {
                        let greatest = guards.entry(Origin::Place(place)).or_insert(chance);
                        *greatest = chance.max(*greatest);
                    }
                }
                Part::Loop(inner) if loops[inner].is_a_state => {
                    trips[inner] = trips[number] * chance
                }
                Part::Loop(inner) => {
                    copies.entry(flow.origin(inner)).or_default().push((inner, chance))
                }
            }
        }
        for (origin, copies) in &copies {
            let reached =
                chance_of_reaching(copies.iter().map(|it| it.1), guards.get(origin).copied());
            let covered: f64 =
                copies.iter().map(|&(inner, chance)| chance * flow.stride(inner)).sum();
            let all = trips[number]
                * reached
                * trip_counts.of_loop(flow, copies[0].0)
                * flow.rounds(copies.iter().map(|it| it.0)) as f64;
            for &(inner, chance) in copies {
                trips[inner] = if covered > 0.0 { all * chance / covered } else { 0.0 };
            }
        }
    }
    for (number, machine) in loops.iter().enumerate().rev().filter(|(_, it)| !it.is_a_state) {
        if machine
            .parts
            .iter()
            .any(|&part| matches!(part, Part::Loop(inner) if loops[inner].is_a_state))
        {
            count_states_as_trips(flow, number, trips[number], &mut runs);
        }
    }
    runs
}

/// For a loop of the source. The tests before its copies, such as the one that rotation leaves, have its place
/// and are part of it, so the first of those `guards` counts.
fn chance_of_reaching(copies: impl Iterator<Item = f64>, guard: Option<f64>) -> f64 {
    match guard {
        Some(guard) => copies.fold(guard, f64::max),
        None => copies.sum::<f64>().min(1.0),
    }
}

/// One way round a threaded machine passes several states, each of which is a trip in the source.
fn count_states_as_trips(flow: &Flow, machine: usize, trips: f64, runs: &mut [f64]) {
    let (origin, blocks) = (flow.origin(machine), &flow.loops[machine].blocks);
    let is_a_latch =
        |&&block: &&usize| flow.ending(block).is_some_and(|it| Origin::Place(it) == origin);
    let passed: f64 = blocks.iter().filter(is_a_latch).map(|&it| runs[it]).sum();
    if passed > trips {
        blocks.iter().for_each(|&it| runs[it] *= trips / passed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::view::versions::Line;

    /// Each block is a name, some instructions, and the place of them all.
    fn cost(blocks: &[(&str, &str, usize)]) -> f32 {
        let lines = blocks.iter().flat_map(|&(name, code, place)| {
            let code = code.split("; ").map(move |it| Line { text: format!("  {it}"), place });
            [Line { text: format!("{name}:"), place: 0 }].into_iter().chain(code)
        });
        let lines: Vec<_> = lines.collect();
        let lines: Vec<_> = lines.iter().collect();
        let flows = [Flow::of(&lines, &|place| place > 0)];
        let trip_counts = TripCounts::of(&flows);
        let [flow] = flows;
        flow.analyse(&trip_counts).1
    }

    const ENTRY: (&str, &str, usize) = ("entry", "br label %a", 0);
    const END: (&str, &str, usize) = ("end", "ret void", 0);
    const FIRST: (&str, &str, usize) = ("a", "%x = mul; br i1 %c, label %a, label %b", 1);

    #[test]
    fn the_copies_of_one_loop_share_its_trips() {
        let second = |place| ("b", "%y = mul; br i1 %c, label %b, label %end", place);
        assert_eq!(cost(&[ENTRY, FIRST, second(1), END]), 65.0);
        assert_eq!(cost(&[ENTRY, FIRST, second(2), END]), 129.0);
    }

    #[test]
    fn a_loop_without_a_place_has_that_of_the_branch_into_it() {
        let second = ("c", "%y = mul; br i1 %c, label %c, label %end", 0);
        assert_eq!(cost(&[ENTRY, FIRST, ("b", "br label %c", 1), second, END]), 65.0);
    }

    #[test]
    fn a_loop_under_a_condition_runs_less_often_unless_that_is_its_own() {
        let test = |place| ("entry", "br i1 %c, label %a, label %b", place);
        assert_eq!(cost(&[test(2), FIRST, ("b", "ret void", 0)]), 34.0);
        assert_eq!(cost(&[test(1), FIRST, ("b", "ret void", 0)]), 66.0);
    }

    #[test]
    fn a_constant_trip_count_is_taken_as_it_is() {
        for (start, step, bound, expected) in
            [("0", 1, 3, 10.0), ("10", -2, 0, 16.0), ("%n", 1, 3, 97.0)]
        {
            let body = format!(
                "%i = phi i32 [ {start}, %entry ], [ %j, %a ]; %j = add nsw i32 %i, {step}; \
                 %c = icmp ne i32 %j, {bound}; br i1 %c, label %a, label %end"
            );
            assert_eq!(cost(&[ENTRY, ("a", &body, 1), END]), expected, "{body}");
        }
    }

    #[test]
    fn the_rounds_of_an_unrolled_outer_loop_do_not_share_trips() {
        let second = ("a.1", "%y = mul; br i1 %c, label %a.1, label %end", 1);
        assert_eq!(cost(&[ENTRY, FIRST, ("b", "br label %a.1", 0), second, END]), 129.0);
    }

    #[test]
    fn a_vectorised_or_unrolled_trip_covers_several() {
        for (name, expected) in
            [("index.next", 17.0), ("i.next.3", 17.0), ("i.next.1", 33.0), ("i.next", 65.0)]
        {
            let body = format!("%{name} = add i64 %i, 4; br i1 %c, label %a, label %end");
            assert_eq!(cost(&[ENTRY, ("a", &body, 1), END]), expected, "{name}");
        }
    }

    #[test]
    fn branches_go_by_their_weights_and_never_to_a_trap() {
        let arm = ("b", "%x = mul; %y = mul; %z = mul; %w = mul; br label %end", 0);
        let with = |test, arm| cost(&[ENTRY, ("a", test, 0), arm, END]);
        assert_eq!(with("br i1 %c, label %b, label %end", arm), 4.0);
        assert_eq!(
            with("br i1 %c, label %b, label %end, !prof !{!\"branch_weights\", 1, 3}", arm),
            3.0
        );
        assert_eq!(
            with("br i1 %c, label %b, label %end", ("b", "call void @trap(); unreachable", 0)),
            2.0
        );
    }

    #[test]
    fn a_threaded_machine_is_one_loop() {
        let first = ("a", "br label %b", 1);
        let latch = ("c", "br i1 %c, label %a, label %end", 2);
        let state = |place| ("b", "br i1 %c, label %b, label %c", place);
        assert_eq!(cost(&[ENTRY, first, state(2), latch, END]), 33.0);
        assert_eq!(cost(&[ENTRY, first, state(3), latch, END]), 1057.0);
    }

    #[test]
    fn a_cycle_with_two_entries_is_a_loop() {
        let entry = ("entry", "br i1 %c, label %a, label %b", 0);
        let (one, other) = ("br i1 %c, label %b, label %end", "br i1 %c, label %a, label %end");
        assert_eq!(cost(&[entry, ("a", one, 1), ("b", other, 1), END]), 34.0);
    }
}
