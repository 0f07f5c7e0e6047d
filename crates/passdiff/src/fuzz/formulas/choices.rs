//! What integers and reals share: comparisons, selections and conversions.

use super::formula::Formula;
use super::types::{TRUTH, Type};

const INTEGER_PREDICATES: &[&str] =
    &["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
/// The first six are those that C has.
const REAL_PREDICATES: &[&str] = &[
    "oeq", "une", "olt", "ole", "ogt", "oge", "one", "ueq", "ult", "ule", "ugt", "uge", "ord",
    "uno",
];

pub fn truth(formula: &mut Formula, depth: usize) -> String {
    if depth > 1 && formula.dice.one_in(2) {
        let left = truth(formula, depth - 1);
        if formula.dice.one_in(5) {
            return formula.emit(format!("xor i1 {left}, true"));
        }
        let right = truth(formula, depth - 1);
        let connective = match formula.dice.below(7) {
            0 => format!("select i1 {left}, i1 {right}, i1 false"),
            1 => format!("select i1 {left}, i1 true, i1 {right}"),
            other => format!("{} i1 {left}, {right}", ["and", "or", "xor"][(other - 2) / 2]),
        };
        return formula.emit(connective);
    }
    let ty = formula.usual_type();
    let sides = sides(formula, ty, depth);
    any_comparison(formula, ty, &sides)
}

/// One pair of operands under each predicate.
pub fn every_comparison(formula: &mut Formula, depth: usize) -> Vec<String> {
    let ty = formula.usual_type();
    let sides = sides(formula, ty, depth);
    predicates(ty).iter().map(|predicate| comparison(formula, predicate, ty, &sides)).collect()
}

fn sides(formula: &mut Formula, ty: Type, depth: usize) -> [String; 2] {
    if formula.dice.one_in(4) {
        let zero = if ty.is_real() { ty.real(0.0) } else { ty.integer(0) };
        return [formula.value(ty, depth - 1), zero];
    }
    formula.operands(ty, depth)
}

fn predicates(ty: Type) -> &'static [&'static str] {
    if ty.is_real() { REAL_PREDICATES } else { INTEGER_PREDICATES }
}

fn any_comparison(formula: &mut Formula, ty: Type, sides: &[String; 2]) -> String {
    let is_of_c = ty.is_real() && formula.dice.one_in(2);
    let predicate = formula.dice.pick(if is_of_c { &REAL_PREDICATES[..6] } else { predicates(ty) });
    comparison(formula, predicate, ty, sides)
}

fn comparison(
    formula: &mut Formula,
    predicate: &str,
    ty: Type,
    [left, right]: &[String; 2],
) -> String {
    let opcode = if ty.is_real() { "fcmp" } else { "icmp" };
    formula.emit(format!("{opcode} {predicate} {ty} {left}, {right}"))
}

/// A `select` or a phi. Its arms are often what was compared, as in a minimum or a magnitude.
pub fn selection(formula: &mut Formula, ty: Type, depth: usize) -> String {
    let compared = sides(formula, ty, depth.saturating_sub(1).max(1));
    let condition = any_comparison(formula, ty, &compared);
    let mut arms = match formula.dice.below(5) {
        0 | 1 => compared,
        2 | 3 => {
            let [left, _] = compared;
            let related = match (formula.dice.one_in(2), ty.is_real()) {
                (true, true) => formula.emit(format!("fneg {ty} {left}")),
                (true, false) => formula.emit(format!("sub {ty} 0, {left}")),
                (false, _) => formula.value(ty, 1),
            };
            [left, related]
        }
        _ => formula.operands(ty, depth),
    };
    arms.rotate_left(formula.dice.below(2));
    let [one, other] = arms;
    if !formula.dice.one_in(4) {
        return formula.emit(format!("select i1 {condition}, {ty} {one}, {ty} {other}"));
    }
    let name = formula.fresh_name();
    formula.line(format!("  br i1 {condition}, label %{name}.yes, label %{name}.no"));
    formula
        .line(format!("{name}.yes:\n  br label %{name}\n{name}.no:\n  br label %{name}\n{name}:"));
    formula.emit(format!("phi {ty} [ {one}, %{name}.yes ], [ {other}, %{name}.no ]"))
}

/// A value of another type, converted.
pub fn conversion(formula: &mut Formula, to: Type, depth: usize) -> String {
    let from = if formula.dice.one_in(8) { TRUTH } else { formula.type_other_than(to) };
    let value = formula.value(from, depth - 1);
    convert(formula, value, from, to)
}

pub fn convert(formula: &mut Formula, value: String, from: Type, to: Type) -> String {
    let is_signed = formula.dice.one_in(2);
    let by_sign = |signed, unsigned| if is_signed { signed } else { unsigned };
    let opcode = match (from.is_real(), to.is_real()) {
        _ if from == to => return value,
        (false, false) if from.bits() > to.bits() => "trunc",
        (false, false) => by_sign("sext", "zext"),
        (true, true) if from.bits() > to.bits() => "fptrunc",
        (true, true) => "fpext",
        (false, true) => by_sign("sitofp", "uitofp"),
        (true, false) => {
            let end = (1u128 << (to.bits() - u32::from(is_signed))) as f64;
            let below = if is_signed { -end } else { -1.0 };
            formula.skip_if(format!("fcmp ule {from} {value}, {}", from.real(below)));
            formula.skip_if(format!("fcmp uge {from} {value}, {}", from.real(end)));
            by_sign("fptosi", "fptoui")
        }
    };
    formula.emit(format!("{opcode} {from} {value} to {to}"))
}
