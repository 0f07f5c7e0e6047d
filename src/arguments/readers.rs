//! The callee's side: all that it does with its copy is to read it.

use super::{Parameter, References};
use passes_kit::analysis::pointers::PointerUse;
use passes_kit::ir::{Access, Align, AttributeSite, Call, Inst, Kind, LLVM_MAJOR, Module, Use};

/// The budget: how many uses of the copy are looked at.
const MOST_USES: usize = 512;

pub struct Readers<'m> {
    loads: Vec<Access<'m>>,
    /// Where it is the source of a `memcpy`, or the argument of a reference.
    passed: Vec<(Call<'m>, u32)>,
    /// The least with which they can do.
    pub align: Align,
}

impl<'m> Readers<'m> {
    /// `None` if the function may write the copy, or tell it from the original.
    pub fn of(
        module: &Module<'m>,
        Parameter { function, number, .. }: Parameter<'m>,
        references: &References<'m>,
    ) -> Option<Self> {
        let (layout, argument) = (module.layout, module.arguments(function)[number as usize]);
        let has = |name| function.has_attribute(AttributeSite::Function, name);
        let hands_on =
            |inst: Inst<'m>| matches!(inst.kind(), Kind::Call(call) if call.is_must_tail());
        // A coroutine outlives its call, and a `musttail` call must have its function's signature.
        if has("presplitcoroutine")
            || !module.read(function).setting.may_reshape_accesses()
            || module.blocks(function).into_iter().flat_map(|it| it.instructions()).any(hands_on)
        {
            return None;
        }
        let (stated, natural) =
            (argument.known_alignment(layout), layout.align(function.copied_type(number)?));
        let mut readers =
            Self { loads: Vec::new(), passed: Vec::new(), align: natural.min(stated) };
        let mut pending: Vec<Use<'m>> = module.uses(argument);
        for _ in 0..MOST_USES {
            let Some(at) = pending.pop() else { return Some(readers) };
            match PointerUse::of(at) {
                _ if at.user.is_volatile() => return None,
                PointerUse::Offset(gep) => pending.extend(module.uses(gep)),
                PointerUse::Access(load) if !load.is_store() && load.is_simple() => {
                    readers.loads.push(load)
                }
                PointerUse::CopyFrom(copy) => readers.passed.push((copy.into(), at.operand)),
                PointerUse::Call(call) => match references.get(&(call.callee()?, at.operand)) {
                    Some(&needed) => {
                        readers.align = readers.align.max(needed.min(stated));
                        readers.passed.push((call, at.operand));
                    }
                    None if call.callee()?.copied_type(at.operand).is_some() => {
                        readers.align = stated
                    }
                    None => return None,
                },
                _ => return None,
            }
        }
        None
    }

    pub fn accept_reference(
        &self,
        module: &mut Module<'m>,
        Parameter { function, number, .. }: Parameter<'m>,
    ) {
        let is_less_aligned =
            self.align < module.arguments(function)[number as usize].known_alignment(module.layout);
        let site = AttributeSite::Parameter(number);
        // A copy may be written, and is of no further use afterwards.
        for name in
            ["byval", "writable"].into_iter().chain((LLVM_MAJOR >= 21).then_some("dead_on_return"))
        {
            module.remove_attribute(function, site, name);
        }
        module.add_attribute(function, site, "captures(none)");
        if !is_less_aligned {
            return;
        }
        module.remove_attribute(function, site, "align");
        module.edit(function, |f| {
            for &load in &self.loads {
                f.code.set_alignment(f.import(load), load.address().align.min(self.align));
            }
            for &(call, operand) in &self.passed {
                f.code.remove_call_attribute(
                    f.import(call),
                    AttributeSite::Parameter(operand),
                    "align",
                );
            }
        });
    }
}
