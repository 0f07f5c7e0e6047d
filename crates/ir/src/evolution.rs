//! ScalarEvolution: integers as functions of a loop's trip. A loop goes by its header.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::{self, NonNull};

use llvm_sys::prelude::LLVMBasicBlockRef;

use super::ffi::{self, ExprRef};
use super::marshal::read_list;
use super::{Block, Builder, Change, Code, Flow, Function, Sign, Type, Value};

/// LLVM's ScalarEvolution, from [`Function::evolution`], which describes integers as functions of a
/// loop's iteration, or *trip*.
///
/// A loop is named by its header, and a method that takes a `header` panics if that heads no loop.
///
/// It borrows the whole function, and so do its expressions. While one is held, the only edits are
/// [`Self::expand`] and [`Self::at_end_of`], which add arithmetic and so outdate nothing.
pub struct ScalarEvolution<'e, 'f> {
    flow: &'e Flow<'f>,
    code: &'e mut Code<'f>,
}

/// An integer expression: LLVM's `SCEV`. Equal ones are the same handle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Expr<'e>(NonNull<c_void>, PhantomData<&'e ()>);

/// An affine add recurrence with a constant step, `{start,+,step}`. Its value is
/// `start + step * trip`, which wraps around. The first trip is number zero.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Recurrence<'e> {
    /// The recurrence as a whole.
    pub expr: Expr<'e>,
    /// Its value in the first trip.
    pub start: Expr<'e>,
    /// What each trip adds, read as signed.
    pub step: i64,
    /// Whether it is known never to wrap so far as to reach or pass its start: LLVM's `nw` flag.
    pub no_self_wrap: bool,
}

impl<'f> Function<'f> {
    /// Opens ScalarEvolution. Once the pass has made any edit, each call starts it afresh.
    ///
    /// # Panics
    /// If edits have left the function out of SSA form.
    pub fn evolution(&mut self) -> ScalarEvolution<'_, 'f> {
        self.flow.journal.prepare_loops(self.flow.run, "ScalarEvolution");
        let is_stale = self.flow.journal.change() != Change::Nothing;
        // SAFETY: the run is still going on, and `&mut self` shows that no expression is held.
        unsafe { ffi::passes_open_evolution(self.flow.run.0, is_stale) };
        ScalarEvolution { flow: &self.flow, code: &mut self.code }
    }
}

impl<'e, 'f> ScalarEvolution<'e, 'f> {
    /// The function's control flow, which is otherwise out of reach while this is held.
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

    /// The expression for an integer, or for the address in a pointer. `None` for any other type,
    /// and for a pointer that cannot be made an integer without loss.
    pub fn of(&self, value: Value<'f>) -> Option<Expr<'e>> {
        // SAFETY: the analysis is open, and the value is live.
        self.maybe(unsafe { ffi::passes_evolution_of(self.run(), value.raw()) })
    }

    /// The type of an expression. It is an integer type, even if the expression came from a
    /// pointer.
    pub fn ty(&self, expr: Expr<'e>) -> Type<'f> {
        // SAFETY: the expression is live, and its type belongs to the function's context.
        unsafe { Type::new(ffi::passes_expr_type(expr.raw())) }
    }

    /// The width of an expression's type.
    pub fn bits(&self, expr: Expr<'e>) -> u32 {
        self.ty(expr).int_bits().expect("an expression is an integer")
    }

    /// How many operations and operands it has, counting each use.
    pub fn size(&self, expr: Expr<'e>) -> usize {
        // SAFETY: the expression is live.
        unsafe { ffi::passes_expr_size(expr.raw()) }
    }

    /// The value of a constant expression, read with a sign. `None` if it is not constant, or is
    /// wider than 64 bits with a value that no `i64` holds.
    pub fn constant(&self, expr: Expr<'e>, sign: Sign) -> Option<i128> {
        // SAFETY: the expression is live, and the bridge gives null or a constant.
        let value = unsafe { Value::maybe(ffi::passes_expr_constant(expr.raw())) }?;
        let (signed, bits) = (i128::from(value.as_int()?), self.bits(expr));
        match sign {
            Sign::Unsigned if signed < 0 => (bits <= 64).then(|| signed + (1 << bits)),
            _ => Some(signed),
        }
    }

    /// A number that it never exceeds, read with a sign. `None` if it is wider than 64 bits, and no
    /// such bound is known to fit an `i64`.
    pub fn max_value(&self, expr: Expr<'e>, sign: Sign) -> Option<i128> {
        // SAFETY: the expression is live.
        let greatest =
            unsafe { ffi::passes_max_value(self.run(), expr.raw(), sign == Sign::Signed) };
        self.constant(self.expr(greatest), sign)
    }

    /// Truncates an expression to so many bits, or extends it with a sign.
    ///
    /// # Panics
    /// Unless `bits` is from 1 to 1024.
    pub fn resize(&self, expr: Expr<'e>, bits: u32, sign: Sign) -> Expr<'e> {
        assert!((1..=1024).contains(&bits), "there is no expression of {bits} bits");
        // SAFETY: the expression is a live integer, and the width is valid.
        self.expr(unsafe {
            ffi::passes_expr_resize(self.run(), expr.raw(), bits, sign == Sign::Signed)
        })
    }

    /// `base + factor * scale`, which wraps around.
    ///
    /// # Panics
    /// If the expressions differ in type.
    pub fn add_scaled(&self, base: Expr<'e>, factor: Expr<'e>, scale: i64) -> Expr<'e> {
        assert!(self.ty(base) == self.ty(factor), "the expressions differ in type");
        // SAFETY: both are live integers of one type.
        self.expr(unsafe {
            ffi::passes_expr_add_scaled(self.run(), base.raw(), factor.raw(), scale)
        })
    }

    /// `base + amount`, which wraps around.
    pub fn offset(&self, base: Expr<'e>, amount: i64) -> Expr<'e> {
        let one = self.of(self.ty(base).constant(1)).expect("it is an integer");
        self.add_scaled(base, one, amount)
    }

    /// The expression as a recurrence of this very loop. `None` if it is none, or its step is not a
    /// constant that fits an `i64`.
    pub fn recurrence(&self, expr: Expr<'e>, header: Block<'f>) -> Option<Recurrence<'e>> {
        // SAFETY: the expression is live, and the block heads a loop.
        let raw = unsafe { ffi::passes_recurrence(self.run(), expr.raw(), self.header(header)) };
        let ffi::RawRecurrence { start, step, no_self_wrap } = raw;
        Some(Recurrence { expr, start: self.maybe(start)?, step, no_self_wrap })
    }

    /// Whether [`Self::expand`] can compute it: it is loop-invariant, the loop has a preheader that
    /// can compute it without a trap, and its [`Self::maybe_undef_inputs`] can be frozen.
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

    /// The expression, rewritten with what the conditions that guard the loop's entry say of its
    /// inputs. It has the same value wherever those hold. This is LLVM's `applyLoopGuards`.
    pub fn with_loop_guards(&self, expr: Expr<'e>, header: Block<'f>) -> Expr<'e> {
        // SAFETY: the expression is live, and the block heads a loop.
        self.expr(unsafe {
            ffi::passes_with_loop_guards(self.run(), expr.raw(), self.header(header))
        })
    }

    /// Whether it is known to be at least zero, read as signed.
    pub fn is_non_negative(&self, expr: Expr<'e>) -> bool {
        // SAFETY: the expression is live.
        unsafe { ffi::passes_is_non_negative(self.run(), expr.raw()) }
    }

    fn exiting(&self, header: Block<'f>, exiting: Option<Block<'f>>) -> [LLVMBasicBlockRef; 2] {
        [self.header(header), exiting.map_or(ptr::null_mut(), Block::raw)]
    }

    /// How often the back edge is taken before the loop is left from `exiting`, unless it is left
    /// elsewhere first. That is one less than the trip count. Without a block, an upper bound for
    /// the whole loop. `None` if it is not known.
    pub fn exit_count(&self, header: Block<'f>, exiting: Option<Block<'f>>) -> Option<Expr<'e>> {
        let [header, exiting] = self.exiting(header, exiting);
        // SAFETY: the first block heads a loop, and the second is null or live.
        self.maybe(unsafe { ffi::passes_exit_count(self.run(), header, exiting) })
    }

    /// A constant that [`Self::exit_count`] does not exceed, if one is known.
    pub fn max_exit_count(&self, header: Block<'f>, exiting: Option<Block<'f>>) -> Option<u64> {
        let [header, exiting] = self.exiting(header, exiting);
        // SAFETY: the first block heads a loop, and the second is null or live.
        let limit =
            self.maybe(unsafe { ffi::passes_max_exit_count(self.run(), header, exiting) })?;
        self.constant(limit, Sign::Unsigned)?.try_into().ok()
    }

    /// Builds the code for an expression, for use at the end of the loop's preheader. It does not
    /// freeze the [`Self::maybe_undef_inputs`].
    ///
    /// # Panics
    /// Unless [`Self::can_expand`].
    pub fn expand(&mut self, expr: Expr<'e>, header: Block<'f>) -> Value<'f> {
        assert!(self.can_expand(expr, header), "the preheader cannot compute this");
        self.code.record(Change::Instructions);
        // SAFETY: there is a preheader, and all that the expression names is live there. The
        // expander frees only what it has just made.
        unsafe { Value::new(ffi::passes_expand(self.run(), expr.raw(), header.raw())) }
    }

    /// A builder for arithmetic just before a block's terminator. It panics if asked for a call, an
    /// alloca or a memory access.
    pub fn at_end_of(&mut self, block: Block<'f>) -> Builder<'_, 'f> {
        self.code.before(block.terminator()).for_arithmetic_only()
    }
}

impl Expr<'_> {
    fn raw(self) -> ExprRef {
        self.0.as_ptr()
    }
}
