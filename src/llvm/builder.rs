//! Builds instructions. Operations on constants fold instead, so most methods return a [`Value`].

use inkwell::builder::{Builder as Inkwell, BuilderError};
use inkwell::values::{AsValueRef, InstructionValue, IntValue};
use llvm_sys::LLVMIntPredicate;
use llvm_sys::core::*;
use llvm_sys::prelude::{LLVMBuilderRef, LLVMValueRef};

use super::scope::Run;
use super::{
    Access, Address, Alloca, Call, Flags, Inst, Intrinsic, Layout, Load, Marker, MemCopy, MemSet,
    Shape, Store, Type, Value, ffi,
};

pub(super) const NO_NAME: *const std::ffi::c_char = c"".as_ptr();

/// Inserts before one instruction. It borrows [`super::Code`], so that one cannot be erased.
pub struct Builder<'c, 'f> {
    inkwell: &'c Inkwell<'f>,
    run: Run,
    pub layout: Layout<'f>,
}

impl<'c, 'f> Builder<'c, 'f> {
    pub(super) fn new(
        inkwell: &'c Inkwell<'f>,
        point: Inst<'f>,
        run: Run,
        layout: Layout<'f>,
    ) -> Self {
        point.assert_can_follow();
        // SAFETY: it is a live instruction.
        inkwell.position_before(&unsafe { InstructionValue::new(point.raw()) });
        Self { inkwell, run, layout }
    }

    pub(super) fn raw(&self) -> LLVMBuilderRef {
        self.inkwell.as_mut_ptr()
    }

    /// For building what touches memory, of which MemorySSA is not told.
    fn raw_for_memory(&self) -> LLVMBuilderRef {
        // SAFETY: the run is still going on.
        unsafe { ffi::passes_outdate_memory(self.run.0) };
        self.raw()
    }
}

/// Integer arithmetic.
impl<'f> Builder<'_, 'f> {
    pub fn and(&self, left: Value<'f>, right: Value<'f>) -> Value<'f> {
        binary(left, right, |left, right| self.inkwell.build_and(left, right, ""))
    }

    pub fn or(&self, left: Value<'f>, right: Value<'f>) -> Value<'f> {
        binary(left, right, |left, right| self.inkwell.build_or(left, right, ""))
    }

    pub fn not(&self, value: Value<'f>) -> Value<'f> {
        let ones = value.ty().constant(-1);
        binary(value, ones, |value, ones| self.inkwell.build_xor(value, ones, ""))
    }

    pub fn mul(&self, left: Value<'f>, right: Value<'f>) -> Value<'f> {
        binary(left, right, |left, right| self.inkwell.build_int_mul(left, right, ""))
    }

    /// An `add` with these flags, unless both operands are constants.
    pub fn sum(&self, left: Value<'f>, right: Value<'f>, flags: Flags) -> Value<'f> {
        flagged(
            binary(left, right, |left, right| self.inkwell.build_int_add(left, right, "")),
            flags,
        )
    }

    /// The same for `sub`.
    pub fn difference(&self, left: Value<'f>, right: Value<'f>, flags: Flags) -> Value<'f> {
        flagged(
            binary(left, right, |left, right| self.inkwell.build_int_sub(left, right, "")),
            flags,
        )
    }

    pub fn shift_left(&self, value: Value<'f>, bits: u64) -> Value<'f> {
        if bits == 0 {
            return value;
        }
        let bits = value.ty().constant(bits as i64);
        binary(value, bits, |value, bits| self.inkwell.build_left_shift(value, bits, ""))
    }

    pub fn swap_bytes(&self, value: Value<'f>) -> Value<'f> {
        let has_pairs = value.ty().int_bits().is_some_and(|bits| bits.is_multiple_of(16));
        assert!(has_pairs, "{value} has no even number of bytes");
        // SAFETY: it is a live integer of a width that `llvm.bswap` takes.
        unsafe { Value::new(ffi::passes_build_byte_swap(self.raw(), value.raw())) }
    }

    /// The first lanes of a scalable vector, as a fixed one.
    pub fn first_lanes(&self, vector: Value<'f>, lanes: u32) -> Value<'f> {
        let (lane, _) = vector.ty().scalable_lanes().expect("it is a scalable vector");
        let ty = lane.vector(lanes);
        // SAFETY: it is a live scalable vector, and the type is a fixed one of its lanes.
        unsafe { Value::new(ffi::passes_build_first_lanes(self.raw(), vector.raw(), ty.raw())) }
    }

    /// The scalable vector that begins with a fixed one. Any further lanes are poison.
    pub fn scale_up(&self, vector: Value<'f>, ty: Type<'f>) -> Value<'f> {
        let lane = ty.scalable_lanes().map(|(lane, _)| lane);
        let fits = vector.ty().is_vector() && lane == Some(vector.ty().scalar());
        assert!(fits, "{vector} cannot begin a {ty}");
        // SAFETY: it is a live fixed vector, and the type is a scalable one of its lanes.
        unsafe { Value::new(ffi::passes_build_scale_up(self.raw(), vector.raw(), ty.raw())) }
    }

    /// Shifts zeros in.
    pub fn shift_right(&self, value: Value<'f>, bits: u64) -> Value<'f> {
        if bits == 0 {
            return value;
        }
        let bits = value.ty().constant(bits as i64);
        binary(value, bits, |value, bits| self.inkwell.build_right_shift(value, bits, false, ""))
    }
}

fn flagged(built: Value<'_>, flags: Flags) -> Value<'_> {
    if let Some(new) = built.as_inst() {
        // SAFETY: it is a live instruction, and the bridge checks its kind.
        unsafe { ffi::passes_add_flags(new.raw(), flags) };
    }
    built
}

fn binary<'f>(
    left: Value<'f>,
    right: Value<'f>,
    build: impl FnOnce(IntValue<'f>, IntValue<'f>) -> Result<IntValue<'f>, BuilderError>,
) -> Value<'f> {
    assert!(
        left.ty().is_int() && left.ty() == right.ty(),
        "{left} and {right} are not like integers"
    );
    // SAFETY: both are live integers, and the result is a constant or an instruction beside them.
    unsafe {
        let result = build(IntValue::new(left.raw()), IntValue::new(right.raw()));
        Value::new(result.expect("the builder has a position").as_value_ref())
    }
}

/// Conversions. Each gives back a value that already has the type.
impl<'f> Builder<'_, 'f> {
    /// Truncates or zero-extends an integer.
    pub fn resize(&self, value: Value<'f>, ty: Type<'f>) -> Value<'f> {
        assert!(value.ty().is_int() && ty.is_int(), "{value} cannot be resized to {ty}");
        // SAFETY: both types are integers.
        unsafe { Value::new(LLVMBuildIntCast2(self.raw(), value.raw(), ty.raw(), 0, NO_NAME)) }
    }

    /// Reads the bits of integers or floats, or vectors of them, as another such type.
    pub fn bitcast(&self, value: Value<'f>, ty: Type<'f>) -> Value<'f> {
        // A scalable vector casts as its first unit does, but only to another.
        let [from, to] = [value.ty(), ty].map(|ty| ty.scalable_unit().unwrap_or(ty));
        let is_number =
            |ty: Type<'f>| matches!(ty.scalar().shape(), Shape::Int { .. } | Shape::Float);
        let fits = || self.layout.bits(from) == self.layout.bits(to);
        assert!(
            (from == value.ty()) == (to == ty) && is_number(from) && is_number(to) && fits(),
            "{value} has not the bits of {ty}"
        );
        // SAFETY: the cast is valid, as just checked.
        unsafe { Value::new(LLVMBuildBitCast(self.raw(), value.raw(), ty.raw(), NO_NAME)) }
    }

    /// Converts, lane by lane, to or from pointers, or between address spaces.
    pub fn pointer_cast(&self, value: Value<'f>, ty: Type<'f>) -> Value<'f> {
        let [from, to] = [value.ty(), ty].map(|ty| ty.scalable_unit().unwrap_or(ty));
        let fits = (from == value.ty()) == (to == ty) && lanes(from) == lanes(to);
        assert!(fits, "{value} and {ty} differ in their lanes");
        let build = match (from.scalar().shape(), to.scalar().shape()) {
            (Shape::Pointer, Shape::Int { .. }) => LLVMBuildPtrToInt,
            (Shape::Int { .. }, Shape::Pointer) => LLVMBuildIntToPtr,
            (Shape::Pointer, Shape::Pointer) => LLVMBuildAddrSpaceCast,
            _ => panic!("there is no pointer cast from {from} to {ty}"),
        };
        // SAFETY: the cast was chosen to fit the types.
        unsafe { Value::new(build(self.raw(), value.raw(), ty.raw(), NO_NAME)) }
    }

    pub fn freeze(&self, value: Value<'f>) -> Value<'f> {
        // SAFETY: the value is live.
        unsafe { Value::new(LLVMBuildFreeze(self.raw(), value.raw(), NO_NAME)) }
    }
}

fn lanes(ty: Type<'_>) -> Option<u32> {
    match ty.shape() {
        Shape::Vector { lanes, .. } => Some(lanes),
        _ => None,
    }
}

/// Vectors and aggregates.
impl<'f> Builder<'_, 'f> {
    pub fn extract_lane(&self, vector: Value<'f>, lane: u32) -> Value<'f> {
        let lane = self.lane_index(lane, lanes(vector.ty()));
        // SAFETY: it is a vector with that lane.
        unsafe { Value::new(LLVMBuildExtractElement(self.raw(), vector.raw(), lane, NO_NAME)) }
    }

    pub fn insert_lane(&self, vector: Value<'f>, lane: u32, value: Value<'f>) -> Value<'f> {
        let lane = self.lane_index(lane, lanes(vector.ty()));
        assert!(vector.ty().scalar() == value.ty(), "{value} is no lane of {}", vector.ty());
        // SAFETY: it is a vector with that lane, of the value's type.
        unsafe {
            Value::new(LLVMBuildInsertElement(self.raw(), vector.raw(), value.raw(), lane, NO_NAME))
        }
    }

    /// Picks lanes from two vectors, numbered through both. `None` is a poison lane.
    pub fn shuffle(
        &self,
        [first, second]: [Value<'f>; 2],
        picks: impl Iterator<Item = Option<u32>>,
    ) -> Value<'f> {
        assert!(first.ty() == second.ty(), "{first} and {second} differ in type");
        let available = lanes(first.ty()).map(|lanes| 2 * lanes);
        let poison = self.layout.int(4).poison().raw();
        let mut mask: Vec<_> = picks
            .map(|pick| pick.map_or(poison, |lane| self.lane_index(lane, available)))
            .collect();
        assert!(first.ty().is_vector() && !mask.is_empty(), "a shuffle needs lanes");
        // SAFETY: they are like vectors, and the mask is a vector of `i32` within their lanes.
        unsafe {
            let mask = LLVMConstVector(mask.as_mut_ptr(), mask.len() as u32);
            Value::new(LLVMBuildShuffleVector(self.raw(), first.raw(), second.raw(), mask, NO_NAME))
        }
    }

    fn lane_index(&self, lane: u32, lanes: Option<u32>) -> LLVMValueRef {
        assert!(lanes.is_some_and(|lanes| lane < lanes), "there is no lane {lane}");
        self.layout.int(4).constant(lane.into()).raw()
    }

    pub fn extract_member(&self, aggregate: Value<'f>, index: u32) -> Value<'f> {
        assert!(u64::from(index) < aggregate.ty().member_count(), "there is no member {index}");
        // SAFETY: it is an aggregate with that member.
        unsafe { Value::new(LLVMBuildExtractValue(self.raw(), aggregate.raw(), index, NO_NAME)) }
    }

    pub fn insert_member(&self, aggregate: Value<'f>, index: u32, value: Value<'f>) -> Value<'f> {
        assert!(aggregate.ty().member(index.into()) == value.ty(), "{value} is not member {index}");
        // SAFETY: it is an aggregate with that member, of the value's type.
        unsafe {
            Value::new(LLVMBuildInsertValue(
                self.raw(),
                aggregate.raw(),
                value.raw(),
                index,
                NO_NAME,
            ))
        }
    }
}

/// Memory.
impl<'f> Builder<'_, 'f> {
    /// Adds bytes to a pointer, promising nothing about the result.
    pub fn offset(&self, pointer: Value<'f>, bytes: i64) -> Value<'f> {
        self.add_bytes(pointer, bytes, LLVMBuildGEP2)
    }

    /// Moves an address further into the object that it points to.
    pub fn inside(&self, address: Address<'f>, bytes: u64) -> Address<'f> {
        let pointer = self.add_bytes(address.pointer, bytes as i64, LLVMBuildInBoundsGEP2);
        Address { pointer, align: address.align.at(bytes) }
    }

    fn add_bytes(&self, pointer: Value<'f>, bytes: i64, build: BuildGep) -> Value<'f> {
        let index_bytes = self.layout.index_bits(pointer.ty()).div_ceil(8);
        if bytes == 0 {
            return pointer;
        }
        let mut index = self.layout.int(index_bytes.into()).constant(bytes).raw();
        let byte = self.layout.int(1).raw();
        // SAFETY: `index_bits` has checked that it is a pointer, and there is one integer index.
        unsafe { Value::new(build(self.raw(), byte, pointer.raw(), &mut index, 1, NO_NAME)) }
    }

    pub fn load(&self, ty: Type<'f>, from: Address<'f>) -> Load<'f> {
        assert!(ty.has_fixed_size(), "{ty} has no fixed size");
        // SAFETY: the operands are live and of the right types, and the result is a load.
        Load(Access(unsafe {
            Inst::new(ffi::passes_build_load(self.raw_for_memory(), ty.raw(), from.raw()))
        }))
    }

    pub fn store(&self, value: Value<'f>, to: Address<'f>) -> Store<'f> {
        assert!(value.ty().has_fixed_size(), "{value} has no fixed size");
        // SAFETY: the operands are live and of the right types, and the result is a store.
        Store(Access(unsafe {
            Inst::new(ffi::passes_build_store(self.raw_for_memory(), value.raw(), to.raw()))
        }))
    }

    /// A copy of a load or store, with its flags and metadata, through another pointer.
    pub fn access_like(&self, model: Access<'f>, pointer: Value<'f>) -> Access<'f> {
        assert!(pointer.ty().is_pointer(), "{pointer} is no pointer");
        // SAFETY: the operands are live and of the right kinds, and the result is like the model.
        Access(unsafe {
            Inst::new(ffi::passes_build_access_like(
                self.raw_for_memory(),
                model.raw(),
                pointer.raw(),
            ))
        })
    }

    /// The same kind of `memset`, of the same byte, over other memory.
    pub fn fill_like(&self, model: MemSet<'f>, to: Address<'f>, size: u64) -> MemSet<'f> {
        // SAFETY: the operands are live and of the right kinds, and the result is like the model.
        MemSet(Call(unsafe {
            Inst::new(ffi::passes_build_fill_like(
                self.raw_for_memory(),
                model.raw(),
                to.raw(),
                size,
            ))
        }))
    }

    /// The same kind of copy, between other memory.
    pub fn copy_like(
        &self,
        model: MemCopy<'f>,
        to: Address<'f>,
        from: Address<'f>,
        size: u64,
    ) -> MemCopy<'f> {
        let (model, to, from) = (model.raw(), to.raw(), from.raw());
        // SAFETY: the operands are live and of the right kinds, and the result is like the model.
        MemCopy(Call(unsafe {
            Inst::new(ffi::passes_build_copy_like(self.raw_for_memory(), model, to, from, size))
        }))
    }

    /// The same `fake.use` of another value.
    pub fn fake_use_like(&self, model: Call<'f>, value: Value<'f>) {
        assert!(model.intrinsic() == Intrinsic::FakeUse, "{} is no fake use", *model);
        // SAFETY: the operands are live, and the model's callee takes anything.
        unsafe { ffi::passes_build_call_like(self.raw_for_memory(), model.raw(), value.raw()) }
    }

    /// The same lifetime marker for another alloca.
    pub fn marker_like(&self, model: Marker<'f>, alloca: Alloca<'f>) {
        assert!(model.pointer().ty() == alloca.ty(), "the address spaces differ");
        // SAFETY: the operands are live, and the model's callee takes a pointer of this type.
        unsafe { ffi::passes_build_call_like(self.raw_for_memory(), model.raw(), alloca.raw()) }
    }
}

type BuildGep = unsafe extern "C" fn(
    LLVMBuilderRef,
    llvm_sys::prelude::LLVMTypeRef,
    LLVMValueRef,
    *mut LLVMValueRef,
    u32,
    *const std::ffi::c_char,
) -> LLVMValueRef;

/// Conditions.
impl<'f> Builder<'_, 'f> {
    /// A `select` with the branch weights of `model`.
    pub fn select_like(
        &self,
        model: Inst<'f>,
        condition: Value<'f>,
        [if_true, if_false]: [Value<'f>; 2],
    ) -> Value<'f> {
        assert!(condition.ty().is_bool() && if_true.ty() == if_false.ty(), "it is no valid select");
        let (condition, if_true, if_false) = (condition.raw(), if_true.raw(), if_false.raw());
        // SAFETY: the operands are live and of the right types.
        unsafe {
            Value::new(ffi::passes_build_select_like(
                self.raw(),
                model.raw(),
                condition,
                if_true,
                if_false,
            ))
        }
    }

    /// `if_equal` if an integer has the given value, and else `otherwise`.
    pub fn select_by_case(
        &self,
        integer: Value<'f>,
        case: i64,
        [if_equal, otherwise]: [Value<'f>; 2],
    ) -> Value<'f> {
        assert!(integer.ty().is_int() && if_equal.ty() == otherwise.ty(), "it is no valid select");
        let (integer, case) = (integer.raw(), integer.ty().constant(case).raw());
        // SAFETY: the operands are live and of the right types.
        unsafe {
            let is_case =
                LLVMBuildICmp(self.raw(), LLVMIntPredicate::LLVMIntEQ, integer, case, NO_NAME);
            Value::new(LLVMBuildSelect(
                self.raw(),
                is_case,
                if_equal.raw(),
                otherwise.raw(),
                NO_NAME,
            ))
        }
    }

    /// Promises that the pointer is not null here.
    pub fn assume_non_null(&self, pointer: Value<'f>) {
        assert!(pointer.ty().is_pointer(), "{pointer} is no pointer");
        let (pointer, null) = (pointer.raw(), pointer.ty().zero().raw());
        // SAFETY: both are live pointers of one type, and their comparison is an `i1`.
        unsafe {
            let holds =
                LLVMBuildICmp(self.raw(), LLVMIntPredicate::LLVMIntNE, pointer, null, NO_NAME);
            ffi::passes_build_assume(self.run.0, self.raw(), holds);
        }
    }
}
