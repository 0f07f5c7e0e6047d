//! The callee's side: all that it does with its copy is to read it.

use super::{Needs, Parameter};
use passes_kit::analysis::pointers::PointerUse;
use passes_kit::ir::{Align, AttributeSite, Call, Function, Load};

/// The budget: how many uses of the copy are looked at.
const MOST_USES: usize = 512;

pub struct Readers<'m> {
    pub loads: Vec<Load<'m>>,
    /// Where it is the source of a `memcpy`, or is passed on.
    pub passed: Vec<(Call<'m>, u32)>,
    /// The least alignment with which they can do.
    pub align: Align,
}

impl<'m> Readers<'m> {
    /// `None` if the function may write the copy, or tell it from the original.
    pub fn of(f: &Function<'m>, parameter: Parameter<'m>, needs: &Needs<'m>) -> Option<Self> {
        let Parameter { function, number, .. } = parameter;
        if !can_change_signature(f)
            || !function.has_attribute(AttributeSite::Parameter(number), "align")
        {
            return None;
        }
        let argument = f.arguments()[number as usize];
        let (stated, natural) =
            (argument.known_alignment(f.layout), f.layout.align(function.copied_type(number)?));
        let mut readers =
            Self { loads: Vec::new(), passed: Vec::new(), align: natural.min(stated) };
        let mut pending: Vec<_> = f.code.uses(argument).collect();
        for _ in 0..MOST_USES {
            let Some(at) = pending.pop() else { return Some(readers) };
            let needed = needs.get(&(at.user, at.operand)).copied();
            match PointerUse::of(at) {
                _ if at.user.is_volatile() => return None,
                PointerUse::Offset(gep) => pending.extend(f.code.uses(gep)),
                PointerUse::Access(access) => {
                    readers.loads.push(access.as_load().filter(|&it| can_read_original(it))?)
                }
                PointerUse::CopyFrom(copy) => readers.passed.push((copy.into(), at.operand)),
                PointerUse::Call(call) if needed.is_some() => {
                    readers.passed.push((call, at.operand))
                }
                PointerUse::Call(call) if call.callee()?.copied_type(at.operand).is_some() => {
                    readers.align = stated
                }
                _ => return None,
            }
            readers.align = readers.align.max(needed.map_or(Align::ONE, |it| it.min(stated)));
        }
        None
    }
}

/// The front end has counted the registers that are left for variadic arguments. A coroutine outlives its call,
/// and a `musttail` call must have its function's signature.
fn can_change_signature(f: &Function<'_>) -> bool {
    f.setting.may_reshape_accesses()
        && !f.as_global().signature().is_variadic
        && !f.as_global().is_interrupt_handler()
        && !f.as_global().has_attribute(AttributeSite::Function, "presplitcoroutine")
        && f.flow.blocks().all(|block| block.must_tail_call().is_none())
}

/// An invariant load cannot: the copy never changes, but the original may after the call.
fn can_read_original(load: Load<'_>) -> bool {
    let info = load.info();
    load.is_simple() && !info.is_invariant && !info.is_in_invariant_group
}
