//! Lets the plugin explain itself in a host of another version of LLVM. Were its functions bound on
//! loading, the loader would refuse it for a missing symbol before its own check could run.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,lazy");
}
