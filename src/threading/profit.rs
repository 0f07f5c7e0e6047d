//! What threading a machine would save, and how much code it would add.

use std::fmt;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::machine::Machine;
use super::product::{Product, Route, VersionId};
use passes_kit::analysis::cost::{CostModel, LEAST_SHARE, SWITCH, TEST, growth_pays};
use passes_kit::ir::{Block, Function, Kind};

/// How many times the flow is passed through all the versions. Each is at least one trip.
const ROUNDS: usize = 16;

pub struct Estimate {
    /// The share of the loop's work that goes.
    saving: f64,
    /// In instructions.
    growth: usize,
    decided: usize,
}

impl Estimate {
    pub fn decides_a_test(&self) -> bool {
        self.decided > 0
    }

    pub fn pays(&self) -> bool {
        self.growth == 0 || self.saving >= LEAST_SHARE && growth_pays(self.growth, self.saving)
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{} more instructions save {:.0}% of its work",
            self.growth,
            100.0 * self.saving
        )
    }
}

pub fn estimate<'f>(f: &Function<'f>, machine: &Machine<'f>, product: &Product<'f>) -> Estimate {
    let costs: FxHashMap<_, _> =
        machine.body.blocks.iter().map(|&it| (it, CostModel::of(f).of_block(it))).collect();
    let runs = runs(f, product);
    let (mut work, mut saved, mut size, mut decided) = (0.0, 0.0, 0, 0);
    for (id, version) in product.versions.iter() {
        let test = match version.block.terminator().kind() {
            Kind::Branch(branch) if branch.is_switch() => SWITCH,
            _ => TEST,
        };
        work += runs[id] * costs[&version.block] as f64;
        size += costs[&version.block] + version.routes.len().saturating_sub(2);
        if version.is_decided {
            saved += runs[id] * test;
            size = size.saturating_sub(TEST as usize);
            decided += 1;
        }
    }
    let arms = |block: &Block<'f>| block.successors().into_iter().collect::<FxHashSet<_>>().len();
    let table_entries: usize =
        machine.body.blocks.iter().map(|it| arms(it).saturating_sub(2)).sum();
    let growth = size.saturating_sub(costs.values().sum::<usize>() + table_entries);
    Estimate { saving: if work > 0.0 { (saved / work).min(1.0) } else { 0.0 }, growth, decided }
}

/// How often each version runs, in the first trips after the loop is entered.
fn runs<'f>(f: &Function<'f>, product: &Product<'f>) -> SecondaryMap<VersionId, f64> {
    let mut flows = Vec::new();
    for (id, version) in product.versions.iter() {
        let whole = f.flow.frequency(version.block);
        for (to, route) in version.routes.iter().filter(|_| whole > 0.0) {
            let chance = if version.is_decided {
                1.0
            } else {
                f.flow.edge_frequency(version.block, *to) / whole
            };
            spread(route, chance, &mut |to, chance| flows.push((id, to, chance)));
        }
    }
    let (mut runs, mut waiting) = (SecondaryMap::<_, f64>::new(), SecondaryMap::<_, f64>::new());
    product.starts.iter().for_each(|&start| waiting[start] = 1.0);
    for _ in 0..ROUNDS {
        for edges in flows.chunk_by(|one, other| one.0 == other.0) {
            let arrived = std::mem::take(&mut waiting[edges[0].0]);
            runs[edges[0].0] += arrived;
            edges.iter().for_each(|&(_, to, chance)| waiting[to] += arrived * chance);
        }
    }
    runs
}

fn spread(route: &Route<'_>, chance: f64, add: &mut impl FnMut(VersionId, f64)) {
    match route {
        Route::Exit => {}
        Route::To(version) => add(*version, chance),
        Route::Fork(select, arms) => {
            let weights = select.branch_weights().unwrap_or([1, 1]).map(|it| f64::from(it.max(1)));
            arms.iter().zip(weights).for_each(|(arm, weight)| {
                spread(arm, chance * weight / (weights[0] + weights[1]), add)
            });
        }
    }
}
