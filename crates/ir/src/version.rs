//! The version of LLVM that the plugin was built for, and that of its host.

use std::ffi::{CStr, c_uint};
use std::mem::{self, MaybeUninit};

/// The major version of the LLVM that this was built for.
pub const LLVM_MAJOR: u32 = match u32::from_str_radix(env!("PASSES_LLVM_MAJOR"), 10) {
    Ok(major) => major,
    Err(_) => panic!("build.rs gives a number"),
};

/// The host's major, minor and patch version. LLVM tells them from 16 on. This is the one question
/// that is safe to ask of any host.
pub fn version_of_host() -> Option<[u32; 3]> {
    type GetVersion = unsafe extern "C" fn(*mut c_uint, *mut c_uint, *mut c_uint);
    let [mut major, mut minor, mut patch] = [0; 3];
    // SAFETY: the symbol is null or that function, whose signature is part of LLVM's stable C API.
    unsafe {
        let symbol = libc::dlsym(libc::RTLD_DEFAULT, c"LLVMGetVersion".as_ptr());
        mem::transmute::<*mut libc::c_void, Option<GetVersion>>(symbol)?(
            &mut major, &mut minor, &mut patch,
        );
    }
    Some([major, minor, patch])
}

/// The file from which the host has its LLVM. Its name often tells the version.
pub fn library_of_host() -> Option<String> {
    // SAFETY: the name is a C string.
    library_at(unsafe { libc::dlsym(libc::RTLD_DEFAULT, c"LLVMContextCreate".as_ptr()) })
}

/// The file of the program or library in which an address lies.
#[allow(clippy::not_unsafe_ptr_arg_deref, reason = "`dladdr` does not read through the address")]
pub fn library_at(address: *const libc::c_void) -> Option<String> {
    let mut info = MaybeUninit::uninit();
    // SAFETY: `dladdr` takes any address. If it succeeds it has filled in the file's name, which is
    // copied at once.
    unsafe {
        (libc::dladdr(address, info.as_mut_ptr()) != 0)
            .then(|| CStr::from_ptr(info.assume_init().dli_fname).to_string_lossy().into_owned())
    }
}
