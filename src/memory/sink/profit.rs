//! Whether a group's writes run less often where they are to go.

use super::groups::Group;
use passes_kit::analysis::points::Point;
use passes_kit::ir::Function;

/// How many more writes the code may have afterwards.
const MOST_GROWTH: usize = 3;
/// Writes that are made less often in a call are cold.
const LEAST_FREQUENCY: f64 = 0.05;
/// The share of the writes that may still be made. To save less is not worth a register for the value.
const MOST_LEFT: f64 = 0.9;

pub fn pays<'f>(f: &Function<'f>, group: &Group<'f>, points: &[Point<'f>]) -> bool {
    let growth = if f.setting.may_grow() { MOST_GROWTH } else { 0 };
    if points.len() > group.instructions().count() + growth {
        return false;
    }
    let before: f64 = group.instructions().map(|write| f.flow.frequency(write.block())).sum();
    let after: f64 = points.iter().map(|point| point.frequency(&f.flow)).sum();
    before >= LEAST_FREQUENCY && after < before * MOST_LEFT
}
