//! Operations on integers, each behind the tests that keep it defined.

use super::choices;
use super::formula::{Family, Formula};
use super::types::{TRUTH, Type};

const SUMS: Family = &["add", "add", "add", "sub", "sub", "sub", "negate"];
const PRODUCTS: Family =
    &["mul", "mul", "mul", "sdiv", "sdiv", "udiv", "udiv", "srem", "srem", "urem"];
const SHIFTS: Family = &["shl", "shl", "shl", "lshr", "lshr", "ashr", "ashr"];
const LOGIC: Family = &["and", "and", "or", "or", "xor", "xor", "not"];
const ORDER: Family = &["select", "select", "select", "abs", "abs", "smin", "smax", "umin", "umax"];
const RARE: Family = &[
    "ctpop",
    "ctlz",
    "cttz",
    "bswap",
    "bitreverse",
    "fshl",
    "fshr",
    "sadd.sat",
    "uadd.sat",
    "ssub.sat",
    "usub.sat",
    "overflow",
    "overflow",
];
const FAMILIES: &[Family] =
    &[SUMS, SUMS, PRODUCTS, PRODUCTS, SHIFTS, LOGIC, ORDER, RARE, &["convert"]];

pub fn operation(formula: &mut Formula, ty: Type, depth: usize) -> String {
    match formula.operator(FAMILIES) {
        "select" => choices::selection(formula, ty, depth),
        "convert" => choices::conversion(formula, ty, depth),
        "negate" => {
            let operand = formula.value(ty, depth - 1);
            flagged(formula, "sub", ty, ["0".to_owned(), operand])
        }
        "not" => {
            let operand = formula.value(ty, depth - 1);
            formula.emit(format!("xor {ty} {operand}, -1"))
        }
        opcode @ ("add" | "sub" | "mul" | "and" | "or" | "xor") => {
            let operands = formula.operands(ty, depth);
            flagged(formula, opcode, ty, operands)
        }
        opcode @ ("sdiv" | "udiv" | "srem" | "urem") => division(formula, opcode, ty, depth),
        opcode @ ("shl" | "lshr" | "ashr") => shift(formula, opcode, ty, depth),
        name => intrinsic(formula, name, ty, depth),
    }
}

fn division(formula: &mut Formula, opcode: &str, ty: Type, depth: usize) -> String {
    let [dividend, mut divisor] = formula.operands(ty, depth);
    if divisor == "0" {
        divisor = formula.remember(ty, "2".to_owned());
    }
    let is_variable = divisor.starts_with('%');
    if is_variable {
        formula.skip_if(format!("icmp eq {ty} {divisor}, 0"));
    }
    if opcode.starts_with('s') && (is_variable || divisor == "-1") {
        let is_least = formula.emit(format!("icmp eq {ty} {dividend}, {}", ty.least()));
        let is_minus_one = formula.emit(format!("icmp eq {ty} {divisor}, -1"));
        formula.skip_if(format!("and i1 {is_least}, {is_minus_one}"));
    }
    flagged(formula, opcode, ty, [dividend, divisor])
}

fn shift(formula: &mut Formula, opcode: &str, ty: Type, depth: usize) -> String {
    let bits = ty.bits();
    let [value, mut amount] = formula.operands(ty, depth);
    if amount.starts_with('%') {
        formula.skip_if(format!("icmp uge {ty} {amount}, {bits}"));
    } else if !amount.parse().is_ok_and(|amount: u32| amount < bits) || formula.dice.one_in(4) {
        let any = formula.dice.word() % bits;
        let within = formula.dice.pick(&[1, bits / 2, bits - 1, any]);
        amount = formula.remember(ty, within.to_string());
    }
    flagged(formula, opcode, ty, [value, amount])
}

/// A binary operation, now and then with a poison-generating flag that holds.
fn flagged(formula: &mut Formula, opcode: &str, ty: Type, operands: [String; 2]) -> String {
    let [left, right] = &operands;
    let plain = format!("{opcode} {ty} {left}, {right}");
    let is_signed = !formula.dice.one_in(3);
    let (wrap_flag, sign, shift_back) =
        if is_signed { ("nsw", 's', "ashr") } else { ("nuw", 'u', "lshr") };
    let undone_by = |formula: &mut Formula, inverse: &str| {
        let result = formula.emit(plain.clone());
        let undone = formula.emit(format!("{inverse} {ty} {result}, {right}"));
        format!("icmp ne {ty} {undone}, {left}")
    };
    let (flag, breach) = match opcode {
        _ if ty.bits() > 64 || !formula.dice.one_in(5) => return formula.emit(plain),
        "add" | "sub" | "mul" => {
            (wrap_flag, with_overflow(formula, &format!("{sign}{opcode}"), ty, &operands) + ", 1")
        }
        "shl" => (wrap_flag, undone_by(formula, shift_back)),
        "lshr" | "ashr" => ("exact", undone_by(formula, "shl")),
        "sdiv" | "udiv" => ("exact", undone_by(formula, "mul")),
        "or" => ("disjoint", undone_by(formula, "xor")),
        _ => return formula.emit(plain),
    };
    formula.skip_if(breach);
    formula.emit(format!("{opcode} {flag} {ty} {left}, {right}"))
}

/// An `extractvalue` from the checked operation, but for its index.
fn with_overflow(
    formula: &mut Formula,
    name: &str,
    ty: Type,
    [left, right]: &[String; 2],
) -> String {
    let (name, pair) = (format!("{name}.with.overflow"), format!("{{ {ty}, i1 }}"));
    format!("extractvalue {pair} {}", formula.call(&name, ty, &pair, &[(ty, left), (ty, right)]))
}

fn intrinsic(formula: &mut Formula, name: &str, ty: Type, depth: usize) -> String {
    match name {
        "abs" | "ctlz" | "cttz" => {
            let operand = formula.value(ty, depth - 1);
            formula.call(name, ty, &ty.to_string(), &[(ty, &operand), (TRUTH, "false")])
        }
        "ctpop" | "bswap" | "bitreverse" => {
            let operand = formula.value(ty, depth - 1);
            let name = if name == "bswap" && ty.bits() == 8 { "bitreverse" } else { name };
            formula.call_on(name, ty, &[operand])
        }
        "fshl" | "fshr" => {
            let [high, amount] = formula.operands(ty, depth);
            let low = if formula.dice.one_in(2) { high.clone() } else { formula.leaf(ty) };
            formula.call_on(name, ty, &[high, low, amount])
        }
        "overflow" => {
            // Not every runtime library has the checked product of 128 bits.
            let names = ["sadd", "uadd", "ssub", "usub", "smul", "umul"];
            let name = formula.dice.pick(if ty.bits() > 64 { &names[..4] } else { &names });
            let operands = formula.operands(ty, depth);
            let field = with_overflow(formula, name, ty, &operands);
            let [value, overflowed] = [0, 1].map(|index| formula.emit(format!("{field}, {index}")));
            let otherwise = formula.leaf(ty);
            formula.emit(format!("select i1 {overflowed}, {ty} {otherwise}, {ty} {value}"))
        }
        _ => {
            let operands = formula.operands(ty, depth);
            formula.call_on(name, ty, &operands)
        }
    }
}
