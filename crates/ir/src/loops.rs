//! LLVM's natural loops, copied into arrays. A loop goes by the id of its header.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;

use super::BlockId;

/// The natural loops, from [`crate::Flow::loops`]. A loop is named by the id of its header. A cycle
/// with several entries is no loop, and an unreachable block is in none.
pub struct Loops {
    /// For each block, its innermost loop and the one around that.
    headers: SecondaryMap<BlockId, [PackedOption<BlockId>; 2]>,
}

impl Loops {
    pub(super) fn new(blocks: impl Iterator<Item = (BlockId, [Option<BlockId>; 2])>) -> Self {
        let mut headers = SecondaryMap::new();
        headers.resize(blocks.size_hint().0);
        for (block, pair) in blocks {
            headers[block] = pair.map(PackedOption::from);
        }
        Self { headers }
    }

    /// Whether the function has any loop.
    pub fn exist(&self) -> bool {
        self.headers.values().any(|[innermost, _]| innermost.is_some())
    }

    /// The header of the innermost loop that a block is in. `None` if it is in no loop.
    pub fn innermost(&self, block: BlockId) -> Option<BlockId> {
        self.headers[block][0].expand()
    }

    /// The header of the loop just around a loop. `None` for an outermost one.
    pub fn parent(&self, header: BlockId) -> Option<BlockId> {
        self.headers[header][1].expand()
    }

    /// The loops that a block is in, innermost first.
    pub fn nest(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(self.innermost(block), |&inner| self.parent(inner))
    }

    /// Whether it is the block through which a loop is entered, and to which its back edges lead.
    pub fn is_header(&self, block: BlockId) -> bool {
        self.innermost(block) == Some(block)
    }
}
