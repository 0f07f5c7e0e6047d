//! Finds a loop's state: the phis that carry constants from one trip to the tests of a later one.

use rustc_hash::{FxHashMap, FxHashSet};

use passes_kit::analysis::loops::Body;
use passes_kit::analysis::versioning::is_left_alone;
use passes_kit::ir::{BinaryOp, Block, CloneBlocker, Function, Inst, Kind, Phi, SmallVec, Value};

/// The budget: how many values may carry one state.
const MOST_CARRIERS: usize = 256;
/// The budget: how many phis of a header are tried as its state.
const MOST_CANDIDATES: usize = 8;
/// The budget: how many edges a block of the loop may have.
const MOST_EDGES: usize = 300;
/// The budget: how many operations may lie between a carrier and a test.
const MOST_STEPS: usize = 3;

pub struct Machine<'f> {
    pub body: Body<'f>,
    /// The blocks outside that lead to the header.
    pub entrances: Vec<Block<'f>>,
    /// The branches that the state may decide. There is at least one.
    pub tests: Vec<Inst<'f>>,
    /// The values that are followed: the carriers, and those between them and the tests.
    followed: FxHashSet<Value<'f>>,
    /// Those that a test may want, though the block does not define them.
    wanted: FxHashSet<(Block<'f>, Value<'f>)>,
}

impl<'f> Machine<'f> {
    /// One for each loop that has a state, outer loops first.
    pub fn all(f: &Function<'f>) -> Vec<Self> {
        let (graph, loops) = (f.flow.graph(), f.flow.loops());
        let is_promising = |id| match loops.innermost(id) {
            Some(header) if header == id => graph.block(id).phis().any(may_be_state),
            Some(_) => flag_of(graph.block(id)).is_some(),
            None => false,
        };
        if !graph.ids().any(is_promising) {
            return Vec::new();
        }
        Body::all(&f.flow, |_| ()).into_iter().filter_map(|body| Self::of(f, body)).collect()
    }

    /// The state is the header's phi whose tests have the most edges. The loop's flags are followed too.
    fn of(f: &Function<'f>, body: Body<'f>) -> Option<Self> {
        let states = body
            .header
            .phis()
            .filter(|&phi| may_be_state(phi))
            .take(MOST_CANDIDATES)
            .filter_map(|phi| carriers(&body, phi));
        let edges = |carriers: &[Inst<'f>]| {
            tests_of(f, &body, carriers)
                .0
                .iter()
                .map(|it| it.block().successors().len())
                .sum::<usize>()
        };
        let weighed = states.map(|it| (edges(&it), it)).filter(|it| it.0 > 0);
        let mut carriers = weighed.max_by_key(|it| it.0).map(|it| it.1).unwrap_or_default();
        let own = body.blocks[1..].iter().filter(|&&block| body.nesting(block) == 0);
        let flags: Vec<_> =
            own.filter_map(|&block| flag_of(block)).filter(|it| !carriers.contains(it)).collect();
        carriers.extend(flags);
        let (tests, followed) = tests_of(f, &body, &carriers);

        let mut entrances: Vec<_> =
            f.flow.predecessors(body.header).filter(|&block| !body.contains(block)).collect();
        entrances.dedup();
        if tests.is_empty()
            || !can_be_reshaped(&body)
            || !entrances.iter().all(|it| it.can_split_edge(body.header))
        {
            return None;
        }
        let mut machine = Self { body, entrances, tests, followed, wanted: FxHashSet::default() };
        machine.wanted = machine.liveness(f);
        Some(machine)
    }

    pub fn follows(&self, value: Value<'f>) -> bool {
        self.followed.contains(&value)
    }

    /// Whether it may help to know a value from above at the top of a block.
    pub fn wants(&self, block: Block<'f>, value: Value<'f>) -> bool {
        self.wanted.contains(&(block, value))
    }

    /// Whether any test is a `switch`.
    pub fn has_switch(&self) -> bool {
        self.tests.iter().any(|test| matches!(test.kind(), Kind::Branch(it) if it.is_switch()))
    }

    fn liveness(&self, f: &Function<'f>) -> FxHashSet<(Block<'f>, Value<'f>)> {
        let mut wanted = FxHashSet::default();
        for &value in &self.followed {
            let home = value.as_inst().map(Inst::block);
            let uses = f
                .code
                .uses(value)
                .filter(|at| self.follows(at.user.into()) || self.tests.contains(&at.user));
            let mut pending: Vec<_> = uses.map(|at| at.point().block()).collect();
            while let Some(block) = pending.pop() {
                if Some(block) != home && self.body.contains(block) && wanted.insert((block, value))
                {
                    pending.extend(f.flow.predecessors(block));
                }
            }
        }
        wanted
    }
}

/// Which threads meet at a convergent call depends on the loops around it.
fn can_be_reshaped(body: &Body<'_>) -> bool {
    !is_left_alone(body)
        && body.blocks.iter().all(|block| block.successors().len() <= MOST_EDGES)
        && body.instructions().all(|inst| inst.clone_blocker() != Some(CloneBlocker::Convergent))
}

/// The constants that a state can be known to be.
pub fn is_int_or_null(value: Value<'_>) -> bool {
    value.is_int_constant() || value.ty().is_pointer() && value.is_zero()
}

/// A phi with a constant entry, by which its own block branches. LLVM threads most of these, but not those
/// that come of keeping memory in registers later on.
fn flag_of(block: Block<'_>) -> Option<Inst<'_>> {
    let condition = block.terminator().branch_condition()?.as_inst()?;
    let tested = match condition.kind() {
        Kind::IntCompare(_) if is_int_or_null(condition.operand(1)) => {
            condition.operand(0).as_inst()?
        }
        _ => condition,
    };
    let is_flag = matches!(tested.kind(), Kind::Phi(_))
        && tested.block() == block
        && tested.operands().any(is_int_or_null);
    is_flag.then_some(tested)
}

/// A counter is none, and most phis of a header are counters.
fn may_be_state(phi: Phi<'_>) -> bool {
    let is_choice = |value: Value<'_>| matches!(value.kind(), Kind::Phi(_) | Kind::Select(_));
    phi.ty().is_int()
        && (phi.operands().any(is_choice)
            || phi.operands().filter(|it| it.is_int_constant()).count() > 1)
}

/// The values within the loop from which a phi is chosen, itself included. `None` unless one of them may be
/// given a constant.
fn carriers<'f>(body: &Body<'f>, state: Phi<'f>) -> Option<Vec<Inst<'f>>> {
    let (mut found, mut seen) =
        (vec![Inst::from(state)], FxHashSet::from_iter([Inst::from(state)]));
    let (mut next, mut has_constant) = (0, false);
    while let Some(&carrier) = found.get(next).filter(|_| found.len() <= MOST_CARRIERS) {
        next += 1;
        let choices: SmallVec<[_; 4]> = match carrier.kind() {
            Kind::Phi(phi) => phi.operands().collect(),
            Kind::Select(select) => select.arms().into_iter().collect(),
            _ => SmallVec::new(),
        };
        has_constant |= choices.iter().any(|it| it.is_int_constant());
        let own = choices.into_iter().filter_map(|value| body.definition(value));
        let carrying = own.filter(|it| matches!(it.kind(), Kind::Phi(_) | Kind::Select(_)));
        found.extend(carrying.filter(|&it| seen.insert(it)));
    }
    (has_constant && next == found.len()).then_some(found)
}

/// The branches whose conditions are computed from the carriers, and all the values on the way.
fn tests_of<'f>(
    f: &Function<'f>,
    body: &Body<'f>,
    carriers: &[Inst<'f>],
) -> (Vec<Inst<'f>>, FxHashSet<Value<'f>>) {
    let mut sources: FxHashMap<_, _> = carriers.iter().map(|&it| (it, None)).collect();
    let (mut tests, mut front) = (Vec::new(), carriers.to_vec());
    for _ in 0..=MOST_STEPS {
        for source in std::mem::take(&mut front) {
            for user in f.code.uses(source).map(|at| at.user).filter(|it| body.contains(it.block()))
            {
                if matches!(user.kind(), Kind::Branch(_)) {
                    tests.push((user, source));
                } else if is_step(user) && !sources.contains_key(&user) {
                    sources.insert(user, Some(source));
                    front.push(user);
                }
            }
        }
    }
    let ways = tests
        .iter()
        .flat_map(|&(_, condition)| std::iter::successors(Some(condition), |it| sources[it]));
    let followed = ways.chain(carriers.iter().copied()).map(Value::from).collect();
    (tests.into_iter().map(|(test, _)| test).collect(), followed)
}

/// Whether one known operand may decide it. A known value may still be poison, so it decides no `freeze`.
fn is_step(inst: Inst<'_>) -> bool {
    match inst.kind() {
        Kind::Cast(..) => inst.ty().is_int(),
        Kind::Binary(BinaryOp::And | BinaryOp::Or) | Kind::Select(_) if inst.ty().is_bool() => true,
        Kind::Binary(_) | Kind::IntCompare(_) => is_int_or_null(inst.operand(1)),
        _ => false,
    }
}
