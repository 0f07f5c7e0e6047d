//! How often each block runs. [`Flow::frequency`] would check the whole function again after each edit, so the pass
//! reads all of them before its first.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use passes_kit::ir::{Block, Flow};

#[derive(Default)]
pub struct Frequencies<'f>(OnceCell<Table<'f>>);

struct Table<'f> {
    by_block: FxHashMap<Block<'f>, f64>,
    greatest: f64,
}

impl<'f> Frequencies<'f> {
    /// As [`Flow::frequency`].
    pub fn of(&self, flow: &Flow<'f>, block: Block<'f>) -> f64 {
        self.table(flow).by_block[&block]
    }

    pub fn greatest(&self, flow: &Flow<'f>) -> f64 {
        self.table(flow).greatest
    }

    fn table(&self, flow: &Flow<'f>) -> &Table<'f> {
        self.0.get_or_init(|| {
            let by_block: FxHashMap<_, _> =
                flow.blocks().map(|it| (it, flow.frequency(it))).collect();
            Table { greatest: by_block.values().copied().fold(0.0, f64::max), by_block }
        })
    }
}
