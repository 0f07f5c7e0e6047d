//! A plugin's own analyses, which the pass manager keeps until a pass outdates them.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};
use std::ptr;
use std::sync::{Mutex, PoisonError};

use super::ffi::{self, RawAnalysis};
use super::journal::Journal;
use super::{Function, Module};

/// What an analysis finds in a function. Ask for it with [`Function::analysis`].
///
/// It outlasts the scope in which it is computed, so it names values and blocks by
/// [`crate::WeakValue`] and [`crate::WeakBlock`].
pub trait FunctionAnalysis: Sized + 'static {
    /// Its name in `print<name>` and in the pass manager's log.
    const NAME: &'static str;
    /// Whether it stays true for as long as the blocks and their edges stay.
    const READS_ONLY_CONTROL_FLOW: bool = false;

    /// Analyses a function. It may ask for other analyses.
    fn compute(f: &Function<'_>) -> Self;

    /// The lines that `print<name>` shows.
    fn describe(&self, f: &Function<'_>) -> String;
}

/// What an analysis finds in a module. Ask for it with [`Module::analysis`]. Any edit outdates it.
pub trait ModuleAnalysis: Sized + 'static {
    /// Its name in `print<name>` and in the pass manager's log.
    const NAME: &'static str;

    /// Analyses a module. It may ask for other analyses.
    fn compute(module: &Module<'_>) -> Self;

    /// The lines that `print<name>` shows.
    fn describe(&self, module: &Module<'_>) -> String;
}

impl Function<'_> {
    /// The result of one of the plugin's analyses. It is computed only if the pass manager has
    /// none, or an edit has outdated that.
    ///
    /// # Panics
    /// If the analysis depends on itself.
    pub fn analysis<A: FunctionAnalysis>(&self) -> &A {
        // SAFETY: the run is still going on.
        let ask = |request| unsafe { ffi::passes_function_analysis(self.flow.run.0, request) };
        // SAFETY: only an edit can free the result, and `&self` keeps those off.
        unsafe {
            &*result(
                self.flow.journal,
                A::NAME,
                A::READS_ONLY_CONTROL_FLOW,
                || A::compute(self),
                ask,
            )
        }
    }
}

impl Module<'_> {
    /// As [`Function::analysis`], for an analysis of the whole module.
    pub fn analysis<A: ModuleAnalysis>(&self) -> &A {
        // SAFETY: the run is still going on.
        let ask = |request| unsafe { ffi::passes_module_analysis(self.run, request) };
        // SAFETY: only an edit can free the result, and `&self` keeps those off.
        unsafe { &*result(self.journal, A::NAME, false, || A::compute(self), ask) }
    }
}

/// A computation that the pass manager may ask for. A panic must not unwind through LLVM.
struct Pending<C> {
    compute: Option<C>,
    panic: Option<Box<dyn Any + Send>>,
}

fn result<A: 'static, C: FnOnce() -> A>(
    journal: &Journal,
    name: &'static str,
    reads_only_control_flow: bool,
    compute: C,
    ask: impl FnOnce(RawAnalysis) -> *mut c_void,
) -> *const A {
    unsafe extern "C" fn run<A, C: FnOnce() -> A>(context: *mut c_void) -> *mut c_void {
        // SAFETY: the bridge hands back the `Pending` below, while that lives.
        let pending = unsafe { &mut *context.cast::<Pending<C>>() };
        match panic::catch_unwind(AssertUnwindSafe(|| pending.compute.take().map(|it| it()))) {
            Ok(result) => result.map_or(ptr::null_mut(), |it| Box::into_raw(Box::new(it)).cast()),
            Err(cause) => {
                pending.panic = Some(cause);
                ptr::null_mut()
            }
        }
    }

    let mut pending = Pending { compute: Some(compute), panic: None };
    let result = ask(RawAnalysis {
        key: key_of(TypeId::of::<A>()),
        name: name.into(),
        reads_only_control_flow,
        is_stale: journal.consult(TypeId::of::<A>(), reads_only_control_flow),
        compute: run::<A, C>,
        context: (&raw mut pending).cast(),
        release: super::marshal::release::<A>,
    });
    if let Some(cause) = pending.panic {
        panic::resume_unwind(cause);
    }
    assert!(!result.is_null(), "the analysis {name} depends on itself");
    result.cast()
}

/// An address that stands for an analysis, and for nothing else in the process.
fn key_of(analysis: TypeId) -> *mut c_void {
    static KEYS: Mutex<BTreeMap<TypeId, Box<u64>>> = Mutex::new(BTreeMap::new());
    let mut keys = KEYS.lock().unwrap_or_else(PoisonError::into_inner);
    (&raw mut **keys.entry(analysis).or_default()).cast()
}
