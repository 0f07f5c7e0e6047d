//! Follows pointers by their constant offsets: forwards to loads, and back through arguments to objects.

use passes_kit::analysis::calls::Callers;
use passes_kit::ir::{Kind, Load, Module, Use, Value};

/// The budget: through how many arguments a pointer is traced back, and to how many places.
const MOST_ORIGINS: usize = 16;
/// The budget: how many calls are read for that.
const MOST_SITES: usize = 64;
/// The budget: through how many `getelementptr`s an address is followed.
const MOST_STEPS: usize = 8;

/// A pointer, and so many bytes from it.
pub type Spot<'m> = (Value<'m>, i64);

#[derive(Clone, Copy)]
pub struct Tracer<'a, 'm> {
    pub module: &'a Module<'m>,
    pub callers: &'a Callers<'m>,
}

impl<'m> Tracer<'_, 'm> {
    /// A pointer without its constant offsets.
    fn spot(&self, pointer: Value<'m>) -> Spot<'m> {
        let step = |&(pointer, sum): &Spot<'m>| {
            let (base, offset) = pointer.as_offset(self.module.layout)?;
            Some((base, sum.checked_add(offset)?))
        };
        std::iter::successors(Some((pointer, 0)), step)
            .take(MOST_STEPS)
            .last()
            .unwrap_or((pointer, 0))
    }

    /// How far an operand is from the start of a variable.
    pub fn offset_in(&self, variable: Value<'m>, at: Use<'m>) -> Option<i64> {
        let (base, offset) = self.spot(at.user.operand(at.operand));
        (base == variable).then_some(offset)
    }

    /// The loads at constant offsets from these uses of a pointer, each of which is at the offset given.
    pub fn loads_among(&self, mut pending: Vec<(Use<'m>, i64)>) -> Vec<(Load<'m>, i64)> {
        let mut loads = Vec::new();
        while let Some((at, offset)) = pending.pop() {
            match at.user.kind() {
                Kind::Load(load) if !load.is_volatile() && load.ty().has_fixed_size() => {
                    loads.push((load, offset))
                }
                Kind::Gep(gep) if let Some(sum) = self.offset_after(gep.into(), Some(offset)) => {
                    pending.extend(self.module.uses(gep).into_iter().map(|at| (at, sum)));
                }
                _ => {}
            }
        }
        loads
    }

    /// The offset of a `getelementptr` whose base has this one.
    pub fn offset_after(&self, gep: Value<'m>, offset: Option<i64>) -> Option<i64> {
        offset?.checked_add(gep.as_offset(self.module.layout)?.1)
    }

    /// Every place in an object to which an argument may point.
    pub fn origins(&self, argument: Value<'m>) -> Option<Vec<Spot<'m>>> {
        let (mut seen, mut next, mut origins) = (vec![(argument, 0_i64)], 0, Vec::new());
        let mut budget = MOST_SITES;
        while let Some(&(pointer, offset)) = seen.get(next) {
            next += 1;
            let Some((function, number)) = pointer.as_argument() else {
                let is_object =
                    pointer.as_variable().is_some() || matches!(pointer.kind(), Kind::Alloca(_));
                origins.push(is_object.then_some((pointer, offset))?);
                continue;
            };
            let sites =
                self.callers.all_sites(function).filter(|_| function.takes_as_passed(number))?;
            budget = budget.checked_sub(sites.len())?;
            for call in sites {
                let (base, more) = self.spot(call.operand(number));
                let spot = (base, offset.checked_add(more)?);
                if !seen.contains(&spot) {
                    seen.push((seen.len() < MOST_ORIGINS).then_some(spot)?);
                }
            }
        }
        Some(origins)
    }
}
