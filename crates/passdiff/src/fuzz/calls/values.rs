//! The values that an integer usually has, and tests at their edges.

use crate::fuzz::dice::Dice;

const TYPES: &[&str] = &["u32", "u32", "u32", "i32", "i32", "u8", "i8", "u16", "i16", "u64", "i64"];
const CONSTANTS: &[i64] = &[0, 0, 0, 1, 1, 2, 3, 8, 100, -1, -3, 126, 254, 0x7fff_fffe];
pub const COMPARISONS: &[&str] = &["<", "<=", ">", ">=", "==", "!="];

#[derive(Clone, Copy, PartialEq)]
pub struct Values {
    pub ty: &'static str,
    shape: Shape,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Constant(i64),
    Either(i64, i64),
    /// Both ends belong to it. It may wrap in its type.
    Range(i64, i64),
    /// `step` is a power of two.
    Multiple {
        step: i64,
        rest: i64,
    },
    Any,
}

/// A `u64` that no pass can know.
pub fn noise(dice: &mut Dice) -> String {
    format!("({} >> {})", dice.pick(&["h", "input"]), dice.within(1..=24))
}

impl Values {
    pub const ANY: Self = Self { ty: "u64", shape: Shape::Any };
    pub const ANY_WORD: Self = Self { ty: "u32", shape: Shape::Any };

    pub fn draw(dice: &mut Dice) -> Self {
        let ty = dice.pick(TYPES);
        Self::of_type(dice, ty)
    }

    pub fn of_type(dice: &mut Dice, ty: &'static str) -> Self {
        let first = dice.pick(CONSTANTS);
        let shape = match dice.below(8) {
            0..=2 => Shape::Constant(first),
            3 => Shape::Either(first, dice.pick(CONSTANTS)),
            4 | 5 => Shape::Range(first, first + dice.within(1..=6) as i64),
            _ => Shape::Multiple { step: 2 << dice.below(4), rest: dice.pick(&[0, 0, 1]) },
        };
        Self { ty, shape }
    }

    pub fn constant(self, dice: &mut Dice) -> String {
        let value = match self.shape {
            Shape::Constant(value) => value,
            Shape::Either(one, other) | Shape::Range(one, other) => dice.pick(&[one, other]),
            Shape::Multiple { step, rest } => step * dice.below(5) as i64 + rest,
            Shape::Any => dice.word().into(),
        };
        format!("({}){}", self.ty, value + self.stray(dice))
    }

    pub fn expression(self, dice: &mut Dice) -> String {
        let noise = noise(dice);
        let value = match self.shape {
            Shape::Any => "h".to_owned(),
            Shape::Constant(_) => return self.constant(dice),
            _ if dice.one_in(4) => return self.constant(dice),
            Shape::Either(one, other) => format!("{noise} & 1 ? {one} : {other}"),
            Shape::Range(low, high) => {
                format!("{noise} % {} + {}", high - low + 1, low + self.stray(dice))
            }
            Shape::Multiple { step, rest } => {
                let multiple = match dice.below(3) {
                    0 => format!("{noise} * {}", step * dice.pick(&[1, 3])),
                    1 => format!("{noise} << {}", step.ilog2()),
                    _ => format!("{noise} & -{step}"),
                };
                format!("({multiple}) + {}", rest + self.stray(dice))
            }
        };
        format!("({})({value})", self.ty)
    }

    /// A value made from `name`, which has these values. In a recursion it may drift ever further.
    pub fn derived(self, dice: &mut Dice, name: &str) -> String {
        let step = match self.shape {
            Shape::Multiple { step, .. } if dice.one_in(2) => step + self.stray(dice),
            _ => self.stray(dice),
        };
        if step == 0 { name.to_owned() } else { format!("({})((u64){name} + {step})", self.ty) }
    }

    /// What takes a value just out of the habit. It is mostly zero.
    fn stray(self, dice: &mut Dice) -> i64 {
        match self.shape {
            _ if !dice.one_in(9) => 0,
            Shape::Multiple { step, .. } => step / 2,
            _ => dice.pick(&[-1, 1]),
        }
    }

    pub fn test(self, dice: &mut Dice, name: &str) -> String {
        let edge = match self.shape {
            Shape::Constant(value) => value,
            Shape::Either(one, other) | Shape::Range(one, other) => dice.pick(&[one, other]),
            Shape::Multiple { step, rest } => {
                let step = step * dice.pick(&[1, 1, 2]);
                return match dice.below(3) {
                    0 => format!("{name} % {step} == {rest}"),
                    1 => format!("{name} & {}", step / 2),
                    _ => format!("({name} & {}) == {rest}", step - 1),
                };
            }
            Shape::Any => return format!("{name} & {}", 1 << dice.below(8)),
        };
        let edge = edge + dice.pick(&[0, 0, 0, 1, -1]);
        format!("{name} {} ({}){edge}", dice.pick(COMPARISONS), self.ty)
    }
}
