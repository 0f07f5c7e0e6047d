//! The types of formulas, and the values of each at which rules tend to fail.

use std::fmt;

use crate::fuzz::dice::Dice;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Integer(u32),
    Float,
    Double,
}

pub const TRUTH: Type = Type::Integer(1);

impl Type {
    pub fn bits(self) -> u32 {
        match self {
            Self::Integer(bits) => bits,
            Self::Float => 32,
            Self::Double => 64,
        }
    }

    pub fn is_real(self) -> bool {
        !matches!(self, Self::Integer(_))
    }

    /// As in the name of an intrinsic.
    pub fn suffix(self) -> String {
        format!("{}{}", if self.is_real() { 'f' } else { 'i' }, self.bits())
    }

    /// The low bits of `value`, as a constant of an integer type.
    pub fn integer(self, value: i128) -> String {
        let unused = 128 - self.bits();
        (value << unused >> unused).to_string()
    }

    /// The nearest constant of a floating-point type.
    pub fn real(self, value: f64) -> String {
        let rounded = if self == Self::Float { f64::from(value as f32) } else { value };
        // The bits of a converted NaN are the machine's choice.
        format!("0x{:016X}", if value.is_nan() { 0x7ff8 << 48 } else { rounded.to_bits() })
    }

    pub fn least(self) -> i128 {
        -1 << (self.bits() - 1)
    }

    /// The operands on which formulas are evaluated.
    pub fn edge_values(self, dice: &mut Dice) -> Vec<String> {
        if self.is_real() {
            let values = self.real_edges(dice).into_iter().chain([f64::NAN]);
            values.map(|value| self.real(value)).collect()
        } else {
            self.integer_edges(dice).map(|value| self.integer(value)).to_vec()
        }
    }

    /// Mostly one of those that rules are written for.
    pub fn constant(self, dice: &mut Dice) -> String {
        if self.is_real() {
            let edges = self.real_edges(dice);
            let usual = [0.0, 0.0, -0.0, 1.0, 1.0, -1.0, 2.0, 0.5, 3.0, 10.0];
            let choices: &[f64] = if dice.one_in(4) { &edges } else { &usual };
            return self.real(dice.pick(choices));
        }
        let power = 1i128 << dice.below(self.bits() as usize);
        let edges = self.integer_edges(dice);
        self.integer(match dice.below(8) {
            0..=2 => dice.pick(&[0, 1, 1, -1, 2, 2]),
            3 | 4 => dice.pick(&[3, 4, 4, 5, 7, 8, 10, 16, -2, -4]),
            5 => dice.pick(&[power, power, power.wrapping_sub(1), power.wrapping_neg()]),
            _ => dice.pick(&edges),
        })
    }

    fn integer_edges(self, dice: &mut Dice) -> [i128; 24] {
        let (least, bits) = (self.least(), self.bits());
        let (half, quarter) = (1 << (bits / 2), 1 << bits.saturating_sub(2));
        let mut any = || (0..4).fold(0, |value: i128, _| value << 32 | i128::from(dice.word()));
        let ends = [least, least + 1, !least, !least - 1, quarter, half, half - 1, half / 2];
        let small = [0, 1, 2, 3, 4, 7, 8, i128::from(bits - 1), -1, -2, -3, -8];
        let others = [0xff, any() & 0x7f, any(), any()];
        let mut values = small.into_iter().chain(ends).chain(others);
        [(); 24].map(|()| values.next().expect("there are as many"))
    }

    fn real_edges(self, dice: &mut Dice) -> Vec<f64> {
        let [greatest, least_normal, epsilon] = match self {
            Self::Float => [f32::MAX, f32::MIN_POSITIVE, f32::EPSILON].map(f64::from),
            _ => [f64::MAX, f64::MIN_POSITIVE, f64::EPSILON],
        };
        let mut values = vec![0.0, -0.0, 1.0, -1.0, 2.0, 3.0, 0.5, -0.5, -1.5, 2.5, 0.1, -0.7];
        values.extend([f64::INFINITY, f64::NEG_INFINITY, greatest, -greatest]);
        values.extend([least_normal, least_normal * epsilon]);
        // Where a sum starts to round.
        values.extend([1.0 + epsilon, 0.5 - epsilon / 4.0, 2.0 / epsilon, 1.0 / epsilon + 1.0]);
        values.extend([3.0, -7e6].map(|divisor| f64::from(dice.word()) / divisor));
        values
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer(bits) => write!(out, "i{bits}"),
            Self::Float => out.write_str("float"),
            Self::Double => out.write_str("double"),
        }
    }
}
