//! C whose loops live on the fields of a struct, and whose locals are read only on some paths.
//!
//! The prelude calls each kernel with buffers that overlap the struct by every offset. It also calls it
//! with a shut *gate*, which keeps some statements from running, and with the struct on a page where
//! those would trap. So a store or a load that a pass has made up ends the program.

mod locals;
mod loops;

use super::dice::Dice;
use super::kernels::snippets::block;
use loops::{Guard, Loops};

const PRELUDE: &str = include_str!("prelude.h");

pub fn program(dice: &mut Dice) -> String {
    let mut text = PRELUDE.to_owned();
    let mut main = vec![format!("seed = {};", dice.word())];
    for number in 0..dice.within(7..=9) {
        let (guard, name) = dice.pick(&[
            (Guard::Nothing, "NOTHING"),
            (Guard::Nothing, "NOTHING"),
            (Guard::Stores, "STORES"),
            (Guard::Accesses, "ACCESSES"),
        ]);
        let mut body = vec!["u32 h = 0, x = n, i = 0;".to_owned()];
        if dice.one_in(4) {
            body.extend(locals::kernel(dice));
        } else {
            body.extend(Loops::new(dice, guard).kernel());
        }
        body.push("return h;".to_owned());
        text += &format!("\n{}\n", block(&format!("OPAQUE u32 kernel{number}(PARAMETERS)"), &body));
        main.push(format!("drive({number}, kernel{number}, {name});"));
    }
    main.push("return 0;".to_owned());
    format!("{text}\n{}\n", block("int main(void)", &main))
}
