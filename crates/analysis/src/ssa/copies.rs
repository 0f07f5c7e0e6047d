//! Restores SSA form after blocks have been copied.

use rustc_hash::FxHashSet;

use super::{Variable, promote_temporaries};
use passes_ir::{Block, Copies, Function, Inst, Use};

/// Gives each use of a value from the copied blocks, beyond those blocks, the original or a copy,
/// whichever has run last. Each entry of `regions` is some blocks, and each set of their copies.
///
/// # Panics
/// If such a value is a terminator's or has no fixed size, or if it is used by a funclet's pad.
pub fn repair_after_cloning<'f>(
    f: &mut Function<'f>,
    regions: &[(Vec<Block<'f>>, Vec<Copies<'f>>)],
) {
    let mut escaping = Vec::new();
    for (blocks, copies) in regions {
        let within: FxHashSet<_> = blocks.iter().copied().collect();
        for inst in blocks.iter().flat_map(|block| block.instructions()) {
            let beyond: Vec<_> =
                f.code.uses(inst).filter(|at| !within.contains(&at.point().block())).collect();
            if !beyond.is_empty() && copies.iter().any(|it| it.inst(inst) != inst) {
                escaping.push((inst, copies, beyond));
            }
        }
    }
    let variables =
        escaping.into_iter().map(|(inst, copies, uses)| demote(f, inst, copies, uses)).collect();
    promote_temporaries(f, variables);
}

/// Passes a value from its definitions to its uses through memory.
fn demote<'f>(
    f: &mut Function<'f>,
    original: Inst<'f>,
    copies: &[Copies<'f>],
    uses: Vec<Use<'f>>,
) -> Variable<'f> {
    let mut variable = Variable::temporary(f, original.ty());
    for inst in [original].into_iter().chain(copies.iter().map(|it| it.inst(original))) {
        variable.write(f, inst.into(), inst.block().terminator());
    }
    for at in uses {
        let value = variable.read(f, at.point());
        f.code.set_operand(at, value);
    }
    variable
}
