//! What a function works on: its parameters and locals, and the variables that its file can name.

use super::values::Values;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Integer(Values),
    /// Two integers near zero, `NAME_left` and `NAME_right`, which callers compare first.
    Pair,
    /// A divisor, count, flag or size, always from 1 to 8.
    Knob,
    /// A pointer to a function.
    Operation,
    /// A pointer to a `struct options`.
    Options,
    /// A pointer to a `u32`.
    Word,
    /// A `struct big` itself.
    Big,
    /// A pointer to one.
    BigPointer,
    /// How much deeper a recursion goes, always from 0 to 3.
    Depth,
    /// A count, and then at least so many more arguments of type `u32`.
    Rest,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Parameter,
    Local,
    /// It outlives every call, so its address may be kept.
    Global,
}

#[derive(Clone)]
pub struct Item {
    /// An expression, to which a suffix may be added.
    pub name: String,
    pub kind: Kind,
    pub home: Home,
    /// If not, no statement writes it by this name. One may still do so through a pointer.
    pub is_written: bool,
}

impl Item {
    /// As it stands in a list of parameters.
    pub fn declaration(&self, pair_type: &str) -> String {
        let name = &self.name;
        match self.kind {
            Kind::Integer(values) => format!("{} {name}", values.ty),
            Kind::Pair => format!("{pair_type} {name}_left, {pair_type} {name}_right"),
            Kind::Knob | Kind::Depth => format!("u32 {name}"),
            Kind::Operation => format!("Operation *{name}"),
            Kind::Options => format!("struct options *{name}"),
            Kind::Word => format!("u32 *{name}"),
            Kind::Big => format!("struct big {name}"),
            Kind::BigPointer => format!("struct big *{name}"),
            Kind::Rest => format!("u32 {name}, ..."),
        }
    }
}
