//! A program without its functions' bodies: the variables, the signatures, and which file has each.

use super::items::{Home, Item, Kind};
use super::values::Values;
use crate::fuzz::dice::Dice;
use crate::fuzz::kernels::snippets::several;
use crate::input::KEEPS_OPTNONE;

const FIELDS: [(&str, &str); 5] =
    [("mode", "u32"), ("limit", "u32"), ("bias", "i16"), ("flag", "u8"), ("level", "i8")];
/// Parameters that come together. A program keeps to a few of these, so that callers have what their
/// callees want.
const THEMES: &[&[Kind]] = &[
    &[Kind::Pair],
    &[Kind::Pair],
    &[Kind::Knob],
    &[Kind::Knob],
    &[Kind::Knob, Kind::Operation],
    &[Kind::Options],
    &[Kind::Options],
    &[Kind::Word],
    &[Kind::Big],
    &[Kind::Big],
    &[Kind::Big],
    &[Kind::Big, Kind::BigPointer],
    &[Kind::Big, Kind::BigPointer],
];

pub struct Outline {
    pub variables: Vec<Variable>,
    /// Callees come before their callers. The first two are an `Operation` for each file.
    pub functions: Vec<Function>,
    /// Those of `struct options`.
    pub fields: [(&'static str, Values); 5],
    pub pair_type: &'static str,
    /// How callers compare a pair.
    pub pair_order: &'static str,
}

pub struct Variable {
    pub item: Item,
    declaration: String,
    initialiser: String,
    file: usize,
    is_static: bool,
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub file: usize,
    pub linkage: Linkage,
    /// Each of them forbids inlining.
    pub attribute: Option<&'static str>,
    pub parameters: Vec<Item>,
    pub outcome: Outcome,
    /// Whether it writes nothing but its own locals.
    pub is_pure: bool,
    /// A function of the same type, for a `musttail` call.
    pub successor: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Linkage {
    Static,
    /// Static, but both files can call it through the variable `to_NAME`.
    AddressTaken,
    External,
    Weak,
}

#[derive(Clone, Copy)]
pub enum Outcome {
    Nothing,
    Integer(Values),
    /// It is related to the right half of the function's pair.
    Related,
}

impl Outline {
    pub fn draw(dice: &mut Dice) -> Self {
        let mut outline = Self {
            variables: Vec::new(),
            functions: Vec::new(),
            fields: FIELDS.map(|(name, ty)| (name, Values::of_type(dice, ty))),
            pair_type: dice.pick(&["i32", "i32", "u32", "u64", "i64", "u8", "i16"]),
            pair_order: dice.pick(&["<", "<", "<=", ">", ">=", "!=", "=="]),
        };
        let integers = several(dice, 2..=3, |dice| Kind::Integer(Values::draw(dice)));
        let themes = several(dice, 2..=3, |dice| dice.pick(THEMES));
        for file in 0..2 {
            let word = Kind::Integer(Values::of_type(dice, "u32"));
            outline.add_variable(dice, file, word);
            let integer = dice.pick(&integers);
            outline.add_variable(dice, file, integer);
            for kind in [Kind::Options, Kind::Big] {
                if themes.concat().contains(&kind) {
                    outline.add_variable(dice, file, kind);
                }
            }
            outline.functions.push(Function::operation(dice, file));
        }
        for _ in 0..dice.within(5..=7) {
            let mut kinds = several(dice, 0..=2, |dice| dice.pick(&integers));
            kinds.extend(dice.pick(&themes));
            let more = dice.pick(&themes);
            if dice.one_in(3) && !kinds.contains(&more[0]) {
                kinds.extend(more);
            }
            kinds.extend(dice.one_in(5).then_some(Kind::Depth));
            dice.shuffle(&mut kinds);
            kinds.extend(dice.one_in(10).then_some(Kind::Rest));
            outline.add_function(dice, &kinds);
        }
        outline
    }

    fn add_variable(&mut self, dice: &mut Dice, file: usize, kind: Kind) {
        let name = format!("g{}", self.variables.len());
        let (ty, initialiser, name_in_use) = match kind {
            Kind::Integer(values) => (values.ty, values.constant(dice), name.clone()),
            Kind::Options => {
                ("struct options", self.options(dice, Values::constant), format!("(&{name})"))
            }
            _ => big(dice, &name, "17"),
        };
        self.variables.push(Variable {
            item: Item { name: name_in_use, kind, home: Home::Global, is_written: dice.one_in(2) },
            declaration: format!("{ty} {name}"),
            initialiser,
            file,
            is_static: !dice.one_in(4),
        });
    }

    fn add_function(&mut self, dice: &mut Dice, kinds: &[Kind]) {
        let (number, file) = (self.functions.len(), dice.below(2));
        let attribute = match dice.below(14) {
            0 => Some("noinline, optnone"),
            1..=8 => Some("noinline"),
            _ => None,
        };
        let is_optnone = attribute.is_some_and(|it| it.contains("optnone"));
        // Only a function that writes nothing can be lent a global struct.
        let is_reader = kinds.contains(&Kind::Big) && !kinds.contains(&Kind::BigPointer);
        let is_pure = dice.below(4) < if is_reader { 3 } else { 1 };
        let linkage = match dice.below(if is_reader { 16 } else { 8 }) {
            0 => Linkage::Weak,
            1 => Linkage::AddressTaken,
            2 | 3 => Linkage::External,
            _ => Linkage::Static,
        };
        let mut function = Function {
            name: format!("{}{number}", if is_optnone { KEEPS_OPTNONE } else { "f" }),
            file,
            linkage,
            attribute,
            parameters: parameters(dice, kinds),
            outcome: match dice.below(6) {
                _ if is_pure => Outcome::Integer(Values::ANY),
                0..=2 if kinds.contains(&Kind::Pair) => Outcome::Related,
                0 => Outcome::Nothing,
                _ => Outcome::Integer(Values::draw(dice)),
            },
            is_pure,
            successor: None,
        };
        let earlier = dice.below(number);
        let model = &self.functions[earlier];
        if dice.one_in(4) && model.can_be_tail_called() && model.is_visible_in(file) {
            function.parameters = model.parameters.clone();
            (function.outcome, function.is_pure) = (model.outcome, model.is_pure);
            function.successor = Some(earlier);
        }
        self.functions.push(function);
    }

    /// An initialiser of a `struct options`.
    pub fn options(&self, dice: &mut Dice, value: fn(Values, &mut Dice) -> String) -> String {
        format!("{{{}}}", self.fields.map(|(_, values)| value(values, dice)).join(", "))
    }

    pub fn result_type(&self, function: &Function) -> &'static str {
        match function.outcome {
            Outcome::Nothing => "void",
            Outcome::Integer(values) => values.ty,
            Outcome::Related => self.pair_type,
        }
    }

    /// The function's type around `name`.
    pub fn signature(&self, function: &Function, name: &str) -> String {
        let each = function.parameters.iter().map(|it| it.declaration(self.pair_type));
        format!("{} {name}({})", self.result_type(function), each.collect::<Vec<_>>().join(", "))
    }

    /// What a file has before its first function.
    pub fn declarations(&self, file: usize) -> Vec<String> {
        let visible = self.variables.iter().filter(|it| it.is_visible_in(file));
        let mut lines: Vec<_> = visible.map(|it| it.declaration_in(file)).collect();
        for function in &self.functions {
            let (name, is_own) = (&function.name, function.file == file);
            if function.is_visible_in(file) {
                let specifiers = match function.attribute {
                    _ if is_own => function.specifiers(),
                    // This file may override a weak function, with a body that counts on that too.
                    Some(_) => "__attribute__((noinline)) ".to_owned(),
                    None => String::new(),
                };
                lines.push(format!("{specifiers}{};", self.signature(function, name)));
            }
            if function.linkage == Linkage::AddressTaken {
                let pointer = self.signature(function, &format!("(*to_{name})"));
                lines.push(match is_own {
                    true => format!("{pointer} = {name};"),
                    false => format!("extern {pointer};"),
                });
            }
        }
        lines
    }
}

/// The type and the initialiser of a variable that is or holds a `struct big`, and how to name that.
pub fn big(dice: &mut Dice, name: &str, word: &str) -> (&'static str, String, String) {
    let contents = format!("{{{{{word}, {}, [7] = {word} / 3}}}}", dice.below(99));
    match dice.one_in(3) {
        true => ("struct big", contents, name.to_owned()),
        false => ("struct holder", format!("{{0, {contents}}}"), format!("{name}.big")),
    }
}

fn parameters(dice: &mut Dice, kinds: &[Kind]) -> Vec<Item> {
    let parameter = |(number, &kind)| Item {
        name: format!("p{number}"),
        kind,
        home: Home::Parameter,
        is_written: dice.one_in(if matches!(kind, Kind::Word | Kind::BigPointer) { 2 } else { 4 }),
    };
    kinds.iter().enumerate().map(parameter).collect()
}

impl Variable {
    pub fn is_visible_in(&self, file: usize) -> bool {
        self.file == file || !self.is_static
    }

    fn declaration_in(&self, file: usize) -> String {
        let Self { declaration, initialiser, .. } = self;
        match self.is_static {
            _ if self.file != file => format!("extern {declaration};"),
            true => format!("static {declaration} = {initialiser};"),
            false => format!("{declaration} = {initialiser};"),
        }
    }
}

impl Function {
    fn operation(dice: &mut Dice, file: usize) -> Self {
        let kinds = [(); 2].map(|()| Kind::Integer(Values::of_type(dice, "u32")));
        Self {
            name: format!("operation{file}"),
            file,
            linkage: dice.pick(&[Linkage::Static, Linkage::External]),
            attribute: None,
            parameters: parameters(dice, &kinds),
            outcome: Outcome::Integer(Values::ANY_WORD),
            is_pure: true,
            successor: None,
        }
    }

    /// Whether the file can call it by its name.
    pub fn is_visible_in(&self, file: usize) -> bool {
        self.file == file || matches!(self.linkage, Linkage::External | Linkage::Weak)
    }

    /// Back ends go wrong on a `musttail` call that has arguments on the stack.
    fn can_be_tail_called(&self) -> bool {
        let is_plain = |it: &Item| !matches!(it.kind, Kind::Big | Kind::Rest);
        self.parameters.len() <= 5 && self.parameters.iter().all(is_plain)
    }

    fn specifiers(&self) -> String {
        let linkage = match self.linkage {
            Linkage::Static | Linkage::AddressTaken => "static ",
            Linkage::External => "",
            Linkage::Weak => "__attribute__((weak)) ",
        };
        let attribute = self.attribute.map(|it| format!("__attribute__(({it})) "));
        attribute.unwrap_or_default() + linkage
    }
}
