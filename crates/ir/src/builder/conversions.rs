//! Casts, and the parts of vectors and aggregates.

use llvm_sys::core::*;
use llvm_sys::prelude::LLVMValueRef;

use super::{Builder, NO_NAME};
use crate::{Shape, Sign, Type, Value};

/// Conversions. Each gives back a value that already has the type.
impl<'f> Builder<'_, 'f> {
    /// Truncates a scalar integer to `ty`, or extends it with a sign.
    pub fn resize(&self, value: Value<'f>, ty: Type<'f>, sign: Sign) -> Value<'f> {
        assert!(value.ty().is_int() && ty.is_int(), "{value} cannot be resized to {ty}");
        let is_signed = (sign == Sign::Signed).into();
        // SAFETY: both types are integers.
        unsafe {
            Value::new(LLVMBuildIntCast2(self.raw(), value.raw(), ty.raw(), is_signed, NO_NAME))
        }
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

    /// A `ptrtoint`, `inttoptr` or `addrspacecast`, whichever the types call for. Vectors convert
    /// lane by lane.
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
}

fn lanes(ty: Type<'_>) -> Option<u32> {
    match ty.shape() {
        Shape::Vector { lanes, .. } => Some(lanes),
        _ => None,
    }
}

/// Vectors and aggregates.
impl<'f> Builder<'_, 'f> {
    /// An `extractelement`: one lane of a fixed vector, counted from zero.
    ///
    /// # Panics
    /// If there is no such lane.
    pub fn extract_lane(&self, vector: Value<'f>, lane: u32) -> Value<'f> {
        let lane = self.lane_index(lane, lanes(vector.ty()));
        // SAFETY: it is a vector with that lane.
        unsafe { Value::new(LLVMBuildExtractElement(self.raw(), vector.raw(), lane, NO_NAME)) }
    }

    /// An `insertelement`: a fixed vector with one lane replaced by `value`.
    ///
    /// # Panics
    /// If there is no such lane.
    pub fn insert_lane(&self, vector: Value<'f>, lane: u32, value: Value<'f>) -> Value<'f> {
        let lane = self.lane_index(lane, lanes(vector.ty()));
        assert!(vector.ty().scalar() == value.ty(), "{value} is no lane of {}", vector.ty());
        // SAFETY: it is a vector with that lane, of the value's type.
        unsafe {
            Value::new(LLVMBuildInsertElement(self.raw(), vector.raw(), value.raw(), lane, NO_NAME))
        }
    }

    /// A `shufflevector`, which picks lanes from two fixed vectors of one type. The lanes of the
    /// second are numbered after those of the first, and `None` gives a poison lane.
    pub fn shuffle(
        &self,
        [first, second]: [Value<'f>; 2],
        picks: impl Iterator<Item = Option<u32>>,
    ) -> Value<'f> {
        assert!(first.ty() == second.ty(), "{first} and {second} differ in type");
        let available = lanes(first.ty()).map(|lanes| lanes.saturating_mul(2));
        let poison = self.layout.int(32).poison().raw();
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
        self.layout.int(32).constant(lane.into()).raw()
    }

    /// An `extractvalue`: one member of a struct or an array, counted from zero.
    ///
    /// # Panics
    /// If there is no such member.
    pub fn extract_member(&self, aggregate: Value<'f>, index: u32) -> Value<'f> {
        assert!(u64::from(index) < aggregate.ty().member_count(), "there is no member {index}");
        // SAFETY: it is an aggregate with that member.
        unsafe { Value::new(LLVMBuildExtractValue(self.raw(), aggregate.raw(), index, NO_NAME)) }
    }

    /// An `insertvalue`: a struct or an array with one member replaced by `value`.
    ///
    /// # Panics
    /// If there is no such member, or the aggregate is a constant with more than 2²⁴ members.
    pub fn insert_member(&self, aggregate: Value<'f>, index: u32, value: Value<'f>) -> Value<'f> {
        assert!(aggregate.ty().member(index.into()) == value.ty(), "{value} is not member {index}");
        // Folding spells out every member.
        let is_vast = aggregate.is_constant() && aggregate.ty().member_count() > 1 << 24;
        assert!(!is_vast, "a constant of type {} is too large to spell out", aggregate.ty());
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
