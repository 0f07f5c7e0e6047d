//! Calls: their arguments, the checks before them, and the tests of their results.

use std::ops::Range;

use super::body::Body;
use super::items::{Home, Item, Kind};
use super::outline::{Linkage, Outcome};
use super::values::{COMPARISONS, noise};
use crate::fuzz::kernels::snippets::{block, several};

/// What the arguments of one call share.
#[derive(Default)]
struct Site {
    is_recursive: bool,
    /// The statement that makes a new pair.
    preamble: Option<String>,
    check: Option<String>,
    pair: String,
    /// The struct that goes both by value and by its address.
    big: Option<String>,
}

impl Body<'_> {
    /// Those of the functions that this one may call.
    pub fn callees(&self, numbers: Range<usize>) -> Vec<usize> {
        let may_call = |&number: &usize| {
            let function = &self.outline.functions[number];
            (self.can_name(number) || function.linkage == Linkage::AddressTaken)
                && (function.is_pure || !self.is_pure)
        };
        numbers.filter(may_call).collect()
    }

    pub fn can_name(&self, function: usize) -> bool {
        self.outline.functions[function].is_visible_in(self.file)
    }

    pub fn call(&mut self, callee: usize) -> String {
        self.usage[callee].is_called = true;
        self.call_at(callee, Site::default())
    }

    /// The function's depth must not be zero.
    pub fn recursion(&mut self, own: usize) -> String {
        self.call_at(own, Site { is_recursive: true, ..Site::default() })
    }

    /// It hands its parameters on, since its locals end before the call.
    pub fn tail_call(&mut self, callee: usize) -> String {
        self.usage[callee].is_called = true;
        self.calls += self.usage[callee].calls + 1;
        let function = &self.outline.functions[callee];
        let argument = |Item { name, kind, .. }: &Item| match *kind {
            Kind::Integer(values) => self.integer(values),
            Kind::Pair => format!("{name}_left, {name}_right"),
            _ => name.clone(),
        };
        let arguments: Vec<_> = function.parameters.iter().map(argument).collect();
        format!("__attribute__((musttail)) return {}({});", function.name, arguments.join(", "))
    }

    fn call_at(&mut self, callee: usize, mut site: Site) -> String {
        let function = &self.outline.functions[callee];
        let arguments: Vec<_> =
            function.parameters.iter().map(|it| self.argument(it.kind, &mut site)).collect();
        let is_indirect = !self.can_name(callee)
            || function.linkage == Linkage::AddressTaken && self.dice.one_in(2);
        let prefix = if is_indirect { "to_" } else { "" };
        let call = format!("{prefix}{}({});", function.name, arguments.join(", "));

        let result = self.fresh_name();
        let test = match function.outcome {
            Outcome::Nothing => None,
            _ if !function.is_pure && self.dice.one_in(8) => None,
            Outcome::Integer(values) => Some(self.examine(&result, values)),
            Outcome::Related => Some(self.compare(&result, &format!("{}_right", site.pair))),
        };
        let ty = self.outline.result_type(function);
        let mut text = match test {
            Some(test) => format!("{ty} {result} = {call}\n{test}"),
            None => call,
        };
        if let Some(check) = site.check {
            text = block(&format!("if ({check})"), &[text]);
        }
        site.preamble.map(|it| it + "\n").unwrap_or_default() + &text
    }

    fn argument(&mut self, kind: Kind, site: &mut Site) -> String {
        let own = self.any_item(|it| it.kind == kind && it.home == Home::Parameter);
        let handed_on = own.clone().filter(|_| !self.dice.one_in(4)).map(|it| it.name);
        match (kind, handed_on) {
            (Kind::Integer(values), _) => self.integer(values),
            (Kind::Depth, _) if site.is_recursive => {
                format!("{} - 1", own.expect("a recursion has a depth").name)
            }
            (Kind::Pair, handed_on) => {
                site.pair = handed_on.unwrap_or_else(|| self.new_pair(site));
                format!("{0}_left, {0}_right", site.pair)
            }
            (Kind::Rest, _) => {
                let more = several(self.dice, 0..=7, |dice| format!(", (u32){}", noise(dice)));
                format!("{}{}", more.len(), more.concat())
            }
            (Kind::Big, Some(name)) => name,
            (Kind::Big, None) => self.big(site),
            (Kind::BigPointer, None) => format!("&{}", self.big(site)),
            (_, Some(name)) => name,
            (Kind::Knob, None) if self.dice.one_in(5) => format!("1 + {} % 8", noise(self.dice)),
            (Kind::Knob, None) => self.dice.pick(&[1, 2, 3, 4, 4, 7, 8]).to_string(),
            (Kind::Depth, None) => self.dice.pick(&["1", "2", "3", "h & 3"]).to_owned(),
            (Kind::Operation, None) => {
                let operation = self.dice.pick(&self.callees(0..2));
                self.outline.functions[operation].name.clone()
            }
            (Kind::Options, None) => {
                self.any_item(|it| it.kind == kind).expect("each file has options").name
            }
            (Kind::Word, None) => self.word(|_| true),
        }
    }

    /// Most callers make the program's usual check on it.
    fn new_pair(&mut self, site: &mut Site) -> String {
        let (name, ty) = (self.fresh_name(), self.outline.pair_type);
        let least = self.dice.pick(&["", " - 3"]);
        let [left, right] = [(); 2].map(|()| format!("({ty})({} % 6{least})", noise(self.dice)));
        site.preamble = Some(format!("{ty} {name}_left = {left}, {name}_right = {right};"));
        let order = match self.dice.below(12) {
            0 => None,
            1 => Some(self.dice.pick(COMPARISONS)),
            _ => Some(self.outline.pair_order),
        };
        site.check = order.map(|order| format!("{name}_left {order} {name}_right"));
        name
    }

    fn big(&mut self, site: &mut Site) -> String {
        if let Some(shared) = site.big.take().filter(|_| !self.dice.one_in(4)) {
            return shared;
        }
        let may_be_local = self.dice.one_in(2);
        let item = self.any_item(|it| {
            matches!(it.kind, Kind::Big | Kind::BigPointer)
                && (may_be_local || it.home != Home::Local)
        });
        let Item { name, kind, .. } = item.expect("each file has such a struct");
        let big = if kind == Kind::Big { name } else { format!("*{name}") };
        site.big.insert(big).clone()
    }
}
