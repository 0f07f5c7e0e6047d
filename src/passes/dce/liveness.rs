//! Which instructions and blocks are live, and how liveness flows from users to operands.
//!
//! A block is live if it matters whether it runs: it holds a live instruction, or a live phi
//! tells its edge from others.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use crate::llvm::{BlockId, Code, Function, Graph, Inst, Kind, Value};
use crate::support::removable::{as_marker, is_removable};

pub struct Liveness<'a, 'f> {
    code: &'a Code<'f>,
    graph: &'a Graph<'f>,
    /// The instructions that are not known to be live, each with its block.
    doubtful: FxHashMap<Value<'f>, BlockId>,
    /// All that ever were doubtful, in the function's order.
    candidates: Vec<Inst<'f>>,
    live_blocks: EntitySet<BlockId>,
    /// Live instructions whose operands have yet to hear of it.
    worklist: Vec<(Inst<'f>, BlockId)>,
}

impl<'a, 'f> Liveness<'a, 'f> {
    /// All that the instructions with effects need for their data. No branch is live yet.
    pub fn from_roots(f: &'a Function<'f>) -> Self {
        let graph = f.flow.graph();
        let (mut candidates, mut roots) = (Vec::new(), Vec::new());
        for block in graph.ids() {
            for inst in graph.block(block).instructions() {
                match inst.kind() {
                    Kind::Branch(branch) if branch.is_jump() => {}
                    Kind::Branch(_) => candidates.push((inst, block)),
                    Kind::Call(call) if call.as_marker().is_some() => {
                        candidates.push((inst, block))
                    }
                    _ if is_removable(inst, f.library) => candidates.push((inst, block)),
                    _ => roots.push((inst, block)),
                }
            }
        }
        let mut liveness = Self {
            code: &f.code,
            graph,
            doubtful: candidates.iter().map(|&(inst, block)| (inst.into(), block)).collect(),
            candidates: candidates.into_iter().map(|(inst, _)| inst).collect(),
            live_blocks: EntitySet::with_capacity(graph.ids().len()),
            worklist: roots,
        };
        liveness.propagate();
        liveness
    }

    pub fn is_doubtful(&self, inst: Inst<'f>) -> bool {
        self.doubtful.contains_key(&inst)
    }

    pub fn is_block_live(&self, block: BlockId) -> bool {
        self.live_blocks.contains(block)
    }

    /// What is not live so far, last first, which puts most users before their operands.
    pub fn dead(&self) -> Vec<Inst<'f>> {
        let dead = self.candidates.iter().rev().copied().filter(|&inst| self.is_doubtful(inst));
        dead.take(self.doubtful.len()).collect()
    }

    /// Makes an instruction live, with all the data that it needs.
    pub fn keep(&mut self, inst: Inst<'f>) {
        self.mark(inst.into());
        self.propagate();
    }

    /// Makes a block live, with its terminator.
    pub fn keep_exit(&mut self, block: BlockId) {
        self.live_blocks.insert(block);
        self.keep(self.graph.block(block).terminator());
    }

    fn mark(&mut self, value: Value<'f>) {
        if let Some(block) = self.doubtful.remove(&value) {
            self.worklist.extend(value.as_inst().map(|inst| (inst, block)));
        }
    }

    fn propagate(&mut self) {
        while let Some((inst, block)) = self.worklist.pop() {
            self.live_blocks.insert(block);
            inst.operands().for_each(|operand| self.mark(operand));
            match inst.kind() {
                Kind::Phi(_) => {
                    self.live_blocks.extend(self.graph.predecessors(block).iter().copied())
                }
                Kind::Alloca(_) => {
                    for marker in self.code.uses(inst).filter_map(|at| as_marker(at.user)) {
                        self.mark(marker.into());
                    }
                }
                _ => {}
            }
        }
    }
}
