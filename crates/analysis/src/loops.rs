//! Each loop as a list of blocks, with what a pass must know before it copies one.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use passes_ir::{Block, BlockId, CloneBlocker, Flow, Inst, Value};

/// A loop with more levels of loops within it is left alone, so that no block is read too often.
const MOST_LEVELS_WITHIN: usize = 7;

/// One natural loop. It is in normal form after [`passes_ir::Subject::simplify_loops`], if it can be.
pub struct Body<'f> {
    /// The block through which it is entered.
    pub header: Block<'f>,
    /// The last block that leads back to the header. In normal form it is the only one.
    pub latch: Block<'f>,
    /// `None` unless the loop is in normal form.
    pub preheader: Option<Block<'f>>,
    /// In reverse post-order, with those of inner loops.
    pub blocks: Vec<Block<'f>>,
    /// An outermost loop has 1.
    pub depth: usize,
    /// How many other loops lie on every path to this one.
    pub loops_before: usize,
    /// Whether it has no loop within it.
    pub is_innermost: bool,
    places: FxHashMap<Block<'f>, Place>,
}

#[derive(Clone, Copy)]
struct Place {
    order: usize,
    /// How many inner loops are around the block.
    nesting: usize,
}

#[derive(Clone, Default)]
struct Outline {
    depth: usize,
    levels_within: usize,
    /// Each with its nesting.
    blocks: Vec<(BlockId, usize)>,
}

impl<'f> Body<'f> {
    /// The function's loops, in reverse post-order of their headers. `too_deep` is given the header
    /// of each that is left out.
    pub fn all(flow: &Flow<'f>, mut too_deep: impl FnMut(Block<'f>)) -> Vec<Self> {
        let (graph, loops) = (flow.graph(), flow.loops());
        if !loops.exist() {
            return Vec::new();
        }
        let mut outlines = SecondaryMap::<BlockId, Outline>::new();
        let mut headers_above = SecondaryMap::<BlockId, usize>::new();
        let mut headers = Vec::new();
        for &block in graph.post_order().iter().rev() {
            if let Some(parent) = flow.dominators().idom(block) {
                headers_above[block] = headers_above[parent] + usize::from(loops.is_header(parent));
            }
            if loops.is_header(block) {
                outlines[block].depth =
                    1 + loops.parent(block).map_or(0, |outer| outlines[outer].depth);
                headers.push(block);
            }
            for (nesting, header) in loops.nest(block).enumerate().take(MOST_LEVELS_WITHIN + 2) {
                let outline = &mut outlines[header];
                outline.levels_within = outline.levels_within.max(nesting);
                outline.blocks.push((block, nesting));
            }
        }
        let is_readable = |header: &BlockId| outlines[*header].levels_within <= MOST_LEVELS_WITHIN;
        let (headers, others): (Vec<_>, Vec<_>) = headers.into_iter().partition(is_readable);
        others.into_iter().for_each(|header| too_deep(graph.block(header)));
        let read = |header| Self::read(flow, header, &outlines[header], headers_above[header]);
        headers.into_iter().map(read).collect()
    }

    fn read(flow: &Flow<'f>, header: BlockId, outline: &Outline, loops_before: usize) -> Self {
        let graph = flow.graph();
        let place = |(order, &(block, nesting))| (graph.block(block), Place { order, nesting });
        let places: FxHashMap<_, _> = outline.blocks.iter().enumerate().map(place).collect();
        let predecessors = graph.predecessors(header).iter().map(|&block| graph.block(block));
        let (latches, entries): (Vec<_>, Vec<_>) =
            predecessors.partition(|block| places.contains_key(block));
        let preheader = match (&entries[..], &latches[..]) {
            (&[entry], [_]) if entry.terminator().is_jump() => Some(entry),
            _ => None,
        };
        Self {
            header: graph.block(header),
            latch: latches
                .into_iter()
                .max_by_key(|latch| places[latch].order)
                .expect("it is a loop"),
            preheader,
            blocks: outline.blocks.iter().map(|&(block, _)| graph.block(block)).collect(),
            depth: outline.depth,
            loops_before,
            is_innermost: outline.levels_within == 0,
            places,
        }
    }

    /// Those of all its blocks, in their order.
    pub fn instructions(&self) -> impl Iterator<Item = Inst<'f>> {
        self.blocks.iter().flat_map(|block| block.instructions())
    }

    /// Whether a block is in the loop, or in one within it.
    pub fn contains(&self, block: Block<'f>) -> bool {
        self.places.contains_key(&block)
    }

    /// The instruction that gives a value, if it is in the loop.
    pub fn definition(&self, value: Value<'f>) -> Option<Inst<'f>> {
        value.as_inst().filter(|inst| self.contains(inst.block()))
    }

    /// How many inner loops are around one of its blocks.
    pub fn nesting(&self, block: Block<'f>) -> usize {
        self.places[&block].nesting
    }

    /// Whether an edge closes a cycle: this loop's, or one within it.
    pub fn leads_back(&self, from: Block<'f>, to: Block<'f>) -> bool {
        let order = |block| self.places.get(&block).map(|place| place.order);
        order(from).zip(order(to)).is_some_and(|(from, to)| to <= from)
    }

    /// The blocks outside that a block leads to.
    pub fn exits_of(&self, block: Block<'f>) -> impl Iterator<Item = Block<'f>> {
        block.successors().into_iter().filter(|&next| !self.contains(next))
    }

    /// An instruction at the loop's place in the source.
    pub fn location(&self) -> Inst<'f> {
        self.latch.terminator()
    }

    /// An instruction that must not be copied, and why.
    pub fn clone_blocker(&self) -> Option<(CloneBlocker, Inst<'f>)> {
        self.instructions().find_map(|inst| Some((inst.clone_blocker()?, inst)))
    }

    /// Whether it holds a cycle with several entries.
    pub fn is_irreducible(&self, flow: &Flow<'f>) -> bool {
        self.blocks.iter().any(|&from| {
            let is_header =
                |to| flow.dominators().dominates(flow.graph().id(to), flow.graph().id(from));
            from.successors().into_iter().any(|to| self.leads_back(from, to) && !is_header(to))
        })
    }
}
