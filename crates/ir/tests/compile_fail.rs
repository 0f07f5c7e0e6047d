//! The safe layer's guarantee, as programs that the compiler must reject.

// The types are the same for every version of LLVM, and this test compiles them anew.
#![cfg(since_llvm22)]

#[test]
fn passes_cannot_reach_freed_memory_or_a_stale_analysis() {
    trybuild::TestCases::new().compile_fail("tests/compile_fail/*.rs");
}
