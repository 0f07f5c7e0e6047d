//! Numbers phis, and keeps the guesses about those that an edge retreats to.

use cranelift_entity::SecondaryMap;
use passes_kit::analysis::phis::{self, Merged};
use passes_kit::ir::BlockId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::gvn::body::{NodeId, Point};
use crate::gvn::conditions;
use crate::gvn::facts::Facts;
use crate::gvn::values::{Entry, Number, Values};

type Entries = SmallVec<[Entry; 4]>;

/// A guess only ever moves down this list.
#[derive(Clone, Copy, Default, PartialEq)]
enum Guess {
    /// It stays what it enters as.
    #[default]
    Keeps,
    /// It enters undefined, and may be taken for what it becomes.
    Becomes(NodeId),
    Varies,
}

#[derive(Default)]
pub struct Guesses {
    values: SecondaryMap<NodeId, Guess>,
    /// Phis of one block and group are taken to be equal if they enter alike. Groups only split.
    groups: SecondaryMap<NodeId, u32>,
    group_count: u32,
}

impl Guesses {
    pub fn give_up(&mut self, phi: NodeId) {
        self.values[phi] = Guess::Varies;
        self.groups[phi] = self.new_group();
    }

    fn new_group(&mut self) -> u32 {
        self.group_count += 1;
        self.group_count
    }

    /// Numbers a block's phis by the edges that do not retreat.
    pub fn number_phis(&self, values: &mut Values<'_, '_>, facts: &Facts<'_>, block: BlockId) {
        let phis: SmallVec<[_; 8]> = values.body().phis(block).collect();
        if phis.is_empty() {
            return;
        }
        let forward: Entries =
            values.live_entries(block).filter(|entry| !retreats(values, entry)).collect();
        resolve_inputs(values, facts, &phis, &forward);
        let mut firsts = FxHashMap::default();
        for &phi in &phis {
            let only = match self.values[phi] {
                Guess::Keeps => only_value(values, facts, phi, &forward),
                Guess::Becomes(node) => Some(values.number(node)),
                Guess::Varies => None,
            };
            let number = only.unwrap_or_else(|| {
                let key =
                    || (self.groups[phi], values[phi].value.ty(), leaders(values, phi, &forward));
                let first = if phis.len() == 1 { phi } else { *firsts.entry(key()).or_insert(phi) };
                Number { proxy: phi, ..values.as_leaf(first) }
            });
            values.set_number(phi, number);
        }
    }

    /// Whether the retreating edges bear the guesses out. Those that they do not are weakened.
    pub fn check(
        &mut self,
        values: &mut Values<'_, '_>,
        facts: &Facts<'_>,
        header: BlockId,
    ) -> bool {
        let phis: SmallVec<[_; 8]> = values.body().phis(header).collect();
        let all: Entries = values.live_entries(header).collect();
        let retreating: Entries =
            all.iter().copied().filter(|entry| retreats(values, entry)).collect();
        if retreating.is_empty() {
            return true;
        }
        resolve_inputs(values, facts, &phis, &retreating);
        let mut new_groups = FxHashMap::default();
        for &phi in &phis {
            let number @ Number { leader, .. } = values.number(phi);
            let is_twin = !values.body().is_above(leader, header) && values[leader].block == header;
            if is_twin {
                if leaders(values, phi, &retreating) == leaders(values, leader, &retreating) {
                    continue;
                }
                self.values[phi] = Guess::Varies;
            } else {
                let is_vague = values[leader].value.is_undef_or_poison();
                self.values[phi] = match (only_value(values, facts, phi, &all), self.values[phi]) {
                    (Some(only), _) if only == number => continue,
                    (Some(only), Guess::Keeps)
                        if is_vague && values.body().is_above(only.proxy, header) =>
                    {
                        Guess::Becomes(only.proxy)
                    }
                    _ => Guess::Varies,
                };
            }
            let key = (self.groups[phi], leaders(values, phi, &retreating));
            self.groups[phi] = *new_groups.entry(key).or_insert_with(|| self.new_group());
        }
        new_groups.is_empty()
    }
}

fn retreats(values: &Values<'_, '_>, entry: &Entry) -> bool {
    values.body().edges[entry.edge].retreats
}

fn resolve_inputs(
    values: &mut Values<'_, '_>,
    facts: &Facts<'_>,
    phis: &[NodeId],
    entries: &[Entry],
) {
    for &Entry { edge, slot } in entries {
        let on_edge = conditions::on_edge(values, edge);
        for &phi in phis {
            let input =
                facts.resolve_on(values, values.body().written_of(phi)[slot], edge, &on_edge);
            values.set_input(phi, slot, input);
        }
    }
}

fn leaders(values: &Values<'_, '_>, phi: NodeId, entries: &[Entry]) -> SmallVec<[NodeId; 4]> {
    entries.iter().map(|entry| values.leader(values.inputs(phi)[entry.slot])).collect()
}

/// The one value that a phi has on all these edges.
fn only_value(
    values: &mut Values<'_, '_>,
    facts: &Facts<'_>,
    phi: NodeId,
    entries: &[Entry],
) -> Option<Number> {
    let top = values.body().before(values[phi].since);
    if let Some(only) =
        merge(values, entries.iter().map(|entry| values.inputs(phi)[entry.slot]), top)
    {
        return Some(only);
    }
    // `phi(0, x)` is `x` if the first edge is taken only when `x` is zero.
    let mut written = entries.iter().map(|entry| values.body().written_of(phi)[entry.slot]);
    let candidate = written
        .find(|&node| !values.is_constant(node))
        .filter(|&node| values.is_there(node, top))?;
    let agrees = |&Entry { edge, slot }: &Entry| {
        values.number(values.body().written_of(phi)[slot]) == values.number(candidate) || {
            let on_edge = conditions::on_edge(values, edge);
            let resolved = facts.resolve_on(values, candidate, edge, &on_edge);
            resolved != candidate
                && values.number(resolved) == values.number(values.inputs(phi)[slot])
        }
    };
    // The condition may have been on a twin with fewer annotations.
    entries.iter().all(agrees).then(|| Number { proxy: phi, ..values.number(candidate) })
}

fn merge(
    values: &Values<'_, '_>,
    inputs: impl Iterator<Item = NodeId>,
    top: Point,
) -> Option<Number> {
    let constant =
        |Number { leader, .. }| values.body().is_constant(leader).then(|| values[leader].value);
    let (only, has_undef) = match phis::merge(inputs.map(|node| values.number(node)), constant)? {
        Merged::Undefined(undefined) => return Some(undefined),
        Merged::Same(only) => (only, false),
        Merged::Partly { value, has_undef } => (value, has_undef),
    };
    let is_harmless = !has_undef
        || values.function().setting.may_hide_undefined()
            && values[only.proxy].value.is_never_poison();
    (is_harmless && values.is_there(only.proxy, top)).then_some(only)
}
