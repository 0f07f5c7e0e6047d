//! Holds the placement of phis against the textbook definition, on random graphs.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use passes_ir::testing::{ByName, edit};
use passes_ir::{BlockId, Dominators, Graph, Kind};

const BLOCKS: usize = 12;

/// Each block's accesses (true for a store) and its successors, which may make any graph at all.
fn function(blocks: &[(Vec<bool>, Vec<usize>)]) -> String {
    let mut ir = "define void @f(i32 %x) {\n%v = alloca i32\nbr label %b0\n".to_owned();
    for (block, (accesses, successors)) in blocks.iter().enumerate() {
        ir += &format!("b{block}:\n");
        for (index, &is_store) in accesses.iter().enumerate() {
            ir += &match is_store {
                true => format!("store i32 {}, ptr %v\n", 10 * block + index),
                false => format!("%l{block}.{index} = load i32, ptr %v\n"),
            };
        }
        let cases =
            successors.iter().enumerate().map(|(case, to)| format!("i32 {case}, label %b{to} "));
        ir += &format!("switch i32 %x, label %exit [{}]\n", cases.collect::<String>());
    }
    ir + "exit:\nret void\n}"
}

/// Grows a set until `step` adds nothing.
fn closure(
    mut set: BTreeSet<BlockId>,
    step: impl Fn(&BTreeSet<BlockId>) -> Vec<BlockId>,
) -> BTreeSet<BlockId> {
    loop {
        let before = set.len();
        set.extend(step(&set));
        if set.len() == before {
            return set;
        }
    }
}

/// The blocks in the iterated frontier of the writers at which the variable is live.
fn pruned_sites(graph: &Graph<'_>, tree: &Dominators) -> BTreeSet<BlockId> {
    let reachable = || graph.post_order().iter().copied();
    let kinds = |block| graph.block(block).instructions().map(Inst::kind);
    let writes = |block| kinds(block).any(|kind| matches!(kind, Kind::Store(_)));
    let in_frontier = |of, block| {
        let leaves = graph.predecessors(block).iter().any(|&from| tree.dominates(of, from));
        leaves && (of == block || !tree.dominates(of, block))
    };
    let frontier = closure(BTreeSet::new(), |found| {
        let sources = || reachable().filter(|&block| writes(block) || found.contains(&block));
        reachable().filter(|&block| sources().any(|of| in_frontier(of, block))).collect()
    });
    let exposed = reachable().filter(|&block| matches!(kinds(block).next(), Some(Kind::Load(_))));
    let live = closure(exposed.collect(), |live| {
        let passes_on = |block| graph.successors(block).iter().any(|next| live.contains(next));
        reachable().filter(|&block| !writes(block) && passes_on(block)).collect()
    });
    &frontier & &live
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: 1000,
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn phis_go_exactly_where_pruned_ssa_has_them(
        blocks in vec((vec(any::<bool>(), 0..3), vec(0..BLOCKS, 1..3)), BLOCKS)
    ) {
        edit(&function(&blocks), |f| {
            let Kind::Alloca(home) = f.inst("v").kind() else { panic!("no alloca") };
            let events = f.code.uses(home).map(|at| match at.user.kind() {
                Kind::Load(load) => Event::Load(load),
                Kind::Store(store) => Event::Store(store),
                _ => panic!("no access"),
            });
            let variable = Variable { home, ty: home.allocated_type(), events: events.collect() };
            let (graph, tree) = (f.flow.graph(), f.flow.dominators());
            let plan = reaching::plan(&f.flow, &mut Frontiers::new(graph, tree), &variable);

            let sites: BTreeSet<_> = plan.phis.iter().map(|phi| graph.id(phi.block)).collect();
            assert_eq!(sites, pruned_sites(graph, tree));
            assert_eq!(plan.phis.len(), sites.len());
            assert_eq!(plan.loads.len(), variable.loads().count());
            plan.apply(f, &variable, |_, _| ());
        });
    }
}
