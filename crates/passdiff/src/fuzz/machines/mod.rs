//! C whose loops are state machines, with flags, invariant conditions and narrow indices among their arms.
//!
//! Each trip, and each `goto` that may lead back, takes a byte of the input, so every kernel ends.
//!
//! `variables` draws what a kernel keeps between trips, `control` its loops and dispatches, and
//! `statements` what stands in their arms.

mod control;
mod statements;
mod variables;

use super::dice::Dice;
use super::kernels::snippets::block;
use control::Kernel;

const PRELUDE: &str = concat!(include_str!("../basics.h"), "\n", include_str!("prelude.h"));

pub fn program(dice: &mut Dice) -> String {
    let mut text = PRELUDE.to_owned();
    let mut main = vec![format!("seed = {};", dice.word())];
    for number in 0..2 {
        let body = Kernel::new(dice).write();
        text += &format!("\n{}\n", block(&format!("OPAQUE u64 kernel{number}(PARAMETERS)"), &body));
        main.push(format!("passdiff_optnone_drive(kernel{number});"));
    }
    main.push("return 0;".to_owned());
    format!("{text}\n{}\n", block("int main(void)", &main))
}
