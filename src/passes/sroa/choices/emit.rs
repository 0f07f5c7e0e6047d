//! Builds an access for each alternative, and joins what they load.

use super::plan::{Alternatives, Site};
use crate::llvm::{Access, Block, Function, Inst, Value};

/// Returns the loaded value, or `None` for a store.
pub fn before<'f>(
    f: &mut Function<'f>,
    access: Access<'f>,
    alternatives: &Alternatives<'f>,
) -> Option<Value<'f>> {
    Emitter { f, access }.emit(alternatives, Site::of(access))
}

struct Emitter<'a, 'f> {
    f: &'a mut Function<'f>,
    access: Access<'f>,
}

impl<'f> Emitter<'_, 'f> {
    fn emit(&mut self, alternatives: &Alternatives<'f>, site: Site<'f>) -> Option<Value<'f>> {
        match *alternatives {
            Alternatives::One { base, offset, .. } => {
                let b = self.f.code.before(site.before);
                let load = b.access_like(self.access, b.offset(base, offset)).as_load()?;
                if !site.is_certain {
                    self.f.code.make_speculative(load);
                }
                Some(load.into())
            }
            Alternatives::Either { origin, condition, ref arms } if alternatives.are_safe() => {
                let [if_true, if_false] =
                    arms.each_ref().map(|arm| self.emit(arm, site.speculative()));
                Some(self.f.code.before(site.before).select_like(
                    origin,
                    condition,
                    [if_true?, if_false?],
                ))
            }
            Alternatives::Either { origin, mut condition, ref arms } => {
                // To select on `undef` is fine, but to branch on it is undefined.
                if !condition.is_well_defined() {
                    condition = self.f.code.before(site.before).freeze(condition);
                }
                let exits = self.f.make_diamond(site.before, condition, origin);
                let values = [0, 1].map(|arm| {
                    (exits[arm], self.emit(&arms[arm], Site { before: exits[arm], ..site }))
                });
                self.join(site.before.block(), &values)
            }
            Alternatives::Merge { phi, ref arms } => {
                let mut values: Vec<(Inst<'f>, _)> = Vec::new();
                for (exit, arm) in arms {
                    // Two edges from one block must bring the same value.
                    let known = values
                        .iter()
                        .find(|(other, _)| *other == exit.before)
                        .map(|&(_, value)| value);
                    values.push((exit.before, known.unwrap_or_else(|| self.emit(arm, *exit))));
                }
                self.join(phi.block(), &values)
            }
        }
    }

    /// The phi of what was loaded before each of these terminators.
    fn join(
        &mut self,
        block: Block<'f>,
        values: &[(Inst<'f>, Option<Value<'f>>)],
    ) -> Option<Value<'f>> {
        let phi = self.f.code.add_phi(block, self.access.as_load()?.ty(), values.len());
        for &(exit, value) in values {
            self.f.code.add_incoming(phi, exit.block(), value?);
        }
        Some(phi.into())
    }
}
