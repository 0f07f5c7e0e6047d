//! The analyses of a module's functions, for a pass that reads several at once.

use std::marker::PhantomData;
use std::ops::Deref;
use std::rc::Rc;

use super::journal::Journal;
use super::scope::Run;
use super::{Function, FunctionRef, Module, ffi};

/// A function that is open only for reading, from [`Module::read`]. Its handles are the module's own,
/// so what is learnt of it outlasts it. It emits no remarks, and its analyses panic if they are asked about
/// another function's code.
pub struct Reading<'r, 'm> {
    /// It is dropped before the journal that it borrows.
    function: Function<'m>,
    _journal: Rc<Journal>,
    module: PhantomData<&'r Module<'m>>,
}

impl<'m> Deref for Reading<'_, 'm> {
    type Target = Function<'m>;

    fn deref(&self) -> &Function<'m> {
        &self.function
    }
}

impl<'m> Module<'m> {
    /// Opens a function for reading. Any number can be open at once, and meanwhile none can be edited.
    ///
    /// # Panics
    /// If the function is only declared.
    pub fn read(&self, function: FunctionRef<'m>) -> Reading<'_, 'm> {
        assert!(!function.is_declaration(), "{} has no body", **function);
        let is_edited = self.edited.contains(&function);
        let mut journal = if is_edited { Journal::default() } else { Journal::of_valid_ir() };
        journal.only_reads = true;
        // A `Box` would claim to be the only way to it.
        let journal = Rc::new(journal);
        // SAFETY: only `code` and `flow` borrow the journal, and neither can be moved out through `Deref`. A copy
        // of `target` can outlast the reading. So the run lasts as long as the module's, and no method of `Target`
        // may use an analysis that the run has cached, such as its dominator tree.
        let function = unsafe {
            let run = Run(ffi::passes_begin_reading(self.run, function.raw()));
            Function::new(run, &*Rc::as_ptr(&journal), self.options)
        };
        Reading { function, _journal: journal, module: PhantomData }
    }
}
