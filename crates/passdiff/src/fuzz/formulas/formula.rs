//! The shape of one formula: its tree, its leaves, and the way out for operands that it cannot take.

use std::collections::BTreeSet;

use super::types::{TRUTH, Type};
use super::{Domain, choices, integers, reals};
use crate::fuzz::dice::Dice;

/// Operators that rules relate to each other, each as often as it is to be drawn.
pub type Family = &'static [&'static str];

pub struct Formula<'a> {
    pub dice: &'a mut Dice,
    /// The type of `%x`, `%y` and `%z`.
    pub parameter: Type,
    domain: Domain,
    declarations: &'a mut BTreeSet<String>,
    /// Among the formulas of its function.
    index: usize,
    /// Whether its constants are only the smallest, which most rules are about.
    is_plain: bool,
    lines: Vec<String>,
    leaves: Vec<(Type, String)>,
    operators: Vec<&'static str>,
    /// The operator of a left operand, which the right one is to have too.
    twin: Option<&'static str>,
    /// The last leaf of a left operand, likewise, as in `x / z + y / z`.
    echo: Option<(Type, String)>,
}

impl<'a> Formula<'a> {
    pub fn new(
        dice: &'a mut Dice,
        domain: Domain,
        parameter: Type,
        index: usize,
        declarations: &'a mut BTreeSet<String>,
    ) -> Self {
        let is_plain = dice.one_in(3);
        let (lines, leaves, operators) = Default::default();
        Self {
            dice,
            parameter,
            domain,
            declarations,
            index,
            is_plain,
            lines,
            leaves,
            operators,
            twin: None,
            echo: None,
        }
    }

    /// Code that computes a value and passes it to the harness.
    pub fn draw(mut self) -> String {
        let depth = self.dice.pick(&[1, 2, 2, 2, 2, 2, 2, 3, 3]);
        let (ty, results) = match self.dice.below(12) {
            0 | 1 => (TRUTH, vec![choices::truth(&mut self, depth)]),
            2 | 3 => (TRUTH, choices::every_comparison(&mut self, depth)),
            _ => {
                let ty = self.usual_type();
                (ty, vec![self.value(ty, depth)])
            }
        };
        for result in results {
            self.line(format!("  call void @keep.{}({ty} {result})", ty.suffix()));
        }
        let end = self.end();
        if self.lines.iter().any(|line| line.contains(&end)) {
            self.line(format!("  br label %{end}\n{end}:"));
        }
        self.lines.join("\n") + "\n"
    }

    /// A tree of at most `depth` operators, not counting the conversions of its leaves.
    pub fn value(&mut self, ty: Type, depth: usize) -> String {
        match depth {
            _ if ty == TRUTH => choices::truth(self, depth.max(1)),
            0 => self.variable(ty),
            _ if ty.is_real() => reals::operation(self, ty, depth),
            _ => integers::operation(self, ty, depth),
        }
    }

    /// The operands of an operator at `depth`.
    pub fn operands(&mut self, ty: Type, depth: usize) -> [String; 2] {
        match self.dice.below(8) {
            0 => {
                let right = self.value(ty, depth - 1);
                [self.leaf(ty), right]
            }
            1 | 2 if depth > 1 => {
                let first = self.operators.len();
                let left = self.value(ty, depth - 1);
                self.twin = self.operators.get(first).copied().filter(|_| !self.dice.one_in(3));
                self.echo = self.leaves.last().cloned().filter(|_| self.dice.one_in(2));
                [left, self.value(ty, depth - 1)]
            }
            _ => [self.value(ty, depth - 1), self.leaf(ty)],
        }
    }

    /// A variable or a constant, and often one that the formula has already.
    pub fn leaf(&mut self, ty: Type) -> String {
        if let Some((_, echo)) = self.echo.take_if(|(of, _)| *of == ty) {
            return echo;
        }
        // The first leaf alone would make too many operations of a value with itself.
        let odds = if self.leaves.len() > 1 { 2 } else { 10 };
        let repeated = self.earlier_leaf(ty).filter(|_| self.dice.one_in(odds));
        repeated.unwrap_or_else(|| {
            if self.dice.one_in(2) {
                return self.variable(ty);
            }
            let constant = match (self.is_plain, self.dice.pick(&[0, 1, 1, 2, 2, -1])) {
                (true, small) if ty.is_real() => ty.real(f64::from(small)),
                (true, small) => ty.integer(small.into()),
                (false, _) => ty.constant(self.dice),
            };
            self.remember(ty, constant)
        })
    }

    pub fn earlier_leaf(&mut self, ty: Type) -> Option<String> {
        let fitting: Vec<_> = self.leaves.iter().filter(|(of, _)| *of == ty).collect();
        (!fitting.is_empty()).then(|| self.dice.pick(&fitting).1.clone())
    }

    pub fn remember(&mut self, ty: Type, leaf: String) -> String {
        self.leaves.push((ty, leaf.clone()));
        leaf
    }

    fn variable(&mut self, ty: Type) -> String {
        let names = ["%x", "%y", "%z"];
        let next = names[self.leaves.iter().filter(|(_, it)| it.starts_with('%')).count() % 3];
        let name = if self.dice.one_in(4) { self.dice.pick(&names) } else { next };
        let converted = choices::convert(self, name.to_owned(), self.parameter, ty);
        self.remember(ty, converted)
    }

    /// Often one from the family of the latest operator, or that of a sibling once more.
    pub fn operator(&mut self, families: &[Family]) -> &'static str {
        let latest = self.operators.last().copied();
        let related = latest.and_then(|it| families.iter().find(|family| family.contains(&it)));
        let operator = match (self.twin.take(), related) {
            (Some(twin), _) if families.iter().any(|family| family.contains(&twin)) => twin,
            (_, Some(family)) if self.dice.one_in(3) => self.dice.pick(family),
            _ => {
                let family = self.dice.pick(families);
                self.dice.pick(family)
            }
        };
        self.operators.push(operator);
        operator
    }

    /// Mostly that of the parameters, unless it is only there to be converted.
    pub fn usual_type(&mut self) -> Type {
        let is_foreign = self.parameter.is_real() != self.domain[0].is_real();
        let odds = if is_foreign { 2 } else { 6 };
        if self.dice.one_in(odds) { self.dice.pick(self.domain) } else { self.parameter }
    }

    pub fn type_other_than(&mut self, ty: Type) -> Type {
        loop {
            let other =
                if self.dice.one_in(2) { self.parameter } else { self.dice.pick(self.domain) };
            if other != ty {
                return other;
            }
        }
    }

    /// Adds an instruction, and returns its result.
    pub fn emit(&mut self, instruction: String) -> String {
        let name = format!("%{}", self.fresh_name());
        self.line(format!("  {name} = {instruction}"));
        name
    }

    /// Calls the intrinsic `name` in its form for `ty`.
    pub fn call(
        &mut self,
        name: &str,
        ty: Type,
        result: &str,
        arguments: &[(Type, &str)],
    ) -> String {
        let callee = format!("{result} @llvm.{name}.{}", ty.suffix());
        let types: Vec<_> = arguments.iter().map(|(ty, _)| ty.to_string()).collect();
        self.declarations.insert(format!("declare {callee}({})\n", types.join(", ")));
        let values: Vec<_> = arguments.iter().map(|(ty, value)| format!("{ty} {value}")).collect();
        self.emit(format!("call {callee}({})", values.join(", ")))
    }

    /// The same, for an intrinsic whose operands and result all have that type.
    pub fn call_on(&mut self, name: &str, ty: Type, operands: &[String]) -> String {
        let arguments: Vec<_> = operands.iter().map(|operand| (ty, operand.as_str())).collect();
        self.call(name, ty, &ty.to_string(), &arguments)
    }

    /// Leaves out the rest of the formula if the instruction `test` gives true.
    pub fn skip_if(&mut self, test: String) {
        let (condition, next, end) = (self.emit(test), self.fresh_name(), self.end());
        self.line(format!("  br i1 {condition}, label %{end}, label %{next}\n{next}:"));
    }

    pub fn line(&mut self, line: String) {
        self.lines.push(line);
    }

    /// No other is the same, if a line is added before the next is asked for.
    pub fn fresh_name(&self) -> String {
        format!("f{}.{}", self.index, self.lines.len())
    }

    fn end(&self) -> String {
        format!("f{}.end", self.index)
    }
}
