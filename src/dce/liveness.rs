//! Which instructions and blocks are live, and how liveness flows from users to operands.
//!
//! A block is live if it matters whether it runs: it holds a live instruction, or a live phi
//! tells its edge from others.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::buffers::Buffers;
use passes_kit::analysis::dead_code::is_removable;
use passes_kit::ir::{BlockId, Code, Function, Graph, Inst, Kind, Value};

pub struct Liveness<'a, 'f> {
    code: &'a Code<'f>,
    graph: &'a Graph<'f>,
    /// The instructions that are live only if something needs them, in the function's order but for
    /// the writes to buffers, which come last.
    candidates: Vec<Entry<'f>>,
    /// Those of them that nothing has needed so far, as indices.
    doubtful: FxHashMap<Value<'f>, u32>,
    live_blocks: SecondaryMap<BlockId, bool>,
    /// Live instructions whose operands have yet to hear of it.
    worklist: Vec<Entry<'f>>,
    buffers: Buffers<'f>,
}

#[derive(Clone, Copy)]
struct Entry<'f> {
    inst: Inst<'f>,
    block: BlockId,
    needs: Needs,
}

/// What a live instruction needs.
#[derive(Clone, Copy)]
enum Needs {
    Operands,
    Condition,
    OperandsAndPredecessors,
    OperandsAndMarkers,
}

impl<'a, 'f> Liveness<'a, 'f> {
    /// All that the instructions with effects need for their data. No branch is live yet,
    /// and a plain jump is neither live nor dead.
    pub fn from_roots(f: &'a Function<'f>) -> Self {
        let graph = f.flow.graph();
        let blocks = graph.ids().len();
        let (mut candidates, mut roots) =
            (Vec::with_capacity(8 * blocks), Vec::with_capacity(4 * blocks));
        let mut buffers = Buffers::default();
        for block in graph.ids() {
            for inst in graph.block(block).instructions() {
                let entry = |needs| Entry { inst, block, needs };
                match inst.kind() {
                    Kind::Branch(branch) if branch.is_jump() => {}
                    Kind::Branch(_) => candidates.push(entry(Needs::Condition)),
                    Kind::Phi(_) => candidates.push(entry(Needs::OperandsAndPredecessors)),
                    Kind::Alloca(_) => {
                        buffers.consider(f, inst);
                        candidates.push(entry(Needs::OperandsAndMarkers));
                    }
                    Kind::Call(call) if call.as_marker().is_some() => {
                        candidates.push(entry(Needs::Operands))
                    }
                    Kind::Call(_) if is_removable(inst, f.target) => {
                        buffers.consider(f, inst);
                        candidates.push(entry(Needs::Operands));
                    }
                    Kind::Call(_) => roots.push(entry(Needs::Operands)),
                    _ if is_removable(inst, f.target) => candidates.push(entry(Needs::Operands)),
                    _ => roots.push(entry(Needs::Operands)),
                }
            }
        }
        let writes: FxHashSet<_> = buffers.unread_writes().collect();
        if !writes.is_empty() {
            candidates.extend(roots.extract_if(.., |root| writes.contains(&root.inst)));
        }
        let doubtful = candidates
            .iter()
            .enumerate()
            .map(|(index, entry)| (entry.inst.into(), index as u32))
            .collect();
        let live_blocks = SecondaryMap::with_capacity(blocks);
        let mut liveness = Self {
            code: &f.code,
            graph,
            candidates,
            doubtful,
            live_blocks,
            worklist: roots,
            buffers,
        };
        liveness.propagate();
        liveness
    }

    pub fn is_doubtful(&self, inst: Inst<'f>) -> bool {
        self.doubtful.contains_key(&inst)
    }

    pub fn is_block_live(&self, block: BlockId) -> bool {
        self.live_blocks[block]
    }

    /// The allocas and allocations that are written, and that nothing live reads.
    pub fn unread_buffers(&self) -> Vec<Inst<'f>> {
        self.buffers.unread_objects().collect()
    }

    /// What is not live so far, last first, which puts most users before their operands.
    pub fn dead(&self) -> Vec<Inst<'f>> {
        let mut indices: Vec<_> = self.doubtful.values().collect();
        indices.sort_unstable();
        indices.into_iter().rev().map(|&index| self.candidates[index as usize].inst).collect()
    }

    /// Makes an instruction live, with all the data that it needs.
    pub fn keep(&mut self, inst: Inst<'f>) {
        self.mark(inst.into());
        self.propagate();
    }

    /// Makes a block live, with its terminator.
    pub fn keep_exit(&mut self, block: BlockId) {
        self.live_blocks[block] = true;
        self.keep(self.graph.block(block).terminator());
    }

    fn mark(&mut self, value: Value<'f>) {
        if let Some(index) = self.doubtful.remove(&value) {
            self.worklist.push(self.candidates[index as usize]);
        }
    }

    #[inline]
    fn mark_operands(&mut self, inst: Inst<'f>) {
        inst.operands().for_each(|operand| self.mark(operand));
    }

    fn propagate(&mut self) {
        while let Some(Entry { inst, block, needs }) = self.worklist.pop() {
            self.live_blocks[block] = true;
            match needs {
                Needs::Condition => self.mark(inst.operand(0)),
                Needs::Operands => {
                    self.mark_operands(inst);
                    self.buffers
                        .take_writes_for(inst)
                        .into_iter()
                        .for_each(|it| self.mark(it.into()));
                }
                Needs::OperandsAndPredecessors => {
                    self.mark_operands(inst);
                    self.graph
                        .predecessors(block)
                        .iter()
                        .for_each(|&from| self.live_blocks[from] = true);
                }
                Needs::OperandsAndMarkers => {
                    self.mark_operands(inst);
                    let markers = self.code.uses(inst).filter_map(|at| at.user.as_marker());
                    markers.for_each(|marker| self.mark(marker.into()));
                }
            }
        }
    }
}
