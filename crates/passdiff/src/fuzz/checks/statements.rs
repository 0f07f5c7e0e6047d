//! Checks, and the effects, guards and exits between them.

use super::conditions::Condition;
use super::scope::{Order, Scope};
use crate::fuzz::kernels::snippets::block;

const MOST_DEPTH: usize = 3;

impl Scope<'_> {
    pub fn kernel(&mut self) -> Vec<String> {
        let (mut body, mut orders) = (vec!["GUARD(guard, h);".to_owned()], Vec::new());
        for _ in 0..self.dice.below(3) {
            let low = self.pick(&["a", "a", "b", "b", "b", "n", "k", "(T)0"]);
            let high = match &low[..] {
                "a" => self.pick(&["b", "b", "n"]),
                "b" if self.dice.one_in(4) => self.constant(),
                "b" | "k" => self.pick(&["n", "n", "m"]),
                "n" => "m".to_owned(),
                _ => self.pick(&["a", "b", "s"]),
            };
            let order = Order { low, is_strict: self.dice.one_in(2), high };
            body.push(format!("if (!({})) return 1;", order.text()));
            orders.push(order);
        }
        self.with(&[], &orders, |scope| match scope.dice.below(8) {
            0 => body.extend([scope.run_of_checks(), scope.check()]),
            // Each by itself, so that one which always fails hides no other.
            1 => body.extend((0..8).map(|case| {
                let check = if case == 0 { scope.run_of_checks() } else { scope.check() };
                block(&format!("if (w % 8 == {case})"), &[check, "return 2;".to_owned()])
            })),
            _ => body.push(scope.any_loop()),
        });
        body
    }

    /// What a loop does in each trip, apart from moving its counters.
    pub fn trip(&mut self, counters: &[&str], orders: &[Order]) -> Vec<String> {
        self.depth += 1;
        let body = self.with(counters, orders, |scope| {
            let mut body = vec![scope.effect()];
            let is_nest = scope.depth < MOST_DEPTH && scope.dice.one_in(4 * scope.depth);
            if is_nest {
                body.push(scope.any_loop());
            }
            let checks = scope.dice.pick(&[1, 1, 1, 2, 2, 3]) - usize::from(is_nest);
            body.extend((0..checks).map(|_| scope.guarded_check()));
            if scope.dice.one_in(3) {
                body.push(scope.disturbance());
            }
            scope.dice.shuffle(&mut body);
            body.insert(scope.dice.pick(&[0, body.len()]), "TICK;".to_owned());
            body
        });
        self.depth -= 1;
        body
    }

    pub fn require(&mut self, Condition { text, operands: [left, right] }: Condition) -> String {
        let number = self.number();
        match self.dice.below(8) {
            // These can share one block.
            0 => format!("CHECK({text}, 0, 0, 0);"),
            1 => format!("CHECK({text}, {number}, {left}, h);"),
            _ => format!("CHECK({text}, {number}, {left}, {right});"),
        }
    }

    pub fn check(&mut self) -> String {
        if self.dice.one_in(10) {
            return self.overflow_check();
        }
        let condition = self.condition();
        self.require(condition)
    }

    fn overflow_check(&mut self) -> String {
        let mut operands = [self.index(), self.pick(&["k", "n", "(T)1", "(T)3", "(T)-1"])];
        self.dice.shuffle(&mut operands);
        let (ty, name) = (self.pick(&["T", "U", "S"]), self.pick(&["add", "add", "sub", "mul"]));
        let ([left, right], result) = (&operands, self.name("r"));
        let text = format!("!__builtin_{name}_overflow(({ty}){left}, ({ty}){right}, &{result})");
        let mut lines = vec![format!("{ty} {result};"), self.require(Condition { text, operands })];
        if self.dice.one_in(2) {
            lines.push(self.require(Condition::new(&format!("(T){result}"), "<", "m")));
        }
        lines.push(format!("SEE({result});"));
        lines.join("\n")
    }

    fn guarded_check(&mut self) -> String {
        let counter = self.counter();
        match self.dice.below(20) {
            0 | 1 => self.run_of_checks(),
            2 => {
                let test = self.pick(&["trace & 64", "trace & 64", "k & 1", "w < z"]);
                block(&format!("if ({test})"), &[self.check()])
            }
            3 => {
                let order = Order::below(&counter, &self.pick(&["k", "m"]));
                let head = format!("if ({})", order.text());
                block(&head, &[self.with(&[], &[order], Self::check)])
            }
            // Loads that would trap if they were made too early.
            4 => {
                let (guard, length) = self.dice.pick(&[
                    ("if (q)", "(T)*q"),
                    ("CHECK(q, 99, 0, 0);", "(T)*q"),
                    ("CHECK(w < 4, 99, w, 4);", "(T)p[w]"),
                ]);
                format!("{guard} {}", self.require(Condition::new(&counter, "<", length)))
            }
            _ => self.check(),
        }
    }

    /// Checks of one index at several offsets, with effects between them.
    fn run_of_checks(&mut self) -> String {
        let (index, mut lines) = (self.name("x"), Vec::new());
        let value = match self.dice.below(3) {
            0 if self.depth > 0 => "(T)(trace >> 8 & 15)".to_owned(),
            1 if self.depth > 0 => format!("(T)({} ^ k)", self.counter()),
            _ => self.index(),
        };
        lines.push(format!("T {index} = {value};"));
        let (cast, usual) = (self.pick(&["(U)", "(U)", "(U)", "(u64)", ""]), self.length());
        let mut offset = self.dice.pick(&[0, 0, 0, 1, 3]);
        for _ in 0..self.dice.within(2..=4) {
            let length = if self.dice.one_in(4) { self.length() } else { usual.clone() };
            let symbol = self.pick(&["<", "<", "<", "<", "<=", "!="]);
            let [left, right] = match self.dice.below(8) {
                0 => [offset.to_string(), self.apply("SUB", &length, &index)],
                _ => [self.shifted(&index, offset), length],
            };
            let [left, right] = [left, right].map(|side| format!("{cast}{side}"));
            lines.push(self.require(Condition::new(&left, &symbol, &right)));
            lines.push(self.with(&[&index], &[], Self::effect));
            offset += self.dice.pick(&[1, 1, 1, 1, 2, 4, 0, -1]);
        }
        lines.join("\n")
    }

    fn effect(&mut self) -> String {
        let counter = self.counter();
        match self.dice.below(12) {
            0 => format!("note({counter});"),
            1 => format!("GUARD({}, {counter}); SEE(h);", self.name("guard")),
            2..=5 => format!("h = h * 33 + {counter} + 1;"),
            _ => format!("SEE({counter});"),
        }
    }

    /// An early exit, or a store that may change a length.
    fn disturbance(&mut self) -> String {
        let (counter, leave) = (self.counter(), self.pick(&["break", "break", "return h + 3"]));
        match self.dice.below(7) {
            0 => format!("if (trace % 16 == 3) {leave};"),
            1..=3 => format!("if (!({counter} {} m)) {leave};", self.predicate()),
            4 => format!("p[{}] = SUB(p[0], 1);", self.pick(&["0", "2", "k & 3"])),
            5 => format!("if (q) *q = {counter};"),
            _ => format!("if ({counter} == k) cells[0] = m;"),
        }
    }
}
