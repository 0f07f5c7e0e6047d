//! Gives each version a block, and leads the edges between them. A block's first version is the block itself.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::machine::Machine;
use super::product::{Product, Route, VersionId};
use passes_kit::analysis::dead_code::tidy;
use passes_kit::analysis::ssa::repair_after_cloning;
use passes_kit::ir::{Block, Copies, Function, Inst, Intrinsic, Kind, MetadataKind, Phi, Value};

/// The hints that state something of a loop, and do not just ask for a transformation.
const CLAIMS: [&str; 2] = ["llvm.loop.parallel_accesses", "llvm.loop.mustprogress"];

pub fn apply<'f>(f: &mut Function<'f>, plans: &[(Machine<'f>, Product<'f>)]) {
    if plans.is_empty() {
        return;
    }
    let (mut copied, mut constants, mut leftovers) = (Vec::new(), Vec::new(), Vec::new());
    for (machine, product) in plans {
        drop_claims_on_trips(f, machine);
        let mut edit = Edit::begin(f, machine, product);
        edit.lead_edges(f);
        edit.fill_phis(f);
        for (id, version) in product.versions.iter() {
            let own = version
                .known
                .iter()
                .filter(|it| it.0.as_inst().is_some_and(|it| it.block() == version.block));
            constants.extend(own.map(|&(phi, constant)| (edit.value_in(id, phi), constant)));
        }
        leftovers.extend(edit.conditions);
        let blocks = machine.body.blocks.iter();
        copied.extend(blocks.filter_map(|&block| Some((vec![block], edit.copies.remove(&block)?))));
    }
    copied.retain(|(_, copies)| !copies.is_empty());
    f.code
        .withdraw_distant_records(&copied.iter().map(|(blocks, _)| blocks[0]).collect::<Vec<_>>());
    repair_after_cloning(f, &copied);
    for (phi, constant) in constants {
        f.code.replace(phi.as_inst().expect("it is a phi"), constant);
    }
    tidy(f, leftovers);
}

/// The new cycles are not the old loops. A latch may come to close another, and one trip of a new loop may hold
/// two of an old one, which must not share an alias scope that was declared for one.
fn drop_claims_on_trips<'f>(f: &mut Function<'f>, machine: &Machine<'f>) {
    for latch in machine.body.blocks.iter().map(|block| block.terminator()) {
        if CLAIMS.iter().any(|claim| latch.has_loop_hint(claim)) {
            f.code.set_loop_hints(latch, latch, &CLAIMS, &[]);
        }
    }
    let declares = |inst: Inst<'f>| matches!(inst.kind(), Kind::Call(it) if it.intrinsic() == Intrinsic::ScopeDeclaration);
    if machine.body.instructions().any(declares) {
        machine
            .body
            .instructions()
            .for_each(|inst| f.code.drop_metadata(inst, MetadataKind::AliasScopes));
    }
}

/// A version's block, with the number of its copies among those of the original.
#[derive(Clone, Copy)]
struct Home<'f> {
    block: Block<'f>,
    copy: Option<usize>,
}

struct Edit<'a, 'f> {
    machine: &'a Machine<'f>,
    product: &'a Product<'f>,
    homes: PrimaryMap<VersionId, Home<'f>>,
    copies: FxHashMap<Block<'f>, Vec<Copies<'f>>>,
    /// The entries that each phi of the loop had.
    entries: FxHashMap<Phi<'f>, FxHashMap<Block<'f>, Value<'f>>>,
    /// The version for which a block leaves: its own, or that whose fork it holds.
    owners: FxHashMap<Block<'f>, VersionId>,
    /// Those of the branches that have gone.
    conditions: Vec<Value<'f>>,
}

impl<'a, 'f> Edit<'a, 'f> {
    fn begin(f: &mut Function<'f>, machine: &'a Machine<'f>, product: &'a Product<'f>) -> Self {
        for (_, route) in product.versions.values().flat_map(|it| &it.routes) {
            freeze_forks(f, route);
        }
        let phis = machine.body.blocks.iter().flat_map(|block| block.phis());
        let entries = phis.map(|phi| (phi, phi.incoming().into_iter().collect())).collect();
        let (mut homes, mut copies) =
            (PrimaryMap::new(), FxHashMap::<_, Vec<Copies<'f>>>::default());
        for block in product.versions.values().map(|it| it.block) {
            let Some(earlier) = copies.get_mut(&block) else {
                copies.insert(block, Vec::new());
                homes.push(Home { block, copy: None });
                continue;
            };
            let copy = f.draft_copies(&[block], block, ".threaded");
            homes.push(Home { block: copy.block(block), copy: Some(earlier.len()) });
            earlier.push(copy);
        }
        let owners = homes.iter().map(|(id, home): (_, &Home<'f>)| (home.block, id)).collect();
        Self { machine, product, homes, copies, entries, owners, conditions: Vec::new() }
    }

    /// A value as a version has it at its end, if that defines it. Any other is left to the repair of SSA form.
    fn value_in(&self, id: VersionId, value: Value<'f>) -> Value<'f> {
        let copies = &self.copies[&self.product.versions[id].block];
        self.homes[id].copy.map_or(value, |copy| copies[copy].value(value))
    }

    fn lead_edges(&mut self, f: &mut Function<'f>) {
        let (product, header) = (self.product, self.machine.body.header);
        for (&from, &start) in self.machine.entrances.iter().zip(&product.starts) {
            redirect(f, from, &FxHashMap::from_iter([(header, self.homes[start].block)]));
        }
        for (id, version) in product.versions.iter() {
            let own = self.homes[id].block;
            let mut targets = FxHashMap::default();
            for (to, route) in &version.routes {
                // The copy of a block that leads to itself leads to the copy.
                let present = if *to == version.block { own } else { *to };
                targets.insert(present, self.target(f, id, *to, route));
            }
            // A decided version has just one route.
            match targets.values().next() {
                Some(&target) if version.is_decided => {
                    self.conditions.extend(own.terminator().branch_condition());
                    f.set_jump(own, target);
                }
                _ => redirect(f, own, &targets),
            }
        }
    }

    /// The block at which a route begins.
    fn target(
        &mut self,
        f: &mut Function<'f>,
        from: VersionId,
        to: Block<'f>,
        route: &Route<'f>,
    ) -> Block<'f> {
        match route {
            Route::Exit => to,
            Route::To(version) => self.homes[*version].block,
            Route::Fork(select, arms) => {
                let [if_true, if_false] = arms.each_ref().map(|arm| self.target(f, from, to, arm));
                let fork = f.draft_block(if_true, "fork", (*select).into());
                f.set_jump(fork, if_false);
                f.add_branch(fork, self.value_in(from, select.condition()), if_true);
                select
                    .branch_weights()
                    .into_iter()
                    .for_each(|it| f.code.set_branch_weights(fork, it));
                self.owners.insert(fork, from);
                fork
            }
        }
    }

    fn fill_phis(&self, f: &mut Function<'f>) {
        for (id, version) in self.product.versions.iter() {
            for (original, phi) in version.block.phis().zip(self.homes[id].block.phis()) {
                let old = &self.entries[&original];
                let entry = |(from, _)| match self.owners.get(&from) {
                    Some(&owner) => {
                        (from, self.value_in(owner, old[&self.product.versions[owner].block]))
                    }
                    None => (from, old[&from]),
                };
                f.code.set_entries(phi, phi.incoming().into_iter().map(entry));
            }
        }
    }
}

/// A select on poison is only poison, but a branch on it is undefined. The selects of its block must agree
/// with the branch.
fn freeze_forks<'f>(f: &mut Function<'f>, route: &Route<'f>) {
    let Route::Fork(select, arms) = route else { return };
    let condition = select.condition();
    if !condition.is_well_defined() {
        let uses = select.block().instructions().filter(|it| it.can_insert_before());
        let users: Vec<_> = uses.filter(|it| it.operands().any(|it| it == condition)).collect();
        let frozen = f.code.before(users[0]).freeze(condition);
        for user in users {
            f.code.replace_operands(user, condition, frozen);
        }
    }
    arms.iter().for_each(|arm| freeze_forks(f, arm));
}

fn redirect<'f>(f: &mut Function<'f>, from: Block<'f>, targets: &FxHashMap<Block<'f>, Block<'f>>) {
    for (edge, old) in from.successors().into_iter().enumerate() {
        if let Some(&new) = targets.get(&old).filter(|&&new| new != old) {
            f.redirect_edge(from, edge, new);
        }
    }
}
