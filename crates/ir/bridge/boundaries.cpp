// What passes between functions: arguments, results and global variables.

#include "bridge.h"

#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

namespace passes {

uint32_t passes_argument_number(LLVMValueRef A) {
  return unwrap<Argument>(A)->getArgNo();
}

bool passes_takes_as_passed(LLVMValueRef Fn, uint32_t Parameter) {
  auto *F = unwrap<Function>(Fn);
  return Parameter < F->arg_size() &&
         !F->getArg(Parameter)->hasPassPointeeByValueCopyAttr() &&
         !F->hasParamAttribute(Parameter, Attribute::SwiftError);
}

bool passes_is_thread_dependent(LLVMValueRef C) {
  return unwrap<Constant>(C)->isThreadDependent();
}

uint64_t passes_known_alignment(LLVMValueRef Pointer,
                                LLVMTargetDataRef Layout) {
  return getKnownAlignment(unwrap(Pointer), *unwrap(Layout)).value();
}

bool passes_entry_count(LLVMValueRef F, uint64_t *Count) {
  auto Calls = unwrap<Function>(F)->getEntryCount();
  *Count = Calls ? Calls->getCount() : 0;
  return Calls.has_value();
}

template <typename Edit>
static void editAttributes(LLVMValueRef FunctionOrCall, Edit edit) {
  Value *Owner = unwrap(FunctionOrCall);
  if (auto *Call = dyn_cast<CallBase>(Owner))
    Call->setAttributes(edit(Owner->getContext(), Call->getAttributes()));
  else if (auto *F = dyn_cast<Function>(Owner))
    F->setAttributes(edit(Owner->getContext(), F->getAttributes()));
}

void passes_allow_global_accesses(LLVMValueRef FunctionOrCall) {
  editAttributes(FunctionOrCall, [](LLVMContext &Context, AttributeList All) {
    MemoryEffects Old = All.getMemoryEffects();
    MemoryEffects New =
        Old | MemoryEffects(IRMemLocation::Other,
                            Old.getModRef(IRMemLocation::ArgMem));
    return New == Old
               ? All
               : All.addFnAttribute(
                     Context, Attribute::getWithMemoryEffects(Context, New));
  });
}

void passes_allow_poison_result(LLVMValueRef FunctionOrCall) {
  editAttributes(FunctionOrCall, [](LLVMContext &Context, AttributeList All) {
    unsigned Index;
    if (All.hasAttrSomewhere(Attribute::Returned, &Index))
      All = All.removeAttributeAtIndex(Context, Index, Attribute::Returned);
    return All.removeRetAttributes(Context,
                                   AttributeFuncs::getUBImplyingAttributes());
  });
}

void passes_forbid_debugger_calls(LLVMValueRef F) {
  DISubprogram *Description = unwrap<Function>(F)->getSubprogram();
  if (Description && Description->getType())
    Description->replaceType(MDNode::replaceWithPermanent(
        Description->getType()->cloneWithCC(dwarf::DW_CC_nocall)));
}

void passes_make_read_only(LLVMValueRef V) {
  auto *Variable = unwrap<GlobalVariable>(V);
  Variable->setConstant(true);
  SmallVector<DIGlobalVariableExpression *, 1> Descriptions;
  Variable->getDebugInfo(Descriptions);
  if (Descriptions.size() != 1 ||
      Descriptions[0]->getExpression()->getNumElements() != 0)
    return;
  DIBuilder Builder(*Variable->getParent());
  if (DIExpression *Value = getExpressionForConstant(
          Builder, *Variable->getInitializer(), *Variable->getValueType()))
    Descriptions[0]->replaceOperandWith(1, Value);
}

} // namespace passes
