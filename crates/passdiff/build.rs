//! Tells passdiff which LLVM the plugin beside it is built for, and compiles the viewer's recorder
//! for that LLVM.

#[path = "../ir/build/llvm.rs"]
mod llvm;

use std::path::{Path, PathBuf};
use std::{env, fs};

use llvm::{Llvm, VERSIONS};

fn main() {
    let llvm = Llvm::find();
    let supported: Vec<_> = VERSIONS.map(|major| major.to_string()).collect();
    println!("cargo::rustc-env=PASSES_LLVM_MAJOR={}", llvm.major);
    println!("cargo::rustc-env=PASSES_LLVM_BINDIR={}", llvm.get("--bindir"));
    println!("cargo::rustc-env=PASSES_LLVM_SUPPORTED={}", supported.join(" "));

    println!("cargo::rerun-if-changed=recorder");
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let library = out_dir.join("recorder.so");
    if cfg!(clippy) {
        fs::write(library, "").expect("the output folder is writable");
    } else {
        compile_recorder(&llvm, &library);
    }
}

/// It takes LLVM's symbols from the opt that loads it.
fn compile_recorder(llvm: &Llvm, library: &Path) {
    let mut compiler = cc::Build::new().cpp(true).debug(false).get_compiler().to_command();
    compiler.args(llvm.compiler_flags()).args(["-shared", "-s", "recorder/recorder.cpp", "-o"]);
    let status = compiler.arg(library).status().expect("there is a C++ compiler");
    assert!(status.success(), "the recorder does not compile");
}
