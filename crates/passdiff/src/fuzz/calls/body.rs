//! Writes one function. All that it learns goes into its local `h`.

use super::items::{Home, Item, Kind};
use super::outline::{Function, Outcome, Outline, big};
use super::values::{Values, noise};
use crate::fuzz::dice::Dice;
use crate::fuzz::kernels::snippets::block;

/// How many calls one call of a function may lead to.
const MOST_CALLS: usize = 300;

/// What is known of a function from the bodies so far.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// At most how many further calls it makes, apart from those that take `fuel`.
    pub calls: usize,
    pub is_called: bool,
}

pub struct Body<'a> {
    pub dice: &'a mut Dice,
    pub outline: &'a Outline,
    pub usage: &'a mut [Usage],
    pub file: usize,
    pub items: Vec<Item>,
    pub is_pure: bool,
    pub may_be_inlined: bool,
    /// As in [`Usage`].
    pub calls: usize,
    names: usize,
}

impl<'a> Body<'a> {
    pub fn new(
        dice: &'a mut Dice,
        outline: &'a Outline,
        usage: &'a mut [Usage],
        file: usize,
    ) -> Self {
        let variables = outline.variables.iter().filter(|it| it.is_visible_in(file));
        let items = variables.map(|it| it.item.clone()).collect();
        Self {
            dice,
            outline,
            usage,
            file,
            items,
            is_pure: false,
            may_be_inlined: true,
            calls: 0,
            names: 0,
        }
    }

    pub fn define(mut self, number: usize) -> String {
        let function = &self.outline.functions[number];
        self.is_pure = function.is_pure;
        self.may_be_inlined = function.attribute.is_none();
        self.items.extend(function.parameters.iter().cloned());
        let mut lines = vec!["u64 h = input;".to_owned()];
        let is_operation = number < 2;
        if is_operation {
            lines.extend(function.parameters.iter().map(|it| self.read(it)));
        } else {
            lines.extend(self.locals(4));
            let mut statements = self.statements(number);
            self.dice.shuffle(&mut statements);
            lines.extend(statements);
            lines.extend(self.last_reads());
        }
        lines.push(self.ending(function));
        self.usage[number].calls = self.usage[number].calls.max(self.calls);
        block(&self.outline.signature(function, &function.name), &lines)
    }

    /// The function that `main` calls. It leaves few of the others dead.
    pub fn define_entry(mut self) -> String {
        let mut lines = vec!["u64 h = input;".to_owned()];
        lines.extend(self.locals(1));
        let mut statements = vec![self.access(), self.access()];
        for callee in self.callees(0..self.outline.functions.len()) {
            let times: &[usize] = match self.usage[callee].is_called {
                _ if callee < 2 => &[0, 0, 0, 1],
                true => &[0, 0, 1],
                false => &[0, 1, 1, 1, 1, 2, 2, 2],
            };
            for _ in 0..self.dice.pick(times) {
                let call = self.call(callee);
                statements.push(self.perhaps_guarded(call, 6));
            }
        }
        self.dice.shuffle(&mut statements);
        lines.extend(statements);
        lines.extend(self.last_reads());
        lines.push("SEE(h);".to_owned());
        block(&format!("void run{}(void)", self.file), &lines)
    }

    pub fn fresh_name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    /// A local for each kind of struct that the program has, once in so many times.
    fn locals(&mut self, times: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for kind in [Kind::Options, Kind::Big] {
            if !self.items.iter().any(|it| it.kind == kind) || !self.dice.one_in(times) {
                continue;
            }
            let variable = self.fresh_name();
            let (ty, initialiser, name) = if kind == Kind::Big {
                big(self.dice, &variable, "(u32)h")
            } else {
                let value = self.dice.pick(&[Values::constant, Values::expression]);
                ("struct options", self.outline.options(self.dice, value), format!("(&{variable})"))
            };
            lines.push(format!("{ty} {variable} = {initialiser};"));
            let is_written = self.dice.one_in(3);
            self.items.push(Item { name, kind, home: Home::Local, is_written });
        }
        lines
    }

    /// In any order.
    fn statements(&mut self, number: usize) -> Vec<String> {
        let function = &self.outline.functions[number];
        let mut statements = Vec::new();
        for parameter in &function.parameters {
            statements.push(self.read(parameter));
            statements.extend(self.write(parameter).map(|it| self.perhaps_guarded(it, 2)));
        }
        statements.push(self.access());
        for _ in 0..self.dice.pick(&[0, 1, 1, 2]) {
            statements.extend(self.call_down(number));
        }
        if !self.is_pure && self.dice.one_in(8) {
            let callers = self.callees(number..self.outline.functions.len());
            let callee = self.dice.pick(&callers);
            statements.push(block("if (fuel)", &["fuel--;".to_owned(), self.call(callee)]));
        }
        if self.dice.one_in(5) {
            let condition = self.condition();
            statements.push(block(&format!("if ({condition})"), &[self.ending(function)]));
        }
        if let Some(depth) = function.parameters.iter().find(|it| it.kind == Kind::Depth) {
            statements.push(block(&format!("if ({})", depth.name), &[self.recursion(number)]));
            self.calls = 4 * (self.calls + 1);
        }
        statements
    }

    /// A call of an earlier function, and mostly of one that wants what this one was given.
    fn call_down(&mut self, number: usize) -> Option<String> {
        let functions = &self.outline.functions;
        let has = |kind| functions[number].parameters.iter().any(|it| it.kind == kind);
        let mut lots = Vec::new();
        for callee in self.callees(2..number) {
            let shared = functions[callee].parameters.iter().filter(|it| has(it.kind)).count();
            lots.extend(std::iter::repeat_n(callee, 1 + 2 * shared));
        }
        let trips = self.dice.pick(&[1, 1, 1, 3]);
        lots.retain(|&callee| self.calls + trips * (self.usage[callee].calls + 1) <= MOST_CALLS);
        let callee = (!lots.is_empty()).then(|| self.dice.pick(&lots))?;
        self.calls += trips * (self.usage[callee].calls + 1);
        let call = self.call(callee);
        Some(match trips {
            1 => self.perhaps_guarded(call, 4),
            _ => block(&format!("for (u32 n = {} & 3; n; n--)", noise(self.dice)), &[call]),
        })
    }

    /// Reads or writes any item, and most often a variable.
    fn access(&mut self) -> String {
        let item = self.any_item(|it| it.home != Home::Parameter).expect("each file has variables");
        match self.write(&item) {
            Some(write) if !self.dice.one_in(3) => self.perhaps_guarded(write, 2),
            _ if !self.is_pure && self.dice.one_in(4) => self.escape(),
            _ => self.read(&item),
        }
    }

    /// They show whether a copy and its original have stayed apart.
    fn last_reads(&self) -> Vec<String> {
        let copies = self.items.iter().filter(|it| it.kind == Kind::Big && it.home != Home::Global);
        copies.map(|Item { name, .. }| format!("MIX({name}.word[0] ^ {name}.word[7]);")).collect()
    }

    fn perhaps_guarded(&mut self, statement: String, times: usize) -> String {
        match self.dice.one_in(times) {
            true => block(&format!("if ({})", self.condition()), &[statement]),
            false => statement,
        }
    }

    fn ending(&mut self, function: &Function) -> String {
        let exit = match (function.successor, function.outcome) {
            (Some(callee), _) if self.can_name(callee) && !self.dice.one_in(4) => {
                self.tail_call(callee)
            }
            (_, Outcome::Nothing) => "return;".to_owned(),
            (_, Outcome::Integer(values)) => format!("return {};", self.integer(values)),
            (_, Outcome::Related) => {
                let pair = self.any_item(|it| it.kind == Kind::Pair).expect("it has a pair").name;
                let (ty, right) = (self.outline.pair_type, format!("{pair}_right"));
                let (small, order) = (format!("({ty})(h & 3)"), self.dice.pick(&["<", ">"]));
                match self.dice.below(5) {
                    0 => format!("return {pair}_left;"),
                    1 => format!("return {right} {} {small};", self.dice.pick(&["+", "-", "&"])),
                    2 => format!("return {right} {} 1;", self.dice.pick(&["+", "-", ">>"])),
                    _ => format!("if ({small} {order} {right}) return {small};\nreturn {right};"),
                }
            }
        };
        if self.is_pure { exit } else { format!("SEE(h);\n{exit}") }
    }

    pub fn any_item(&mut self, suits: impl Fn(&Item) -> bool) -> Option<Item> {
        let suitable: Vec<_> = self.items.iter().filter(|it| suits(it)).collect();
        (!suitable.is_empty()).then(|| self.dice.pick(&suitable).clone())
    }
}
