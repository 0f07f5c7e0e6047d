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

mod edit;
mod search;

use rustc_hash::{FxHashMap, FxHashSet};

use passes_kit::Log;
use passes_kit::analysis::cost::Eagerness;
use passes_kit::analysis::places::Place;
use passes_kit::analysis::points::Point;
use passes_kit::ir::{Function, Inst, Kind, MemSet, Type};
use search::Search;

/// The budget: how many instructions the writes of one group may be delayed past.
const MOST_DISTANCE: usize = 1024;
/// The budget: how many instructions are read in a function, for each that writes a local.
const DISTANCE_PER_WRITE: usize = 64;
/// The budget: a write that another stands in the way of may follow it in the next round.
const MOST_ROUNDS: usize = 3;
/// How many more writes the code may have afterwards.
const MOST_GROWTH: usize = 3;
/// Writes that are made less often in a call are cold.
const LEAST_FREQUENCY: f64 = 0.05;
/// The share of the writes that may still be made. To save less is not worth a register for the value.
const MOST_LEFT: f64 = 0.9;

/// Writes that can stand in for each other.
struct Group<'f> {
    place: Place<'f>,
    /// Stores of one type, or a single fill.
    writes: Vec<Inst<'f>>,
}

struct Plan<'f> {
    group: Group<'f>,
    points: Vec<Point<'f>>,
}

pub fn run(f: &mut Function<'_>, eagerness: Eagerness, log: &Log) {
    let mut changed = None::<FxHashSet<_>>;
    for _ in 0..MOST_ROUNDS {
        let mut groups = groups(f);
        groups.retain(|group| changed.as_ref().is_none_or(|it| it.contains(&group.place.base)));
        let plans = choose(f, groups, eagerness, log);
        if plans.is_empty() {
            break;
        }
        changed = Some(plans.iter().map(|plan| plan.group.place.base).collect());
        edit::apply(f, &plans);
    }
}

/// The later writes come first.
fn groups<'f>(f: &Function<'f>) -> Vec<Group<'f>> {
    let (graph, mut groups) = (f.flow.graph(), Vec::<Group<'f>>::new());
    let mut numbers = FxHashMap::<(Place<'f>, Type<'f>), usize>::default();
    for inst in graph.post_order().iter().rev().flat_map(|&id| graph.block(id).instructions()) {
        let ty = match inst.kind() {
            Kind::Store(store) if store.is_simple() => Some(store.value_type()),
            Kind::Call(call)
                if call.as_mem_set().is_some() && !call.is_volatile() && !call.has_bundles() =>
            {
                None
            }
            _ => continue,
        };
        let is_static =
            |place: &Place<'f>| matches!(place.base.kind(), Kind::Alloca(it) if it.is_static());
        let Some(place) = Place::of(inst, f.layout).filter(is_static) else { continue };
        let number =
            ty.map_or(groups.len(), |ty| *numbers.entry((place, ty)).or_insert(groups.len()));
        match groups.get_mut(number) {
            Some(group) => group.writes.push(inst),
            None => groups.push(Group { place, writes: vec![inst] }),
        }
    }
    groups.reverse();
    groups
}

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
    let mut budget = 4 * MOST_DISTANCE + DISTANCE_PER_WRITE * groups.len();
    let (mut plans, mut taken) = (Vec::new(), FxHashMap::<_, Vec<Place<'f>>>::default());
    for group in groups {
        let (place, first) = (group.place, group.writes[0]);
        let neighbours = taken.entry(place.base).or_default();
        if neighbours.iter().any(|other| other.overlaps(place) == Some(true)) {
            continue;
        }
        let mut search = Search::new(f, &aliases, &group, budget.min(MOST_DISTANCE));
        let points = search.points();
        budget -= budget.min(MOST_DISTANCE) - search.budget;
        let is_fill = as_fill(first).is_some();
        if let Some(points) = points.filter(|points| pays(f, &group, points, eagerness))
            && log.permit(if is_fill { "fills sunk" } else { "stores sunk" }, || {
                format!("sink {first} from {} places to {}", group.writes.len(), points.len())
            })
        {
            f.remarks
                .applied("Sunk", first, || "delayed a write to the paths that read it".to_owned());
            neighbours.push(place);
            plans.push(Plan { group, points });
        }
    }
    plans
}

fn pays<'f>(
    f: &Function<'f>,
    group: &Group<'f>,
    points: &[Point<'f>],
    eagerness: Eagerness,
) -> bool {
    if eagerness == Eagerness::Force {
        return true;
    }
    let before: f64 = group.writes.iter().map(|write| f.flow.frequency(write.block())).sum();
    let after: f64 = points.iter().map(|point| point.frequency(&f.flow)).sum();
    let growth = if f.setting.may_grow() { MOST_GROWTH } else { 0 };
    points.len() <= group.writes.len() + growth
        && before >= LEAST_FREQUENCY
        && after < before * MOST_LEFT
}

fn as_fill(write: Inst<'_>) -> Option<MemSet<'_>> {
    if let Kind::Call(call) = write.kind() { call.as_mem_set() } else { None }
}
