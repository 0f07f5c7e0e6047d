//! `libpasses.so`: twelve optimisation passes for LLVM's new pass manager. Each is a folder whose
//! `mod.rs` explains it and defines its `PASS`. `docs/architecture.md` is the map.

#![forbid(unsafe_code)]

mod arguments;
mod checks;
mod constprop;
mod dce;
mod gvn;
mod loop_split;
mod lowering;
mod memory;
mod sroa;
mod threading;
mod versioning;

passes_kit::plugin! {
    flag_prefix: "my",
    // In the order in which a default pipeline first meets them.
    passes: [sroa::PASS, constprop::module::PASS, gvn::PASS, constprop::PASS, dce::PASS, checks::PASS, versioning::PASS, memory::PASS, loop_split::PASS, threading::PASS, arguments::PASS, lowering::PASS],
}
