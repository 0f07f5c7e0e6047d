//! Partly dead stores: delays the writes to a local until something may read them.
//!
//! ```text
//!   report = {0}                          if rare { report = {0}; file(&report) }
//!   if rare { file(&report) }      =>
//! ```
//!
//! A write is *pending* at a point if every path there has made it, and nothing has looked at its bytes
//! since. It is made where it stops being pending: before an instruction that may touch the bytes, or on
//! an edge to a block where it is not. So no path gains a write, and those on which the local is written
//! again, or dies, lose one. That is the partial dead code elimination of Knoop, Rüthing and Steffen (1994).
//!
//! The stores of one type to the same bytes are delayed together, with a phi for their value.
//!
//! 1. `groups` gathers such writes.
//! 2. `search` finds where each group stops being pending, and `profit` weighs that.
//! 3. `edit` moves the writes there.

mod edit;
mod groups;
mod profit;
mod search;

use rustc_hash::{FxHashMap, FxHashSet};

use groups::{Group, Writes};
use passes_kit::Log;
use passes_kit::analysis::Eagerness;
use passes_kit::analysis::places::Place;
use passes_kit::analysis::points::Point;
use passes_kit::ir::Function;
use search::Search;

/// The budget: how many instructions and edges are read for one group.
const MOST_DISTANCE: usize = 4096;
/// The budget: how many are read in one round. It is so many, and so many more for each group.
const FUNCTION_DISTANCE: usize = 8 * MOST_DISTANCE;
const DISTANCE_PER_GROUP: usize = 128;
/// The budget: how many rounds are made. A write that another stands in the way of may follow it in the next.
const MOST_ROUNDS: usize = 3;

struct Plan<'f> {
    group: Group<'f>,
    points: Vec<Point<'f>>,
}

pub fn run(f: &mut Function<'_>, eagerness: Eagerness, log: &Log) {
    let mut changed = None::<FxHashSet<_>>;
    for _ in 0..MOST_ROUNDS {
        let mut groups = groups::find(f);
        groups.retain(|group| changed.as_ref().is_none_or(|it| it.contains(&group.place.base)));
        let plans = choose(f, groups, eagerness, log);
        if plans.is_empty() {
            break;
        }
        changed = Some(plans.iter().map(|plan| plan.group.place.base).collect());
        edit::apply(f, &plans);
    }
}

/// Plans for groups that have no byte in common.
fn choose<'f>(
    f: &Function<'f>,
    groups: Vec<Group<'f>>,
    eagerness: Eagerness,
    log: &Log,
) -> Vec<Plan<'f>> {
    if groups.is_empty() {
        return Vec::new();
    }
    let aliases = f.code.aliases();
    let mut budget = FUNCTION_DISTANCE + DISTANCE_PER_GROUP * groups.len();
    let (mut plans, mut taken) = (Vec::new(), FxHashMap::<_, Vec<Place<'f>>>::default());
    for group in groups {
        let neighbours = taken.entry(group.place.base).or_default();
        let Some(left) = budget.checked_sub(neighbours.len()) else { continue };
        budget = left;
        if neighbours.iter().any(|other| other.overlaps(group.place) == Some(true)) {
            continue;
        }
        let granted = budget.min(MOST_DISTANCE);
        let mut search = Search::new(f, &aliases, &group, granted);
        let points = search.points();
        budget -= granted - search.budget;
        if let Some(points) = points
            && (eagerness.is_forced() || profit::pays(f, &group, &points))
            && permit(f, &group, &points, log)
        {
            neighbours.push(group.place);
            plans.push(Plan { group, points });
        }
    }
    plans
}

fn permit<'f>(f: &Function<'f>, group: &Group<'f>, points: &[Point<'f>], log: &Log) -> bool {
    let counted = match group.writes {
        Writes::Stores(_) => "stores sunk",
        Writes::Fill(_) => "fills sunk",
    };
    let (first, count) = (group.first(), group.instructions().count());
    if !log.permit(counted, || format!("sink {first} from {count} places to {}", points.len())) {
        return false;
    }
    f.remarks.applied("Sunk", first, || "delayed a write to the paths that read it".to_owned());
    true
}
