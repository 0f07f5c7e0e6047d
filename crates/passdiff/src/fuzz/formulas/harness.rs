//! The part of a program that calls its functions on the edge values, and prints a hash for each.

use std::collections::BTreeSet;

use super::Domain;
use super::types::{TRUTH, Type};
use crate::fuzz::dice::Dice;

const COMMON: &str = r#"@hash = global i64 0
@format = constant [17 x i8] c"formulas%d %llx\0A\00"

declare i32 @printf(ptr, ...)

define void @mix(i64 %value) noinline {
  %old = load i64, ptr @hash
  %sum = xor i64 %old, %value
  %product = mul i64 %sum, -7046029254386353131
  %high = lshr i64 %product, 29
  %new = xor i64 %product, %high
  store i64 %new, ptr @hash
  ret void
}

"#;

/// `functions` are the names of those to call, with the type of their parameters.
pub fn around(dice: &mut Dice, domain: Domain, functions: &[(String, Type)]) -> String {
    let mut text = COMMON.to_owned() + &keep(TRUTH);
    for &ty in BTreeSet::from_iter(domain) {
        text += &(keep(ty) + &sweep(ty, &ty.edge_values(dice)));
    }
    text += "define i32 @main() {\n";
    for (number, (name, ty)) in functions.iter().enumerate() {
        text += &format!("  call void @sweep.{}(i32 {number}, ptr @{name})\n", ty.suffix());
    }
    text + "  ret i32 0\n}\n\n"
}

/// The function that adds a value to the hash.
fn keep(ty: Type) -> String {
    let body = match ty {
        Type::Integer(64) => "call void @mix(i64 %value)".to_owned(),
        Type::Integer(128) => "%low = trunc i128 %value to i64
  call void @mix(i64 %low)
  %shifted = lshr i128 %value, 64
  %high = trunc i128 %shifted to i64
  call void @mix(i64 %high)"
            .to_owned(),
        Type::Integer(_) => format!("%wide = zext {ty} %value to i64\n  call void @mix(i64 %wide)"),
        Type::Float => {
            "%wide = fpext float %value to double\n  call void @keep.f64(double %wide)".to_owned()
        }
        Type::Double => "%bits = bitcast double %value to i64
  %is.nan = fcmp uno double %value, 0.0
  %same = select i1 %is.nan, i64 -1, i64 %bits
  call void @mix(i64 %same)"
            .to_owned(),
    };
    format!(
        "define void @keep.{}({ty} %value) noinline {{\n  {body}\n  ret void\n}}\n\n",
        ty.suffix()
    )
}

/// The function that calls another with each pair of `values`, and a third that varies.
fn sweep(ty: Type, values: &[String]) -> String {
    let (suffix, count) = (ty.suffix(), values.len());
    let table: Vec<_> = values.iter().map(|value| format!("{ty} {value}")).collect();
    let load = |name: &str| {
        format!(
            "%{name}.at = getelementptr {ty}, ptr @edges.{suffix}, i32 %{name}.index
  %{name} = load volatile {ty}, ptr %{name}.at"
        )
    };
    format!(
        "@edges.{suffix} = global [{count} x {ty}] [{table}]

define void @sweep.{suffix}(i32 %number, ptr %function) noinline {{
entry:
  store i64 1, ptr @hash
  br label %pair
pair:
  %done = phi i32 [ 0, %entry ], [ %next, %pair ]
  %x.index = udiv i32 %done, {count}
  %y.index = urem i32 %done, {count}
  %scrambled = mul i32 %done, -1640531535
  %high = lshr i32 %scrambled, 16
  %z.index = urem i32 %high, {count}
  {x}
  {y}
  {z}
  call void %function({ty} %x, {ty} %y, {ty} %z)
  %next = add i32 %done, 1
  %more = icmp ult i32 %next, {pairs}
  br i1 %more, label %pair, label %end
end:
  %hash = load i64, ptr @hash
  %printed = call i32 (ptr, ...) @printf(ptr @format, i32 %number, i64 %hash)
  ret void
}}

",
        table = table.join(", "),
        x = load("x"),
        y = load("y"),
        z = load("z"),
        pairs = count * count,
    )
}
