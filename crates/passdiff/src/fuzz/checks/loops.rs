//! The shapes of loops. None needs to end, since each trip burns fuel.

use super::conditions::Condition;
use super::scope::{Order, Scope};
use crate::fuzz::kernels::snippets::block;

impl Scope<'_> {
    pub fn any_loop(&mut self) -> String {
        let shapes: &[fn(&mut Self) -> Vec<String>] = &[
            Self::counted,
            Self::counted,
            Self::counted,
            Self::counted,
            Self::counted,
            Self::counted,
            Self::counted,
            Self::uncounted,
            Self::trailing,
            Self::bisection,
            Self::pointers,
            Self::pushes,
            Self::inclusive,
            Self::chained,
            Self::chained,
            Self::zipped,
            Self::zipped,
        ];
        self.dice.pick(shapes)(self).join("\n")
    }

    /// The low and the high end. In a nest, one is often an outer counter.
    fn range(&mut self) -> [String; 2] {
        let [low, high] = match self.dice.below(8) {
            0..=1 if self.depth > 0 => [self.counter(), "b".to_owned()],
            2 if self.depth > 0 => [self.pick(&["a", "(T)0"]), self.counter()],
            3 if self.dice.one_in(2) => [self.constant(), self.pick(&["b", "n"])],
            4 if self.dice.one_in(2) => [self.pick(&["a", "(T)0"]), self.constant()],
            _ => [self.pick(&["a", "a", "(T)0"]), self.pick(&["b", "b", "b", "n", "MIN(b, n)"])],
        };
        [self.near(&low), high]
    }

    fn stride(&mut self) -> String {
        self.pick(&["1", "1", "1", "1", "1", "2", "3", "4", "s", "s"])
    }

    /// A loop whose test comes before, within or after its trip.
    fn repeat(&mut self, test: &str, mut trip: Vec<String>, step: String) -> String {
        match self.dice.below(8) {
            0 | 1 => {
                trip.push(step);
                let guard =
                    if self.dice.one_in(2) { format!("if ({test}) ") } else { String::new() };
                block(&format!("{guard}do"), &trip) + &format!(" while ({test});")
            }
            2 => {
                trip.insert(self.dice.below(trip.len() + 1), format!("if (!({test})) break;"));
                block("for (;;)", &[trip, vec![step]].concat())
            }
            _ => block(&format!("while ({test})"), &[trip, vec![step]].concat()),
        }
    }

    fn counted(&mut self) -> Vec<String> {
        let ([i, j], [low, high]) = (["i", "j"].map(|it| self.name(it)), self.range());
        let (is_strict, stride) = (!self.dice.one_in(3), self.stride());
        let (start, operation, ahead, behind) = match self.dice.below(3) {
            0 => (&high, "SUB", Order::below(&low, &i), Order::at_most(&i, &high)),
            _ => (&low, "ADD", Order::below(&i, &high), Order::at_most(&low, &i)),
        };
        let ahead = Order { is_strict, ..ahead };
        let symbol = if is_strict && self.dice.one_in(3) { "!=" } else { ahead.symbol() };
        let cast = self.pick(&["", "", "", "", "", "", "", "(U)", "(S)", "(i64)"]);
        let test = format!("{cast}{} {symbol} {cast}{}", ahead.low, ahead.high);
        let mut step = format!("{i} = {};", self.apply(operation, &i, &stride));
        let (mut lines, mut counters) = (vec![format!("T {i} = {start};")], vec![&i[..]]);
        if self.dice.one_in(4) {
            let (operation, stride) = (self.pick(&["ADD", "ADD", "SUB"]), self.stride());
            lines.push(format!("T {j} = {};", self.pick(&["k", start])));
            step += &format!(" {j} = {};", self.apply(&operation, &j, &stride));
            counters.push(&j);
        }
        let trip = self.trip(&counters, &[ahead, behind]);
        // Without it, a test by `!=` says nothing of which side the counter is on.
        if self.dice.below(4) < if symbol == "!=" { 3 } else { 1 } {
            lines.push(format!("if (!({low} {} {high})) return h;", self.pick(&["<", "<="])));
        }
        lines.extend([self.repeat(&test, trip, step), format!("SEE({i});")]);
        if self.dice.one_in(5) {
            let orders = [Order::at_most(&low, &i), Order::at_most(&i, &high)];
            lines.push(self.with(&[&i], &orders, Self::check));
        }
        lines
    }

    /// It ends by its data, or by a failure.
    fn uncounted(&mut self) -> Vec<String> {
        let (i, stride) = (self.name("i"), self.stride());
        let operation = self.pick(&["ADD", "ADD", "SUB"]);
        let step = format!("{i} = {}; SEE({i});", self.apply(&operation, &i, &stride));
        let trip = self.trip(&[&i], &[Order::at_most("a", &i)]);
        let test = self.pick(&["trace >> 9 & 15", "trace >> 9 & 7", "trace >> 9 & 15", "1"]);
        vec![format!("T {i} = a;"), self.repeat(&test, trip, step), format!("SEE({i});")]
    }

    /// An index that moves in only some trips, as that of a filter's output does.
    fn trailing(&mut self) -> Vec<String> {
        let ([i, j], [low, high]) = (["i", "j"].map(|it| self.name(it)), self.range());
        let orders = [Order::at_most(&j, &i), Order::below(&i, &high), Order::at_most(&low, &j)];
        let trip = self.trip(&[&i, &j], &orders);
        let by = self.dice.pick(&[1, 1, 1, 1, 2, -1]);
        let next = if self.dice.one_in(5) { self.shifted(&i, by) } else { self.shifted(&j, by) };
        let step = format!("SEE({j}); if (trace >> 9 & 3) {j} = {next}; {i} = ADD({i}, 1);");
        let start = format!("T {i} = {low}, {j} = {};", self.near(&i));
        let repeated = self.repeat(&format!("{i} < {high}"), trip, step);
        vec![start, repeated, self.with(&[&j], &[Order::at_most(&j, &high)], Self::check)]
    }

    fn bisection(&mut self) -> Vec<String> {
        let [left, right, middle] = ["left", "right", "middle"].map(|it| self.name(it));
        let [low, high] = self.range();
        let half = match self.dice.below(4) {
            0 => format!("{} / 2", self.apply("ADD", &left, &right)),
            1 => format!("ADD({left}, (U)ADD(SUB({right}, {left}), 1) >> 1)"),
            _ => format!("ADD({left}, {} / 2)", self.apply("SUB", &right, &left)),
        };
        let orders = [
            Order::below(&middle, &right),
            Order::at_most(&right, &high),
            Order::at_most(&left, &middle),
            Order::at_most(&low, &left),
        ];
        let mut trip = vec![format!("T {middle} = {half};")];
        trip.extend(self.trip(&[&middle], &orders));
        let (above, below) = (self.shifted(&middle, 1), self.near(&middle));
        trip.push(format!("if ({middle} < k) {left} = {above}; else {right} = {below};"));
        let head = format!("while ({left} {} {right})", self.pick(&["<", "<", "<=", "!="]));
        vec![format!("T {left} = {low}, {right} = {high};"), block(&head, &trip)]
    }

    fn pointers(&mut self) -> Vec<String> {
        let [at, end, limit] = ["at", "end", "limit"].map(|it| self.name(it));
        let (sign, toward) = self.dice.pick(&[("", "<"), ("", "<"), ("-", ">")]);
        let place = |index: &str| format!("pool + 128 {sign} + ({index} & 63)");
        let start = format!("U *{at} = {}, *{end} = {},", place("a"), place("b"));
        let start = format!("{start} *{limit} = {};", place("n"));
        let symbol = |scope: &mut Self| scope.pick(&[toward, toward, &format!("{toward}="), "!="]);
        let mut trip = vec!["TICK;".to_owned(), format!("SEE({at} - pool);")];
        for _ in 0..self.dice.within(1..=2) {
            let bound = self.pick(&[&limit, &limit, &end]);
            let (ahead, symbol) = (self.dice.pick(&[0, 0, 1, 2]), symbol(self));
            let text = match self.dice.below(4) {
                0 => format!("(u64)({sign}({bound} - {at})) > {ahead}"),
                _ => format!("MOVE({at}, {sign}{ahead}) {symbol} {bound}"),
            };
            let operands = [&at, &bound].map(|it| format!("{it} - pool"));
            trip.push(self.require(Condition { text, operands }));
        }
        self.dice.shuffle(&mut trip);
        let stride = self.pick(&["1", "1", "1", "2", "3", "(i64)(s & 3)"]);
        let test = format!("{at} {} {end}", symbol(self));
        vec![start, self.repeat(&test, trip, format!("{at} = MOVE({at}, {sign}{stride});"))]
    }

    /// Fills a vector, which grows if it is full.
    fn pushes(&mut self) -> Vec<String> {
        let ([i, length], [low, high]) = (["i", "length"].map(|it| self.name(it)), self.range());
        let (capacity, symbol) = (self.pick(&["p", "cells"]), self.pick(&["==", "==", ">=", ">"]));
        let mut trip = match self.dice.below(2) {
            0 => self.trip(&[&i, &length], &[Order::below(&i, &high)]),
            _ => vec![format!("SEE({length});"), "TICK;".to_owned()],
        };
        let push = format!("if ({length} {symbol} (T)*{capacity}) grow({capacity});");
        trip.insert(self.dice.below(2), push);
        let by = self.dice.pick(&[1, 1, 1, 2]);
        let step = format!("{length} = {}; {i} = ADD({i}, 1);", self.shifted(&length, by));
        vec![
            format!("T {i} = {low}, {length} = k;"),
            self.repeat(&format!("{i} < {high}"), trip, step),
        ]
    }

    /// Rust's `low..=high`, whose counter stands still in the last trip.
    fn inclusive(&mut self) -> Vec<String> {
        let [i, next, more] = ["i", "next", "more"].map(|it| self.name(it));
        let [low, high] = self.range();
        let stepped = match self.dice.below(3) {
            0 => format!("{more} ? ADD({i}, 1) : {i}"),
            _ => self.apply("ADD", &i, &more),
        };
        let mut trip = vec![format!("int {more} = {i} < {high};\nT {next} = {stepped};")];
        trip.extend(self.trip(&[&i], &[Order::at_most(&low, &i), Order::at_most(&i, &high)]));
        let test = match self.dice.below(8) {
            0 => format!("{more} | ({next} < m)"),
            1 => format!("{more} & ({next} < {high})"),
            2 => format!("{more} & ({next} <= m)"),
            _ => format!("{more} & ({next} <= {high})"),
        };
        trip.push(format!("{i} = {next};\nif (!({test})) break;"));
        let repeated = block(&format!("if ({i} <= {high}) for (;;)"), &trip);
        vec![format!("T {i} = {low};"), repeated, format!("SEE({i});")]
    }

    /// Rust's `chain`: one range while a flag is set, and then another.
    fn chained(&mut self) -> Vec<String> {
        let [i, j, x, first] = ["i", "j", "x", "first"].map(|it| self.name(it));
        let [low, high] = self.range();
        let flag = self.pick(&["1", "1", "w & 1"]);
        let start = format!("T {i} = {low}, {j} = k, {x};\nint {first} = {flag};");
        // With an effect in the header, or a flag that may be set again, it is not two loops.
        let header = self.pick(&["", "", "", "", "", "SEE(7); "]);
        let cleared = self.pick(&["0", "0", "0", "0", "0", "1", "trace >> 9 & 1"]);
        let test = format!("({first} != 0) & ({i} {} {high})", self.pick(&["<", "!="]));
        let mut trip = vec![
            format!("{header}if ({test}) {{ {x} = {i}; {i} = ADD({i}, 1); }}"),
            format!("else if ({j} >= m) break;"),
            format!("else {{ {first} = {cleared}; {x} = {j}; {j} = ADD({j}, 1); }}"),
        ];
        if self.dice.one_in(3) {
            trip[2] = trip[2].replace('}', &format!("{i} = {low}; }}"));
        }
        trip.extend(self.trip(&[&x], &[Order::below(&x, &format!("MAX({high}, m)"))]));
        vec![start, block("for (;;)", &trip), format!("SEE({i}), SEE({j});")]
    }

    /// Two counters, each with its own bound.
    fn zipped(&mut self) -> Vec<String> {
        let ([i, j], [low, high]) = (["i", "j"].map(|it| self.name(it)), self.range());
        let orders = [Order::below(&i, &high), Order::below(&j, "m")];
        let mut trip = self.trip(&[&i, &j], &orders);
        let by = self.dice.pick(&[1, 1, 1, 1, 1, 1, 1, 2]);
        trip.push(format!("{i} = {}; {j} = {};", self.shifted(&i, 1), self.shifted(&j, by)));
        let both = |scope: &mut Self, symbols: &[&str]| {
            let [one, other] = [(); 2].map(|()| scope.pick(symbols));
            format!("({i} {one} {high}) {} ({j} {other} m)", scope.pick(&["&", "&", "&&"]))
        };
        let guard = both(self, &["<", "<", "<", "<", "<", "<=", "<=", "!="]);
        let test = both(self, &["<", "<", "<", "<", "<", "!=", "!=", "<="]);
        let repeated = block(&format!("if ({guard}) do"), &trip) + &format!(" while ({test});");
        vec![format!("T {i} = {low}, {j} = k;"), repeated, format!("SEE({i}), SEE({j});")]
    }
}
