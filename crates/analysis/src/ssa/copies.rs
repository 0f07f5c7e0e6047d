//! Restores SSA form after blocks have been copied.

use rustc_hash::FxHashSet;

use super::{Variable, plan};
use passes_ir::{Align, Block, Copies, Function, Inst, Kind, Use};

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
    for (variable, plan) in variables.iter().zip(plan(&f.flow, variables.iter())) {
        plan.apply(f, variable, |_, _| ());
    }
    for variable in variables {
        variable.stores().for_each(|store| f.code.erase(store));
        f.code.erase(variable.home);
    }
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
    let (ty, top) = (definitions[0].ty(), f.flow.entry().terminator());
    let home = f.code.before(top).alloca(ty, Align::ONE, None);
    let store = |inst: Inst<'f>| {
        f.code.before(inst.block().terminator()).store(inst.into(), home.address())
    };
    let mut events: smallvec::SmallVec<_> =
        definitions.map(store).map(super::Event::Store).into_iter().collect();
    for (at, place) in uses {
        let load = f.code.before(place).load(ty, home.address());
        f.code.set_operand(at, load.into());
        events.push(super::Event::Load(load));
    }
    Variable { home, ty, events }
}
