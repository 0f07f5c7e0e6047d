//! Loop versioning: tests before a loop choose between a fast copy and the loop as it was.
//!
//! ```text
//!   preheader
//!       |
//!     test ------.        Each reason for a copy adds its tests to the one chain, so the code grows
//!       |        |        only once. A test may rely on those before it.
//!     test ------|
//!       |        v
//!     fast - -> fallback  The fast copy may hand its remaining trips over.
//! ```

use std::fmt;

use crate::Eagerness;
use crate::conditions::Literal;
use crate::loops::Body;
use passes_ir::{Block, Builder, Copies, Function, Inst, LoopHint, MetadataKind, Predicate, Value};

/// Weights for a branch whose condition seldom holds.
pub const SELDOM: [u32; 2] = [1, 2000];

/// No later pass should spend code on a loop that is not expected to run. Nor should this one, when
/// link-time optimisation runs it again.
const LEFT_ALONE: LoopHint = LoopHint::new("llvm.loop.disable_nonforced", None);

/// Whether a loop is to be transformed only as its pragmas say, as a fallback is.
pub fn is_left_alone(body: &Body<'_>) -> bool {
    body.latch.terminator().has_loop_hint(LEFT_ALONE.name)
}

/// Why a loop may not be copied. It prints as a clause for a remark.
#[derive(Clone, Copy)]
pub enum CopyBlocker<'f> {
    /// The function is optimised for size, or sanitized.
    Setting,
    /// See [`is_left_alone`].
    LeftAlone,
    /// It has this instruction.
    Instruction(Inst<'f>),
    /// It has no preheader, or holds a cycle with several entries.
    Shape,
}

impl<'f> CopyBlocker<'f> {
    /// `None` if the loop may be copied.
    pub fn of(f: &Function<'f>, body: &Body<'f>, eagerness: Eagerness) -> Option<Self> {
        match body.clone_blocker() {
            _ if !eagerness.may_copy(f) => Some(Self::Setting),
            _ if is_left_alone(body) => Some(Self::LeftAlone),
            Some((_, inst)) => Some(Self::Instruction(inst)),
            None => {
                (body.preheader.is_none() || body.is_irreducible(&f.flow)).then_some(Self::Shape)
            }
        }
    }
}

impl fmt::Display for CopyBlocker<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Setting => out.write_str("the function is optimised for size, or sanitized"),
            Self::LeftAlone => {
                out.write_str("the loop has two versions already, or its metadata rules that out")
            }
            Self::Instruction(inst) => write!(out, "{} may not be copied", inst.summary()),
            Self::Shape => out.write_str("the loop, or a cycle within it, has no single entry"),
        }
    }
}

/// A copy of a loop, from [`copy_in_front`].
#[non_exhaustive]
pub struct LoopCopy<'f> {
    /// Its blocks and values.
    pub copies: Copies<'f>,
    /// Its preheader.
    pub preheader: Block<'f>,
    /// The new preheader of the loop itself, to which nothing leads yet.
    pub original_preheader: Block<'f>,
}

/// Copies a loop, and leads its preheader to the copy.
///
/// The loop must be in normal form, and have no [`CopyBlocker`].
///
/// # Panics
/// If it has no preheader.
pub fn copy_in_front<'f>(f: &mut Function<'f>, body: &Body<'f>, suffix: &str) -> LoopCopy<'f> {
    let (header, preheader) = (body.header, body.preheader.expect("the loop has no preheader"));
    let before_loop = f.split_edge(preheader, header);
    let copies = f.draft_copies(&body.blocks, before_loop, suffix);
    f.clone_noalias_scopes(&body.blocks.iter().map(|&it| copies.block(it)).collect::<Vec<_>>());
    let before_copy = f.draft_block(copies.block(header), "", body.location());
    f.set_jump(before_copy, copies.block(header));
    for (phi, copy) in header.phis().zip(copies.block(header).phis()) {
        f.code.set_incoming(copy, before_copy, phi.value_from(before_loop));
    }
    f.set_jump(preheader, before_copy);
    LoopCopy { copies, preheader: before_copy, original_preheader: before_loop }
}

/// A loop and its fast copy. The function is valid after each step, and the loops are computed anew.
#[non_exhaustive]
pub struct Versions<'f> {
    /// The fast copy's blocks and values, for the caller to simplify.
    pub fast: Copies<'f>,
    /// The loop's header and latch, which are now the fallback's.
    header: Block<'f>,
    latch: Block<'f>,
    /// The terminators that close the fallback's cycles, and have been marked to be left alone.
    back_edges: Vec<Inst<'f>>,
    /// The block before all tests.
    first: Block<'f>,
    /// The fast copy's preheader, where the next test goes.
    last: Block<'f>,
    /// The fallback's preheader.
    fallback: Block<'f>,
    has_tests: bool,
}

impl<'f> Versions<'f> {
    /// Begins with no test, by [`copy_in_front`].
    pub fn new(f: &mut Function<'f>, body: &Body<'f>) -> Self {
        let LoopCopy { copies: fast, preheader: last, original_preheader: fallback } =
            copy_in_front(f, body, ".fast");
        let closes = |&&block: &&Block<'f>| {
            block.successors().into_iter().any(|to| body.leads_back(block, to))
        };
        let mut back_edges: Vec<_> =
            body.blocks.iter().filter(closes).map(|it| it.terminator()).collect();
        back_edges.retain(|latch| !latch.has_loop_hint(LEFT_ALONE.name));
        for &latch in &back_edges {
            f.code.set_loop_hints(latch, latch, &[], &[LEFT_ALONE]);
        }
        let (header, latch) = (body.header, body.latch);
        let first = body.preheader.expect("it has been copied");
        Self { fast, header, latch, back_edges, first, last, fallback, has_tests: false }
    }

    /// The header of the fast copy.
    pub fn fast_header(&self) -> Block<'f> {
        self.fast.block(self.header)
    }

    /// Whether a block is one of the fallback's.
    pub fn is_in_fallback(&self, block: Block<'f>) -> bool {
        self.fast.block(block) != block
    }

    /// Whether a test has been added. Until then the fallback is unreachable.
    pub fn has_tests(&self) -> bool {
        self.has_tests
    }

    /// Makes the loop as it was the only one again. The copy is left unreachable.
    pub fn abandon(self, f: &mut Function<'f>) {
        f.set_jump(self.first, self.fallback);
        for latch in self.back_edges {
            f.code.set_loop_hints(latch, latch, &[LEFT_ALONE.name], &[]);
        }
    }

    /// The instruction before which the next test is computed.
    pub fn point(&self) -> Inst<'f> {
        self.last.terminator()
    }

    /// A builder at [`Self::point`].
    pub fn builder<'c>(&self, f: &'c mut Function<'f>) -> Builder<'c, 'f> {
        f.code.before(self.point()).simplifying()
    }

    /// Adds a test: unless this holds, the fallback runs. Its condition must not be poison.
    pub fn require(&mut self, f: &mut Function<'f>, Literal { condition, holds }: Literal<'f>) {
        if condition.as_int().is_some_and(|known| (known != 0) == holds) {
            return;
        }
        let test = self.last;
        self.has_tests = true;
        self.last = f.split_block(self.point());
        let [if_true, if_false] =
            if holds { [self.last, self.fallback] } else { [self.fallback, self.last] };
        f.set_jump(test, if_false);
        f.add_branch(test, condition, if_true);
        let [seldom, mostly] = SELDOM;
        f.code.set_branch_weights(test, if holds { [mostly, seldom] } else { SELDOM });
    }

    /// Ends the tests, and lets the fallback make the trips after `last_trip`, where the first is number
    /// zero. That is a new exit of the fast copy, at the end of a trip, which hands over the header's phis.
    pub fn hand_over_after(self, f: &mut Function<'f>, last_trip: Value<'f>) {
        let (header, ty) = (self.fast_header(), last_trip.ty());
        let old_latch = self.fast.block(self.latch);
        let latch = f.split_edge(old_latch, header);
        let entries: Vec<_> = header.phis().map(|phi| phi.value_from(latch)).collect();
        let trip = f.code.add_phi(header, ty);
        let b = f.code.before(latch.terminator());
        let next = b.add(trip.into(), ty.constant(1));
        let is_last = b.compare(Predicate::Equal, trip.into(), last_trip);
        f.code.set_entries(trip, [(self.last, ty.zero()), (latch, next)]);

        let resume = f.split_edge(self.fallback, self.header);
        f.add_branch(latch, is_last, resume);
        f.code.set_branch_weights(latch, SELDOM);
        f.code.set_loop_hints(latch.terminator(), old_latch.terminator(), &[], &[]);
        f.code.drop_metadata(old_latch.terminator(), MetadataKind::Loop);
        for (phi, next) in self.header.phis().zip(entries) {
            let resumed = f.code.add_phi(resume, phi.ty());
            f.code.set_entries(resumed, [(self.fallback, phi.value_from(resume)), (latch, next)]);
            f.code.set_incoming(phi, resume, resumed.into());
        }
    }
}
