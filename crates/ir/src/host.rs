//! The program that has loaded a plugin: its pass builder, its command line and its errors.
//!
//! This is for `passes-kit`, and changes with it.

use std::any::Any;
use std::ffi::{CStr, c_void};
use std::panic::{self, AssertUnwindSafe};

use super::ffi::{self, FlagRef, RawCatalogue, RawPass, RawRequest};
pub use super::ffi::{Level, PassBuilderRef, PluginInfo, Point};
use super::journal::Journal;
use super::marshal::{read_list, release};
pub use super::scope::Options;
pub use super::version::{library_at, library_of_host, version_of_host};
use super::{Change, Module, Subject};

/// What a pass runs on.
pub enum Unit<'u, 'm> {
    Function(&'u mut Subject),
    Module(&'u mut Module<'m>),
}

impl Unit<'_, '_> {
    /// For messages: `@name`, or `the module`.
    pub fn name(&self) -> String {
        match self {
            Self::Function(subject) => format!("@{}", subject.name()),
            Self::Module(_) => THE_MODULE.to_owned(),
        }
    }
}

const THE_MODULE: &str = "the module";

/// How a run has ended.
pub enum Outcome {
    Unchanged,
    Changed,
    Panicked(Box<dyn Any + Send>),
    /// Verification has found this.
    Broken(String),
}

/// A pass with its parameters, as the host's pass manager runs it.
pub trait Pass: Send + 'static {
    fn name(&self) -> &str;
    /// The name with its parameters, as a pipeline would spell it.
    fn spelling(&self) -> &str;
    fn is_for_modules(&self) -> bool;
    /// Whether it runs despite `optnone` and `-opt-bisect-limit`.
    fn is_required(&self) -> bool;
    fn options(&self) -> Options;
    /// Whether it leaves a function or a module to the built-in that it has replaced.
    fn skips(&self, name: &dyn Fn() -> String) -> bool;
    fn run(&self, unit: Unit<'_, '_>);
    /// `unit` gives the [name](Unit::name) of what it ran on. This must not panic.
    fn finish(&self, outcome: Outcome, unit: &dyn Fn() -> String);
}

/// A place in a pipeline for which the host would take passes.
pub struct Request<'r> {
    pub point: Point,
    /// It means nothing where a pass is named.
    pub level: Level,
    pub takes_module_passes: bool,
    /// What is named, or the built-in that may be replaced, as in `SROAPass<preserve-cfg>`.
    pub spelling: &'r str,
}

/// The passes on offer to the host.
pub trait Catalogue: Send + 'static {
    type Pass: Pass;
    fn names(&self) -> impl Iterator<Item = &'static str>;
    /// In the order in which they are to run. This must not panic.
    fn choose(&self, request: Request<'_>) -> Vec<Self::Pass>;
}

impl PluginInfo {
    pub fn new(
        name: &'static CStr,
        version: &'static CStr,
        register: unsafe extern "C" fn(PassBuilderRef),
    ) -> Self {
        Self {
            // SAFETY: it returns a constant.
            api_version: unsafe { ffi::passes_plugin_api_version() },
            name: name.as_ptr(),
            version: version.as_ptr(),
            register_callbacks: register,
            #[cfg(since_llvm22)]
            before_code_generation: std::ptr::null(),
        }
    }
}

/// Offers the passes to a pass builder, which keeps the catalogue for as long as it lives.
///
/// # Safety
/// `builder` must be a live `llvm::PassBuilder`.
pub unsafe fn register<C: Catalogue>(builder: PassBuilderRef, catalogue: C) {
    unsafe extern "C" fn choose<C: Catalogue>(
        state: *mut c_void,
        raw: RawRequest,
        list: *mut c_void,
    ) {
        let RawRequest { point, level, takes_module_passes, spelling } = raw;
        // SAFETY: the bridge hands back the boxed `C`, with live text.
        let (catalogue, spelling) = unsafe { (&*state.cast::<C>(), &*spelling.to_str()) };
        for pass in catalogue.choose(Request { point, level, takes_module_passes, spelling }) {
            assert!(takes_module_passes || !pass.is_for_modules(), "no module pass fits here");
            // SAFETY: it is the bridge's list.
            unsafe { ffi::passes_choose(list, into_raw(pass)) };
        }
    }

    for name in catalogue.names() {
        // SAFETY: the builder is live, and the name lasts.
        unsafe { ffi::passes_register_name(builder, name.into()) };
    }
    let state = Box::into_raw(Box::new(catalogue)).cast();
    let raw = RawCatalogue { state, choose: choose::<C>, release: release::<C> };
    // SAFETY: the builder is live, and the callbacks fit the state.
    unsafe { ffi::passes_register_catalogue(builder, raw) };
}

fn into_raw<P: Pass>(pass: P) -> RawPass {
    unsafe extern "C" fn on_function<P: Pass>(state: *mut c_void, run: *mut c_void) -> Change {
        // SAFETY: the bridge hands back the boxed `P`, and the run is ours until we return.
        unsafe {
            let pass = &*state.cast::<P>();
            let body = |subject: &mut Subject| pass.run(Unit::Function(subject));
            let (subject, outcome) = run_on_function(run, pass.options(), body);
            pass.finish(outcome, &|| format!("@{}", subject.name()));
            subject.journal.change()
        }
    }
    unsafe extern "C" fn on_module<P: Pass>(state: *mut c_void, run: *mut c_void) -> Change {
        // SAFETY: the bridge hands back the boxed `P`, and the run is ours until we return.
        unsafe {
            let pass = &*state.cast::<P>();
            let body = |module: &mut Module<'_>| pass.run(Unit::Module(module));
            let (change, outcome) = run_on_module(run, pass.options(), body);
            pass.finish(outcome, &|| THE_MODULE.to_owned());
            change
        }
    }

    unsafe extern "C" fn skips<P: Pass>(state: *mut c_void, unit: ffi::Text) -> bool {
        // SAFETY: the bridge hands back the boxed `P`, with live text.
        unsafe { (*state.cast::<P>()).skips(&|| unit.to_str().into_owned()) }
    }

    let (is_for_modules, is_required) = (pass.is_for_modules(), pass.is_required());
    let state = Box::into_raw(Box::new(pass));
    // SAFETY: the box was just made. It, and so both texts, stay as they are until `release`.
    let (name, spelling) = unsafe { ((*state).name().into(), (*state).spelling().into()) };
    let run = if is_for_modules { on_module::<P> } else { on_function::<P> };
    RawPass {
        state: state.cast(),
        name,
        spelling,
        is_for_modules,
        is_required,
        skips: skips::<P>,
        run,
        release: release::<P>,
    }
}

/// # Safety
/// `run` must be a function's run that outlives the subject, and is the caller's alone.
pub(super) unsafe fn run_on_function(
    run: *mut c_void,
    options: Options,
    body: impl FnOnce(&mut Subject),
) -> (Subject, Outcome) {
    // SAFETY: the caller vouches for the run.
    let mut subject = unsafe { Subject::new(run, Journal::of_valid_ir(), options) };
    let ending = panic::catch_unwind(AssertUnwindSafe(|| body(&mut subject)));
    let outcome = Outcome::new(ending.map(|()| subject.verify()), subject.journal.change());
    (subject, outcome)
}

/// # Safety
/// `run` must be a module's run that is the caller's alone.
pub(super) unsafe fn run_on_module(
    run: *mut c_void,
    options: Options,
    body: impl FnOnce(&mut Module<'_>),
) -> (Change, Outcome) {
    let journal = Journal::default();
    // SAFETY: the caller vouches for the run.
    let mut module = unsafe { Module::new(run, &journal, options) };
    let ending = panic::catch_unwind(AssertUnwindSafe(|| body(&mut module)));
    // SAFETY: the body works for any lifetime, so it has kept no handle.
    let verdict = unsafe { module.close() };
    (journal.change(), Outcome::new(ending.map(|()| verdict), journal.change()))
}

impl Outcome {
    fn new(ending: std::thread::Result<Result<(), String>>, change: Change) -> Self {
        match ending {
            Err(cause) => Self::Panicked(cause),
            Ok(Err(fault)) => Self::Broken(fault),
            Ok(Ok(())) if change == Change::Nothing => Self::Unchanged,
            Ok(Ok(())) => Self::Changed,
        }
    }
}

/// A flag that the host's command-line parser knows.
pub struct Flag(FlagRef);

// SAFETY: the host parses its command line before it starts any thread that runs passes.
unsafe impl Send for Flag {}
// SAFETY: as above.
unsafe impl Sync for Flag {}

impl Flag {
    /// Without a `value_name` it takes no value. If the name is taken, the error is the file that
    /// has it.
    pub fn register(
        name: String,
        value_name: &'static str,
        help: &'static str,
    ) -> Result<Self, String> {
        // SAFETY: the first call only reads the name, and the second gets texts that last.
        unsafe {
            let owner = ffi::passes_find_flag(name.as_str().into());
            if !owner.is_null() {
                return Err(library_at(owner).unwrap_or_else(|| "the host".to_owned()));
            }
            Ok(Self(ffi::passes_add_flag((&*name.leak()).into(), value_name.into(), help.into())))
        }
    }

    /// The value of each time that it was given, in order.
    pub fn values(&self) -> Vec<String> {
        // SAFETY: the flag lasts, and its values are copied at once.
        unsafe {
            let fill = |buffer, capacity| ffi::passes_flag_values(self.0, buffer, capacity);
            read_list::<[_; 2]>(fill).iter().map(|text| text.to_str().into_owned()).collect()
        }
    }
}

/// Ends the compilation with `LLVM ERROR: message` and status 1.
pub fn fatal_error(message: &str) -> ! {
    // SAFETY: the text outlives the call.
    unsafe { ffi::passes_fatal_error(message.into()) }
}

impl Level {
    /// Every level.
    pub const ALL: &[Self] = &[Self::O0, Self::O1, Self::O2, Self::O3, Self::Os, Self::Oz];
    /// All but `-O0`.
    pub const OPTIMIZING: &[Self] = Self::ALL.split_at(1).1;
}
