//! Builds an access for each alternative, and joins what they load.

use rustc_hash::FxHashMap;

use super::plan::{Alternatives, Site};
use crate::sroa::specialise;
use passes_kit::ir::MetadataKind;
use passes_kit::ir::{Access, Block, Function, Inst, Use, Value};

/// For each load that has become a select, what it read at each base and offset.
#[derive(Default)]
pub struct Loaded<'f>(FxHashMap<(Inst<'f>, Value<'f>, i64), Value<'f>>);

/// Returns the loaded value, or `None` for a store.
pub fn before<'f>(
    f: &mut Function<'f>,
    access: Access<'f>,
    alternatives: &Alternatives<'f>,
    loaded: &mut Loaded<'f>,
) -> Option<Value<'f>> {
    Emitter { f, access, loaded }.emit(alternatives, Site::of(access))
}

struct Emitter<'a, 'f> {
    f: &'a mut Function<'f>,
    access: Access<'f>,
    loaded: &'a mut Loaded<'f>,
}

impl<'f> Emitter<'_, 'f> {
    fn emit(&mut self, alternatives: &Alternatives<'f>, site: Site<'f>) -> Option<Value<'f>> {
        match *alternatives {
            Alternatives::One { base, offset, .. } => {
                let b = self.f.code.before(site.before);
                let copy = b.access_like(self.access, b.offset(base, offset));
                let Some(load) = copy.as_load() else {
                    self.specialise(copy, base, offset);
                    return None;
                };
                if !site.is_certain {
                    self.f.code.drop_ub_implying(load);
                }
                if site.is_above_phi {
                    self.f.code.drop_metadata(load, MetadataKind::AccessGroups);
                }
                if site.before == self.access.into() {
                    self.loaded.0.insert((site.before, base, offset), load.into());
                }
                Some(load.into())
            }
            Alternatives::Known(value) => Some(value),
            Alternatives::Either { origin, condition, ref arms } if alternatives.are_safe() => {
                let [if_true, if_false] =
                    arms.each_ref().map(|arm| self.emit(arm, site.speculative()));
                Some(self.f.code.before(site.before).select(
                    condition,
                    [if_true?, if_false?],
                    Some(origin),
                ))
            }
            Alternatives::Either { origin, mut condition, ref arms } => {
                // To select on `undef` is fine, but to branch on it is undefined.
                if !condition.is_well_defined() {
                    condition = self.f.code.before(site.before).freeze(condition);
                }
                let exits = self.f.make_diamond(site.before, condition, Some(origin));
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

    /// Where this store goes to `base + offset`, a load through the same pointer came from there.
    fn specialise(&mut self, store: Access<'f>, base: Value<'f>, offset: i64) {
        let (pointer, Loaded(loaded)) = (self.access.pointer(), &*self.loaded);
        let known = |load: Inst<'f>| {
            loaded.get(&(load, base, offset)).copied().filter(|_| load.operand(0) == pointer)
        };
        if let Some(value) =
            specialise::value(&mut self.f.code, store.operand(0), store.into(), &known)
        {
            self.f.code.set_operand(Use { user: store.into(), operand: 0 }, value);
        }
    }

    /// The phi of what was loaded before each of these terminators.
    fn join(
        &mut self,
        block: Block<'f>,
        values: &[(Inst<'f>, Option<Value<'f>>)],
    ) -> Option<Value<'f>> {
        let phi = self.f.code.add_phi(block, self.access.as_load()?.ty());
        let entries = values.iter().filter_map(|&(exit, value)| Some((exit.block(), value?)));
        self.f.code.set_entries(phi, entries);
        Some(phi.into())
    }
}
