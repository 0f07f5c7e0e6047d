//! How many trips each loop of the source makes. A constant count shows only in some versions of a function:
//! not while the counter is in memory, nor once the loop is unrolled.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::Flow;
use super::copies::Origin;
use super::loops::Loop;
use crate::view::text;

/// For a loop whose count is not known, and at most for one that may leave early.
const USUAL: f64 = 32.0;
/// So that one long loop does not hide all else in its function.
const MOST: f64 = 4096.0;

/// By the place of the loop.
pub struct TripCounts(FxHashMap<usize, f64>);

impl TripCounts {
    /// A part of a loop makes fewer trips than the whole, so the greatest count is the source's.
    pub fn of(flows: &[Flow]) -> Self {
        let mut counts = FxHashMap::default();
        for flow in flows {
            for (number, body) in flow.loops.iter().enumerate().skip(1) {
                if let (Origin::Place(place), Some(count)) =
                    (flow.origin(number), constant_count(flow, body))
                {
                    let known = counts.entry(place).or_insert(0.0);
                    *known = (count * flow.stride(number)).min(MOST).max(*known);
                }
            }
        }
        Self(counts)
    }

    /// Threading may give a loop another latch, and leave the source's in one of its states.
    pub(super) fn of_loop(&self, flow: &Flow, number: usize) -> f64 {
        let own = if let Origin::Place(place) = flow.origin(number) { Some(place) } else { None };
        let states =
            flow.loops[number..].iter().filter(|it| it.parent == Some(number) && it.is_a_state);
        let others = states.flat_map(|it| &it.blocks).filter_map(|&it| flow.ending(it));
        own.into_iter().chain(others).find_map(|place| self.0.get(&place).copied()).unwrap_or(USUAL)
    }
}

/// For a loop whose latch or header compares a counter with a constant, if that starts at a constant.
fn constant_count(flow: &Flow, body: &Loop) -> Option<f64> {
    static START: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^phi i\d+ .*\[ (-?\d+), ").unwrap());
    let (&[header], &[latch]) = (&body.headers[..], &body.latches[..]) else { return None };
    let exits = |&block: &usize| flow.blocks[block].successors.iter().any(|&it| !body.contains(it));
    let test = [latch, header].into_iter().find(exits)?;
    let code = || {
        [header, latch]
            .into_iter()
            .flat_map(|it| flow.blocks[it].instructions)
            .map(|it| text::definition(&it.text))
    };
    let defined = |name: &str| code().find(|it| it.0 == Some(name)).map(|it| it.1);

    let (_, condition) = text::names(&flow.blocks[test].instructions.last()?.text).next()?;
    let (compared, bound) = with_constant(defined(condition)?, "icmp ")?;
    let counter =
        with_constant(defined(compared)?, "add ").map_or(compared, |(counter, _)| counter);
    let phi = defined(counter)?;
    let start: f64 = START.captures(phi)?[1].parse().ok()?;
    let mut steps = text::names(phi).filter_map(|(_, name)| with_constant(defined(name)?, "add "));
    let (_, step) = steps.find(|&(operand, _)| operand == counter)?;

    let count = ((bound - start) / step).ceil();
    let leaves_early = body.blocks.iter().any(|it| *it != test && exits(it));
    (count >= 1.0).then_some(if leaves_early { count.min(USUAL) } else { count })
}

/// The operands of an instruction such as `add nsw i32 %i, 1`.
fn with_constant<'t>(instruction: &'t str, opcode: &str) -> Option<(&'t str, f64)> {
    let mut names = text::names(instruction.strip_prefix(opcode)?);
    let ((_, name), (rest, _)) = (names.next()?, names.next()?);
    Some((name, rest.strip_prefix(", ")?.parse::<i64>().ok()? as f64))
}
