//! Compiles the bridge for the chosen LLVM.

mod llvm;

use std::path::{Path, PathBuf};
use std::{env, fs};

use llvm::Llvm;

const BRIDGE: &str = "bridge";

fn main() {
    println!("cargo::rerun-if-changed={BRIDGE}");
    let llvm = Llvm::find();
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    // The bridge takes longer than all the rest. Clippy and trybuild link nothing, and while its
    // header is out of date it may not compile.
    println!("cargo::rerun-if-env-changed=UPDATE_HEADER");
    let is_set = |name| env::var_os(name).is_some();
    if !cfg!(clippy) && !is_set("CARGO_CFG_TRYBUILD") && !is_set("UPDATE_HEADER") {
        compile_bridge(&llvm, &out_dir);
    }
    offer_llvm_to_tests(&llvm, &out_dir);

    println!("cargo::rustc-env=PASSES_LLVM_MAJOR={}", llvm.major);
    println!("cargo::rustc-check-cfg=cfg(since_llvm22)");
    if llvm.major >= 22 {
        println!("cargo::rustc-cfg=since_llvm22");
    }
}

/// Reading LLVM's headers is most of the compiler's work, so all files share one reading.
fn write_one_unit(out_dir: &Path) -> PathBuf {
    let mut includes: Vec<String> = fs::read_dir(BRIDGE)
        .expect("the bridge's folder is readable")
        .map(|entry| entry.expect("the bridge's folder is readable").file_name())
        .filter(|name| Path::new(name).extension().is_some_and(|extension| extension == "cpp"))
        .map(|name| format!("#include {name:?}\n"))
        .collect();
    includes.sort();
    let unit = out_dir.join("unit.cpp");
    fs::write(&unit, includes.concat()).expect("the output folder is writable");
    unit
}

fn compile_bridge(llvm: &Llvm, out_dir: &Path) {
    let mut build = cc::Build::new();
    build.cpp(true).debug(false).include(BRIDGE).file(write_one_unit(out_dir));
    if llvm.major >= 22 {
        build.define("SINCE_LLVM22", None);
    }
    build.flags(llvm.compiler_flags()).flag("-Werror=missing-declarations").compile("bridge");
}

/// A plugin takes LLVM's symbols from its host. Were it to bring a library of its own, another
/// version's host would crash on loading both. Tests have no host, and link this script instead.
fn offer_llvm_to_tests(llvm: &Llvm, out_dir: &Path) {
    let script = format!("INPUT(\"{}\")\n", llvm.ask("--libfiles").unwrap_or_default());
    fs::write(out_dir.join("libhost.so"), script).expect("the output folder is writable");
    println!("cargo::rustc-link-search=native={}", out_dir.display());
}
