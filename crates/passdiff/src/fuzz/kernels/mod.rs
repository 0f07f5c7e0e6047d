//! Our own generator of C and C++ programs, aimed where Csmith is weak.
//!
//! A program is a few kernels, each a function from one of its recipe's families, and a `main` that
//! calls each with several sets of arguments and prints the results. Programs are free of undefined
//! behaviour by construction, but for those of `sanitizers`. Data is unsigned, every object is
//! initialised, and every index is masked or known to be in range; each family's header adds what
//! else it relies on.

mod aliasing;
mod calls;
mod copies;
mod coroutines;
mod exceptions;
mod kernel;
mod locals;
mod loops;
mod memory;
mod neighbours;
mod recurrences;
mod redundancy;
mod sanitizers;
mod selections;
pub mod snippets;
mod threads;
mod volatiles;

use std::ops::RangeInclusive;

use super::dice::Dice;
use kernel::Kernel;
use snippets::block;

const PRELUDE: &str = include_str!("prelude.h");

/// Draws a kernel with the given name.
type Family = fn(&mut Dice, &str) -> Kernel;

/// What the programs of one generator are made of.
pub struct Recipe {
    /// What follows the common prelude.
    preludes: &'static [&'static str],
    families: &'static [Family],
    kernels: RangeInclusive<usize>,
    /// For clang.
    pub flags: &'static [&'static str],
}

const PLAIN: Recipe = Recipe { preludes: &[], families: &[], kernels: 3..=6, flags: &[] };

pub const KERNELS: Recipe = Recipe {
    families: &[
        loops::draw,
        loops::draw,
        redundancy::draw,
        aliasing::draw,
        copies::draw,
        locals::draw,
        recurrences::draw,
        neighbours::draw,
    ],
    ..PLAIN
};
pub const LOOPS: Recipe = Recipe { families: &[loops::draw], ..PLAIN };
pub const EFFECTS: Recipe = Recipe {
    preludes: &[include_str!("effects.h")],
    families: &[
        memory::draw,
        memory::draw,
        memory::draw,
        calls::draw,
        calls::draw,
        calls::draw,
        volatiles::draw,
        selections::draw,
    ],
    kernels: 16..=20,
    ..PLAIN
};
pub const THREADS: Recipe =
    Recipe { preludes: &[include_str!("threads.h")], families: &[threads::draw], ..PLAIN };
pub const EXCEPTIONS: Recipe =
    Recipe { preludes: &[include_str!("exceptions.h")], families: &[exceptions::draw], ..PLAIN };
pub const COROUTINES: Recipe = Recipe {
    preludes: &[include_str!("exceptions.h"), include_str!("coroutines.h")],
    families: &[coroutines::draw],
    kernels: 2..=3,
    flags: &["-std=c++20"],
};
pub const BAD_ADDRESSES: Recipe = Recipe {
    preludes: &[include_str!("sanitizers.h")],
    families: &[sanitizers::draw_address],
    kernels: 8..=10,
    flags: &["-fsanitize=address"],
};
pub const UNSET_VALUES: Recipe =
    Recipe { families: &[sanitizers::draw_memory], flags: &["-fsanitize=memory"], ..BAD_ADDRESSES };

pub fn program(dice: &mut Dice, recipe: &Recipe) -> String {
    let mut text = PRELUDE.to_owned() + &recipe.preludes.concat();
    let mut main = vec!["reset();".to_owned()];
    for number in 0..dice.within(recipe.kernels.clone()) {
        let name = format!("kernel{number}");
        let kernel = dice.pick(recipe.families)(dice, &name);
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
