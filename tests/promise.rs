//! The safe layer's promise, as programs that the compiler must reject.

#[test]
fn passes_cannot_reach_freed_memory_or_a_stale_analysis() {
    trybuild::TestCases::new().compile_fail("tests/promise/*.rs");
}
