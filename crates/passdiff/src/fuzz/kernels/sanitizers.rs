//! Kernels that commit one error on some calls and none on the others. The sanitizer must report
//! the first kind, and only that.
//!
//! An optimiser may drop an error that it can see, or whose result is unused. So whether a call
//! errs depends on hidden arguments alone, and the result always depends on the error.

use super::kernel::{Kernel, kernel_of_three};
use crate::fuzz::dice::Dice;

/// For AddressSanitizer. A call errs if `a` is the length of the object.
pub fn draw_address(dice: &mut Dice, name: &str) -> Kernel {
    let length = dice.pick(&[2, 2, 3, 4, 6, 16]);
    let fill = format!("__builtin_memcpy(object, in + (b & 7), {length} * sizeof(u32));");
    let mut declarations = String::new();
    let object = match dice.below(7) {
        0 | 1 => format!("u32 object[{length}] = {{b, c + 9}};"),
        2 | 3 => format!("u32 object[{length}];\n{fill}"),
        4 => format!(
            "struct {{ u32 tag, row[{length}]; }} s = {{c, {{b, 9}}}};\nu32 *object = s.row;"
        ),
        5 => format!("u32 *object = allocate({length});\n{fill}"),
        _ => {
            declarations = format!("u32 {name}_global[{length}] = {{1, 2}};\n");
            format!("u32 *object = {name}_global;")
        }
    };
    let access = match dice.below(10) {
        0..=3 => "MIX(object[a]);".to_owned(),
        4 => "object[a] += c + 1;\nMIX(object[b & 1]);".to_owned(),
        5 => "for (u32 i = 0; i <= a; i++) MIX(object[i]);".to_owned(),
        6 => "__builtin_memcpy(out, object, (a + 1) * sizeof(u32));".to_owned(),
        // This one never errs, unless its load is speculated.
        7 => format!("MIX(a < {length} ? object[a] : c);"),
        8 => format!(
            "u32 *block = allocate(2);\n*block = *object;\nif (a == {length}) free(block);\nMIX(*block);"
        ),
        _ => format!(
            "u32 *volatile kept = object;\n\
             {{ u32 inner[2] = {{b, c}}; if (a == {length}) kept = inner; }}\nMIX(*kept);"
        ),
    };
    let kernel = kernel_of_three(dice, vec![object, access], &[]);
    Kernel { declarations, calls: calls(dice, [length - 1, length]), ..kernel }
}

/// For MemorySanitizer. A call leaves `k` uninitialised if `a` is 0.
pub fn draw_memory(dice: &mut Dice, _name: &str) -> Kernel {
    let test = dice.pick(&["k & 1", "k > b", "k == c", "(i32)k < 3"]);
    let bound = dice.pick(&["i < k", "i >= k", "i == k"]);
    let use_of_k = match dice.below(9) {
        0 => format!("if ({test}) poke(out, b); else MIX(pure(c));"),
        1 => format!("MIX({test} ? b : b + 1);"),
        2 | 3 => format!(
            "u32 scratch = 0, *chosen = {test} ? &scratch : out;\n*chosen = b | 1;\nMIX(scratch);"
        ),
        4 | 5 => format!(
            "for (i32 i = 0, n = 40 + (b & 15); i < n; i++)\n  \
             if ({}) out[i] = in[i] + 1; else out[i] = in[i] * 3;",
            bound.replace('k', dice.pick(&["k", "(i32)k"]))
        ),
        6 => "switch (k & 3) { case 0: poke(out, b); break; case 1: MIX(pure(c)); }".to_owned(),
        // These never err, unless their test of `k` is moved before that of `a`.
        7 => format!("if (a && {test}) poke(out, b);"),
        _ => format!("for (u32 i = 0; i < a; i++)\n  if ({test}) poke(out, i); else MIX(i);"),
    };
    let start = "u32 *block = allocate(2);\nif (a) poke((*block = c, block), b);\nu32 k = *block;";
    let kernel = kernel_of_three(dice, vec![start.to_owned(), use_of_k], &[]);
    Kernel { calls: calls(dice, [3, 0]), ..kernel }
}

/// A call with each value of `a`.
fn calls(dice: &mut Dice, values: [usize; 2]) -> Vec<Vec<String>> {
    let call = |a| [a, dice.below(8), dice.below(8)].map(|it| format!("hide({it})")).to_vec();
    values.map(call).to_vec()
}
