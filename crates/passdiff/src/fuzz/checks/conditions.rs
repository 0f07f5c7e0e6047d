//! What is checked: indices against lengths, and claims that are true or just short of it.

use super::scope::{Order, Scope};

/// Orders that hold with nothing to spare, if `$x` and `$y` are not negative and nothing wraps.
const LAWS: &[(&str, &str)] = &[
    ("MIN($x, $y)", "$x"),
    ("$x", "MAX($x, $y)"),
    ("(T)($x & $y)", "$x"),
    ("$x", "(T)($x | $y)"),
    ("(T)($x | $y)", "ADD($x, $y)"),
    ("(T)($x ^ $y)", "ADD($x, $y)"),
    ("(T)($x & 7)", "$x"),
    ("(T)($x & ~3)", "$x"),
    ("$x", "ADD($x & ~3, 3)"),
    ("(T)($x >> 1)", "$x"),
    ("(T)($x >> ($y & 7))", "$x"),
    ("$x", "ADD(MUL($x >> 1, 2), 1)"),
    ("MUL($x / 3, 3)", "$x"),
    ("$x", "ADD(MUL($x / 3, 3), 2)"),
    ("$x", "ADD(MUL($x / 5, 5), 4)"),
    ("(T)($x >> 2)", "(T)(ADD($x, 1) >> 2)"),
    ("(T)($x % 5)", "$x"),
    ("(T)($y > 0 ? $x / $y : $x)", "$x"),
    ("(T)($y > 0 ? $x % $y + 1 : $y)", "$y"),
    ("(T)($x > $y ? SUB($x, $y) : 0)", "$x"),
    ("(T)(u8)$x", "$x"),
    ("$x", "ADD($x, $y < k)"),
    ("$x", "EXACT_ADD($x, $y)"),
    ("$x", "EXACT_MUL($x, $y | 1)"),
    ("ADD($x & 7, $y & 3)", "(T)10"),
    ("ADD($x % 5, $y % 3)", "(T)6"),
    ("(T)(($x & 5) ^ ($y & 3))", "(T)7"),
    ("(T)__builtin_popcountll((U)$x)", "(T)(8 * sizeof(T))"),
    ("(T)(63 - __builtin_clzll((U)($x | 1)))", "(T)(8 * sizeof(T) - 1)"),
];

/// A condition, and the two numbers that its failure reports.
pub struct Condition {
    pub text: String,
    pub operands: [String; 2],
}

impl Condition {
    pub fn new(left: &str, symbol: &str, right: &str) -> Self {
        Self { text: format!("{left} {symbol} {right}"), operands: [left.into(), right.into()] }
    }
}

impl Scope<'_> {
    pub fn condition(&mut self) -> Condition {
        let first = self.comparison();
        if !self.dice.one_in(6) {
            return first;
        }
        let (symbol, second) = (self.pick(&["&&", "&", "&", "||"]), self.comparison());
        Condition { text: format!("({}) {symbol} ({})", first.text, second.text), ..first }
    }

    fn comparison(&mut self) -> Condition {
        if self.depth == 0 || self.dice.below(5) < 2 {
            return self.claim();
        }
        let (index, symbol) = (self.index(), self.predicate());
        match self.dice.below(10) {
            0 | 1 => {
                let extended = format!("(u64)({}){index}", self.pick(&["U", "S"]));
                let wide = format!("({extended}{})", self.pick(&["", "", " + w", " * 4 + w"]));
                let cast = self.pick(&["", "", "(i64)"]);
                Condition::new(&format!("{cast}{wide}"), &symbol, &format!("{cast}z"))
            }
            2 | 3 => {
                let (cast, length) = (self.pick(&["U", "U", "S", "u8"]), self.length());
                Condition::new(&format!("({cast}){index}"), &symbol, &format!("({cast}){length}"))
            }
            4 if self.dice.one_in(2) => Condition::new(&index, &symbol, &self.index()),
            _ => Condition::new(&index, &symbol, &self.length()),
        }
    }

    pub fn predicate(&mut self) -> String {
        match self.dice.below(2) {
            0 => "<".to_owned(),
            _ => self.pick(&["<", "<=", "<=", "<=", ">", ">", ">=", ">=", "!=", "!=", "!=", "=="]),
        }
    }

    pub fn index(&mut self) -> String {
        let (counter, other) = (self.counter(), self.counter());
        let index = match self.dice.below(14) {
            0 | 1 => self.apply("ADD", &counter, "k"),
            2 => self.apply("SUB", "k", &counter),
            3 => {
                let factor = self.pick(&["2", "3", "4", "-2", "s", "s"]);
                self.apply("MUL", &counter, &factor)
            }
            4 | 5 => {
                let width = self.pick(&["s", "b", "4", "1", "-1"]);
                let row = self.apply("MUL", &other, &width);
                self.apply("ADD", &row, &counter)
            }
            6 => self.law(&counter).low,
            _ => counter,
        };
        self.near(&index)
    }

    pub fn length(&mut self) -> String {
        match self.dice.below(10) {
            0 => self.constant(),
            1 | 2 => self.pick(&["(T)p[0]", "(T)p[1]", "(T)cells[0]"]),
            _ => self.pick(&["n", "n", "m"]),
        }
    }

    fn law(&mut self, x: &str) -> Order {
        let ((low, high), y) = (self.dice.pick(LAWS), self.pick(&["b", "m", "s"]));
        let fill = |side: &str| side.replace("$x", x).replace("$y", &y);
        Order::at_most(&fill(low), &fill(high))
    }

    /// Follows from the orders in scope, or would but for one, or but for a wrap-around.
    fn claim(&mut self) -> Condition {
        let counter = self.counter();
        let mut order = match self.orders.is_empty() || self.dice.one_in(2 + 6 * self.depth) {
            true => self.law(&counter),
            false => self.dice.pick(&self.orders),
        };
        for next in self.orders.clone() {
            if next.low == order.high && !self.dice.one_in(3) {
                order.is_strict |= next.is_strict;
                order.high = next.high;
            } else if next.high == order.low && self.dice.one_in(2) {
                order.is_strict |= next.is_strict;
                order.low = next.low;
            }
        }
        match self.dice.below(10) {
            0 | 1 => {
                let law = self.law(&order.low);
                if law.high == order.low {
                    order.low = law.low;
                }
            }
            2 => {
                let difference = self.apply("SUB", &order.high, &order.low);
                order.low = self.shifted(&difference, -i32::from(order.is_strict));
            }
            3 => {
                let operation = self.pick(&["ADD", "SUB", "MUL"]);
                let by = self.pick(&["2", "3", "k"]);
                order.low = self.apply(&operation, &order.low, &by);
                order.high = self.apply(&operation, &order.high, &by);
            }
            _ => {}
        }
        match self.dice.below(8) {
            0 | 1 if !order.is_strict => order.is_strict = true,
            0..=2 => order.low = self.shifted(&order.low, 1),
            3 => order.high = self.shifted(&order.high, -1),
            _ => {}
        }
        let symbol = if order.is_strict && self.dice.one_in(6) { "!=" } else { order.symbol() };
        let cast = self.pick(&["", "", "", "", "", "(U)", "(S)", "(u64)"]);
        Condition::new(&format!("{cast}{}", order.low), symbol, &format!("{cast}{}", order.high))
    }
}
