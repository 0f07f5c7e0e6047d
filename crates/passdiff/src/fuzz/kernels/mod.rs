//! Our own generator of C programs, aimed where Csmith is weak.
//!
//! A program is a few kernels, each a function from one of seven families, and a `main` that calls
//! each with several sets of arguments and prints the results. Programs are free of undefined
//! behaviour by construction. Data is unsigned, every object is initialised, and every index is
//! masked or known to be in range; each family's header adds what else it relies on.

mod aliasing;
mod copies;
mod kernel;
mod locals;
mod loops;
mod neighbours;
mod recurrences;
mod redundancy;
mod snippets;

use super::dice::Dice;
use kernel::Kernel;
use snippets::block;

const PRELUDE: &str = include_str!("prelude.h");

/// Draws a kernel with the given name.
type Family = fn(&mut Dice, &str) -> Kernel;

pub const EVERY_FAMILY: &[Family] = &[
    loops::draw,
    loops::draw,
    redundancy::draw,
    aliasing::draw,
    copies::draw,
    locals::draw,
    recurrences::draw,
    neighbours::draw,
];
pub const LOOPS: &[Family] = &[loops::draw];

pub fn program(dice: &mut Dice, families: &[Family]) -> String {
    let mut text = PRELUDE.to_owned();
    let mut main = vec!["reset();".to_owned()];
    for number in 0..dice.within(3..=6) {
        let name = format!("kernel{number}");
        let kernel = dice.pick(families)(dice, &name);
        let linkage = dice.pick(&["OPAQUE", "OPAQUE", "static"]);
        let header = format!("{linkage} u64 {name}({})", kernel.parameters);
        text += &format!("\n{}{}\n", kernel.declarations, block(&header, &kernel.body));
        for arguments in kernel.calls {
            main.push(format!("show({number}, {name}({}));", arguments.join(", ")));
        }
    }
    main.push("return 0;".to_owned());
    format!("{text}\n{}\n", block("int main(void)", &main))
}
