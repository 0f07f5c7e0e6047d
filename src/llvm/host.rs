//! The program that has loaded the plugin: its pass builder, its command line and its errors.

use std::ffi::{CStr, c_void};

use super::ffi::{self, RawCatalogue, RawPass, RunRef, Text};
pub use super::ffi::{PassBuilderRef, PluginInfo};
use super::marshal::take_message;
use super::{Change, Subject};

/// A pass with its parameters, as the host's pass manager runs it. It must not panic.
pub trait FunctionPass: Send + 'static {
    fn name(&self) -> &str;
    /// The name with its parameters, as a pipeline would spell it.
    fn spelling(&self) -> &str;
    fn run(&self, subject: &mut Subject);
}

/// The passes on offer to the host.
pub trait Catalogue: Send + 'static {
    type Pass: FunctionPass;
    fn names(&self) -> impl Iterator<Item = &str>;
    /// The pass that an element of a pipeline names, if it is one of ours.
    fn parse(&self, spelling: &str) -> Option<Self::Pass>;
    /// The pass that takes a built-in's place, given as in `SROAPass<preserve-cfg>`.
    fn replace(&self, built_in: &str) -> Option<Self::Pass>;
    /// The pass that `-O2` and `-O3` run before the vectoriser.
    fn before_vectoriser(&self) -> Option<Self::Pass>;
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
            #[cfg(feature = "llvm22")]
            before_code_generation: std::ptr::null(),
        }
    }
}

/// Offers the passes to a pass builder, which keeps the catalogue for as long as it lives.
///
/// # Safety
/// `builder` must be a live `llvm::PassBuilder`.
pub unsafe fn register<C: Catalogue>(builder: PassBuilderRef, catalogue: C) {
    unsafe extern "C" fn parse<C: Catalogue>(
        state: *mut c_void,
        text: Text,
        pass: *mut RawPass,
    ) -> bool {
        // SAFETY: the bridge hands back the boxed `C`, with live text and room for a pass.
        unsafe { deliver((*state.cast::<C>()).parse(&text.to_str()), pass) }
    }
    unsafe extern "C" fn replace<C: Catalogue>(
        state: *mut c_void,
        text: Text,
        pass: *mut RawPass,
    ) -> bool {
        // SAFETY: the bridge hands back the boxed `C`, with live text and room for a pass.
        unsafe { deliver((*state.cast::<C>()).replace(&text.to_str()), pass) }
    }

    unsafe extern "C" fn before_vectoriser<C: Catalogue>(
        state: *mut c_void,
        pass: *mut RawPass,
    ) -> bool {
        // SAFETY: the bridge hands back the boxed `C`, with room for a pass.
        unsafe { deliver((*state.cast::<C>()).before_vectoriser(), pass) }
    }

    for name in catalogue.names() {
        // SAFETY: the builder is live, and LLVM copies the name.
        unsafe { ffi::passes_register_name(builder, name.into()) };
    }
    let state = Box::into_raw(Box::new(catalogue)).cast();
    let raw = RawCatalogue {
        state,
        parse: parse::<C>,
        replace: replace::<C>,
        before_vectoriser: before_vectoriser::<C>,
        release: release::<C>,
    };
    // SAFETY: the builder is live, and the callbacks fit the state.
    unsafe { ffi::passes_register_catalogue(builder, raw) };
}

/// # Safety
/// `slot` must be writable.
unsafe fn deliver(pass: Option<impl FunctionPass>, slot: *mut RawPass) -> bool {
    // SAFETY: the caller vouches for the slot.
    pass.map(|pass| unsafe { slot.write(into_raw(pass)) }).is_some()
}

fn into_raw<P: FunctionPass>(pass: P) -> RawPass {
    unsafe extern "C" fn run<P: FunctionPass>(state: *mut c_void, run: RunRef) -> Change {
        // SAFETY: the bridge hands back the boxed `P`, and the run is ours until we return.
        let (pass, mut subject) = unsafe { (&*state.cast::<P>(), Subject::new(run)) };
        pass.run(&mut subject);
        subject.change()
    }

    let state = Box::into_raw(Box::new(pass));
    // SAFETY: the box was just made. It, and so both texts, stay as they are until `release`.
    let (name, spelling) = unsafe { ((*state).name().into(), (*state).spelling().into()) };
    RawPass { state: state.cast(), name, spelling, run: run::<P>, release: release::<P> }
}

unsafe extern "C" fn release<T>(state: *mut c_void) {
    // SAFETY: the bridge hands back the boxed `T`, once, and uses it no more.
    drop(unsafe { Box::from_raw(state.cast::<T>()) });
}

/// The plugin's flags that the host was given, each as `-name` or `-name=value`.
pub fn command_line() -> Vec<String> {
    // SAFETY: the message is ours.
    unsafe { take_message(ffi::passes_command_line()) }.lines().map(String::from).collect()
}

/// Ends the compilation with `LLVM ERROR: message` and status 1.
pub fn fatal_error(message: &str) -> ! {
    // SAFETY: the text outlives the call.
    unsafe { ffi::passes_fatal_error(message.into()) }
}
