//! Finds every write to an object.

use rustc_hash::FxHashSet;

use super::pointers::Tracer;
use passes_kit::analysis::pointers::{PointerUse, is_only_looked_at};
use passes_kit::ir::{GlobalVariable, Inst, Value};

/// The budget: how many uses of an object's address are followed, beyond a variable's own.
const MOST_USES: usize = 512;

pub struct Write<'m> {
    pub inst: Inst<'m>,
    /// Where it begins in the object.
    pub offset: i64,
    pub size: u64,
}

/// Whether no other module can name it, and it begins as its initialiser says.
pub fn is_own(variable: GlobalVariable<'_>) -> bool {
    variable.linkage().is_local() && !variable.is_externally_initialized()
}

/// Follows an object's address, also into the functions that it is passed to. `None` unless all
/// its writes are known.
pub fn of<'m>(tracer: Tracer<'_, 'm>, object: Value<'m>) -> Option<Vec<Write<'m>>> {
    let Tracer { module, callers } = tracer;
    let mut pending: Vec<_> = match object.as_variable() {
        Some(it) if it.is_read_only() => {
            return (it.has_exact_definition() && !it.is_externally_initialized()).then(Vec::new);
        }
        Some(variable) => {
            let uses = module.uses_of_address(variable).filter(|_| is_own(variable))?;
            uses.into_iter().map(|at| (at, tracer.offset_in(object, at))).collect()
        }
        None => module.uses(object).into_iter().map(|at| (at, Some(0))).collect(),
    };
    let (mut writes, mut seen, mut budget) = (Vec::new(), FxHashSet::default(), MOST_USES);
    while let Some((at, offset)) = pending.pop() {
        let further = match PointerUse::of(at) {
            _ if at.user.is_volatile() || !callers.knows(at.user.block().function()) => {
                return None;
            }
            PointerUse::Access(access) if !access.is_store() => continue,
            PointerUse::Comparison | PointerUse::Marker(_) | PointerUse::CopyFrom(_) => {
                continue;
            }
            PointerUse::Access(_) | PointerUse::Fill(_) | PointerUse::CopyTo(_) => {
                writes.push(Write {
                    inst: at.user,
                    offset: offset?,
                    size: at.user.bytes_touched(module.layout)?,
                });
                continue;
            }
            PointerUse::Offset(gep) => (gep.into(), tracer.offset_after(gep.into(), offset)),
            PointerUse::Choice => (at.user.into(), None),
            PointerUse::Call(_) if is_only_looked_at(at) => continue,
            PointerUse::Call(call) => {
                let callee =
                    call.callee().filter(|&it| callers.knows(it) && it.has_exact_definition())?;
                let argument = *module.arguments(callee).get(at.operand as usize)?;
                if callee.copied_type(at.operand).is_some() {
                    continue;
                }
                (argument, offset)
            }
            _ => return None,
        };
        if seen.insert(further) {
            let uses = module.uses(further.0);
            budget = budget.checked_sub(uses.len())?;
            pending.extend(uses.into_iter().map(|at| (at, further.1)));
        }
    }
    Some(writes)
}
