//! Finds the definition that reaches each load, and with it the phis that are live.

use std::ops::Range;

use smallvec::SmallVec;

use super::frontier::Frontiers;
use super::{Event, Plan, PlannedPhi, Source, Variable};
use passes_ir::{BlockId, Dominators, Flow, Graph, Load};

/// A block that writes the variable, or that may need a phi for it, or both.
struct Site<'f> {
    block: BlockId,
    last_write: Option<Source<'f>>,
    phi: Merge,
}

#[derive(Clone, Copy, PartialEq)]
enum Merge {
    Impossible,
    Candidate,
    /// An index into [`Plan::phis`].
    Live(usize),
}

pub fn plan<'f>(
    flow: &Flow<'f>,
    frontiers: &mut Frontiers<'_>,
    variable: &Variable<'f>,
) -> Plan<'f> {
    let (graph, tree) = (flow.graph(), flow.dominators());
    let mut plan = Plan::default();
    let Summary { sites, exposed_loads, region } = summarise(graph, tree, variable, &mut plan);
    if exposed_loads.is_empty() {
        return plan;
    }

    let writers =
        sites.iter().map(|site| site.block).filter(|&block| region.contains(&tree.number(block)));
    let candidates = frontiers.iterated(writers, region.clone());
    let sites = with_candidates(tree, sites, candidates);

    let mut search =
        Search { graph, tree, nearest: nearest_sites(tree, &sites), sites, phis: Vec::new() };
    for (load, block) in exposed_loads {
        plan.loads.push((load, search.on_entry(block)));
    }
    // Filling in one phi may bring others to life.
    while let Some(&block) = search.phis.get(plan.phis.len()) {
        plan.phis.push(search.fill_phi(block));
    }
    plan
}

/// The writing blocks and the candidates for a phi, each once, in the order of the tree.
fn with_candidates<'f>(
    tree: &Dominators,
    mut sites: Vec<Site<'f>>,
    candidates: Vec<BlockId>,
) -> Vec<Site<'f>> {
    sites.extend(candidates.into_iter().map(|block| Site {
        block,
        last_write: None,
        phi: Merge::Candidate,
    }));
    // The sort is stable, so a block's write comes before its candidacy, and takes that over.
    sites.sort_by_key(|site| tree.number(site.block));
    sites.dedup_by(|later, first| {
        let is_same = later.block == first.block;
        if is_same {
            first.phi = later.phi;
        }
        is_same
    });
    sites
}

/// What each block does to the variable, seen from outside.
struct Summary<'f> {
    sites: Vec<Site<'f>>,
    /// The loads that come before any write in their block.
    exposed_loads: SmallVec<[(Load<'f>, BlockId); 8]>,
    /// The tree numbers of the blocks in which a phi could be live.
    region: Range<u32>,
}

/// Walks the events in dominator order, and settles each load that follows a write in its block.
fn summarise<'f>(
    graph: &Graph<'f>,
    tree: &Dominators,
    variable: &Variable<'f>,
    plan: &mut Plan<'f>,
) -> Summary<'f> {
    let mut events = SmallVec::<[_; 16]>::new();
    for &event in &variable.events {
        match (graph.id(event.inst().block()), event) {
            (block, _) if tree.is_reachable(block) => events.push((block, event)),
            (_, Event::Load(load)) => plan.loads.push((load, Source::Unreachable)),
            _ => {}
        }
    }
    events.sort_by(|(one, first), (other, second)| {
        tree.number(*one).cmp(&tree.number(*other)).then_with(|| first.inst().order(second.inst()))
    });

    let mut summary =
        Summary { sites: Vec::new(), exposed_loads: SmallVec::new(), region: 0..u32::MAX };
    for in_block in events.chunk_by(|(one, _), (other, _)| one == other) {
        let (block, mut last_write) = (in_block[0].0, None);
        for &(_, event) in in_block {
            match (event, last_write) {
                (Event::Load(load), Some(source)) => plan.loads.push((load, source)),
                (Event::Load(load), None) => summary.exposed_loads.push((load, block)),
                (Event::Store(store), _) => last_write = Some(Source::Store(store)),
                (Event::Reset(_), _) => last_write = Some(Source::Uninitialised),
            }
        }
        if last_write.is_some() {
            summary.sites.push(Site { block, last_write, phi: Merge::Impossible });
        }
    }
    // A write that dominates all else hides whatever happens outside its subtree.
    if let (Some(&(top, Event::Store(_) | Event::Reset(_))), Some(&(last, _))) =
        (events.first(), events.last())
        && tree.dominates(top, last)
    {
        summary.region = tree.number(top) + 1..tree.subtree(top).end;
    }
    summary
}

/// Cuts the tree numbers into runs with one nearest dominating site: each run's start and site.
fn nearest_sites(tree: &Dominators, sites: &[Site<'_>]) -> Vec<(u32, Option<usize>)> {
    let mut runs = Vec::with_capacity(2 * sites.len() + 1);
    runs.push((0, None));
    let mut open = SmallVec::<[usize; 16]>::new();
    let starts = sites.iter().map(|site| tree.number(site.block)).enumerate();
    for (site, start) in starts.map(|(site, start)| (Some(site), start)).chain([(None, u32::MAX)]) {
        while let Some(&inner) = open.last()
            && tree.subtree(sites[inner].block).end <= start
        {
            open.pop();
            runs.push((tree.subtree(sites[inner].block).end, open.last().copied()));
        }
        runs.push((start, site));
        open.extend(site);
    }
    runs
}

struct Search<'a, 'f> {
    graph: &'a Graph<'f>,
    tree: &'a Dominators,
    /// In the order of the tree.
    sites: Vec<Site<'f>>,
    nearest: Vec<(u32, Option<usize>)>,
    /// The block of each live phi.
    phis: Vec<BlockId>,
}

impl<'f> Search<'_, 'f> {
    fn site_at_or_above(&self, block: BlockId) -> Option<usize> {
        let number = self.tree.number(block);
        self.nearest[self.nearest.partition_point(|&(start, _)| start <= number) - 1].1
    }

    fn on_entry(&mut self, block: BlockId) -> Source<'f> {
        match self.site_at_or_above(block) {
            Some(site) if self.sites[site].block != block => self.leaving(site),
            Some(site) if self.sites[site].phi != Merge::Impossible => self.phi_of(site),
            _ => self.tree.idom(block).map_or(Source::Uninitialised, |parent| self.on_exit(parent)),
        }
    }

    fn on_exit(&mut self, block: BlockId) -> Source<'f> {
        if !self.tree.is_reachable(block) {
            return Source::Unreachable;
        }
        self.site_at_or_above(block).map_or(Source::Uninitialised, |site| self.leaving(site))
    }

    fn leaving(&mut self, site: usize) -> Source<'f> {
        self.sites[site].last_write.unwrap_or_else(|| self.phi_of(site))
    }

    fn phi_of(&mut self, site: usize) -> Source<'f> {
        let site = &mut self.sites[site];
        if let Merge::Live(index) = site.phi {
            return Source::Phi(index);
        }
        site.phi = Merge::Live(self.phis.len());
        self.phis.push(site.block);
        Source::Phi(self.phis.len() - 1)
    }

    fn fill_phi(&mut self, block: BlockId) -> PlannedPhi<'f> {
        let graph = self.graph;
        let incoming =
            graph.predecessors(block).iter().map(|&from| (graph.block(from), self.on_exit(from)));
        PlannedPhi { block: graph.block(block), incoming: incoming.collect() }
    }
}
