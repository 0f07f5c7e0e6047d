//! Numbers phis, and keeps the guesses about those that an edge retreats to.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Numbering;
use crate::gvn::analysis::{Analysis, Number};
use crate::gvn::body::{EdgeId, NodeId, Point};
use passes_kit::ir::BlockId;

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
}

/// Some of a block's incoming edges, each with its place among all.
type Edges = SmallVec<[(usize, EdgeId); 4]>;
type Leaders = SmallVec<[NodeId; 4]>;

impl Numbering<'_, '_, '_> {
    pub(super) fn number_phis(&mut self, block: BlockId) {
        let analysis = &mut *self.analysis;
        let phis: SmallVec<[_; 8]> = analysis.body.phis(block).collect();
        if phis.is_empty() {
            return;
        }
        let forward: Edges = analysis
            .live_incoming(block)
            .filter(|&(_, edge)| !analysis.body.edges[edge].retreats)
            .collect();
        analysis.resolve_entries(&phis, &forward);
        let mut firsts = FxHashMap::default();
        for &phi in &phis {
            let only = match self.guesses.values[phi] {
                Guess::Keeps => analysis.only_value(phi, &forward),
                Guess::Becomes(node) => Some(analysis.numbers[node]),
                Guess::Varies => None,
            };
            analysis.numbers[phi] = only.unwrap_or_else(|| {
                let key = || {
                    (
                        self.guesses.groups[phi],
                        analysis.body.nodes[phi].value.ty(),
                        analysis.entries(phi, &forward),
                    )
                };
                let first = if phis.len() == 1 { phi } else { *firsts.entry(key()).or_insert(phi) };
                Number { proxy: phi, ..analysis.as_leaf(first) }
            });
        }
    }

    /// Whether the retreating edges bear the guesses out. Those that they do not are weakened.
    pub(super) fn check_phis(&mut self, header: BlockId) -> bool {
        let (analysis, guesses) = (&mut *self.analysis, &mut self.guesses);
        let phis: SmallVec<[_; 8]> = analysis.body.phis(header).collect();
        let all: Edges = analysis.live_incoming(header).collect();
        let retreating: Edges =
            all.iter().copied().filter(|&(_, edge)| analysis.body.edges[edge].retreats).collect();
        if retreating.is_empty() {
            return true;
        }
        analysis.resolve_entries(&phis, &retreating);
        let mut new_groups = FxHashMap::default();
        for &phi in &phis {
            let number = analysis.numbers[phi];
            let is_twin = !analysis.body.is_above(number.leader, header)
                && analysis.body.nodes[number.leader].block == header;
            if is_twin {
                if analysis.entries(phi, &retreating)
                    == analysis.entries(number.leader, &retreating)
                {
                    continue;
                }
                guesses.values[phi] = Guess::Varies;
            } else {
                let is_vague = analysis.body.nodes[number.leader].value.is_undef_or_poison();
                guesses.values[phi] = match (analysis.only_value(phi, &all), guesses.values[phi]) {
                    (Some(only), _) if only == number => continue,
                    (Some(only), Guess::Keeps)
                        if is_vague && analysis.body.is_above(only.proxy, header) =>
                    {
                        Guess::Becomes(only.proxy)
                    }
                    _ => Guess::Varies,
                };
            }
            let key = (guesses.groups[phi], analysis.entries(phi, &retreating));
            guesses.groups[phi] = *new_groups.entry(key).or_insert_with(|| guesses.new_group());
        }
        new_groups.is_empty()
    }
}

impl Analysis<'_, '_> {
    fn resolve_entries(&mut self, phis: &[NodeId], edges: &Edges) {
        for &(slot, edge) in edges {
            let facts = self.facts_on(edge);
            for &phi in phis {
                let operand = self.body.nodes[phi].operands().start + slot;
                self.body.inputs[operand] =
                    self.resolve_on(self.body.written[operand], edge, &facts);
            }
        }
    }

    fn entries(&self, phi: NodeId, edges: &Edges) -> Leaders {
        edges.iter().map(|&(slot, _)| self.leader(self.body.inputs_of(phi)[slot])).collect()
    }

    /// The one value that a phi has on all these edges.
    fn only_value(&mut self, phi: NodeId, edges: &Edges) -> Option<Number> {
        let operands = self.body.nodes[phi].operands();
        let (written, inputs) = (&self.body.written[operands.clone()], &self.body.inputs[operands]);
        let top = self.body.before(self.body.nodes[phi].since);
        if let Some(only) = self.merge(edges.iter().map(|&(slot, _)| inputs[slot]), top) {
            return Some(only);
        }
        // `phi(0, x)` is `x` if the first edge is taken only when `x` is zero.
        let is_variable = |&node: &NodeId| !self.body.is_constant(self.leader(node));
        let mut entries = edges.iter().map(|&(slot, _)| written[slot]);
        let candidate = entries.find(is_variable).filter(|&node| self.is_there(node, top))?;
        let agrees = |&(slot, edge): &(usize, EdgeId)| {
            let operand = self.body.nodes[phi].operands().start + slot;
            self.numbers[self.body.written[operand]] == self.numbers[candidate] || {
                let facts = self.facts_on(edge);
                let resolved = self.resolve_on(candidate, edge, &facts);
                resolved != candidate
                    && self.numbers[resolved] == self.numbers[self.body.inputs[operand]]
            }
        };
        // The condition may have been on a twin that promises less.
        edges.iter().all(agrees).then(|| Number { proxy: phi, ..self.numbers[candidate] })
    }

    /// `undef` may be taken for the other value only if that is there on its edge too, and is not
    /// poison, which is worse.
    fn merge(&self, nodes: impl Iterator<Item = NodeId>, top: Point) -> Option<Number> {
        let (mut only, mut undef, mut poison) = (None, None, None);
        for number in nodes.map(|node| self.numbers[node]) {
            let leader = &self.body.nodes[number.leader];
            match self.body.is_constant(number.leader) && leader.value.is_undef_or_poison() {
                true if leader.value.is_poison() => poison = Some(number),
                true => undef = Some(number),
                false if *only.get_or_insert(number) != number => return None,
                false => {}
            }
        }
        let Some(only) = only else { return undef.or(poison) };
        let is_harmless = undef.is_none()
            || self.f.setting.may_hide_undefined()
                && self.body.nodes[only.proxy].value.is_never_poison();
        (is_harmless && self.is_there(only.proxy, top)).then_some(only)
    }
}
