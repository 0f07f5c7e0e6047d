// Builds the instructions for which LLVM's C API has no function.

#include "run.h"
#include "versions.h"

#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/EHPersonalities.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

namespace passes {

LLVMValueRef passes_tidy(LLVMValueRef Built) {
  auto *I = dyn_cast<Instruction>(unwrap(Built));
  Value *Same =
      I ? simplifyInstruction(I, SimplifyQuery(layoutOf(I)).getWithoutUndef())
        : nullptr;
  // Any other value could lie in a loop whose LCSSA form the use would break.
  if (!Same || !(isa<Constant>(Same) || is_contained(I->operands(), Same)))
    return Built;
  I->eraseFromParent();
  return wrap(Same);
}

LLVMValueRef passes_build_alloca(LLVMBuilderRef Builder, LLVMTypeRef Ty,
                                 uint64_t Alignment, LLVMValueRef Like) {
  IRBuilder<> &B = *unwrap(Builder);
  unsigned Space = Like ? unwrap<AllocaInst>(Like)->getAddressSpace()
                        : layoutOf(&*B.GetInsertPoint()).getAllocaAddrSpace();
  return wrap(
      B.Insert(new AllocaInst(unwrap(Ty), Space, nullptr, Align(Alignment))));
}

LLVMValueRef passes_build_load(LLVMBuilderRef Builder, LLVMTypeRef Ty,
                               RawAddress From) {
  return wrap(unwrap(Builder)->CreateAlignedLoad(
      unwrap(Ty), unwrap(From.pointer), Align(From.align)));
}

LLVMValueRef passes_build_store(LLVMBuilderRef Builder, LLVMValueRef V,
                                RawAddress To) {
  return wrap(unwrap(Builder)->CreateAlignedStore(unwrap(V), unwrap(To.pointer),
                                                  Align(To.align)));
}

LLVMValueRef passes_build_access_like(LLVMBuilderRef Builder,
                                      LLVMValueRef Access,
                                      LLVMValueRef Pointer) {
  auto *Model = unwrap<Instruction>(Access);
  Instruction *Copy = unwrap(Builder)->Insert(Model->clone());
  Copy->setDebugLoc(Model->getDebugLoc());
  Copy->setOperand(isa<StoreInst>(Copy) ? 1 : 0, unwrap(Pointer));
  // Both speak of the old pointer.
  Copy->setMetadata(LLVMContext::MD_DIAssignID, nullptr);
  Copy->setMetadata(LLVMContext::MD_invariant_group, nullptr);
  return wrap(Copy);
}

LLVMValueRef passes_build_fill_like(LLVMBuilderRef B, LLVMValueRef Fill,
                                    RawAddress To, uint64_t Size) {
  IRBuilder<> *Builder = unwrap(B);
  auto *Model = unwrap<MemSetInst>(Fill);
  Value *Pointer = unwrap(To.pointer);
  Value *Length = ConstantInt::get(Model->getLength()->getType(), Size);
  if (Model->getIntrinsicID() == llvm::Intrinsic::memset_inline)
    return wrap(Builder->CreateMemSetInline(Pointer, Align(To.align),
                                            Model->getValue(), Length));
  return wrap(Builder->CreateMemSet(Pointer, Model->getValue(), Length,
                                    Align(To.align)));
}

LLVMValueRef passes_build_copy_like(LLVMBuilderRef Builder, LLVMValueRef Copy,
                                    RawAddress To, RawAddress From,
                                    uint64_t Size) {
  auto *Model = unwrap<MemTransferInst>(Copy);
  return wrap(unwrap(Builder)->CreateMemTransferInst(
      Model->getIntrinsicID(), unwrap(To.pointer), Align(To.align),
      unwrap(From.pointer), Align(From.align),
      ConstantInt::get(Model->getLength()->getType(), Size)));
}

void passes_build_marker_like(LLVMBuilderRef Builder, LLVMValueRef Marker,
                              LLVMValueRef Alloca) {
  auto *Model = unwrap<CallBase>(Marker);
  CallInst *Copy = unwrap(Builder)->CreateCall(
      Model->getCalledFunction(), markerArguments(unwrap<AllocaInst>(Alloca)));
  Copy->setTailCall(Model->isTailCall());
}

LLVMValueRef passes_build_select(LLVMBuilderRef Builder, LLVMValueRef Model,
                                 LLVMValueRef Condition, LLVMValueRef IfTrue,
                                 LLVMValueRef IfFalse) {
  return wrap(unwrap(Builder)->CreateSelect(
      unwrap(Condition), unwrap(IfTrue), unwrap(IfFalse), "",
      dyn_cast_or_null<SelectInst>(unwrap(Model))));
}

/// LLVM relies, unchecked, on what some arguments of intrinsics are.
static bool fitsIntrinsic(Function *Callee, ArrayRef<Value *> Arguments) {
  for (auto [Index, Argument] : enumerate(Arguments))
    if (Callee->getAttributes().hasParamAttr(Index, Attribute::ImmArg) &&
        !isa<ConstantInt, ConstantFP>(Argument))
      return false;
  return true;
}

static bool hasFunclets(const Function &F) {
  return F.hasPersonalityFn() &&
         isScopedEHPersonality(classifyEHPersonality(F.getPersonalityFn()));
}

bool passes_is_funclet_known(RunRef R, LLVMBuilderRef Builder) {
  BasicBlock *Block = unwrap(Builder)->GetInsertBlock();
  return !hasFunclets(*Block->getParent()) ||
         (!unwrapRun(R).Drafts.contains(Block) &&
          colorEHFunclets(*Block->getParent()).lookup(Block).size() <= 1);
}

/// A call within a funclet must name its pad.
static SmallVector<OperandBundleDef, 1> funcletBundle(BasicBlock *Block) {
  Function &F = *Block->getParent();
  if (!hasFunclets(F))
    return {};
  ColorVector Funclets = colorEHFunclets(F).lookup(Block);
  if (Funclets.size() != 1 || !Funclets.front()->isEHPad())
    return {};
  Value *Pad = &*Funclets.front()->getFirstNonPHIIt();
  return {OperandBundleDef("funclet", Pad)};
}

LLVMValueRef passes_build_call(RunRef R, LLVMBuilderRef Builder,
                               LLVMValueRef Fn, const LLVMValueRef *Arguments,
                               size_t Count) {
  IRBuilder<> &B = *unwrap(Builder);
  auto *Callee = unwrap<Function>(Fn);
  ArrayRef Values(unwrap(const_cast<LLVMValueRef *>(Arguments)), Count);
  if (!fitsIntrinsic(Callee, Values))
    return nullptr;
  CallInst *Call;
  if (Callee->isIntrinsic()) {
    Call = B.CreateCall(Callee, Values);
  } else {
    Call = B.CreateCall(Callee, Values, funcletBundle(B.GetInsertBlock()));
    Call->setCallingConv(Callee->getCallingConv());
    unwrapRun(R).HasNewCalls = true;
    // The inliner needs a location wherever there is debug info.
    DISubprogram *Scope = Call->getFunction()->getSubprogram();
    if (Scope && !Call->getDebugLoc())
      Call->setDebugLoc(DILocation::get(B.getContext(), 0, 0, Scope));
  }
  noteNew(unwrapRun(R), Call);
  return wrap(Call);
}

LLVMValueRef passes_declare_intrinsic(LLVMModuleRef M, uint32_t ID,
                                      LLVMTypeRef Signature) {
  namespace Id = llvm::Intrinsic;
  SmallVector<Id::IITDescriptor, 8> Table;
  Id::getIntrinsicInfoTableEntries(ID, Table);
  ArrayRef<Id::IITDescriptor> Rest = Table;
  SmallVector<Type *, 4> Overloads;
  if (Id::matchIntrinsicSignature(unwrap<FunctionType>(Signature), Rest,
                                  Overloads) != Id::MatchIntrinsicTypes_Match ||
      Id::matchIntrinsicVarArg(/*isVarArg=*/false, Rest))
    return nullptr;
  return LLVMGetIntrinsicDeclaration(M, ID, wrap(Overloads.data()),
                                     Overloads.size());
}

LLVMValueRef passes_build_binary_intrinsic(LLVMBuilderRef Builder, uint32_t ID,
                                           LLVMValueRef Left,
                                           LLVMValueRef Right) {
  return wrap(
      unwrap(Builder)->CreateBinaryIntrinsic(ID, unwrap(Left), unwrap(Right)));
}

} // namespace passes
