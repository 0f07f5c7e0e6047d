//! Builds the tests before a loop. This file computes the values that the loop will have in its first
//! trip, and `room` tests how far they may move from there.

mod room;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::versioning::nest::Nest;
use crate::versioning::nest::loads::{EarlyLoads, Safety};
use passes_kit::analysis::arithmetic::integer_width;
use passes_kit::analysis::conditions::Literal;
use passes_kit::analysis::versioning::Versions;
use passes_kit::ir::{Builder, Function, Inst, Kind, Value};
pub use room::{Direction, RoomTests};

/// The chain of tests before a loop, while it is being built.
pub struct Prologue<'a, 'f> {
    pub f: &'a mut Function<'f>,
    pub nest: &'a Nest<'a, 'f>,
    early_loads: &'a EarlyLoads<'f>,
    pub versions: Versions<'f>,
    copies: FxHashMap<Inst<'f>, Value<'f>>,
    numbers: FxHashMap<Value<'f>, Value<'f>>,
    tested: FxHashSet<Literal<'f>>,
    /// The loop's loads that are now made before it, each with its copy.
    loads: Vec<(Inst<'f>, Value<'f>)>,
}

impl<'a, 'f> Prologue<'a, 'f> {
    /// `nest` may be the fallback or the fast copy, since [`Versions::fast`] maps the copy's own values
    /// to themselves.
    pub fn new(
        f: &'a mut Function<'f>,
        nest: &'a Nest<'a, 'f>,
        early_loads: &'a EarlyLoads<'f>,
        versions: Versions<'f>,
    ) -> Self {
        let (copies, numbers, tested, loads) = Default::default();
        Self { f, nest, early_loads, versions, copies, numbers, tested, loads }
    }

    /// Has the fast copy use the loads that are now made before it.
    pub fn finish(self) -> Versions<'f> {
        for (load, hoisted) in self.loads {
            self.f.code.replace(self.versions.fast.inst(load), hoisted);
        }
        self.versions
    }

    pub fn builder(&mut self) -> Builder<'_, 'f> {
        self.versions.builder(self.f)
    }

    pub fn require(&mut self, condition: Value<'f>) {
        self.versions.require(self.f, Literal { condition, holds: true });
    }

    /// Tests that a condition holds in the first trip.
    pub fn require_at_first(&mut self, part: Literal<'f>) {
        if !self.tested.insert(part) {
            return;
        }
        let is_whole =
            |it: &(_, [Value<'f>; 2])| integer_width(it.1[0].ty(), self.f.layout).is_some();
        let (condition, holds) = match part.comparison().filter(is_whole) {
            Some((predicate, operands)) if self.nest.body.definition(part.condition).is_some() => {
                let [left, right] = operands.map(|operand| self.first_number(operand));
                (self.builder().compare(predicate, left, right), true)
            }
            _ => (self.first_number(part.condition), part.holds),
        };
        self.versions.require(self.f, Literal { condition, holds });
    }

    /// A value of the first trip, as an integer that is neither poison nor `undef`. Where it would be, the loop has
    /// undefined behaviour once it branches on that value, so any will do.
    pub fn first_number(&mut self, value: Value<'f>) -> Value<'f> {
        let first = self.first(value);
        if let Some(&known) = self.numbers.get(&first) {
            return known;
        }
        let b = self.builder();
        let number = b.freeze(match first.ty() {
            ty if ty.is_aggregate() => b.extract_member(first, 0),
            ty if ty.is_pointer() => b.pointer_cast(first, b.layout.int(b.layout.bits(ty))),
            _ => first,
        });
        self.numbers.insert(first, number);
        number
    }

    fn first(&mut self, value: Value<'f>) -> Value<'f> {
        let Some(inst) = self.nest.body.definition(value) else { return value };
        if let Some(&known) = self.copies.get(&inst) {
            return known;
        }
        let copy = match inst.kind() {
            Kind::Phi(phi) => {
                let mut entries = phi.incoming().into_iter();
                let start =
                    entries.find(|&(from, _)| !self.nest.body.leads_back(from, phi.block()));
                self.first(start.expect("its loop is entered").1)
            }
            _ => self.copy(inst),
        };
        self.copies.insert(inst, copy);
        copy
    }

    fn copy(&mut self, inst: Inst<'f>) -> Value<'f> {
        let EarlyLoads { guards, loads } = self.early_loads;
        let guarded = loads
            .get(&inst)
            .and_then(|&it| if let Safety::Guarded(count) = it { Some(count) } else { None });
        guards[..guarded.unwrap_or(0)].iter().for_each(|&guard| self.require_at_first(guard));
        let operands: SmallVec<[_; 4]> =
            inst.operands().map(|operand| self.first(operand)).collect();
        let copy = self.f.code.add_copy(inst, &operands, self.versions.point());
        if guarded.is_none() {
            self.f.code.drop_ub_implying(copy);
        }
        if let Kind::Load(_) = inst.kind() {
            self.loads.push((inst, copy.into()));
            return copy.into();
        }
        // A check that the first trip does not come to says nothing of that trip's overflows.
        self.f.code.drop_annotations(copy);
        let simpler = self.f.target.simplify(copy, &operands);
        simpler.inspect(|_| self.f.code.erase(copy)).unwrap_or(copy.into())
    }
}
