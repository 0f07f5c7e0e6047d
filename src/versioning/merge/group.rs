//! Finds the checks that one test can stand for.

use rustc_hash::{FxHashMap, FxHashSet};

use passes_kit::analysis::arithmetic::{Affine, constant_value, type_range};
use passes_kit::analysis::checks::Check;
use passes_kit::analysis::conditions::Literal;
use passes_kit::analysis::cost::is_real_call;
use passes_kit::analysis::loops::Body;
use passes_kit::analysis::relations::{Claim, Relations};
use passes_kit::ir::Sign::Unsigned;
use passes_kit::ir::{BinaryOp, Block, CastKind, Function, Inst, Kind, Predicate, Value};

/// How many instructions may lie between one check and the next that is merged with it.
const MOST_BETWEEN: usize = 24;
/// The budget: how many checks are merged into one.
const MOST_MEMBERS: usize = 16;
/// The budget: how many instructions are looked at to guess whether two indices are related.
const MOST_GUESSED: usize = 8;
const GREATEST_GAP: i64 = 1 << 16;
/// Code that runs less often in a call is cold.
const LEAST_FREQUENCY: f64 = 0.2;

/// That `index + gap <= length`, as unsigned numbers that do not wrap.
#[derive(Clone, Copy)]
struct Bound<'f> {
    index: Value<'f>,
    gap: i64,
    length: Value<'f>,
}

/// Checks of one index, each of which is sure to follow the one before.
pub struct Group<'a, 'f> {
    /// From the first check's to the last one's.
    pub blocks: Vec<Block<'f>>,
    pub members: Vec<(&'a Check<'f>, Literal<'f>)>,
    pub index: Value<'f>,
    /// Each length with its greatest gap.
    pub lengths: Vec<(Value<'f>, i64)>,
    /// Whether the index and the gap of a lone length can be added without wrapping around.
    pub may_add: bool,
}

pub struct Finder<'a, 'c, 'f> {
    f: &'a Function<'f>,
    relations: Relations<'a, 'f>,
    checks: FxHashMap<Block<'f>, &'c Check<'f>>,
    /// The headers of the innermost loops that make no calls.
    small_loops: FxHashSet<Block<'f>>,
}

impl<'a, 'c, 'f> Finder<'a, 'c, 'f> {
    pub fn new(f: &'a Function<'f>, checks: &'c [Check<'f>]) -> Self {
        let is_small =
            |body: &Body<'f>| body.is_innermost && !body.instructions().any(is_real_call);
        let small_loops =
            Body::all(&f.flow, |_| ()).into_iter().filter(is_small).map(|it| it.header).collect();
        let by_block = checks.iter().map(|it| (it.block, it)).collect();
        Self { f, relations: Relations::new(f), checks: by_block, small_loops }
    }

    /// The group that begins with one part of a check.
    pub fn group(&self, first: &'c Check<'f>, part: Literal<'f>) -> Option<Group<'c, 'f>> {
        // The test names the part's operands, which may be poison if an earlier part guards them.
        (first.parts[0] == part || first.is_strict()).then_some(())?;
        let mut own = None;
        let (mut way, mut between) = (vec![first.block], 0);
        let mut group: Option<Group<'c, 'f>> = None;
        while let Some(block) = self.next(way[way.len() - 1]) {
            between += block.instructions().count();
            let is_full = group.as_ref().is_some_and(|it| it.members.len() >= MOST_MEMBERS);
            if between > MOST_BETWEEN || is_full || !block.instructions().all(can_copy) {
                break;
            }
            way.push(block);
            let Some(&check) = self.checks.get(&block) else { continue };
            for &other in check.parts.iter().filter(|other| share_a_value(part, **other)) {
                let own = (*own.get_or_insert_with(|| self.bound(first.block, part)))?;
                let Some((length, gap)) = self.relate(first, own, check, other) else { continue };
                let group = group.get_or_insert_with(|| Group::new(first, part, own));
                group.add(check, other, length, gap);
                (group.blocks, between) = (way.clone(), 0);
            }
        }
        let mut group = group?;
        if let [(_, gap)] = group.lengths[..] {
            let (low, high) = (group.index, group.index.ty().constant(-1));
            let claim = Claim::AtMost { low, gap: gap - 1, high, sign: Unsigned };
            group.may_add = self.relations.proves(first.block, &[], claim);
        }
        group.lengths.iter().all(|&(_, gap)| gap >= 1).then_some(group)
    }

    /// A limit that is computed before the loop takes a register, and a call leaves few of those.
    pub fn pays(&self, group: &Group<'c, 'f>) -> bool {
        let (flow, block) = (&self.f.flow, group.blocks[0]);
        let has_spare_register = || {
            let header = flow.loops().innermost(flow.graph().id(block));
            header.is_some_and(|it| self.small_loops.contains(&flow.graph().block(it)))
                && group.lengths.iter().all(|it| self.is_invariant(it.0, block))
        };
        (group.may_add || group.members.len() > 2 || has_spare_register())
            && flow.frequency(block) >= LEAST_FREQUENCY
    }

    /// The block that is sure to come next unless a check fails, if nothing else leads to it.
    fn next(&self, block: Block<'f>) -> Option<Block<'f>> {
        let graph = self.f.flow.graph();
        let next = match self.checks.get(&block) {
            Some(check) => check.pass,
            None => block.terminator().is_jump().then(|| block.successors()[0])?,
        };
        let ends_plainly = matches!(next.terminator().kind(), Kind::Branch(_));
        (graph.predecessors(graph.id(next)).len() == 1 && ends_plainly).then_some(next)
    }

    fn bound(&self, block: Block<'f>, part: Literal<'f>) -> Option<Bound<'f>> {
        let (predicate, [left, right]) = part.comparison()?;
        let bits =
            left.ty().int_bits().filter(|&bits| left.ty().is_int() && (8..=64).contains(&bits))?;
        let is_ordered = |low, high| {
            self.relations.proves(block, &[], Claim::AtMost { low, gap: 0, high, sign: Unsigned })
        };
        let (index, gap, length) = match predicate {
            Predicate::Less(Unsigned) => (left, 1, right),
            Predicate::AtMost(Unsigned) => (left, 0, right),
            Predicate::Greater(Unsigned) => (right, 1, left),
            Predicate::AtLeast(Unsigned) => (right, 0, left),
            Predicate::NotEqual if is_ordered(right, left) => (right, 1, left),
            Predicate::NotEqual if is_ordered(left, right) => (left, 1, right),
            _ => return None,
        };
        Some(
            match (
                constant_value(index, Unsigned),
                constant_value(length, Unsigned),
                length.as_inst(),
            ) {
                (_, Some(most), _) if gap == 0 && most < type_range(bits, Unsigned)[1] => {
                    Bound { index, gap: 1, length: length.ty().constant((most + 1) as i64) }
                }
                // What is left of a slice from some index on.
                (Some(needed), _, Some(rest))
                    if matches!(rest.kind(), Kind::Binary(BinaryOp::Sub))
                        && rest.flags().no_unsigned_wrap
                        && needed < GREATEST_GAP.into() =>
                {
                    Bound {
                        index: rest.operand(1),
                        gap: needed as i64 + gap,
                        length: rest.operand(0),
                    }
                }
                _ => Bound { index, gap, length },
            },
        )
    }

    /// A later part as a length, and a gap from the first check's index.
    fn relate(
        &self,
        first: &Check<'f>,
        own: Bound<'f>,
        check: &Check<'f>,
        part: Literal<'f>,
    ) -> Option<(Value<'f>, i64)> {
        let Bound { index, gap, length } = self.bound(check.block, part)?;
        let ((root, offset), (own_root, own_offset)) = (self.root(index), self.root(own.index));
        let shift = offset
            .checked_sub(own_offset)
            .filter(|_| root == own_root && index.ty() == own.index.ty())?;
        let is_at_hand = length == own.length
            || root.is_some()
                && [length, own.length].iter().all(|&it| self.is_invariant(it, first.block));
        let greatest = type_range(index.ty().int_bits()?, Unsigned)[1].min(GREATEST_GAP.into());
        let gap = shift.checked_add(gap).filter(|&gap| (0..greatest).contains(&gap.into()))?;
        let proves = |low, gap, high| {
            self.relations.proves(
                check.block,
                &[],
                Claim::AtMost { low, gap, high, sign: Unsigned },
            )
        };
        let is_shifted = || {
            index == own.index
                || proves(own.index, shift, index) && proves(index, -shift, own.index)
        };
        (is_at_hand && is_shifted()).then_some((length, gap))
    }

    /// A guess at what an index is a constant away from, and at that constant.
    fn root(&self, mut index: Value<'f>) -> (Option<Value<'f>>, i64) {
        let mut offset = 0i64;
        for _ in 0..MOST_GUESSED {
            match (
                index.as_int(),
                index.kind(),
                Affine::of(index, self.f.layout).and_then(|it| it.as_shifted()),
            ) {
                (Some(number), ..) => return (None, number),
                (_, Kind::Cast(cast, CastKind::Extend(_)), _) => index = cast.source(),
                (.., Some((base, more))) => (index, offset) = (base, offset.saturating_add(more)),
                _ => break,
            }
        }
        (Some(index), offset)
    }

    /// Whether it is known before the innermost loop around a block.
    fn is_invariant(&self, value: Value<'f>, block: Block<'f>) -> bool {
        let (graph, tree) = (self.f.flow.graph(), self.f.flow.dominators());
        let Some(header) = self.f.flow.loops().innermost(graph.id(block)) else {
            return value.is_constant();
        };
        let home = value.as_inst().map(|inst| graph.id(inst.block()));
        home.is_none_or(|home| home != header && tree.dominates(home, header))
    }
}

/// The repair of SSA form takes no value of a scalable type.
fn can_copy(inst: Inst<'_>) -> bool {
    inst.clone_blocker().is_none() && (inst.ty().is_void() || inst.ty().has_fixed_size())
}

/// A quick test of whether two parts may be about the same index.
fn share_a_value<'f>(one: Literal<'f>, other: Literal<'f>) -> bool {
    let nearby = |part: Literal<'f>| {
        let mut values = vec![part.condition];
        for at in 0..MOST_GUESSED {
            let inst = values.get(at).and_then(|value| value.as_inst());
            let inst = inst.filter(|inst| {
                matches!(inst.kind(), Kind::IntCompare(_) | Kind::Binary(_) | Kind::Cast(..))
            });
            values.extend(
                inst.into_iter().flat_map(|inst| inst.operands()).filter(|it| !it.is_constant()),
            );
        }
        values
    };
    let theirs = nearby(other);
    nearby(one).iter().any(|value| theirs.contains(value))
}

impl<'c, 'f> Group<'c, 'f> {
    fn new(
        first: &'c Check<'f>,
        part: Literal<'f>,
        Bound { index, gap, length }: Bound<'f>,
    ) -> Self {
        Self {
            blocks: Vec::new(),
            members: vec![(first, part)],
            index,
            lengths: vec![(length, gap)],
            may_add: false,
        }
    }

    fn add(&mut self, check: &'c Check<'f>, part: Literal<'f>, length: Value<'f>, gap: i64) {
        self.members.push((check, part));
        match self.lengths.iter_mut().find(|(known, _)| *known == length) {
            Some((_, greatest)) => *greatest = gap.max(*greatest),
            None => self.lengths.push((length, gap)),
        }
    }
}
