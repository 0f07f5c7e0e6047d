//! Carries out promotions. Each register, and each flag, is first a temporary variable.

use super::congruent_phis;
use super::plan::{Promotion, Source};
use crate::dead_code::erase_unused;
use crate::points::EdgeSplits;
use crate::ssa::{Promoted, Variable, promote_temporaries};
use passes_ir::{Access, Address, Align, Function, Inst, MetadataKind, Predicate, Value};

/// Applies plans that were [chosen](super::choose) together, or for disjoint loops. It
/// keeps preheaders and the dominator trees, but not LCSSA form.
pub fn apply<'f>(f: &mut Function<'f>, plans: &[Promotion<'f>]) {
    let (mut splits, mut reads) = (EdgeSplits::default(), Vec::new());
    let mut editors: Vec<_> = plans.iter().map(|plan| Editor::new(f, plan)).collect();
    // One loop's exit may be another's entry, so the write-backs go first.
    for editor in &mut editors {
        for write_back in editor.plan.write_backs.iter().flatten() {
            let point = splits.insertion_point(f, write_back.point);
            editor.write_back(f, write_back.is_conditional, point);
        }
    }
    for editor in &mut editors {
        for &(point, source) in editor.plan.entries.iter().chain(&editor.plan.reloads) {
            let point = splits.insertion_point(f, point);
            editor.fill(f, source, point);
        }
        reads.extend(editor.follow_accesses(f));
    }
    // One plan may use a load that another replaces, so none is replaced until all are added.
    for (load, value) in reads {
        f.code.replace_uses(load, value);
    }
    let mut leftovers = Vec::new();
    for plan in plans {
        for &access in plan.field.accesses.iter().filter(|it| !it.is_store() || plan.sinks_stores())
        {
            leftovers.extend(access.pointer().as_inst());
            f.code.erase(access);
        }
    }
    let variables = editors.into_iter().flat_map(|it| [it.register].into_iter().chain(it.flag));
    let Promoted { phis, written } = promote_temporaries(f, variables.collect());
    congruent_phis::merge(f, phis);
    erase_unused(f, [leftovers, written].concat(), |_| true);
}

struct Editor<'a, 'f> {
    plan: &'a Promotion<'f>,
    register: Variable<'f>,
    /// Whether there has been a store since the last write-back.
    flag: Option<Variable<'f>>,
}

impl<'a, 'f> Editor<'a, 'f> {
    fn new(f: &mut Function<'f>, plan: &'a Promotion<'f>) -> Self {
        // In a vectorised loop, a flag of the field's own width shares its masks.
        let ty = plan.field.ty;
        let flag_type = if ty.is_int() && ty.int_bits() <= Some(64) { ty } else { f.layout.bool() };
        let flag = plan.needs_flag().then(|| Variable::temporary(f, flag_type));
        Self { plan, register: Variable::temporary(f, ty), flag }
    }

    fn fill(&mut self, f: &mut Function<'f>, source: Source<'f>, point: Inst<'f>) {
        let value = match source {
            Source::Value(value) => value,
            Source::Load(align) => {
                let from = self.address(f, align, point);
                let load = f.code.before(point).load(self.plan.field.ty, from);
                self.tag(f, load.into());
                load.into()
            }
        };
        self.register.write(f, value, point);
        self.clear_flag(f, point);
    }

    fn write_back(&mut self, f: &mut Function<'f>, is_conditional: bool, after: Inst<'f>) {
        let mut point = after;
        if let Some(flag) = self.flag.as_mut().filter(|_| is_conditional) {
            let (value, zero) = (flag.read(f, point), flag.ty.zero());
            let is_set = f.code.before(point).compare(Predicate::NotEqual, value, zero);
            [point, _] = f.make_diamond(point, is_set, None);
        }
        let stores = self.plan.field.accesses.iter().filter(|access| access.is_store());
        let align = stores.map(|store| store.address().align).min().expect("there is a store");
        let (value, to) = (self.register.read(f, point), self.address(f, align, point));
        let store = f.code.before(point).store(value, to);
        self.tag(f, store.into());
        self.clear_flag(f, after);
    }

    /// Has each store write the register too. Returns each load, with the register's value there.
    fn follow_accesses(&mut self, f: &mut Function<'f>) -> Vec<(Inst<'f>, Value<'f>)> {
        let mut reads = Vec::new();
        for &access in &self.plan.field.accesses {
            let point = access.into();
            match access.as_store() {
                Some(store) => {
                    self.register.write(f, store.value(), point);
                    if let Some(flag) = &mut self.flag {
                        // The vectoriser knows an `or` for a reduction, but not a constant.
                        let old = flag.read(f, point);
                        let set = f.code.before(point).or(old, old.ty().constant(1));
                        flag.write(f, set, point);
                    }
                }
                None => reads.push((point, self.register.read(f, point))),
            }
        }
        reads
    }

    fn clear_flag(&mut self, f: &mut Function<'f>, point: Inst<'f>) {
        if let Some(flag) = &mut self.flag {
            flag.write(f, flag.ty.zero(), point);
        }
    }

    fn address(&self, f: &mut Function<'f>, align: Align, point: Inst<'f>) -> Address<'f> {
        let place = self.plan.field.place;
        Address { pointer: f.code.before(point).offset(place.base, place.start), align }
    }

    fn tag(&self, f: &mut Function<'f>, access: Access<'f>) {
        if self.plan.keeps_tags {
            f.code.inherit_access_tags(access, self.plan.first_access(), 0);
            f.code.drop_metadata(access, MetadataKind::AccessGroups);
        }
    }
}
