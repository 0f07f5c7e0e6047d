//! Tells passdiff which LLVM the plugin beside it is built for.

#[path = "../ir/build/llvm.rs"]
mod llvm;

use llvm::{Llvm, VERSIONS};

fn main() {
    let llvm = Llvm::find();
    let supported: Vec<_> = VERSIONS.map(|major| major.to_string()).collect();
    println!("cargo::rustc-env=PASSES_LLVM_MAJOR={}", llvm.major);
    println!("cargo::rustc-env=PASSES_LLVM_BINDIR={}", llvm.get("--bindir"));
    println!("cargo::rustc-env=PASSES_LLVM_SUPPORTED={}", supported.join(" "));
}
