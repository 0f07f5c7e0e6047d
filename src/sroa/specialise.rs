//! Recomputes a stored value for one of the places that the store may go to.
//!
//! In `p->count += 1`, where `p` is one of several locals, the value for each is its own count plus
//! one. Written so, each local is a reduction that can be vectorised. Written as one sum of a
//! choice among them all, none is.

use smallvec::SmallVec;

use passes_kit::ir::{Code, Inst, Kind, Value};

/// The budget: how many operations may lie between the load and the store. Past it, the update
/// is computed once, from the chosen value.
const MAX_DEPTH: usize = 4;

/// `value`, built anew before `point` with each load for which `known` has a value replaced by
/// that. `None` if it has no such load.
pub fn value<'f>(
    code: &mut Code<'f>,
    value: Value<'f>,
    point: Inst<'f>,
    known: &impl Fn(Inst<'f>) -> Option<Value<'f>>,
) -> Option<Value<'f>> {
    rebuild(code, value, point, known, MAX_DEPTH)
}

fn rebuild<'f>(
    code: &mut Code<'f>,
    value: Value<'f>,
    point: Inst<'f>,
    known: &impl Fn(Inst<'f>) -> Option<Value<'f>>,
    depth: usize,
) -> Option<Value<'f>> {
    let inst = value.as_inst()?;
    match inst.kind() {
        Kind::Load(_) => known(inst),
        Kind::Binary(_) | Kind::FloatBinary(_) | Kind::Cast(..)
            if depth > 0 && inst.is_speculatable() =>
        {
            let own: SmallVec<[_; 2]> = inst.operands().collect();
            let rebuilt =
                |&operand| rebuild(code, operand, point, known, depth - 1).unwrap_or(operand);
            let operands: SmallVec<[_; 2]> = own.iter().map(rebuilt).collect();
            (operands != own).then(|| code.add_copy(inst, &operands, point).into())
        }
        _ => None,
    }
}
