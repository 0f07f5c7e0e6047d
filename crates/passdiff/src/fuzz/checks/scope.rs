//! What a place in a kernel can name, and what is likely to hold there.

use crate::fuzz::dice::Dice;

/// That `low < high`, or `low <= high`. It only guides the choice of checks, and so may be false.
#[derive(Clone)]
pub struct Order {
    pub low: String,
    pub is_strict: bool,
    pub high: String,
}

impl Order {
    pub fn below(low: &str, high: &str) -> Self {
        Self { low: low.to_owned(), is_strict: true, high: high.to_owned() }
    }

    pub fn at_most(low: &str, high: &str) -> Self {
        Self { is_strict: false, ..Self::below(low, high) }
    }

    pub fn symbol(&self) -> &'static str {
        if self.is_strict { "<" } else { "<=" }
    }

    pub fn text(&self) -> String {
        format!("{} {} {}", self.low, self.symbol(), self.high)
    }
}

pub struct Scope<'d> {
    pub dice: &'d mut Dice,
    /// The variables that the loops around it change, outermost first.
    pub counters: Vec<String>,
    pub orders: Vec<Order>,
    /// How many loops are around it.
    pub depth: usize,
    numbers_taken: usize,
}

impl<'d> Scope<'d> {
    pub fn new(dice: &'d mut Dice) -> Self {
        Self { dice, counters: Vec::new(), orders: Vec::new(), depth: 0, numbers_taken: 0 }
    }

    /// One that no other check or variable of the kernel has.
    pub fn number(&mut self) -> usize {
        self.numbers_taken += 1;
        self.numbers_taken
    }

    pub fn name(&mut self, stem: &str) -> String {
        format!("{stem}_{}", self.number())
    }

    pub fn pick(&mut self, choices: &[&str]) -> String {
        self.dice.pick(choices).to_owned()
    }

    /// Draws with more counters and orders in scope.
    pub fn with<T>(
        &mut self,
        counters: &[&str],
        orders: &[Order],
        draw: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let before = (self.counters.len(), self.orders.len());
        self.counters.extend(counters.iter().map(|&it| it.to_owned()));
        self.orders.extend_from_slice(orders);
        let drawn = draw(self);
        self.counters.truncate(before.0);
        self.orders.truncate(before.1);
        drawn
    }

    /// A counter, most often a late one, or else a parameter.
    pub fn counter(&mut self) -> String {
        match self.counters.len() {
            0 => self.pick(&["a", "a", "k"]),
            count => self.counters[self.dice.below(count).max(self.dice.below(count))].clone(),
        }
    }

    /// A small one, or one near an end of the type.
    pub fn constant(&mut self) -> String {
        match self.dice.below(6) {
            0 => format!("ADD(GREATEST, {})", self.pick(&["-2", "-1", "0", "1", "2"])),
            1 => format!("(T){}", self.pick(&["-1", "-2", "100", "127", "128", "255"])),
            _ => format!("(T){}", self.dice.below(17)),
        }
    }

    /// `ADD`, `SUB` or `MUL`, which may wrap around or be known not to.
    pub fn apply(&mut self, operation: &str, left: &str, right: &str) -> String {
        format!("{}{operation}({left}, {right})", self.pick(&["", "", "EXACT_"]))
    }

    pub fn shifted(&mut self, value: &str, by: i32) -> String {
        match by {
            0 => value.to_owned(),
            1.. => self.apply("ADD", value, &by.to_string()),
            _ => self.apply("SUB", value, &(-by).to_string()),
        }
    }

    /// The value, or now and then one next to it.
    pub fn near(&mut self, value: &str) -> String {
        let by = self.dice.pick(&[0, 0, 0, 0, 0, 0, 1, 1, -1, -1, 2, -2]);
        self.shifted(value, by)
    }
}
