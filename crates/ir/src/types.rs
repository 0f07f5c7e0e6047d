//! Types, and the constants that they make. Sizes are in [`super::Layout`].

use std::fmt;
use std::marker::PhantomData;
use std::ptr::NonNull;

use llvm_sys::core::*;
use llvm_sys::prelude::LLVMTypeRef;
use llvm_sys::{LLVMType, LLVMTypeKind};

use super::Value;
use super::ffi;
use super::marshal::take_message;
use super::scope::Brand;

/// A type. Equal types are the same handle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type<'f>(NonNull<LLVMType>, Brand<'f>);

/// The structure of a type, for a `match`. [`Type::shape`] gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape<'f> {
    /// An integer, `iN`.
    Int {
        /// Its width, `N`.
        bits: u32,
    },
    /// Any floating-point type, such as `half`, `double` or `x86_fp80`.
    Float,
    /// A `ptr`, in any address space.
    Pointer,
    /// A vector of fixed length.
    Vector {
        /// The type of each element.
        lane: Type<'f>,
        /// How many elements it has.
        lanes: u32,
    },
    /// An array, `[length x element]`.
    Array {
        /// The type of each element.
        element: Type<'f>,
        /// How many elements it has, which may be zero.
        length: u64,
    },
    /// A struct, packed or not. [`Type::member`] gives the types of its fields.
    Struct {
        /// How many fields it has. An opaque struct has none.
        fields: u32,
    },
    /// Any other type, such as a scalable vector, `void`, a label, a token or a target extension
    /// type.
    Other,
}

impl<'f> Type<'f> {
    /// # Safety
    /// `raw` must be a type of scope `'f`'s context. Types live as long as their context.
    pub(super) unsafe fn new(raw: LLVMTypeRef) -> Self {
        Self(NonNull::new(raw).expect("LLVM gave no type"), PhantomData)
    }

    pub(super) fn raw(self) -> LLVMTypeRef {
        self.0.as_ptr()
    }

    fn kind(self) -> LLVMTypeKind {
        // SAFETY: any type can answer, and the bridge gives only kinds that the enum has.
        unsafe { std::mem::transmute::<u32, LLVMTypeKind>(ffi::passes_type_kind(self.raw())) }
    }

    /// Its structure, with its width or its elements.
    pub fn shape(self) -> Shape<'f> {
        use LLVMTypeKind::*;
        let raw = self.raw();
        // SAFETY: each arm asks only what its kind of type can answer.
        unsafe {
            match self.kind() {
                LLVMIntegerTypeKind => Shape::Int { bits: LLVMGetIntTypeWidth(raw) },
                LLVMHalfTypeKind
                | LLVMBFloatTypeKind
                | LLVMFloatTypeKind
                | LLVMDoubleTypeKind
                | LLVMX86_FP80TypeKind
                | LLVMFP128TypeKind
                | LLVMPPC_FP128TypeKind => Shape::Float,
                LLVMPointerTypeKind => Shape::Pointer,
                LLVMVectorTypeKind => Shape::Vector {
                    lane: Self::new(LLVMGetElementType(raw)),
                    lanes: LLVMGetVectorSize(raw),
                },
                LLVMArrayTypeKind => Shape::Array {
                    element: Self::new(LLVMGetElementType(raw)),
                    length: LLVMGetArrayLength2(raw),
                },
                LLVMStructTypeKind => Shape::Struct { fields: LLVMCountStructElementTypes(raw) },
                _ => Shape::Other,
            }
        }
    }

    /// Whether it is an integer of any width. A vector of integers is not.
    pub fn is_int(self) -> bool {
        self.kind() == LLVMTypeKind::LLVMIntegerTypeKind
    }

    /// Whether it has a size, fixed or scalable, so that a phi or a select can have it. This is
    /// LLVM's `isSized`: unlike in the LangRef, labels, tokens and metadata do not count as first
    /// class.
    pub fn is_sized(self) -> bool {
        // SAFETY: any type can answer.
        unsafe { LLVMTypeIsSized(self.raw()) != 0 }
    }

    /// Whether a constant of the type may be an operand.
    pub fn has_constants(self) -> bool {
        self.is_sized() && self.kind() != LLVMTypeKind::LLVMX86_AMXTypeKind
    }

    /// The width of an integer, or of the integer lanes of a vector of any length.
    pub fn int_bits(self) -> Option<u32> {
        // SAFETY: any type can answer.
        Some(unsafe { ffi::passes_int_bits(self.raw()) }).filter(|&bits| bits > 0)
    }

    /// The lane of a scalable vector, and how many of them it has for each unit of `vscale`.
    pub fn scalable_lanes(self) -> Option<(Self, u32)> {
        let raw = self.raw();
        // SAFETY: only a vector is asked about its lanes.
        unsafe {
            (self.kind() == LLVMTypeKind::LLVMScalableVectorTypeKind)
                .then(|| (Self::new(LLVMGetElementType(raw)), LLVMGetVectorSize(raw)))
        }
    }

    /// What a scalable vector would be if `vscale` were one.
    pub fn scalable_unit(self) -> Option<Self> {
        self.scalable_lanes().map(|(lane, lanes)| lane.vector(lanes))
    }

    /// `<vscale x lanes x self>`.
    ///
    /// # Panics
    /// As [`Self::vector`] does.
    pub fn scalable_vector(self, lanes: u32) -> Self {
        let lane = self.vector(lanes).scalar();
        // SAFETY: what makes a fixed vector makes a scalable one too.
        unsafe { Self::new(LLVMScalableVectorType(lane.raw(), lanes)) }
    }

    /// Whether it is `void`.
    pub fn is_void(self) -> bool {
        self.kind() == LLVMTypeKind::LLVMVoidTypeKind
    }

    /// Whether it is `i1`. A vector of those is not.
    pub fn is_bool(self) -> bool {
        self.shape() == Shape::Int { bits: 1 }
    }

    /// Whether it is a `ptr`, in any address space. A vector of pointers is not.
    pub fn is_pointer(self) -> bool {
        self.kind() == LLVMTypeKind::LLVMPointerTypeKind
    }

    /// Whether it is a vector of fixed length. For a scalable one, see [`Self::scalable_lanes`].
    pub fn is_vector(self) -> bool {
        matches!(self.shape(), Shape::Vector { .. })
    }

    /// Whether it is a struct or an array. A vector is not.
    pub fn is_aggregate(self) -> bool {
        matches!(self.kind(), LLVMTypeKind::LLVMArrayTypeKind | LLVMTypeKind::LLVMStructTypeKind)
    }

    /// Whether it has a size, and one that does not scale with the vector length.
    pub fn has_fixed_size(self) -> bool {
        // SAFETY: any type can answer.
        unsafe { ffi::passes_has_fixed_size(self.raw()) }
    }

    /// The type of the lanes of a fixed vector, or else the type itself, even if that is a scalable
    /// vector.
    pub fn scalar(self) -> Self {
        match self.shape() {
            Shape::Vector { lane, .. } => lane,
            _ => self,
        }
    }

    /// How many members a struct or an array has. It is zero for any other type.
    pub fn member_count(self) -> u64 {
        match self.shape() {
            Shape::Array { length, .. } => length,
            Shape::Struct { fields } => fields.into(),
            _ => 0,
        }
    }

    /// The type of one member of a struct or an array.
    ///
    /// # Panics
    /// If there is no such member.
    pub fn member(self, index: u64) -> Self {
        assert!(index < self.member_count(), "{self} has no member {index}");
        match self.shape() {
            Shape::Array { element, .. } => element,
            // SAFETY: it is a struct with that field.
            _ => unsafe { Self::new(LLVMStructGetTypeAtIndex(self.raw(), index as u32)) },
        }
    }

    /// `<lanes x self>`.
    ///
    /// # Panics
    /// If `lanes` is zero, or this is no integer, float or pointer type.
    pub fn vector(self, lanes: u32) -> Self {
        let is_scalar = matches!(self.shape(), Shape::Int { .. } | Shape::Float | Shape::Pointer);
        assert!(is_scalar && lanes > 0, "there is no vector of {lanes} x {self}");
        // SAFETY: the lane type and the count are valid.
        unsafe { Self::new(LLVMVectorType(self.raw(), lanes)) }
    }

    /// `[length x self]`.
    ///
    /// # Panics
    /// Unless this type has a fixed size.
    pub fn array(self, length: u64) -> Self {
        assert!(self.has_fixed_size(), "there is no array of {self}");
        // SAFETY: the element type is valid.
        unsafe { Self::new(LLVMArrayType2(self.raw(), length)) }
    }

    /// Its `undef`, which may be another value at each use.
    pub fn undef(self) -> Value<'f> {
        // SAFETY: any type has one, which lives as long as the context.
        unsafe { Value::new(LLVMGetUndef(self.raw())) }
    }

    /// Its `poison`, which any value may replace.
    pub fn poison(self) -> Value<'f> {
        // SAFETY: any type has one, which lives as long as the context.
        unsafe { Value::new(LLVMGetPoison(self.raw())) }
    }

    /// Its constant of all zero bits: `0`, `+0.0`, `null` or `zeroinitializer`.
    ///
    /// # Panics
    /// If it has no fixed size, or its shape is [`Shape::Other`]. So it does for a scalable vector.
    pub fn zero(self) -> Value<'f> {
        assert!(self.shape() != Shape::Other && self.has_fixed_size(), "{self} has no zero");
        // SAFETY: the type has a zero, which lives as long as the context.
        unsafe { Value::new(LLVMConstNull(self.raw())) }
    }

    /// An integer constant, or a vector of them: `value` sign-extended or truncated to fit.
    ///
    /// # Panics
    /// If this is neither an integer type nor a vector of integers.
    pub fn constant(self, value: i64) -> Value<'f> {
        assert!(self.int_bits().is_some(), "{self} is no integer type");
        // SAFETY: it is an integer type or a vector of one.
        unsafe { Value::new(ffi::passes_int_constant(self.raw(), value)) }
    }

    /// A float constant, or a vector of them: `value` rounded to fit.
    ///
    /// # Panics
    /// If this is neither a float type nor a fixed vector of floats.
    pub fn float_constant(self, value: f64) -> Value<'f> {
        assert!(self.scalar().shape() == Shape::Float, "{self} is no float type");
        // SAFETY: it is a float type or a vector of one.
        unsafe { Value::new(LLVMConstReal(self.raw(), value)) }
    }

    /// The constant of this struct type that has these fields.
    ///
    /// # Panics
    /// Unless this is a struct type, and `fields` has a constant of the right type for each of its
    /// fields.
    pub fn constant_struct(self, fields: &[Value<'f>]) -> Value<'f> {
        let fits = |(index, field): (u64, &Value<'f>)| {
            field.is_constant() && field.ty() == self.member(index)
        };
        let is_shaped = self.shape() == Shape::Struct { fields: fields.len() as u32 };
        assert!(is_shaped && (0..).zip(fields).all(fits), "these are not the fields of {self}");
        let mut fields: Vec<_> = fields.iter().map(|field| field.raw()).collect();
        // SAFETY: it is a struct type, and they are constants of its fields' types.
        unsafe {
            Value::new(LLVMConstNamedStruct(self.raw(), fields.as_mut_ptr(), fields.len() as u32))
        }
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // SAFETY: any type prints, and the message is ours.
        out.write_str(&unsafe { take_message(LLVMPrintTypeToString(self.raw())) })
    }
}

impl fmt::Debug for Type<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{self}")
    }
}
