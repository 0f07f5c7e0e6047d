// A loop's metadata. The verifier lets it hold anything, which LLVM's own
// readers of it do not expect.

#include "run.h"

#include "llvm/IR/Constants.h"

namespace passes {

static ArrayRef<MDOperand> hintsOf(LLVMValueRef Latch) {
  MDNode *ID = unwrap<Instruction>(Latch)->getMetadata(LLVMContext::MD_loop);
  return ID && ID->getNumOperands() ? ID->operands().drop_front()
                                    : ArrayRef<MDOperand>();
}

static StringRef nameOf(Metadata *Hint) {
  auto *Node = dyn_cast_or_null<MDNode>(Hint);
  auto *Name = Node && Node->getNumOperands()
                   ? dyn_cast_or_null<MDString>(Node->getOperand(0).get())
                   : nullptr;
  return Name ? Name->getString() : "";
}

bool passes_has_loop_hint(LLVMValueRef Latch, Text Name) {
  return any_of(hintsOf(Latch), [&](Metadata *Hint) {
    return nameOf(Hint) == unwrapText(Name);
  });
}

static bool isLegible(Metadata *Hint) {
  auto *Node = dyn_cast_or_null<MDNode>(Hint);
  return Hint && !(Node && Node->getNumOperands() && !Node->getOperand(0));
}

bool passes_drop_null_loop_hints(RunRef R) {
  // The latches of one loop go on sharing their node.
  SmallDenseMap<MDNode *, MDNode *> Mended;
  for (BasicBlock &Block : unwrapRun(R).F) {
    Instruction *Latch = Block.getTerminator();
    ArrayRef<MDOperand> Hints = hintsOf(wrap(Latch));
    if (all_of(Hints, isLegible))
      continue;
    MDNode *&New = Mended[Latch->getMetadata(LLVMContext::MD_loop)];
    if (!New)
      New = makeLoopID(Block.getContext(), make_filter_range(Hints, isLegible));
    Latch->setMetadata(LLVMContext::MD_loop, New);
  }
  return !Mended.empty();
}

void passes_set_loop_hints(LLVMValueRef Latch, LLVMValueRef Model,
                           const Text *Dropped, size_t DroppedCount,
                           const RawLoopHint *Added, size_t AddedCount) {
  LLVMContext &Context = unwrap(Latch)->getContext();
  SmallVector<Metadata *> Hints;
  for (Metadata *Hint : hintsOf(Model))
    if (none_of(ArrayRef(Dropped, DroppedCount), [&](Text Prefix) {
          return nameOf(Hint).starts_with(unwrapText(Prefix));
        }))
      Hints.push_back(Hint);
  for (const RawLoopHint &Hint : ArrayRef(Added, AddedCount)) {
    SmallVector<Metadata *, 2> Parts{
        MDString::get(Context, unwrapText(Hint.name))};
    if (Hint.has_value)
      Parts.push_back(ConstantAsMetadata::get(
          ConstantInt::get(Type::getInt32Ty(Context), Hint.value)));
    Hints.push_back(MDNode::get(Context, Parts));
  }
  unwrap<Instruction>(Latch)->setMetadata(LLVMContext::MD_loop,
                                          makeLoopID(Context, Hints));
}

} // namespace passes
