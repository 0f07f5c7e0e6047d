//! Edits that keep a debugger's view of source variables true. None of them changes the code.

use std::ops::Range;

use super::{Alloca, Block, Change, Code, Inst, Kind, Phi, Store, Value, ffi};

impl Value<'_> {
    /// The name of a source variable that it is the value of, or that an alloca holds, if debug info
    /// tells.
    pub fn source_name(self) -> Option<String> {
        self.is_local().then_some(())?;
        // SAFETY: it is a live instruction or argument, and the name is copied at once.
        let name = unsafe { ffi::passes_source_name(self.raw()).to_str() };
        (!name.is_empty()).then(|| name.into_owned())
    }
}

impl Alloca<'_> {
    fn is_described(self) -> bool {
        // SAFETY: it is a live alloca.
        unsafe { ffi::passes_is_described(self.raw()) }
    }
}

impl<'f> Code<'f> {
    /// As [`Self::erase`], but first rewrites the debug records that use the instruction in terms
    /// of its operands, where LLVM's `salvageDebugInfo` can.
    pub fn erase_salvaging(&mut self, inst: impl Into<Inst<'f>>) {
        let inst = inst.into();
        // SAFETY: the instruction is live.
        unsafe { ffi::passes_salvage(inst.raw()) };
        self.erase(inst);
    }

    /// As [`Self::erase`] for an alloca or a write, but also erases its debug records. It is for
    /// use after [`Self::describe_part`], [`Self::describe_partial_write`] or
    /// [`Self::describe_promotion`] has made new ones.
    pub fn erase_described(&mut self, inst: impl Into<Inst<'f>>) {
        let inst = inst.into();
        // SAFETY: the instruction is live.
        unsafe { ffi::passes_forget_records(inst.raw()) };
        self.erase(inst);
    }

    /// Marks the source variables in these allocas as optimised out, throughout the function. Only
    /// debug info changes.
    pub fn forget_contents(&mut self, allocas: impl Iterator<Item = Alloca<'f>>) {
        let described = allocas.filter(|alloca| alloca.is_described());
        let allocas: Vec<_> = described.map(|alloca| alloca.raw()).collect();
        if !allocas.is_empty() {
            self.record(Change::Instructions);
            // SAFETY: they are live allocas of this function.
            unsafe { ffi::passes_forget_contents(allocas.as_ptr(), allocas.len()) };
        }
    }

    /// Updates debug info for the splitting of an alloca: these bytes of `whole` now lie in `part`,
    /// which has `padding` bytes before them.
    pub fn describe_part(
        &mut self,
        whole: Alloca<'f>,
        bytes: Range<u64>,
        part: Alloca<'f>,
        padding: u64,
    ) {
        assert!(bytes.start <= bytes.end, "the bytes {bytes:?} run backwards");
        self.record(Change::Instructions);
        // SAFETY: both are live allocas.
        unsafe {
            ffi::passes_describe_part(
                whole.raw(),
                part.raw(),
                bytes.start,
                bytes.end - bytes.start,
                padding,
            )
        };
    }

    /// Updates debug info for the removal of a branch, after which it is not known whether `block`
    /// would have run. From `join` on, the source variables that it assigns are optimised out.
    ///
    /// # Panics
    /// If the two blocks are the same.
    pub fn withdraw_records(&mut self, block: Block<'f>, join: Block<'f>) {
        assert!(block != join, "the records would stay where they are");
        self.record(Change::Instructions);
        // SAFETY: they are live, distinct blocks.
        unsafe { ffi::passes_withdraw_records(block.raw(), join.raw()) };
    }

    /// Updates debug info for the copying of blocks, after which any copy may have run last. A source variable
    /// is optimised out where another block gives it a value from one of these.
    pub fn withdraw_distant_records(&mut self, copied: &[Block<'f>]) {
        let blocks: Vec<_> = copied.iter().map(|block| block.raw()).collect();
        self.record(Change::Instructions);
        // SAFETY: the run is still going on, and they are live blocks.
        unsafe { ffi::passes_withdraw_distant_records(self.run.0, blocks.as_ptr(), blocks.len()) };
    }

    /// Updates assignment tracking (`#dbg_assign`) for the splitting of a write: `part` now writes
    /// `size` of the bytes that `whole` wrote, from `offset` on.
    ///
    /// # Panics
    /// Unless each is a store, a [`crate::MemSet`] or a [`crate::MemCopy`].
    pub fn describe_partial_write(
        &mut self,
        whole: Inst<'f>,
        part: Inst<'f>,
        offset: u64,
        size: u64,
    ) {
        assert!(is_write(whole) && is_write(part), "only writes can be assignments");
        self.record(Change::Instructions);
        // SAFETY: both are live writes.
        unsafe { ffi::passes_describe_partial_write(whole.raw(), part.raw(), offset, size) };
    }

    /// Updates debug info for the promotion of an alloca to SSA values: its source variables get a
    /// `#dbg_value` at each of these stores and phis. Call it before erasing the stores.
    pub fn describe_promotion(
        &mut self,
        alloca: Alloca<'f>,
        stores: &[Store<'f>],
        phis: &[Phi<'f>],
    ) {
        if alloca.is_described() {
            let (stores, phis) =
                (stores.iter().map(|store| store.raw()), phis.iter().map(|phi| phi.raw()));
            let definitions: Vec<_> = stores.chain(phis).collect();
            self.record(Change::Instructions);
            // SAFETY: it is a live alloca, and they are live stores and phis.
            unsafe {
                ffi::passes_describe_promotion(
                    alloca.raw(),
                    definitions.as_ptr(),
                    definitions.len(),
                )
            };
        }
    }
}

fn is_write(inst: Inst<'_>) -> bool {
    match inst.kind() {
        Kind::Call(call) => call.as_mem_set().is_some() || call.as_mem_copy().is_some(),
        kind => matches!(kind, Kind::Store(_)),
    }
}
