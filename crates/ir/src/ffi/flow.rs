//! Edges, drafts and loops.

use super::*;

// control_flow.cpp
unsafe extern "C" {
    pub fn passes_successors(
        block: LLVMBasicBlockRef,
        buffer: *mut LLVMBasicBlockRef,
        capacity: usize,
    ) -> usize;
    pub fn passes_immediate_dominators(
        run: RunRef,
        buffer: *mut LLVMBasicBlockRef,
        capacity: usize,
    );
    pub fn passes_immediate_post_dominators(
        run: RunRef,
        buffer: *mut LLVMBasicBlockRef,
        capacity: usize,
    );
    /// Null, or an instruction with an operand that does not dominate it.
    pub fn passes_find_undominated_use(run: RunRef) -> LLVMValueRef;
    /// Null, or a phi with different values for two edges from one block.
    pub fn passes_find_ambiguous_phi(run: RunRef) -> LLVMValueRef;
    /// Two entries a block: the header of its innermost loop, and of the loop around that.
    pub fn passes_loop_headers(run: RunRef, buffer: *mut [LLVMBasicBlockRef; 2], capacity: usize);
    pub fn passes_can_split_edge(from: LLVMBasicBlockRef, to: LLVMBasicBlockRef) -> bool;
    pub fn passes_split_edge(
        run: RunRef,
        from: LLVMBasicBlockRef,
        to: LLVMBasicBlockRef,
    ) -> LLVMBasicBlockRef;
    pub fn passes_case_value(switch_: LLVMValueRef, index: u32) -> LLVMValueRef;
    pub fn passes_retain_cases(run: RunRef, switch_inst: LLVMValueRef, keep: *const bool);
    pub fn passes_make_diamond(
        run: RunRef,
        before: LLVMValueRef,
        condition: LLVMValueRef,
        model: LLVMValueRef,
        arms: *mut LLVMValueRef,
    );
    pub fn passes_erase_blocks(run: RunRef, blocks: *const LLVMBasicBlockRef, count: usize);
    pub fn passes_set_jump(run: RunRef, block: LLVMBasicBlockRef, target: LLVMBasicBlockRef);
    pub fn passes_set_unreachable(run: RunRef, block: LLVMBasicBlockRef);
    /// A null `result` returns nothing.
    pub fn passes_set_return(run: RunRef, block: LLVMBasicBlockRef, result: LLVMValueRef);
    pub fn passes_redirect_edge(
        run: RunRef,
        from: LLVMBasicBlockRef,
        edge: u32,
        to: LLVMBasicBlockRef,
    );
    pub fn passes_split_block(run: RunRef, before: LLVMValueRef) -> LLVMBasicBlockRef;
    pub fn passes_add_branch(
        run: RunRef,
        block: LLVMBasicBlockRef,
        condition: LLVMValueRef,
        target: LLVMBasicBlockRef,
    );
}

// drafts.cpp
unsafe extern "C" {
    pub fn passes_is_token_like(ty: llvm_sys::prelude::LLVMTypeRef) -> bool;
    pub fn passes_has_address_taken(block: LLVMBasicBlockRef) -> bool;
    pub fn passes_draft_block(
        run: RunRef,
        before: LLVMBasicBlockRef,
        name: Text,
        location: LLVMValueRef,
    ) -> LLVMBasicBlockRef;
    /// Writes the copy of each block in its place.
    pub fn passes_draft_copies(
        run: RunRef,
        blocks: *mut LLVMBasicBlockRef,
        count: usize,
        before: LLVMBasicBlockRef,
        suffix: Text,
    );
    pub fn passes_clone_scopes(run: RunRef, blocks: *const LLVMBasicBlockRef, count: usize);
}

// loops.cpp
unsafe extern "C" {
    pub fn passes_simplify_loops(run: RunRef) -> Change;
    /// Returns false, and does nothing, if the drafts from `entry` on do not fit the loop.
    pub fn passes_replace_loop(
        run: RunRef,
        header: LLVMBasicBlockRef,
        entry: LLVMBasicBlockRef,
    ) -> bool;
}

// loop_hints.cpp
unsafe extern "C" {
    pub fn passes_has_loop_hint(latch: LLVMValueRef, name: Text) -> bool;
    /// Returns whether there were any.
    pub fn passes_drop_null_loop_hints(run: RunRef) -> bool;
    pub fn passes_set_loop_hints(
        latch: LLVMValueRef,
        model: LLVMValueRef,
        dropped: *const Text,
        dropped_count: usize,
        added: *const RawLoopHint,
        added_count: usize,
    );
}

// evolution.cpp. A function that returns an expression gives null if there is none.
unsafe extern "C" {
    pub fn passes_open_evolution(run: RunRef, is_stale: bool);
    pub fn passes_evolution_of(run: RunRef, value: LLVMValueRef) -> ExprRef;
    pub fn passes_expr_type(expr: ExprRef) -> LLVMTypeRef;
    pub fn passes_expr_size(expr: ExprRef) -> usize;
    pub fn passes_expr_constant(expr: ExprRef) -> LLVMValueRef;
    pub fn passes_expr_resize(run: RunRef, expr: ExprRef, bits: u32, is_signed: bool) -> ExprRef;
    /// `base + factor * scale`, where both expressions have one type.
    pub fn passes_expr_add_scaled(
        run: RunRef,
        base: ExprRef,
        factor: ExprRef,
        scale: i64,
    ) -> ExprRef;
    pub fn passes_recurrence(
        run: RunRef,
        expr: ExprRef,
        header: LLVMBasicBlockRef,
    ) -> RawRecurrence;
    pub fn passes_can_expand(run: RunRef, expr: ExprRef, header: LLVMBasicBlockRef) -> bool;
    pub fn passes_maybe_undef_inputs(
        expr: ExprRef,
        buffer: *mut LLVMValueRef,
        capacity: usize,
    ) -> usize;
    /// `expr` as the conditions on the way into the loop let it be written.
    pub fn passes_with_loop_guards(
        run: RunRef,
        expr: ExprRef,
        header: LLVMBasicBlockRef,
    ) -> ExprRef;
    pub fn passes_is_non_negative(run: RunRef, expr: ExprRef) -> bool;
    pub fn passes_max_value(run: RunRef, expr: ExprRef, is_signed: bool) -> ExprRef;
    /// A null `exiting` asks for a bound on the whole loop.
    pub fn passes_exit_count(
        run: RunRef,
        header: LLVMBasicBlockRef,
        exiting: LLVMBasicBlockRef,
    ) -> ExprRef;
    pub fn passes_max_exit_count(
        run: RunRef,
        header: LLVMBasicBlockRef,
        exiting: LLVMBasicBlockRef,
    ) -> ExprRef;
    pub fn passes_expand(run: RunRef, expr: ExprRef, header: LLVMBasicBlockRef) -> LLVMValueRef;
}

// profile.cpp
unsafe extern "C" {
    pub fn passes_frequency(run: RunRef, block: LLVMBasicBlockRef) -> f64;
    pub fn passes_edge_chance(run: RunRef, from: LLVMBasicBlockRef, to: LLVMBasicBlockRef) -> f64;
    pub fn passes_branch_weights(branch: LLVMValueRef, weights: *mut [u32; 2]) -> bool;
    pub fn passes_set_branch_weights(
        run: RunRef,
        branch: LLVMValueRef,
        if_true: u32,
        if_false: u32,
    );
}
