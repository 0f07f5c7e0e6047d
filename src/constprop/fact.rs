//! The lattice: what is known of a value, wherever it is not poison.

use std::fmt;
use std::rc::Rc;

use passes_kit::analysis::Range;
use passes_kit::ir::{Layout, Predicate, Shape, Type, Value, ValueAttributes};

/// The budgets: the widest struct whose fields are told apart, and the longest constant vector
/// whose lanes are read for a range.
const MAX_FIELDS: u32 = 16;
const MAX_LANES: u32 = 64;

#[derive(Clone, PartialEq)]
pub enum Fact<'f> {
    /// No value has arrived: it is poison, or is never computed. An edge that is never taken.
    Never,
    /// An integer, or each lane of a vector of them. An integer constant is a range of one value.
    Range(Range),
    /// Any other constant, `undef` included.
    Constant(Value<'f>),
    /// A pointer that compares equal to the constant, but may point into another object.
    SameAddress(Value<'f>),
    NonNull,
    /// The fields of a struct, none of which is `Fields` itself.
    Fields(Rc<[Fact<'f>]>),
    /// Anything. An edge that may be taken.
    Any,
}

impl From<Range> for Fact<'_> {
    fn from(range: Range) -> Self {
        if range.is_full() { Self::Any } else { Self::Range(range) }
    }
}

impl From<Option<Range>> for Fact<'_> {
    fn from(range: Option<Range>) -> Self {
        range.map_or(Self::Never, Self::from)
    }
}

impl<'f> Fact<'f> {
    pub fn of_bool(value: Option<bool>) -> Self {
        value.map_or(Self::Any, |value| Range::single(1, value.into()).into())
    }

    pub fn of_constant(constant: Value<'f>) -> Self {
        match constant.as_splat().and_then(|value| Some((value, Range::bits_of(constant.ty())?))) {
            Some((value, bits)) => Range::single(bits, value).into(),
            None if constant.is_poison() => Self::Never,
            None => Self::Constant(constant),
        }
    }

    /// What attributes and metadata say of an argument or an instruction.
    pub fn declared(value: Value<'f>) -> Self {
        let declared = value.attributes();
        match declared.range {
            Some((bits, first, last)) => Range::from_to(bits, first, last).into(),
            None if declared.is_non_null => Self::NonNull,
            None => Self::Any,
        }
    }

    pub fn of_fields(fields: impl IntoIterator<Item = Self>) -> Self {
        let flat = |field| if matches!(field, Self::Fields(_)) { Self::Any } else { field };
        Self::Fields(fields.into_iter().map(flat).collect())
    }

    pub fn is_never(&self) -> bool {
        matches!(self, Self::Never)
    }

    pub fn is_any(&self) -> bool {
        matches!(self, Self::Any)
    }

    /// Whether a constant can stand for it. Poison can, for [`Self::Never`].
    pub fn is_constant(&self) -> bool {
        match self {
            Self::Never | Self::Constant(_) => true,
            Self::Range(range) => range.count() == 1,
            Self::Fields(fields) => fields.iter().all(Self::is_constant),
            Self::SameAddress(_) | Self::NonNull | Self::Any => false,
        }
    }

    pub fn is_undef(&self) -> bool {
        matches!(self, Self::Constant(constant) if constant.is_undef_or_poison())
    }

    /// Whether it is a constant with some part that may be `undef`.
    pub fn is_vague(&self) -> bool {
        match self {
            Self::Constant(constant) => !constant.is_well_defined(),
            Self::Fields(fields) => fields.iter().any(Self::is_vague),
            _ => false,
        }
    }

    /// The constant that may replace a value of which this holds.
    pub fn to_constant(&self, ty: Type<'f>) -> Option<Value<'f>> {
        match self {
            Self::Never => Some(ty.poison()),
            Self::Constant(constant) => Some(*constant),
            Self::Range(range) => Some(ty.constant(range.as_single()?)),
            Self::Fields(fields) => {
                let constants = (0..)
                    .zip(fields.iter())
                    .map(|(index, field)| field.to_constant(ty.member(index)));
                Some(ty.constant_struct(&constants.collect::<Option<Vec<_>>>()?))
            }
            Self::SameAddress(_) | Self::NonNull | Self::Any => None,
        }
    }

    /// The attributes that say as much. A constant needs none.
    pub fn to_attributes(&self) -> Option<ValueAttributes> {
        match self {
            Self::Range(range) if !self.is_constant() => {
                Some(ValueAttributes::of_range(range.ends()))
            }
            Self::NonNull => Some(ValueAttributes::NON_NULL),
            _ => None,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        let Self::Range(range) = self else { return None };
        Some(range.as_single()? != 0)
    }

    /// The range of a value with so many bits, or `None` if there is no value.
    pub fn range(&self, bits: u32) -> Option<Range> {
        match self {
            Self::Never => None,
            Self::Range(range) => Some(*range),
            Self::Any => Some(Range::full(bits)),
            _ => self.known_range().or(Some(Range::full(bits))),
        }
    }

    fn known_range(&self) -> Option<Range> {
        match *self {
            Self::Range(range) => Some(range),
            Self::Constant(vector) => {
                let Shape::Vector { lane, lanes: lanes @ ..=MAX_LANES } = vector.ty().shape()
                else {
                    return None;
                };
                let bits = Range::bits_of(lane)?;
                let lanes = (0..lanes).map(|index| vector.constant_member(index));
                let ranges = lanes
                    .filter(|lane| !lane.is_some_and(Value::is_poison))
                    .map(|lane| Some(Range::single(bits, lane?.as_int()?)));
                ranges.reduce(|all, lane| Some(all?.union(lane?)))?
            }
            _ => None,
        }
    }

    pub fn is_non_null(&self, layout: Layout<'f>) -> bool {
        match *self {
            Self::NonNull => true,
            Self::Constant(pointer) | Self::SameAddress(pointer) => {
                !pointer.is_undef_or_poison() && pointer.is_never_null(layout)
            }
            _ => false,
        }
    }

    /// The constant with which it compares equal.
    pub fn equal_constant(&self) -> Option<Value<'f>> {
        match *self {
            Self::Constant(constant) | Self::SameAddress(constant) => Some(constant),
            _ => None,
        }
    }

    pub fn field(&self, index: u32) -> Self {
        match self {
            Self::Never => Self::Never,
            Self::Fields(fields) => fields[index as usize].clone(),
            Self::Constant(constant) => {
                constant.constant_member(index).map_or(Self::Any, Self::of_constant)
            }
            _ => Self::Any,
        }
    }

    /// How many fields a type has, if they are told apart.
    pub fn field_count(ty: Type<'f>) -> Option<u32> {
        match ty.shape() {
            Shape::Struct { fields: fields @ ..=MAX_FIELDS } => Some(fields),
            _ => None,
        }
    }

    fn known_field_count(&self) -> Option<u32> {
        match self {
            Self::Fields(fields) => Some(fields.len() as u32),
            Self::Constant(constant) => Self::field_count(constant.ty()),
            _ => None,
        }
    }

    /// What holds of a value of which either holds.
    pub fn join(&self, other: &Self, layout: Layout<'f>) -> Self {
        match (self, other) {
            (Self::Any, _) | (_, Self::Any) => Self::Any,
            (Self::Never, fact) | (fact, Self::Never) => fact.clone(),
            (Self::Range(one), Self::Range(other)) => one.union(*other).into(),
            _ if self == other => self.clone(),
            _ if let Some((one, other)) = self.known_range().zip(other.known_range()) => {
                one.union(other).into()
            }
            _ if let Some(count) = self.known_field_count() => Self::of_fields(
                (0..count).map(|index| self.field(index).join(&other.field(index), layout)),
            ),
            _ if let Some(address) = self.equal_constant()
                && other.equal_constant() == Some(address) =>
            {
                Self::SameAddress(address)
            }
            _ if self.is_non_null(layout) && other.is_non_null(layout) => Self::NonNull,
            _ => Self::Any,
        }
    }

    /// What holds of a value where it stands in the relation to `other`. `bits` is its range's
    /// width.
    pub fn narrowed(&self, predicate: Predicate, other: &Self, bits: Option<u32>) -> Self {
        match (self, bits, other.equal_constant()) {
            (Self::Constant(_), ..) => self.clone(),
            (_, Some(bits), _) => self
                .range(bits)
                .zip(other.range(bits))
                .and_then(|(own, other)| own.narrowed(predicate, other))
                .into(),
            _ if self.is_never() || other.is_never() => Self::Never,
            (_, _, Some(constant)) if predicate == Predicate::Equal && !other.is_undef() => {
                if constant.ty().is_pointer() {
                    Self::SameAddress(constant)
                } else {
                    Self::Constant(constant)
                }
            }
            (Self::Any, _, Some(null))
                if predicate == Predicate::NotEqual && null.ty().is_pointer() && null.is_zero() =>
            {
                Self::NonNull
            }
            (Self::Any, ..) if predicate == Predicate::Equal && matches!(other, Self::NonNull) => {
                Self::NonNull
            }
            _ => self.clone(),
        }
    }
}

impl fmt::Display for Fact<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Never => out.write_str("never a value"),
            Self::Range(range) => write!(out, "{range}"),
            Self::Constant(constant) => write!(out, "{constant}"),
            Self::SameAddress(constant) => write!(out, "the address of {constant}"),
            Self::NonNull => out.write_str("not null"),
            Self::Fields(fields) => write!(
                out,
                "{{ {} }}",
                fields.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")
            ),
            Self::Any => out.write_str("anything"),
        }
    }
}
