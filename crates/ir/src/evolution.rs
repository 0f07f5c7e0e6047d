//! ScalarEvolution: integers as functions of a loop's trip. A loop goes by its header.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::{self, NonNull};

use llvm_sys::prelude::LLVMBasicBlockRef;

use super::ffi::{self, ExprRef};
use super::marshal::read_list;
use super::{Block, Builder, Change, Code, Flow, Function, Sign, Type, Value};

/// It borrows the whole function, and so do its expressions. While one is held, the only edits are
/// additions to preheaders, which outdate nothing.
pub struct ScalarEvolution<'e, 'f> {
    flow: &'e Flow<'f>,
    code: &'e mut Code<'f>,
}

/// An integer expression. Equal ones are the same handle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Expr<'e>(NonNull<c_void>, PhantomData<&'e ()>);

/// `start + step * trip`, which wraps around. The first trip is number zero.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Recurrence<'e> {
    pub expr: Expr<'e>,
    pub start: Expr<'e>,
    pub step: i64,
    /// Whether it is known never to come round to its start again.
    pub never_repeats: bool,
}

impl<'f> Function<'f> {
    /// Nothing that an earlier one has learnt outlasts an edit.
    pub fn evolution(&mut self) -> ScalarEvolution<'_, 'f> {
        self.flow.journal.prepare_loops(self.flow.run, "ScalarEvolution");
        let is_stale = self.flow.journal.change() != Change::Nothing;
        // SAFETY: the run is still going on, and `&mut self` shows that no expression is held.
        unsafe { ffi::passes_open_evolution(self.flow.run.0, is_stale) };
        ScalarEvolution { flow: &self.flow, code: &mut self.code }
    }
}

impl<'e, 'f> ScalarEvolution<'e, 'f> {
    pub fn flow(&self) -> &'e Flow<'f> {
        self.flow
    }

    fn run(&self) -> ffi::RunRef {
        self.flow.run.0
    }

    fn header(&self, header: Block<'f>) -> LLVMBasicBlockRef {
        assert!(
            self.flow.loops().is_header(self.flow.graph().id(header)),
            "{header} heads no loop"
        );
        header.raw()
    }

    fn maybe(&self, raw: ExprRef) -> Option<Expr<'e>> {
        NonNull::new(raw.cast_mut()).map(|raw| Expr(raw, PhantomData))
    }

    fn expr(&self, raw: ExprRef) -> Expr<'e> {
        self.maybe(raw).expect("LLVM gave no expression")
    }

    /// An integer, or a pointer's address.
    pub fn of(&self, value: Value<'f>) -> Option<Expr<'e>> {
        // SAFETY: the analysis is open, and the value is live.
        self.maybe(unsafe { ffi::passes_evolution_of(self.run(), value.raw()) })
    }

    pub fn ty(&self, expr: Expr<'e>) -> Type<'f> {
        // SAFETY: the expression is live, and its type belongs to the function's context.
        unsafe { Type::new(ffi::passes_expr_type(expr.raw())) }
    }

    pub fn bits(&self, expr: Expr<'e>) -> u32 {
        self.ty(expr).int_bits().expect("an expression is an integer")
    }

    /// How many operations and operands it has, counting each use.
    pub fn size(&self, expr: Expr<'e>) -> usize {
        // SAFETY: the expression is live.
        unsafe { ffi::passes_expr_size(expr.raw()) }
    }

    /// Its value, if that is a constant of at most 64 bits.
    pub fn constant(&self, expr: Expr<'e>, sign: Sign) -> Option<i128> {
        // SAFETY: the expression is live, and the bridge gives null or a constant.
        let value = unsafe { Value::maybe(ffi::passes_expr_constant(expr.raw())) }?;
        let (signed, bits) = (i128::from(value.as_int()?), self.bits(expr));
        match sign {
            Sign::Unsigned if signed < 0 => (bits <= 64).then(|| signed + (1 << bits)),
            _ => Some(signed),
        }
    }

    /// A number that it never exceeds, if it has at most 64 bits.
    pub fn max_value(&self, expr: Expr<'e>, sign: Sign) -> Option<i128> {
        // SAFETY: the expression is live.
        let greatest =
            unsafe { ffi::passes_max_value(self.run(), expr.raw(), sign == Sign::Signed) };
        self.constant(self.expr(greatest), sign)
    }

    /// Truncates or extends.
    pub fn resize(&self, expr: Expr<'e>, bits: u32, sign: Sign) -> Expr<'e> {
        assert!((1..=1024).contains(&bits), "there is no expression of {bits} bits");
        // SAFETY: the expression is a live integer, and the width is valid.
        self.expr(unsafe {
            ffi::passes_expr_resize(self.run(), expr.raw(), bits, sign == Sign::Signed)
        })
    }

    /// `base + factor * scale`.
    pub fn add_scaled(&self, base: Expr<'e>, factor: Expr<'e>, scale: i64) -> Expr<'e> {
        assert!(self.ty(base) == self.ty(factor), "the expressions differ in type");
        // SAFETY: both are live integers of one type.
        self.expr(unsafe {
            ffi::passes_expr_add_scaled(self.run(), base.raw(), factor.raw(), scale)
        })
    }

    pub fn offset(&self, base: Expr<'e>, amount: i64) -> Expr<'e> {
        let one = self.of(self.ty(base).constant(1)).expect("it is an integer");
        self.add_scaled(base, one, amount)
    }

    pub fn recurrence(&self, expr: Expr<'e>, header: Block<'f>) -> Option<Recurrence<'e>> {
        // SAFETY: the expression is live, and the block heads a loop.
        let raw = unsafe { ffi::passes_recurrence(self.run(), expr.raw(), self.header(header)) };
        let ffi::RawRecurrence { start, step, never_repeats } = raw;
        Some(Recurrence { expr, start: self.maybe(start)?, step, never_repeats })
    }

    /// Whether it is the same in every trip, the preheader can compute it without a trap, and its
    /// [`Self::maybe_undef_inputs`] can be frozen.
    pub fn can_expand(&self, expr: Expr<'e>, header: Block<'f>) -> bool {
        // SAFETY: the expression is live, and the block heads a loop.
        unsafe { ffi::passes_can_expand(self.run(), expr.raw(), self.header(header)) }
    }

    /// The values in it that may be undef, and so differ from one use to the next.
    pub fn maybe_undef_inputs(&self, expr: Expr<'e>) -> impl Iterator<Item = Value<'f>> + use<'f> {
        // SAFETY: the expression is live, and so are the values that it names.
        unsafe {
            read_list::<[_; 4]>(|buffer, capacity| {
                ffi::passes_maybe_undef_inputs(expr.raw(), buffer, capacity)
            })
            .into_iter()
            .map(|input| Value::new(input))
        }
    }

    /// The same value, written with the help of the conditions that lead into the loop.
    pub fn with_loop_guards(&self, expr: Expr<'e>, header: Block<'f>) -> Expr<'e> {
        // SAFETY: the expression is live, and the block heads a loop.
        self.expr(unsafe {
            ffi::passes_with_loop_guards(self.run(), expr.raw(), self.header(header))
        })
    }

    pub fn is_non_negative(&self, expr: Expr<'e>) -> bool {
        // SAFETY: the expression is live.
        unsafe { ffi::passes_is_non_negative(self.run(), expr.raw()) }
    }

    fn exiting(&self, header: Block<'f>, exiting: Option<Block<'f>>) -> [LLVMBasicBlockRef; 2] {
        [self.header(header), exiting.map_or(ptr::null_mut(), Block::raw)]
    }

    /// The trip in which the loop is left from `exiting`, unless it is left elsewhere before.
    /// Without a block, a trip beyond which it does not go.
    pub fn exit_count(&self, header: Block<'f>, exiting: Option<Block<'f>>) -> Option<Expr<'e>> {
        let [header, exiting] = self.exiting(header, exiting);
        // SAFETY: the first block heads a loop, and the second is null or live.
        self.maybe(unsafe { ffi::passes_exit_count(self.run(), header, exiting) })
    }

    /// A constant that [`Self::exit_count`] does not exceed.
    pub fn max_exit_count(&self, header: Block<'f>, exiting: Option<Block<'f>>) -> Option<u64> {
        let [header, exiting] = self.exiting(header, exiting);
        // SAFETY: the first block heads a loop, and the second is null or live.
        let limit =
            self.maybe(unsafe { ffi::passes_max_exit_count(self.run(), header, exiting) })?;
        self.constant(limit, Sign::Unsigned)?.try_into().ok()
    }

    /// Computes an expression at the end of the preheader.
    pub fn expand(&mut self, expr: Expr<'e>, header: Block<'f>) -> Value<'f> {
        assert!(self.can_expand(expr, header), "the preheader cannot compute this");
        self.code.record(Change::Instructions);
        // SAFETY: there is a preheader, and all that the expression names is live there. The
        // expander frees only what it has just made.
        unsafe { Value::new(ffi::passes_expand(self.run(), expr.raw(), header.raw())) }
    }

    /// For arithmetic at the end of a block. This builder refuses calls and memory.
    pub fn at_end_of(&mut self, block: Block<'f>) -> Builder<'_, 'f> {
        self.code.before(block.terminator()).for_arithmetic_only()
    }
}

impl Expr<'_> {
    fn raw(self) -> ExprRef {
        self.0.as_ptr()
    }
}
