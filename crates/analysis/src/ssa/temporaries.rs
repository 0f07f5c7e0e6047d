//! Variables that a pass makes for itself: it reads and writes them freely, and then has them put
//! into SSA form.

use smallvec::SmallVec;

use super::{Event, Variable, plan};
use passes_ir::{Align, Function, Inst, Phi, Type, Value};

impl<'f> Variable<'f> {
    /// A variable in a new alloca, which [`promote_temporaries`] removes again.
    pub fn temporary(f: &mut Function<'f>, ty: Type<'f>) -> Self {
        let top = f.flow.entry().terminator();
        let home = f.code.before(top).alloca(ty, Align::ONE, None);
        Self { home, ty, events: SmallVec::new() }
    }

    /// Adds a load of it just before `point`.
    pub fn read(&mut self, f: &mut Function<'f>, point: Inst<'f>) -> Value<'f> {
        let load = f.code.before(point).load(self.ty, self.home.address());
        self.events.push(Event::Load(load));
        load.into()
    }

    /// Adds a store to it just before `point`.
    pub fn write(&mut self, f: &mut Function<'f>, value: Value<'f>, point: Inst<'f>) {
        self.events.push(Event::Store(f.code.before(point).store(value, self.home.address())));
    }
}

/// What [`promote_temporaries`] leaves to be cleared up.
#[derive(Default)]
#[non_exhaustive]
pub struct Promoted<'f> {
    /// The phis that were added. Some may have been erased again.
    pub phis: Vec<Phi<'f>>,
    /// The instructions whose values were written, and may now be unused.
    pub written: Vec<Inst<'f>>,
}

/// Replaces each read of these [temporaries](Variable::temporary) by its value, and erases them.
pub fn promote_temporaries<'f>(f: &mut Function<'f>, variables: Vec<Variable<'f>>) -> Promoted<'f> {
    let mut promoted = Promoted::default();
    for (variable, plan) in variables.iter().zip(plan(&f.flow, variables.iter())) {
        plan.apply(f, variable, |_, phis| promoted.phis.extend_from_slice(phis));
    }
    for variable in variables {
        for store in variable.stores() {
            promoted.written.extend(store.value().as_inst());
            f.code.erase(store);
        }
        f.code.erase(variable.home);
    }
    promoted
}
