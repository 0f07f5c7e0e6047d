//! C and C++ whose safety checks fail: the same check must, on the same values, after the same effects.
//!
//! A program is a few kernels, each over one integer type. The prelude calls each with thousands of
//! arguments, which it steers towards those at which a check begins to fail. A failure is hashed,
//! and then jumps or throws back.
//!
//! Nothing is undefined and no call is long, in one of two ways. A *fuelled* kernel gives up once it
//! has made too many trips, or before its arithmetic would overflow. A *rehearsed* kernel has no such
//! tests to get in a pass's way: it is called only if an unoptimised copy with them has not given up.

mod conditions;
mod loops;
mod scope;
mod statements;

use super::dice::Dice;
use super::kernels::snippets::block;
use scope::Scope;

const PRELUDE: &str = include_str!("prelude.h");
const PARAMETERS: &str = "T a, T b, T n, T m, T k, T s, u64 w, u64 z, U *p, U *q";

pub fn program(dice: &mut Dice) -> String {
    let mut text = PRELUDE.to_owned();
    let mut main = vec![format!("seed = {};", dice.word())];
    for number in 0..dice.within(7..=9) {
        let (bits, sign) = (dice.pick(&[8, 8, 16, 32, 32, 64, 64]), dice.pick(&["u", "u", "i"]));
        let names = [
            ("T", format!("{sign}{bits}")),
            ("U", format!("u{bits}")),
            ("S", format!("i{bits}")),
            ("W", format!("u{}", bits.max(32))),
            ("cells", format!("cells{bits}")),
            ("pool", format!("pool{bits}")),
        ];
        text += "\n";
        text.extend(names.iter().map(|(name, meaning)| format!("#define {name} {meaning}\n")));
        let is_rehearsed = dice.one_in(2);
        let body = Scope::new(dice).kernel();
        let mut define = |attribute: &str, name: &str, role: &str| {
            let start = [format!("const enum Role ROLE = {role};"), "u64 h = 0;".to_owned()];
            let head = format!("{attribute} u64 {name}{number}({PARAMETERS})");
            text += &block(&head, &[&start[..], &body, &["return h;".to_owned()]].concat());
            text += &format!("\nHARNESS void call_{name}{number}(void) ");
            text += &format!("{{ u64 h = {name}{number}(ARGS(cells)); SEE(h); }}\n");
            format!("call_{name}{number}")
        };
        let [rehearsal, kernel] = match is_rehearsed {
            true => [
                define("HARNESS", "rehearsal", "REHEARSAL"),
                define("OPAQUE", "kernel", "REHEARSED"),
            ],
            false => ["0".to_owned(), define("OPAQUE", "kernel", "FUELLED")],
        };
        main.push(format!("drive({number}, {bits}, {rehearsal}, {kernel});"));
        text.extend(names.iter().map(|(name, _)| format!("#undef {name}\n")));
    }
    main.push("return 0;".to_owned());
    format!("{text}\n{}\n", block("int main(void)", &main))
}
