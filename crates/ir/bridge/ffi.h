// clang-format off
// Made from ../src/ffi by `UPDATE_HEADER=1 cargo test -p passes-ir --test header`.

#pragma once

#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <ostream>
#include <new>
#include <llvm-c/Target.h>

namespace passes {

enum class Change : uint8_t {
  Nothing,
  Instructions,
  ControlFlow,
};

enum class Point : uint8_t {
  Named,
  InsteadOf,
  Start,
  Peephole,
  ScalarLate,
  VectorizerStart,
  End,
};

enum class Level : uint8_t {
  O0,
  O1,
  O2,
  O3,
  Os,
  Oz,
};

enum class Purity : uint8_t {
  Pure,
  Reads,
  Impure,
};

enum class MetadataKind : uint8_t {
  AccessGroups,
  AccessTypes,
  AliasScopes,
  Loop,
  NonNull,
  NoUndef,
  Unpredictable,
};

enum class Aliasing : uint8_t {
  No,
  May,
  Partial,
  Must,
};

enum class RawExtent : uint8_t {
  Exactly,
  AtMost,
  Scaled,
  Anywhere,
};

enum class Atomicity : uint8_t {
  None,
  Unordered,
  Monotonic,
  Release,
  Stronger,
};

enum class TreeUpdates : uint8_t {
  Lazy,
  Eager,
  Recalculate,
};

enum class RemarkKind : uint8_t {
  Applied,
  Missed,
};

enum class Intrinsic : uint8_t {
  Other,
  AllowCheck,
  Assume,
  FakeUse,
  Guard,
  InvariantBarrier,
  LifetimeEnd,
  LifetimeStart,
  IsConstant,
  MemCopy,
  MemSet,
  RelaxedFloat,
  ScopeDeclaration,
  StackSave,
  Abs,
  CountOnes,
  LeadingZeros,
  TrailingZeros,
  SignedCheckedAdd,
  SignedCheckedMul,
  SignedCheckedSub,
  SignedMax,
  SignedMin,
  SignedSaturatingAdd,
  SignedSaturatingSub,
  UnsignedCheckedAdd,
  UnsignedCheckedMul,
  UnsignedCheckedSub,
  UnsignedMax,
  UnsignedMin,
  UnsignedSaturatingAdd,
  UnsignedSaturatingSub,
};

struct RawAddress {
  LLVMValueRef pointer;
  uint64_t align;
};

using RunRef = void*;

struct Text {
  const char *data;
  size_t length;
};

struct RawLoopHint {
  Text name;
  bool has_value;
  uint32_t value;
};

using ExprRef = const void*;

struct RawRecurrence {
  ExprRef start;
  int64_t step;
  bool no_self_wrap;
};

using PassBuilderRef = void*;

struct RawRequest {
  Point point;
  Level level;
  bool takes_module_passes;
  Text spelling;
};

struct RawCatalogue {
  void *state;
  void (*choose)(void *state, RawRequest request, void *list);
  void (*release)(void *state);
};

struct RawPass {
  void *state;
  Text name;
  Text spelling;
  bool is_for_modules;
  bool is_required;
  bool (*skips)(void *state, Text unit);
  Change (*run)(void *state, void *run);
  void (*release)(void *state);
};

using FlagRef = const void*;

struct GepOffset {
  int64_t constant;
  LLVMValueRef index;
  int64_t scale;
};

struct RawAccess {
  const void *tag;
  int64_t size;
  uint32_t index_bits;
  bool is_atomic;
  bool is_unordered;
  bool is_invariant;
  bool is_in_invariant_group;
  bool has_scopes;
};

struct RawEntry {
  LLVMBasicBlockRef from;
  LLVMValueRef value;
};

using ModuleRunRef = void*;

struct RawAttribute {
  uint32_t kind;
  Text key;
};

struct RawOperation {
  Purity purity;
  bool is_commutative;
  uint32_t code;
  uint64_t detail;
};

struct RawCall {
  bool is_convergent;
  bool is_no_duplicate;
  bool is_no_merge;
  bool is_must_tail;
  bool is_strict_float;
  bool is_volatile_assembly;
  bool is_in_coroutine;
  bool returns_twice;
  bool returns_new_object;
  bool returns_target_type;
  bool takes_metadata;
};

using AliasesRef = void*;

struct RawLocation {
  LLVMValueRef access;
  LLVMValueRef pointer;
  RawExtent extent;
  uint64_t size;
  bool trusts_types;
  bool spans_iterations;
};

struct ModRef {
  bool writes;
  bool reads;
};

struct Concurrency {
  Atomicity atomicity;
  bool lacks_nosync;
  bool returns_twice;
  bool is_coroutine_intrinsic;
  bool is_memory_intrinsic;
  bool is_allocator;
};

struct RawSetting {
  bool has_sanitizer;
  bool checks_undefined;
  bool declines_bounds_checks;
  bool wants_small_code;
  bool has_funclets;
  bool is_vscale_exact;
  uint32_t least_vscale;
};

struct RawAnalysis {
  void *key;
  Text name;
  bool reads_only_control_flow;
  bool is_stale;
  void *(*compute)(void *context);
  void *context;
  void (*release)(void *result);
};

using WeakRef = void*;

struct RawUse {
  LLVMValueRef user;
  uint32_t operand;
};

struct Effects {
  bool reads;
  bool writes;
  bool unwinds;
  bool may_not_return;
  bool is_terminator_or_pad;
};

struct PoisonFlags {
  bool no_unsigned_wrap;
  bool no_signed_wrap;
  bool non_negative;
};

struct RawAttributes {
  uint32_t bits;
  uint64_t first;
  uint64_t last;
  bool is_non_null;
};

struct PluginInfo {
  uint32_t api_version;
  const char *name;
  const char *version;
  void (*register_callbacks)(PassBuilderRef builder);
#if defined(SINCE_LLVM22)
  const void *before_code_generation
#endif
  ;
};

extern "C" {

extern LLVMValueRef passes_tidy(LLVMValueRef built);

extern LLVMValueRef passes_build_alloca(LLVMBuilderRef builder,
                                        LLVMTypeRef ty,
                                        uint64_t align,
                                        LLVMValueRef like);

extern LLVMValueRef passes_build_load(LLVMBuilderRef builder, LLVMTypeRef ty, RawAddress from);

extern LLVMValueRef passes_build_store(LLVMBuilderRef builder, LLVMValueRef value, RawAddress to);

extern LLVMValueRef passes_build_access_like(LLVMBuilderRef builder,
                                             LLVMValueRef access,
                                             LLVMValueRef pointer);

extern LLVMValueRef passes_build_fill_like(LLVMBuilderRef builder,
                                           LLVMValueRef fill,
                                           RawAddress to,
                                           uint64_t size);

extern LLVMValueRef passes_build_copy_like(LLVMBuilderRef builder,
                                           LLVMValueRef copy,
                                           RawAddress to,
                                           RawAddress from,
                                           uint64_t size);

extern LLVMValueRef passes_build_select(LLVMBuilderRef builder,
                                        LLVMValueRef model,
                                        LLVMValueRef condition,
                                        LLVMValueRef if_true,
                                        LLVMValueRef if_false);

extern void passes_build_marker_like(LLVMBuilderRef builder,
                                     LLVMValueRef marker,
                                     LLVMValueRef alloca);

extern bool passes_is_funclet_known(RunRef run, LLVMBuilderRef builder);

extern LLVMValueRef passes_build_call(RunRef run,
                                      LLVMBuilderRef builder,
                                      LLVMValueRef callee,
                                      const LLVMValueRef *arguments,
                                      size_t count);

extern LLVMValueRef passes_declare_intrinsic(LLVMModuleRef module,
                                             uint32_t id,
                                             LLVMTypeRef signature);

extern LLVMValueRef passes_build_binary_intrinsic(LLVMBuilderRef builder,
                                                  uint32_t id,
                                                  LLVMValueRef left,
                                                  LLVMValueRef right);

extern void passes_salvage(LLVMValueRef inst);

extern Text passes_source_name(LLVMValueRef local);

extern Text passes_source_location(LLVMValueRef inst, uint32_t *line);

extern void passes_describe_part(LLVMValueRef whole,
                                 LLVMValueRef part,
                                 uint64_t offset,
                                 uint64_t size,
                                 uint64_t padding);

extern void passes_withdraw_distant_records(RunRef run,
                                            const LLVMBasicBlockRef *blocks,
                                            size_t count);

extern void passes_withdraw_records(LLVMBasicBlockRef block, LLVMBasicBlockRef join);

extern void passes_describe_partial_write(LLVMValueRef whole,
                                          LLVMValueRef part,
                                          uint64_t offset,
                                          uint64_t size);

extern void passes_describe_promotion(LLVMValueRef alloca,
                                      const LLVMValueRef *definitions,
                                      size_t count);

extern void passes_forget_records(LLVMValueRef alloca_or_write);

extern void passes_forget_contents(const LLVMValueRef *allocas, size_t count);

extern bool passes_is_described(LLVMValueRef alloca);

extern size_t passes_successors(LLVMBasicBlockRef block,
                                LLVMBasicBlockRef *buffer,
                                size_t capacity);

extern void passes_immediate_dominators(RunRef run, LLVMBasicBlockRef *buffer, size_t capacity);

extern void passes_immediate_post_dominators(RunRef run,
                                             LLVMBasicBlockRef *buffer,
                                             size_t capacity);

extern LLVMValueRef passes_find_undominated_use(RunRef run);

extern LLVMValueRef passes_find_ambiguous_phi(RunRef run);

extern void passes_loop_headers(RunRef run, LLVMBasicBlockRef (*buffer)[2], size_t capacity);

extern bool passes_can_split_edge(LLVMBasicBlockRef from, LLVMBasicBlockRef to);

extern LLVMBasicBlockRef passes_split_edge(RunRef run,
                                           LLVMBasicBlockRef from,
                                           LLVMBasicBlockRef to);

extern LLVMValueRef passes_case_value(LLVMValueRef switch_, uint32_t index);

extern void passes_retain_cases(RunRef run, LLVMValueRef switch_inst, const bool *keep);

extern void passes_make_diamond(RunRef run,
                                LLVMValueRef before,
                                LLVMValueRef condition,
                                LLVMValueRef model,
                                LLVMValueRef *arms);

extern void passes_erase_blocks(RunRef run, const LLVMBasicBlockRef *blocks, size_t count);

extern void passes_set_jump(RunRef run, LLVMBasicBlockRef block, LLVMBasicBlockRef target);

extern void passes_set_unreachable(RunRef run, LLVMBasicBlockRef block);

extern void passes_set_return(RunRef run, LLVMBasicBlockRef block, LLVMValueRef result);

extern void passes_redirect_edge(RunRef run,
                                 LLVMBasicBlockRef from,
                                 uint32_t edge,
                                 LLVMBasicBlockRef to);

extern LLVMBasicBlockRef passes_split_block(RunRef run, LLVMValueRef before);

extern void passes_add_branch(RunRef run,
                              LLVMBasicBlockRef block,
                              LLVMValueRef condition,
                              LLVMBasicBlockRef target);

extern bool passes_is_token_like(LLVMTypeRef ty);

extern bool passes_has_address_taken(LLVMBasicBlockRef block);

extern LLVMBasicBlockRef passes_draft_block(RunRef run,
                                            LLVMBasicBlockRef before,
                                            Text name,
                                            LLVMValueRef location);

extern void passes_draft_copies(RunRef run,
                                LLVMBasicBlockRef *blocks,
                                size_t count,
                                LLVMBasicBlockRef before,
                                Text suffix);

extern void passes_clone_scopes(RunRef run, const LLVMBasicBlockRef *blocks, size_t count);

extern Change passes_simplify_loops(RunRef run);

extern bool passes_replace_loop(RunRef run, LLVMBasicBlockRef header, LLVMBasicBlockRef entry);

extern bool passes_has_loop_hint(LLVMValueRef latch, Text name);

extern bool passes_drop_null_loop_hints(RunRef run);

extern void passes_set_loop_hints(LLVMValueRef latch,
                                  LLVMValueRef model,
                                  const Text *dropped,
                                  size_t dropped_count,
                                  const RawLoopHint *added,
                                  size_t added_count);

extern void passes_open_evolution(RunRef run, bool is_stale);

extern ExprRef passes_evolution_of(RunRef run, LLVMValueRef value);

extern LLVMTypeRef passes_expr_type(ExprRef expr);

extern size_t passes_expr_size(ExprRef expr);

extern LLVMValueRef passes_expr_constant(ExprRef expr);

extern ExprRef passes_expr_resize(RunRef run, ExprRef expr, uint32_t bits, bool is_signed);

extern ExprRef passes_expr_add_scaled(RunRef run, ExprRef base, ExprRef factor, int64_t scale);

extern RawRecurrence passes_recurrence(RunRef run, ExprRef expr, LLVMBasicBlockRef header);

extern bool passes_can_expand(RunRef run, ExprRef expr, LLVMBasicBlockRef header);

extern size_t passes_maybe_undef_inputs(ExprRef expr, LLVMValueRef *buffer, size_t capacity);

extern ExprRef passes_with_loop_guards(RunRef run, ExprRef expr, LLVMBasicBlockRef header);

extern bool passes_is_non_negative(RunRef run, ExprRef expr);

extern ExprRef passes_max_value(RunRef run, ExprRef expr, bool is_signed);

extern ExprRef passes_exit_count(RunRef run, LLVMBasicBlockRef header, LLVMBasicBlockRef exiting);

extern ExprRef passes_max_exit_count(RunRef run,
                                     LLVMBasicBlockRef header,
                                     LLVMBasicBlockRef exiting);

extern LLVMValueRef passes_expand(RunRef run, ExprRef expr, LLVMBasicBlockRef header);

extern double passes_frequency(RunRef run, LLVMBasicBlockRef block);

extern double passes_edge_chance(RunRef run, LLVMBasicBlockRef from, LLVMBasicBlockRef to);

extern bool passes_branch_weights(LLVMValueRef branch, uint32_t (*weights)[2]);

extern void passes_set_branch_weights(RunRef run,
                                      LLVMValueRef branch,
                                      uint32_t if_true,
                                      uint32_t if_false);

extern uint32_t passes_plugin_api_version();

extern void passes_register_name(PassBuilderRef builder, Text name);

extern void passes_register_catalogue(PassBuilderRef builder, RawCatalogue catalogue);

extern void passes_choose(void *list, RawPass pass);

extern void passes_fatal_error(Text message);

extern const void *passes_find_flag(Text name);

extern FlagRef passes_add_flag(Text name, Text value_name, Text help);

extern size_t passes_flag_values(FlagRef flag, Text *buffer, size_t capacity);

extern void passes_run_standalone(LLVMModuleRef module, LLVMValueRef function, RawPass pass);

extern uint32_t passes_type_kind(LLVMTypeRef ty);

extern bool passes_has_fixed_size(LLVMTypeRef ty);

extern bool passes_is_legal_integer(LLVMTargetDataRef layout, uint64_t bits);

extern bool passes_is_integral(LLVMTargetDataRef layout, LLVMTypeRef pointer_type);

extern uint32_t passes_index_bits(LLVMTargetDataRef layout, LLVMTypeRef pointer_type);

extern bool passes_is_static_alloca(LLVMValueRef alloca);

extern bool passes_alloca_size(LLVMValueRef alloca, uint64_t *size);

extern uint64_t passes_alignment(LLVMValueRef alloca_or_access);

extern uint64_t passes_bulk_alignment(LLVMValueRef bulk, uint32_t operand);

extern bool passes_is_volatile(LLVMValueRef inst);

extern bool passes_gep_offset(LLVMValueRef gep, GepOffset *offset);

extern bool passes_gep_strides(LLVMValueRef gep, int64_t *strides, int64_t *fields);

extern bool passes_keeps_non_null(LLVMValueRef gep);

extern bool passes_is_null_invalid(LLVMValueRef function, LLVMTypeRef pointer_type);

extern RawAccess passes_describe_access(LLVMValueRef access);

extern bool passes_is_dereferenceable(RunRef run,
                                      LLVMValueRef load,
                                      LLVMValueRef base,
                                      uint64_t offset,
                                      LLVMValueRef before);

extern void passes_erase(RunRef run, LLVMValueRef inst);

extern void passes_drop_bundle_operand(LLVMValueRef assume, uint32_t operand);

extern void passes_drop_ub_implying(LLVMValueRef inst);

extern LLVMValueRef passes_freeze_everywhere(LLVMValueRef value);

extern void passes_inherit_access_tags(LLVMValueRef part, LLVMValueRef whole, uint64_t offset);

extern bool passes_can_set_operand(LLVMValueRef inst, uint32_t operand);

extern void passes_set_operand(RunRef run, LLVMValueRef inst, uint32_t operand, LLVMValueRef value);

extern LLVMValueRef passes_add_phi(LLVMBasicBlockRef block, LLVMTypeRef ty);

extern bool passes_set_incoming(LLVMValueRef phi, LLVMBasicBlockRef from, LLVMValueRef value);

extern bool passes_set_entries(LLVMValueRef phi, const RawEntry *entries, size_t count);

extern LLVMValueRef passes_add_copy(RunRef run,
                                    LLVMValueRef model,
                                    const LLVMValueRef *operands,
                                    LLVMValueRef before);

extern void passes_move_before(RunRef run, LLVMValueRef inst, LLVMValueRef before);

extern void passes_keep_memory(RunRef run);

extern void passes_outdate_memory(RunRef run);

extern LLVMModuleRef passes_module(ModuleRunRef run);

extern void passes_close_module(ModuleRunRef run);

extern void passes_invalidate_module(ModuleRunRef run);

extern void passes_invalidate_function(ModuleRunRef run, LLVMValueRef function);

extern RunRef passes_begin_reading(ModuleRunRef run, LLVMValueRef function);

extern RunRef passes_begin_run(ModuleRunRef run, LLVMValueRef function);

extern void passes_end_run(RunRef run, Change most);

extern bool passes_has_exact_definition(LLVMValueRef global);

extern bool passes_is_address_taken(LLVMValueRef function);

extern LLVMValueRef passes_find_global(LLVMModuleRef module, Text name);

extern LLVMValueRef passes_add_function(LLVMModuleRef module,
                                        Text name,
                                        LLVMTypeRef signature,
                                        bool has_body);

extern LLVMValueRef passes_clone_function(LLVMValueRef original, Text name);

extern LLVMValueRef passes_add_variable(LLVMModuleRef module,
                                        Text name,
                                        LLVMValueRef initializer,
                                        bool is_constant);

extern void passes_add_structor(LLVMValueRef function, uint16_t priority, bool is_destructor);

extern bool passes_has_attribute(LLVMValueRef function_or_call,
                                 uint32_t index,
                                 RawAttribute wanted);

extern bool passes_is_plain_attribute(uint32_t kind);

extern uint32_t passes_argument_number(LLVMValueRef argument);

extern bool passes_takes_as_passed(LLVMValueRef function, uint32_t parameter);

extern bool passes_is_thread_dependent(LLVMValueRef constant);

extern uint64_t passes_known_alignment(LLVMValueRef pointer, LLVMTargetDataRef layout);

extern bool passes_entry_count(LLVMValueRef function, uint64_t *count);

extern void passes_allow_global_accesses(LLVMValueRef function_or_call);

extern void passes_allow_poison_result(LLVMValueRef function_or_call);

extern void passes_forbid_debugger_calls(LLVMValueRef function);

extern void passes_make_read_only(LLVMValueRef variable);

extern RawOperation passes_operation(LLVMValueRef inst);

extern RawCall passes_describe_call(LLVMValueRef call);

extern bool passes_is_same_operation(LLVMValueRef inst, LLVMValueRef other);

extern bool passes_is_speculatable(LLVMValueRef inst);

extern bool passes_has_same_annotations(LLVMValueRef inst, LLVMValueRef twin);

extern bool passes_intersect_annotations(LLVMValueRef survivor, LLVMValueRef twin);

extern void passes_drop_annotations(LLVMValueRef inst);

extern bool passes_has_same_metadata(LLVMValueRef inst, LLVMValueRef other, MetadataKind kind);

extern void passes_copy_metadata(LLVMValueRef inst, LLVMValueRef model, MetadataKind kind);

extern bool passes_has_same_alias_tags(LLVMValueRef inst, LLVMValueRef other);

extern AliasesRef passes_open_aliases(RunRef run);

extern void passes_close_aliases(AliasesRef aliases);

extern Aliasing passes_alias(AliasesRef aliases, RawLocation one, RawLocation other);

extern ModRef passes_mod_ref(AliasesRef aliases, LLVMValueRef inst, RawLocation location);

extern bool passes_is_constant_memory(AliasesRef aliases, RawLocation location);

extern bool passes_may_have_escaped(AliasesRef aliases, LLVMValueRef object, LLVMValueRef at);

extern bool passes_is_library_call(AliasesRef aliases, LLVMValueRef call);

extern Concurrency passes_concurrency(LLVMValueRef inst);

extern bool passes_types_differ(AliasesRef aliases, const void *tag, const void *other);

extern bool passes_writes_anywhere(LLVMValueRef call);

extern bool passes_is_aliased_argument(LLVMValueRef value);

extern bool passes_has_fast_load(RunRef run, uint32_t bits, RawAddress from);

extern bool passes_is_free_resize(RunRef run, LLVMTypeRef from, LLVMTypeRef to, bool is_signed);

extern uint32_t passes_register_count(RunRef run, LLVMTypeRef ty);

extern uint64_t passes_vector_bits(RunRef run);

extern RawSetting passes_setting(LLVMValueRef function);

extern LLVMValueRef passes_function(RunRef run);

extern void passes_close_scope(RunRef run, bool is_edited);

extern void passes_set_tree_updates(RunRef run, TreeUpdates updates);

extern bool passes_wants_remarks(RunRef run);

extern void passes_remark(RunRef run, RemarkKind kind, Text name, LLVMValueRef at, Text message);

extern void passes_begin_verification(RunRef run);

extern char *passes_verify(RunRef run, Change claim);

extern char *passes_verify_module(ModuleRunRef run);

extern void *passes_function_analysis(RunRef run, RawAnalysis request);

extern void *passes_module_analysis(ModuleRunRef run, RawAnalysis request);

extern bool passes_is_erased(LLVMValueRef value);

extern bool passes_constant_int(LLVMValueRef value, int64_t *result);

extern bool passes_is_never_poison(LLVMValueRef value);

extern bool passes_is_well_defined(LLVMValueRef value);

extern bool passes_is_never_null(LLVMValueRef pointer, LLVMTargetDataRef layout);

extern bool passes_is_swift_error(LLVMValueRef value);

extern LLVMValueRef passes_underlying_object(LLVMValueRef pointer);

extern bool passes_can_be_operand(LLVMValueRef value);

extern const char *passes_opcode_name(LLVMValueRef inst);

extern WeakRef passes_make_weak(LLVMValueRef value);

extern void passes_free_weak(WeakRef weak);

extern LLVMValueRef passes_read_weak(WeakRef weak);

extern LLVMValueRef passes_owner(LLVMValueRef value);

extern bool passes_is_in_reach(LLVMValueRef value, LLVMValueRef function);

extern char *passes_print_operand(LLVMValueRef value);

extern size_t passes_uses(LLVMValueRef value, RawUse *buffer, size_t capacity);

extern size_t passes_operands(LLVMValueRef inst, LLVMValueRef *buffer, size_t capacity);

extern LLVMValueRef passes_operand(LLVMValueRef inst, uint32_t index);

extern LLVMValueRef passes_first_instruction(LLVMBasicBlockRef block);

extern LLVMValueRef passes_next_instruction(LLVMValueRef inst);

extern LLVMValueRef passes_previous_instruction(LLVMValueRef inst);

extern bool passes_can_insert_before(LLVMValueRef inst);

extern bool passes_can_split_before(LLVMValueRef inst);

extern Effects passes_effects(LLVMValueRef inst);

extern bool passes_comes_before(LLVMValueRef inst, LLVMValueRef neighbour);

extern Intrinsic passes_intrinsic(LLVMValueRef call);

extern bool passes_only_reads_through(LLVMValueRef call, uint32_t operand);

extern bool passes_resets_the_stack(LLVMValueRef call);

extern bool passes_has_meaningful_bundle(LLVMValueRef call);

extern PoisonFlags passes_flags(LLVMValueRef inst);

extern void passes_add_flags(LLVMValueRef inst, PoisonFlags flags);

extern bool passes_signed_bounds(LLVMValueRef integer,
                                 LLVMTargetDataRef layout,
                                 int64_t (*bounds)[2]);

extern LLVMValueRef passes_build_unsigned_twin(LLVMValueRef signed_inst);

extern uint32_t passes_int_bits(LLVMTypeRef ty);

extern LLVMValueRef passes_int_constant(LLVMTypeRef ty, int64_t value);

extern LLVMValueRef passes_splat_value(LLVMValueRef value);

extern LLVMValueRef passes_fold_constant(LLVMValueRef value, LLVMTargetDataRef layout);

extern LLVMBasicBlockRef passes_addressed_block(LLVMValueRef address, LLVMBasicBlockRef neighbour);

extern RawAttributes passes_value_attributes(LLVMValueRef value);

extern bool passes_can_refine(LLVMValueRef function_or_argument, RawAttributes known);

extern void passes_refine(LLVMValueRef function_or_argument, RawAttributes known);

extern bool passes_may_fold(LLVMValueRef inst);

extern LLVMValueRef passes_fold(RunRef run, LLVMValueRef inst, const LLVMValueRef *operands);

extern LLVMValueRef passes_simplify(RunRef run, LLVMValueRef inst, const LLVMValueRef *operands);

extern bool passes_is_removable_allocation(RunRef run, LLVMValueRef call);

extern LLVMValueRef passes_freed_pointer(RunRef run, LLVMValueRef call);

extern bool passes_is_silent_math(RunRef run, LLVMValueRef call);

extern bool passes_is_normal_float(LLVMValueRef value);

extern LLVMValueRef passes_strip_offset(LLVMValueRef pointer,
                                        LLVMTargetDataRef layout,
                                        int64_t *offset);

extern LLVMValueRef passes_fold_part(LLVMValueRef whole, uint64_t offset, LLVMValueRef load);

extern LLVMValueRef passes_fold_filled(LLVMValueRef byte, LLVMValueRef load);

extern LLVMValueRef passes_fold_load(LLVMValueRef pointer, int64_t offset, LLVMValueRef load);

extern LLVMValueRef passes_initial_value(RunRef run, LLVMValueRef object, LLVMTypeRef ty);

}  // extern "C"

}  // namespace passes
