//! What a kernel keeps from trip to trip: its states and its indices.

use crate::fuzz::dice::Dice;

const STATE_TYPES: &[&str] = &["u32", "u32", "i32", "i32", "u8", "i8", "u16", "i16", "u64", "i64"];
/// They differ in every type.
const SPARSE: &[i64] = &[0, 1, 2, 5, 64, 127, 128, -1, -2];
/// These differ only in 64 bits.
const WIDE: &[i64] = &[0, 1, -1, 1 << 32, (1 << 32) + 1, 0xffff_ffff];

#[derive(Clone)]
pub struct State {
    pub name: String,
    pub ty: &'static str,
    /// The constants that have an arm.
    pub values: Vec<String>,
}

#[derive(Clone)]
pub struct Index {
    pub name: String,
    pub ty: &'static str,
    /// If not, it takes small steps from near zero, and so stays within the table.
    wraps: bool,
}

impl State {
    pub fn draw(dice: &mut Dice, number: usize) -> Self {
        let ty = if dice.one_in(10) { "_Bool" } else { dice.pick(STATE_TYPES) };
        let mut values = match dice.below(3) {
            _ if ty == "_Bool" => vec![0, 1],
            0 if ty.ends_with("64") => WIDE.to_vec(),
            0 => SPARSE.to_vec(),
            _ => (0..5).collect(),
        };
        dice.shuffle(&mut values);
        values.truncate(dice.within(2..=if number == 0 { 5 } else { 3 }));
        let values = values.iter().map(|value| format!("({ty}){value}")).collect();
        Self { name: format!("state{number}"), ty, values }
    }

    pub fn constant(&self, dice: &mut Dice) -> String {
        dice.pick(&self.values)
    }

    /// A next state that no pass can know. It may have no arm.
    pub fn computed(&self, dice: &mut Dice) -> String {
        let Self { name, ty, .. } = self;
        let value = match dice.below(4) {
            0 => format!("(u64){name} + 1"),
            1 => format!("{name} ^ 1"),
            2 => "table[x] & 3".to_owned(),
            _ => "x % 5".to_owned(),
        };
        format!("({ty})({value})")
    }

    pub fn test(&self, dice: &mut Dice) -> String {
        let (name, constant) = (&self.name, self.constant(dice));
        match dice.below(6) {
            0 => format!("{name} & {}", dice.within(1..=3)),
            1 => format!("({}){name} < 2", dice.pick(&["u8", "i8", "u32", "i64"])),
            _ => format!("{name} {} {constant}", dice.pick(&["==", "==", "!=", "<", ">="])),
        }
    }
}

impl Index {
    pub fn draw(dice: &mut Dice, number: usize) -> Self {
        let ty = dice.pick(&["u8", "i8", "u16", "i16", "u32", "u32", "i32", "i32"]);
        Self { name: format!("at{number}"), ty, wraps: !ty.ends_with("32") || dice.one_in(3) }
    }

    pub fn start(&self, dice: &mut Dice) -> String {
        let value = match self.wraps {
            true => dice.pick(&["126", "254", "32766", "-2", "0x7ffffffe", "a"]),
            false => dice.pick(&["0", "b", "in[0]"]),
        };
        format!("({}){value}", self.ty)
    }

    pub fn step(&self, dice: &mut Dice) -> String {
        let Self { name, ty, .. } = self;
        match dice.below(6) {
            0 | 1 => format!("{name} = ({ty}){};", self.element()),
            2 => format!("{name} = {};", self.start(dice)),
            _ if self.wraps => {
                let step = dice.pick(&["+ 1", "- 1", "+ x", "- x", "* 5 + 1", "+ 0x4001"]);
                format!("{name} = ({ty})((u32){name} {step});")
            }
            3 if ty.starts_with('i') => format!("{name} -= (i32)(x & 7);"),
            _ => format!("{name} += {};", dice.pick(&["1", "(u8)(x & 7)"])),
        }
    }

    /// An expression that extends it.
    pub fn extension(&self, dice: &mut Dice) -> String {
        let other_sign = if self.ty.starts_with('i') { 'u' } else { 'i' };
        match dice.below(6) {
            0 => self.name.clone(),
            1 => format!("({other_sign}{}){}", &self.ty[1..], self.name),
            _ => self.element(),
        }
    }

    fn element(&self) -> String {
        match self.wraps && self.ty.ends_with("32") {
            true => format!("table[(i64){} / REACH]", self.name),
            false => format!("table[{}]", self.name),
        }
    }
}
