//! Positions at which a plan is to add code, which stay true while other code is added.

use rustc_hash::FxHashMap;

use passes_ir::{Block, Copies, Flow, Function, Inst};

/// A position between instructions, or on an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point<'f> {
    /// Just before an instruction.
    Before(Inst<'f>),
    /// Just after one that is no terminator.
    After(Inst<'f>),
    /// On the edges from a terminator to its successor of this number.
    Edge(Inst<'f>, usize),
}

impl<'f> Point<'f> {
    /// Between a block and a successor. `None` if nothing can be put there.
    pub fn between(from: Block<'f>, to: Block<'f>) -> Option<Self> {
        let (terminator, number) =
            (from.terminator(), from.successors().iter().position(|&it| it == to)?);
        match terminator.is_jump() {
            true => Some(Self::Before(terminator)),
            false => from.can_split_edge(to).then_some(Self::Edge(terminator, number)),
        }
    }

    /// The instruction by which it is known.
    pub fn inst(self) -> Inst<'f> {
        let (Self::Before(inst) | Self::After(inst) | Self::Edge(inst, _)) = self;
        inst
    }

    /// As [`Flow::frequency`].
    pub fn frequency(self, flow: &Flow<'f>) -> f64 {
        let block = self.inst().block();
        match self {
            Self::Edge(_, number) => flow.edge_frequency(block, block.successors()[number]),
            _ => flow.frequency(block),
        }
    }

    /// The same position among some copied blocks.
    pub(crate) fn in_copy(self, copies: &Copies<'f>) -> Self {
        match self {
            Self::Before(inst) => Self::Before(copies.inst(inst)),
            Self::After(inst) => Self::After(copies.inst(inst)),
            Self::Edge(inst, number) => Self::Edge(copies.inst(inst), number),
        }
    }
}

/// Splits the edges that points are on, each only once.
#[derive(Default)]
pub struct EdgeSplits<'f>(FxHashMap<(Inst<'f>, Block<'f>), Inst<'f>>);

impl<'f> EdgeSplits<'f> {
    /// The instruction before which the code for a point goes.
    pub fn insertion_point(&mut self, f: &mut Function<'f>, point: Point<'f>) -> Inst<'f> {
        match point {
            Point::Before(inst) => inst,
            Point::After(inst) => inst.next().expect("it is no terminator"),
            Point::Edge(from, number) => {
                let to = from.block().successors()[number];
                self.0.get(&(from, to)).copied().unwrap_or_else(|| {
                    let between = f.split_edge(from.block(), to);
                    self.0.insert((from, between), between.terminator());
                    between.terminator()
                })
            }
        }
    }
}
