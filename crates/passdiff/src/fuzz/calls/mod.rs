//! C of two files, in which what a function may assume depends on all its callers, and what a variable
//! holds on all its writers.
//!
//! Each parameter, result and variable has a habit, such as "a multiple of eight", which most of the code
//! keeps to and some strays from. Its readers test it at the edges of that habit. No habit is needed for
//! the program to be defined.
//!
//! 1. `values` has the habits of integers, and `items` the other things that a function can be given.
//! 2. `outline` draws the variables and the functions' signatures.
//! 3. `body` writes each function, from `accesses` to its items and from call `sites`.

mod accesses;
mod body;
mod items;
mod outline;
mod sites;
mod values;

use super::dice::Dice;
use body::{Body, Usage};
use outline::{Linkage, Outline};

const PRELUDE: &str = concat!(include_str!("../basics.h"), "\n", include_str!("prelude.h"));
/// With this flag the text is the program's second file, and without it the first.
pub const SECOND_FILE: &str = "-DSECOND_FILE";

pub fn program(dice: &mut Dice) -> String {
    let outline = Outline::draw(dice);
    let mut files = [0, 1].map(|file| outline.declarations(file));
    let mut usage = vec![Usage::default(); outline.functions.len()];
    for (number, function) in outline.functions.iter().enumerate() {
        let is_overridden = function.linkage == Linkage::Weak && !dice.one_in(4);
        for file in [function.file].into_iter().chain(is_overridden.then_some(1 - function.file)) {
            files[file].push(Body::new(dice, &outline, &mut usage, file).define(number));
        }
    }
    for (file, parts) in files.iter_mut().enumerate() {
        parts.push(Body::new(dice, &outline, &mut usage, file).define_entry());
    }
    let [first, second] = files.map(|parts| parts.join("\n"));
    let alignment = dice.pick(&[4, 4, 4, 4, 4, 4, 8, 16]);
    format!(
        "#define ALIGNMENT {alignment}\n{PRELUDE}\n#ifndef SECOND_FILE\n{first}\n#else\n{second}\n#endif\n"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_files_keep_the_same_functions_from_the_inliner() {
        let mut shared = 0;
        for seed in 0..50 {
            let outline = Outline::draw(&mut Dice::new(seed, 0));
            for function in outline.functions.iter().filter(|it| it.linkage == Linkage::Weak) {
                let is_kept = |file| {
                    let signature = outline.signature(function, &function.name);
                    let mut lines = outline.declarations(file).into_iter();
                    lines.find(|it| it.contains(&signature)).unwrap().contains("noinline")
                };
                assert_eq!([is_kept(0), is_kept(1)], [function.attribute.is_some(); 2]);
                shared += 1;
            }
        }
        assert!(shared > 10, "only {shared} functions were weak");
    }
}
