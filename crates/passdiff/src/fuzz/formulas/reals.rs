//! Floating-point operations whose result IEEE 754 fixes to the last bit, but for a NaN's.

use super::choices;
use super::formula::{Family, Formula};
use super::types::Type;

const SUMS: Family = &["fadd", "fadd", "fadd", "fsub", "fsub", "fsub", "fneg"];
const PRODUCTS: Family = &["fmul", "fmul", "fmul", "fmul", "fdiv", "fdiv", "fdiv", "sqrt"];
const SIGNS: Family = &["select", "select", "select", "fneg", "fabs", "fabs", "copysign"];
const RARE: Family = &[
    "floor", "ceil", "trunc", "rint", "round", "minnum", "maxnum", "minimum", "maximum", "fma",
    "frem",
];
const FAMILIES: &[Family] = &[SUMS, SUMS, PRODUCTS, PRODUCTS, SIGNS, RARE, &["convert"]];

pub fn operation(formula: &mut Formula, ty: Type, depth: usize) -> String {
    match formula.operator(FAMILIES) {
        "select" => choices::selection(formula, ty, depth),
        "convert" => choices::conversion(formula, ty, depth),
        "fneg" => {
            let operand = formula.value(ty, depth - 1);
            formula.emit(format!("fneg {ty} {operand}"))
        }
        opcode @ ("fadd" | "fsub" | "fmul" | "fdiv" | "frem") => {
            let [left, right] = formula.operands(ty, depth);
            formula.emit(format!("{opcode} {ty} {left}, {right}"))
        }
        "copysign" => {
            // The sign of a computed NaN is not fixed.
            let sign = if ty == formula.parameter { "%y".to_owned() } else { ty.real(-1.0) };
            let magnitude = formula.value(ty, depth - 1);
            formula.call_on("copysign", ty, &[magnitude, sign])
        }
        name @ ("minnum" | "maxnum" | "minimum" | "maximum") => {
            let operands = formula.operands(ty, depth);
            // Of two zeros, these may give either.
            if matches!(name, "minnum" | "maxnum") {
                formula.skip_if(format!("fcmp oeq {ty} {}, {}", operands[0], operands[1]));
            }
            formula.call_on(name, ty, &operands)
        }
        "fma" => {
            let [left, right] = formula.operands(ty, depth);
            let addend = formula.leaf(ty);
            formula.call_on("fma", ty, &[left, right, addend])
        }
        name => {
            let operand = formula.value(ty, depth - 1);
            formula.call_on(name, ty, &[operand])
        }
    }
}
