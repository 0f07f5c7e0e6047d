//! Restores SSA form after blocks have been copied.

use rustc_hash::FxHashSet;

use super::{Variable, promote_temporaries};
use passes_ir::{Block, Copies, Function, Inst, Kind, Use};

/// Gives each use of a value from the copied blocks, beyond those blocks, the original or the copy,
/// whichever has run last. Each entry of `regions` is some blocks and their copies.
///
/// # Panics
/// If such a value is a terminator's or has no fixed size, or if it is used by a funclet's pad.
pub fn repair_after_cloning<'f>(f: &mut Function<'f>, regions: &[(Vec<Block<'f>>, Copies<'f>)]) {
    let mut variables = Vec::new();
    for (blocks, copies) in regions {
        let within: FxHashSet<_> = blocks.iter().copied().collect();
        for inst in blocks.iter().flat_map(|block| block.instructions()).collect::<Vec<_>>() {
            let beyond = f.code.uses(inst).map(|at| (at, place_of(at)));
            let beyond: Vec<_> =
                beyond.filter(|(_, place)| !within.contains(&place.block())).collect();
            if !beyond.is_empty() && copies.inst(inst) != inst {
                variables.push(demote(f, [inst, copies.inst(inst)], beyond));
            }
        }
    }
    promote_temporaries(f, variables);
}

/// The instruction before which an operand must be known.
fn place_of(at: Use<'_>) -> Inst<'_> {
    match at.user.kind() {
        Kind::Phi(phi) => phi.incoming()[at.operand as usize].0.terminator(),
        _ => at.user,
    }
}

/// Passes a value from its definitions to its uses through memory.
fn demote<'f>(
    f: &mut Function<'f>,
    definitions: [Inst<'f>; 2],
    uses: Vec<(Use<'f>, Inst<'f>)>,
) -> Variable<'f> {
    let mut variable = Variable::temporary(f, definitions[0].ty());
    for inst in definitions {
        variable.write(f, inst.into(), inst.block().terminator());
    }
    for (at, place) in uses {
        let value = variable.read(f, place);
        f.code.set_operand(at, value);
    }
    variable
}
