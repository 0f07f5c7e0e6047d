//! The product of a loop's blocks and what is known of its state on entering them.

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use super::machine::{Machine, is_int_or_null};
use passes_kit::ir::{
    Block, Function, Inst, Kind, MetadataKind, Predicate, Select, SmallVec, Value,
};

/// The budgets: how many versions a loop may have for each of its blocks, and in all.
const MOST_VERSIONS_PER_BLOCK: usize = 16;
const MOST_VERSIONS: usize = 2000;
/// The budget: how many selects may become branches on one edge, one after another.
const MOST_FORKS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct VersionId(u32);
entity_impl!(VersionId, "version");

/// Values, each with the constant that it is.
pub type Known<'f> = SmallVec<[(Value<'f>, Value<'f>); 2]>;

pub struct Version<'f> {
    pub block: Block<'f>,
    /// What holds once its phis have their values.
    pub known: Known<'f>,
    /// Each successor that it can go to, once.
    pub routes: Vec<(Block<'f>, Route<'f>)>,
    /// Whether it knows the way that its branch goes.
    pub is_decided: bool,
}

/// Where an edge leads.
pub enum Route<'f> {
    /// Out of the loop, as before.
    Exit,
    To(VersionId),
    /// One way if the select's condition holds, and the other if not.
    Fork(Select<'f>, Box<[Route<'f>; 2]>),
}

pub struct Product<'f> {
    pub versions: PrimaryMap<VersionId, Version<'f>>,
    /// The version of the header to which each of the machine's entrances leads.
    pub starts: Vec<VersionId>,
}

impl<'f> Product<'f> {
    /// `None` if there are too many versions.
    pub fn of(f: &Function<'f>, machine: &Machine<'f>) -> Option<Self> {
        let mut explorer = Explorer::new(f, machine);
        let header = machine.body.header;
        let starts = machine
            .entrances
            .iter()
            .map(|&from| explorer.arrive(from, header, &Known::new()))
            .collect();
        let most = MOST_VERSIONS.min(MOST_VERSIONS_PER_BLOCK * machine.body.blocks.len());
        let mut next = 0;
        while next < explorer.versions.len() {
            if explorer.versions.len() > most {
                return None;
            }
            explorer.leave(VersionId::new(next));
            next += 1;
        }
        Some(Self { versions: explorer.versions, starts })
    }
}

/// What the exploration needs of a block.
struct Outline<'f> {
    /// The followed values that it defines, without phis.
    steps: Vec<Inst<'f>>,
    /// For each followed phi, its value by predecessor.
    phis: Vec<(Value<'f>, FxHashMap<Block<'f>, Value<'f>>)>,
    can_be_copied: bool,
}

struct Explorer<'a, 'f> {
    f: &'a Function<'f>,
    machine: &'a Machine<'f>,
    outlines: FxHashMap<Block<'f>, Outline<'f>>,
    versions: PrimaryMap<VersionId, Version<'f>>,
    ids: FxHashMap<(Block<'f>, Known<'f>), VersionId>,
    /// The followed values, numbered so that equal knowledge is listed in one order.
    ranks: FxHashMap<Value<'f>, usize>,
    /// A select becomes a branch only to save a `switch`. Another branch would cost as much.
    may_fork: bool,
}

impl<'a, 'f> Explorer<'a, 'f> {
    fn new(f: &'a Function<'f>, machine: &'a Machine<'f>) -> Self {
        let followed =
            |block: Block<'f>| block.instructions().filter(|&it| machine.follows(it.into()));
        let outline = |block: Block<'f>| Outline {
            steps: followed(block).filter(|it| !matches!(it.kind(), Kind::Phi(_))).collect(),
            phis: (block.phis().filter(|&it| machine.follows(it.into())))
                .map(|phi| (phi.into(), phi.incoming().into_iter().collect()))
                .collect(),
            can_be_copied: can_be_copied(f, block),
        };
        let blocks = &machine.body.blocks;
        Self {
            f,
            machine,
            outlines: blocks.iter().map(|&block| (block, outline(block))).collect(),
            versions: PrimaryMap::new(),
            ids: FxHashMap::default(),
            ranks: blocks
                .iter()
                .flat_map(|&block| followed(block))
                .map(Value::from)
                .zip(0..)
                .collect(),
            may_fork: machine.has_switch(),
        }
    }

    /// The version that an edge leads to, given what is known on it.
    fn arrive(&mut self, from: Block<'f>, to: Block<'f>, before: &Known<'f>) -> VersionId {
        let (outline, mut known) = (&self.outlines[&to], Known::new());
        if outline.can_be_copied {
            known
                .extend(before.iter().copied().filter(|&(value, _)| self.machine.wants(to, value)));
            let phis = outline.phis.iter();
            // A counter would get a version for each of its values.
            let chosen = phis
                .map(|(phi, entries)| (*phi, entries[&from]))
                .filter(|it| !matches!(it.1.kind(), Kind::Binary(_)));
            known.extend(chosen.filter_map(|(phi, entry)| Some((phi, constant(before, entry)?))));
            known.sort_by_key(|(value, _)| self.ranks[value]);
        }
        let versions = &mut self.versions;
        let add = || {
            versions.push(Version {
                block: to,
                known: known.clone(),
                routes: Vec::new(),
                is_decided: false,
            })
        };
        *self.ids.entry((to, known.clone())).or_insert_with(add)
    }

    /// Finds a version's routes, and so perhaps further versions.
    fn leave(&mut self, id: VersionId) {
        let block = self.versions[id].block;
        let known = self.evaluate(block, self.versions[id].known.clone());
        let (successors, end) = (block.successors(), block.terminator());
        let condition = end.branch_condition();
        let cases = match end.kind() {
            Kind::Branch(branch) => branch.case_values(),
            _ => successors.iter().map(|_| None).collect(),
        };
        let outcome = condition.filter(|it| !it.is_constant()).and_then(|it| constant(&known, it));
        // Each successor, with the one value of the condition that leads there.
        let mut edges = Vec::<(Block<'f>, Option<Value<'f>>)>::new();
        if outcome.is_some() {
            edges.push((
                successors[cases.iter().position(|&case| case == outcome).unwrap_or(0)],
                None,
            ));
        } else {
            let mut numbers = FxHashMap::default();
            for (&to, case) in successors.iter().zip(cases) {
                let number = *numbers.entry(to).or_insert(edges.len());
                match edges.get_mut(number) {
                    Some(earlier) => earlier.1 = None,
                    None => edges.push((to, case)),
                }
            }
        }
        self.versions[id].is_decided = outcome.is_some();
        for (to, case) in edges {
            let mut known = known.clone();
            known.extend(condition.zip(case).and_then(|(it, case)| self.implied_by_edge(it, case)));
            let route = self.route(block, to, known, 0);
            self.versions[id].routes.push((to, route));
        }
    }

    /// What a followed value is on the edge for one case of a condition.
    fn implied_by_edge(
        &self,
        condition: Value<'f>,
        case: Value<'f>,
    ) -> Option<(Value<'f>, Value<'f>)> {
        let test = condition.as_inst()?;
        let (value, constant) = match test.kind() {
            Kind::IntCompare(Predicate::Equal) if !case.is_zero() => {
                (test.operand(0), test.operand(1))
            }
            Kind::IntCompare(Predicate::NotEqual) if case.is_zero() => {
                (test.operand(0), test.operand(1))
            }
            _ => (condition, case),
        };
        (self.machine.follows(condition)
            && self.machine.follows(value)
            && constant.is_int_constant())
        .then_some((value, constant))
    }

    fn route(
        &mut self,
        from: Block<'f>,
        to: Block<'f>,
        known: Known<'f>,
        forks: usize,
    ) -> Route<'f> {
        if !self.machine.body.contains(to) {
            return Route::Exit;
        }
        let Some(select) = self.open_select(from, to, &known).filter(|_| forks < MOST_FORKS) else {
            return Route::To(self.arrive(from, to, &known));
        };
        let condition = select.condition();
        let arms = [1, 0].map(|truth| {
            let supposed =
                known.iter().copied().chain([(condition, condition.ty().constant(truth))]);
            let known = self.evaluate(from, supposed.collect());
            self.route(from, to, known, forks + 1)
        });
        Route::Fork(select, Box::new(arms))
    }

    /// The last select of a block whose value the successor wants, and that a branch would tell.
    fn open_select(&self, from: Block<'f>, to: Block<'f>, known: &Known<'f>) -> Option<Select<'f>> {
        let next = &self.outlines[&to];
        if !self.may_fork || !next.can_be_copied {
            return None;
        }
        let is_wanted = |value| {
            self.machine.wants(to, value) || next.phis.iter().any(|it| it.1[&from] == value)
        };
        let steps = self.outlines[&from].steps.iter().rev().map(|&it| Value::from(it));
        steps.filter(|&it| is_wanted(it)).find_map(|mut value| {
            while let Kind::Select(select) = value.kind()
                && select.block() == from
                && self.machine.follows(value)
                && constant(known, value).is_none()
            {
                match constant(known, select.condition()) {
                    Some(truth) => value = select.arms()[usize::from(truth.is_zero())],
                    None => {
                        let tells = select.arms().iter().any(|&arm| constant(known, arm).is_some());
                        let may_branch = !select.condition().is_constant()
                            && !select.has_metadata(MetadataKind::Unpredictable);
                        return (tells && may_branch).then_some(select);
                    }
                }
            }
            None
        })
    }

    /// Adds what the instructions of a block make of what is known.
    fn evaluate(&self, block: Block<'f>, mut known: Known<'f>) -> Known<'f> {
        for &inst in &self.outlines[&block].steps {
            let is_informed = inst.operands().any(|it| known.iter().any(|&(value, _)| value == it));
            if !is_informed || constant(&known, inst.into()).is_some() {
                continue;
            }
            let operands: SmallVec<[_; 3]> =
                inst.operands().map(|it| constant(&known, it).unwrap_or(it)).collect();
            let result = self.f.target.simplify(inst, &operands).filter(|it| it.is_int_constant());
            known.extend(result.map(|result| (inst.into(), result)));
        }
        known
    }
}

fn constant<'f>(known: &Known<'f>, value: Value<'f>) -> Option<Value<'f>> {
    let found = known.iter().find(|it| it.0 == value).map(|it| it.1);
    found.or(is_int_or_null(value).then_some(value))
}

/// Its values must also be able to pass through a variable, and its edges to be led elsewhere.
fn can_be_copied<'f>(f: &Function<'f>, block: Block<'f>) -> bool {
    let can_copy = |inst: Inst<'f>| {
        let can_pass = inst.ty().has_fixed_size() && !inst.is_terminator();
        inst.clone_blocker().is_none() && (can_pass || !f.code.is_used(inst))
    };
    f.flow.predecessors(block).all(|from| from.can_split_edge(block))
        && block.instructions().all(can_copy)
}
