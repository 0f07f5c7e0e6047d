//! A kernel's loops, and the switches and chains that dispatch on its states.

use super::variables::{Index, State};
use crate::fuzz::dice::Dice;
use crate::fuzz::kernels::snippets::block;

/// As in the prelude.
const FIELDS: usize = 24;

pub struct Kernel<'d> {
    pub dice: &'d mut Dice,
    pub states: Vec<State>,
    pub indices: Vec<Index>,
    /// A kernel keeps to some kinds of statement, so that they meet again.
    pub has_flags: bool,
    pub has_invariants: bool,
    pub has_gotos: bool,
    /// How many labels have been named, and how many of those have their place.
    pub labels_named: usize,
    labels_placed: usize,
}

impl<'d> Kernel<'d> {
    pub fn new(dice: &'d mut Dice) -> Self {
        Self {
            states: (0..dice.pick(&[1, 1, 2])).map(|number| State::draw(dice, number)).collect(),
            indices: (0..dice.below(3)).map(|number| Index::draw(dice, number)).collect(),
            has_flags: dice.one_in(2),
            has_invariants: !dice.one_in(3),
            has_gotos: dice.one_in(4),
            labels_named: 0,
            labels_placed: 0,
            dice,
        }
    }

    pub fn write(mut self) -> Vec<String> {
        let mut lines = self.declarations();
        let mut machine = self.outer_loop();
        if self.dice.one_in(6) {
            let restart = [self.transition(), "i = 0;".to_owned(), machine];
            machine = block("for (; rounds; rounds--)", &restart);
        }
        lines.push(machine);
        while self.labels_placed < self.labels_named {
            lines.push(self.label());
        }
        lines.push("done:".to_owned());
        let mut live = vec!["i", "kept", "flag"];
        live.extend(self.states.iter().map(|it| it.name.as_str()));
        live.extend(self.indices.iter().map(|it| it.name.as_str()));
        live.retain(|_| !self.dice.one_in(3));
        lines.extend(live.iter().map(|name| format!("MIX({name});")));
        lines.push("return h;".to_owned());
        lines
    }

    fn declarations(&mut self) -> Vec<String> {
        let flag_type = self.dice.pick(&["_Bool", "u8", "i32"]);
        let mut lines = vec![
            "u64 h = 0;".to_owned(),
            "u32 i = 0, x = 0, kept = a, rounds = 2;".to_owned(),
            format!("{flag_type} flag = 0;"),
            "const u8 *found = 0;".to_owned(),
        ];
        if self.has_invariants {
            let [first, second] = [(); 2].map(|()| self.invariant_test());
            lines.push(format!("_Bool option0 = {first}, option1 = {second};"));
        }
        for state in &self.states {
            let [usual, other] = [(); 2].map(|()| state.constant(self.dice));
            let start = match self.dice.below(6) {
                0 => format!("({})(a % 5)", state.ty),
                1 => format!("a & 8 ? {usual} : {other}"),
                _ => usual,
            };
            lines.push(format!("{} {} = {start};", state.ty, state.name));
        }
        for index in &self.indices {
            lines.push(format!("{} {} = {};", index.ty, index.name, index.start(self.dice)));
        }
        lines
    }

    fn outer_loop(&mut self) -> String {
        let mut body = vec!["x = in[i++];".to_owned()];
        body.extend(self.dice.one_in(3).then(|| self.statement(1)));
        match self.dice.below(8) {
            0 | 1 => body.push(self.wide_switch()),
            2 => body.extend((0..3).map(|_| self.statement(2))),
            _ => {
                body.push(self.dispatch(0));
                if self.states.len() > 1 && self.dice.one_in(2) {
                    body.push(self.dispatch(1));
                }
            }
        }
        if self.has_flags {
            body.push(self.flag_test());
        }
        if self.has_invariants && self.dice.one_in(2) {
            let (test, then) = (self.invariant_condition(), self.effect());
            body.insert(self.dice.within(1..=body.len()), format!("if ({test}) {then}"));
        }
        body.extend(self.indices.iter().map(|it| format!("MIX({});", it.extension(self.dice))));
        match self.dice.below(5) {
            0 => block("do", &body) + " while (i < n);",
            1 => {
                let state = &self.states[0];
                let last = state.constant(self.dice);
                body.insert(0, "if (i >= n) goto done;".to_owned());
                block(&format!("while ({} != {last} || i < 9)", state.name), &body)
            }
            _ => block("while (i < n)", &body),
        }
    }

    /// An arm for each value of the state of this number.
    fn dispatch(&mut self, number: usize) -> String {
        let state = self.states[number].clone();
        let has_default = self.dice.one_in(2);
        if self.dice.one_in(3) {
            let heads = state.values.iter().map(|value| format!("if ({} == {value})", state.name));
            let mut arms: Vec<_> = heads.map(|head| block(&head, &self.arm(number))).collect();
            arms.extend(has_default.then(|| format!("{{ {} }}", self.transition_of(&state))));
            return arms.join(" else ");
        }
        let mut arms = Vec::new();
        for value in &state.values {
            let mut arm = self.arm(number);
            arm.extend((!self.dice.one_in(8)).then(|| "break;".to_owned()));
            arms.push(block(&format!("case {value}:"), &arm));
        }
        arms.extend(has_default.then(|| format!("default: {}", self.transition_of(&state))));
        block(&format!("switch ({})", state.name), &arms)
    }

    fn arm(&mut self, number: usize) -> Vec<String> {
        let mut lines = Vec::new();
        if self.has_gotos && self.dice.one_in(2) {
            lines.push(self.label());
        }
        lines.push(self.statement(1));
        if number + 1 < self.states.len() && self.dice.one_in(6) {
            lines.push(self.dispatch(number + 1));
        }
        if !self.dice.one_in(8) {
            let transition = self.transition_of(&self.states[number].clone());
            lines.insert(self.dice.pick(&[0, lines.len(), lines.len()]), transition);
        }
        lines
    }

    /// More invariant values than there are registers, each for an arm that seldom runs.
    fn wide_switch(&mut self) -> String {
        let count = self.dice.within(17..=20);
        let mut arms = Vec::new();
        for number in 0..count {
            let field = format!("c->field[{}]", (number + count) % FIELDS);
            let value = self.invariant_value();
            let work = match self.dice.below(8) {
                0 => format!("{field} += x ^ {value};"),
                1 => format!("kept = {value};"),
                2 => format!("if ({field} > {value}) {}", self.effect()),
                3 => format!("h += {value}; {}", self.simple_statement()),
                4 => format!("h += {field} + {value};"),
                _ => format!("h ^= {value};"),
            };
            arms.push(format!("case {number}: {work} break;"));
        }
        block(&format!("switch (x % {})", count + 1), &arms)
    }

    /// Places the next label, whether or not a `goto` names it yet.
    fn label(&mut self) -> String {
        self.labels_placed += 1;
        self.labels_named = self.labels_named.max(self.labels_placed);
        format!("label{}:;", self.labels_placed - 1)
    }
}
