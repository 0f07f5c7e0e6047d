//! Merges the checks of one index in straight code.
//!
//! ```text
//!   check i < n;  x = a[i]              if i + 1 < min(n, m) { x = a[i]; y = b[i + 1] }
//!   check i + 1 < m;  y = b[i + 1]  =>  else { check i < n;  x = a[i];  fail as the second check did }
//! ```
//!
//! The one test is true just when all of them would pass. So the copy that runs otherwise always fails,
//! at the same check and after the same effects, and never joins the fast path again.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Mode;
use super::check::{self, Check, Part, comparison, is_real_call};
use passes_kit::Log;
use passes_kit::analysis::arithmetic::{Affine, constant, limits};
use passes_kit::analysis::loops::Body;
use passes_kit::analysis::relations::{Claim, Relations};
use passes_kit::analysis::ssa::merge_copies;
use passes_kit::analysis::versioning::SELDOM;
use passes_kit::ir::Sign::Unsigned;
use passes_kit::ir::{
    BinaryOp, Block, CastKind, Copies, Function, Inst, Kind, PoisonFlags, Predicate, Value,
};

/// How many instructions may lie between one check and the next that is merged with it.
const MOST_BETWEEN: usize = 24;
/// The budget: how many checks are merged into one.
const MOST_MEMBERS: usize = 16;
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

struct Group<'a, 'f> {
    /// From the first check's to the last one's.
    blocks: Vec<Block<'f>>,
    members: Vec<(&'a Check<'f>, Part<'f>)>,
    index: Value<'f>,
    /// Each length with its greatest gap.
    lengths: Vec<(Value<'f>, i64)>,
    /// Whether the index and the gap of a lone length can be added without wrapping around.
    may_add: bool,
}

pub fn run<'f>(f: &mut Function<'f>, checks: &[Check<'f>], mode: Mode, log: &Log) {
    // A funclet's pad has no room before it for the values that the copies give.
    if !mode.may_copy(f) || !f.setting.may_move_calls() {
        return;
    }
    let is_small = |body: &Body<'f>| body.is_innermost && !body.instructions().any(is_real_call);
    let small_loops =
        Body::all(&f.flow, |_| ()).into_iter().filter(is_small).map(|it| it.header).collect();
    let by_block = checks.iter().map(|it| (it.block, it)).collect();
    let finder = Finder { f, relations: Relations::new(f), checks: by_block, small_loops };
    let (mut groups, mut taken) = (Vec::new(), FxHashSet::default());
    for check in checks {
        if !taken.contains(&check.block)
            && let Some(group) = check.parts.iter().find_map(|&part| finder.group(check, part))
            && (mode == Mode::Force || finder.pays(&group))
            && log.permit("checks merged", || {
                format!("merge {} checks at {}", group.members.len(), check.branch())
            })
        {
            f.remarks.applied("Merged", check.branch(), || {
                format!("merged {} checks into one", group.members.len())
            });
            taken.extend(group.blocks.iter().copied());
            groups.push(group);
        }
    }
    if groups.is_empty() {
        return;
    }
    let conditions: Vec<_> =
        groups.iter().flat_map(|it| &it.members).map(|it| it.0.condition()).collect();
    let regions: Vec<_> = groups.iter().map(|group| group.apply(f)).collect();
    merge_copies(f, &regions);
    check::tidy(f, conditions);
}

struct Finder<'a, 'c, 'f> {
    f: &'a Function<'f>,
    relations: Relations<'a, 'f>,
    checks: FxHashMap<Block<'f>, &'c Check<'f>>,
    /// The headers of the innermost loops that make no calls.
    small_loops: FxHashSet<Block<'f>>,
}

impl<'c, 'f> Finder<'_, 'c, 'f> {
    fn group(&self, first: &'c Check<'f>, part: Part<'f>) -> Option<Group<'c, 'f>> {
        // Its operands are not poison only if it is sure to be looked at.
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
    fn pays(&self, group: &Group<'c, 'f>) -> bool {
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

    fn bound(&self, block: Block<'f>, part: Part<'f>) -> Option<Bound<'f>> {
        let (predicate, [left, right]) = comparison(part)?;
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
        Some(match (constant(index, Unsigned), constant(length, Unsigned), length.as_inst()) {
            (_, Some(most), _) if gap == 0 && most < limits(bits, Unsigned)[1] => {
                Bound { index, gap: 1, length: length.ty().constant((most + 1) as i64) }
            }
            // What is left of a slice from some index on.
            (Some(needed), _, Some(rest))
                if matches!(rest.kind(), Kind::Binary(BinaryOp::Sub))
                    && rest.flags().no_unsigned_wrap
                    && needed < GREATEST_GAP.into() =>
            {
                Bound { index: rest.operand(1), gap: needed as i64 + gap, length: rest.operand(0) }
            }
            _ => Bound { index, gap, length },
        })
    }

    /// A later part as a length, and a gap from the first check's index.
    fn relate(
        &self,
        first: &Check<'f>,
        own: Bound<'f>,
        check: &Check<'f>,
        part: Part<'f>,
    ) -> Option<(Value<'f>, i64)> {
        let Bound { index, gap, length } = self.bound(check.block, part)?;
        let ((root, offset), (own_root, own_offset)) = (self.root(index), self.root(own.index));
        let shift = offset
            .checked_sub(own_offset)
            .filter(|_| root == own_root && index.ty() == own.index.ty())?;
        let is_at_hand = length == own.length
            || root.is_some()
                && [length, own.length].iter().all(|&it| self.is_invariant(it, first.block));
        let greatest = limits(index.ty().int_bits()?, Unsigned)[1].min(GREATEST_GAP.into());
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
        for _ in 0..4 {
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

/// [`merge_copies`] takes no value of a scalable type.
fn can_copy(inst: Inst<'_>) -> bool {
    inst.clone_blocker().is_none() && (inst.ty().is_void() || inst.ty().has_fixed_size())
}

/// A quick test of whether two parts may be about the same index.
fn share_a_value<'f>(one: Part<'f>, other: Part<'f>) -> bool {
    let nearby = |part: Part<'f>| {
        let mut values = vec![part.0];
        for at in 0..8 {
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
    fn new(first: &'c Check<'f>, part: Part<'f>, Bound { index, gap, length }: Bound<'f>) -> Self {
        Self {
            blocks: Vec::new(),
            members: vec![(first, part)],
            index,
            lengths: vec![(length, gap)],
            may_add: false,
        }
    }

    fn add(&mut self, check: &'c Check<'f>, part: Part<'f>, length: Value<'f>, gap: i64) {
        self.members.push((check, part));
        match self.lengths.iter_mut().find(|(known, _)| *known == length) {
            Some((_, greatest)) => *greatest = gap.max(*greatest),
            None => self.lengths.push((length, gap)),
        }
    }

    /// Returns the blocks that were copied, and their copies.
    fn apply(&self, f: &mut Function<'f>) -> (Vec<Block<'f>>, Copies<'f>) {
        let (first, last) = (self.members[0].0, self.members[self.members.len() - 1].0);
        let fails = self.build_test(f, first);
        let head = f.split_block(first.branch());
        let blocks = [&[head], &self.blocks[1..]].concat();
        let copies = f.draft_copies(&blocks, first.fail, ".slow");
        f.set_jump(copies.block(last.block), last.fail);
        f.add_branch(first.block, fails, copies.block(head));
        f.code.set_branch_weights(first.block, SELDOM);
        for members in self.members.chunk_by(|one, other| one.0.block == other.0.block) {
            let mut check = members[0].0.clone();
            check.block = if check.block == first.block { head } else { check.block };
            check.drop_parts(f, &members.iter().map(|member| member.1).collect::<Vec<_>>());
        }
        (blocks, copies)
    }

    fn build_test(&self, f: &mut Function<'f>, first: &Check<'f>) -> Value<'f> {
        let b = f.code.before(first.branch()).simplifying();
        let extra = |gap: i64| self.index.ty().constant(gap - 1);
        if self.may_add {
            let (length, gap) = self.lengths[0];
            let flags = PoisonFlags::no_wrap_if(|sign| sign == Unsigned);
            let end = b.binary_with(flags, BinaryOp::Add, self.index, extra(gap));
            return b.compare(Predicate::AtLeast(Unsigned), end, length);
        }
        // A later length may be poison where the first check fails.
        let limit = |(at, &(length, gap)): (usize, &(Value<'f>, i64))| {
            b.binary(
                BinaryOp::SaturatingSub(Unsigned),
                if at == 0 { length } else { b.freeze(length) },
                extra(gap),
            )
        };
        let least = self
            .lengths
            .iter()
            .enumerate()
            .map(limit)
            .reduce(|one, other| b.binary(BinaryOp::Min(Unsigned), one, other));
        b.compare(Predicate::AtLeast(Unsigned), self.index, least.expect("it has a length"))
    }
}
