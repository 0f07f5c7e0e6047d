//! Reads an integer or an address as a sum of other values, whichever instruction computes it.

use smallvec::{SmallVec, smallvec};

use passes_ir::{BinaryOp, CastKind, Inst, Kind, Layout, PoisonFlags, Sign, Type, Value};

/// The width of an integer of up to 64 bits, or of a pointer whose offsets apply to all its bits.
/// `None` for any other type.
pub fn integer_width<'f>(ty: Type<'f>, layout: Layout<'f>) -> Option<u32> {
    let bits = match ty.is_pointer() {
        true => Some(layout.index_bits(ty))
            .filter(|&bits| layout.is_integral(ty) && layout.bits(ty) == bits.into()),
        false => ty.int_bits().filter(|_| ty.is_int()),
    };
    bits.filter(|&bits| bits <= 64)
}

/// The least and the greatest number that so many bits, from 1 to 64, can stand for.
pub fn type_range(bits: u32, sign: Sign) -> [i128; 2] {
    match sign {
        Sign::Unsigned => [0, (1 << bits) - 1],
        Sign::Signed => [-1 << (bits - 1), (1 << (bits - 1)) - 1],
    }
}

/// The number that an integer constant of up to 64 bits stands for. A null pointer is zero.
pub fn constant_value(value: Value<'_>, sign: Sign) -> Option<i128> {
    let Some(number) = value.as_int() else {
        return (value.ty().is_pointer() && value.is_zero()).then_some(0);
    };
    let bits = value.ty().int_bits().filter(|&bits| bits <= 64)?;
    Some(match sign {
        Sign::Unsigned if number < 0 => i128::from(number) + (1 << bits),
        _ => number.into(),
    })
}

/// A value as a constant plus multiples of other values of its [width](integer_width).
///
/// That holds modulo two to the width, with whatever signs they are read. It is the form of `add`,
/// `sub`, `or disjoint`, `mul` and `shl` by a constant, `xor` with -1, `getelementptr`, `ptrtoint`,
/// and the result of an intrinsic such as `llvm.sadd.with.overflow`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Affine<'f> {
    /// Each value with its factor. They may be constants, and the first is an address's base.
    pub terms: SmallVec<[(Value<'f>, i64); 2]>,
    /// What is added besides.
    pub offset: i64,
    /// The signs with which the sum is exact, unless the value is poison. In an address,
    /// `no_signed_wrap` means that all but the base are read as signed.
    pub flags: PoisonFlags,
}

impl<'f> Affine<'f> {
    /// `None` if the value has no such form.
    pub fn of(value: Value<'f>, layout: Layout<'f>) -> Option<Self> {
        let (inst, bits) = (value.as_inst()?, integer_width(value.ty(), layout)?);
        let is_as_wide = |other: Value<'f>| integer_width(other.ty(), layout) == Some(bits);
        match inst.kind() {
            Kind::Binary(BinaryOp::Or) if inst.is_disjoint() => {
                Self::of_binary(inst, BinaryOp::Add, PoisonFlags::no_wrap_if(|_| true))
            }
            Kind::Binary(op) => Self::of_binary(inst, op, inst.flags()),
            Kind::ExtractValue(extract) if extract.path()[..] == [0] => {
                Self::of_checked(inst.operand(0)).map(|(sum, _)| sum)
            }
            Kind::Cast(cast, CastKind::PointerToInt) if is_as_wide(cast.source()) => Some(Self {
                terms: smallvec![(cast.source(), 1)],
                offset: 0,
                flags: PoisonFlags::no_wrap_if(|_| true),
            }),
            Kind::Gep(gep) => {
                let (offset, strides) = gep.strides()?;
                let indices = inst.operands().skip(1).zip(strides).filter(|&(_, by)| by != 0);
                let terms: SmallVec<_> = [(gep.base(), 1)].into_iter().chain(indices).collect();
                let is_plain = terms.iter().all(|&(term, by)| by > 0 && is_as_wide(term));
                (is_plain && offset >= 0).then(|| Self { terms, offset, flags: inst.flags() })
            }
            _ => None,
        }
    }

    /// What a call such as `llvm.sadd.with.overflow` computes, and the sign with which it overflows.
    pub fn of_checked(call: Value<'f>) -> Option<(Self, Sign)> {
        let Kind::Call(call) = call.kind() else { return None };
        let (op, sign) = call.checked_op().filter(|_| call.operand(0).ty().is_int())?;
        Some((Self::of_binary(call.into(), op, PoisonFlags::default())?, sign))
    }

    fn of_binary(inst: Inst<'f>, op: BinaryOp, flags: PoisonFlags) -> Option<Self> {
        let (left, right) = (inst.operand(0), inst.operand(1));
        let bits = left.ty().int_bits().filter(|&bits| bits <= 64)?;
        let terms = match op {
            BinaryOp::Add => smallvec![(left, 1), (right, 1)],
            BinaryOp::Sub => smallvec![(left, 1), (right, -1)],
            BinaryOp::Mul => smallvec![(left, right.as_int().filter(|&factor| factor >= 0)?)],
            BinaryOp::ShiftLeft => {
                let amount = right.as_int().filter(|by| (0..bits.min(63).into()).contains(by))?;
                smallvec![(left, 1 << amount)]
            }
            BinaryOp::Xor if right.as_int() == Some(-1) => {
                let flags = PoisonFlags::no_wrap_if(|_| true);
                return Some(Self { terms: smallvec![(right, 1), (left, -1)], offset: 0, flags });
            }
            _ => return None,
        };
        Some(Self { terms, offset: 0, flags })
    }

    /// Whether the sum is exact if all its terms are read with this sign.
    pub fn is_exact(&self, sign: Sign) -> bool {
        match sign {
            Sign::Unsigned => self.flags.no_unsigned_wrap,
            Sign::Signed => self.flags.no_signed_wrap && !self.terms[0].0.ty().is_pointer(),
        }
    }

    /// The one value that is not constant, and what is added to it, if there is no more to the sum.
    /// Constants are read as signed.
    pub fn as_shifted(&self) -> Option<(Value<'f>, i64)> {
        let (mut variable, mut offset) = (None, self.offset);
        for &(term, factor) in &self.terms {
            match term.as_int() {
                Some(number) => offset = offset.checked_add(number.checked_mul(factor)?)?,
                None if factor == 1 && variable.is_none() => variable = Some(term),
                None => return None,
            }
        }
        Some((variable?, offset))
    }
}
