// How often code runs, as far as attributes, branch weights and guesses tell.

#include "run.h"
#include "versions.h"

#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/IR/ProfDataUtils.h"

namespace passes {

double passes_frequency(RunRef R, LLVMBasicBlockRef Block) {
  Run &Current = unwrapRun(R);
  auto Calls = Current.F.getEntryCount();
  if (Current.F.hasFnAttribute(Attribute::Cold) ||
      (Calls && Calls->getCount() == 0))
    return 0;
  BlockFrequencyInfo &Frequencies = Current.frequencies();
  return double(Frequencies.getBlockFreq(unwrap(Block)).getFrequency()) /
         Frequencies.getEntryFreq().getFrequency();
}

double passes_edge_chance(RunRef R, LLVMBasicBlockRef From,
                          LLVMBasicBlockRef To) {
  BranchProbability Chance =
      unwrapRun(R).frequencies().getBPI()->getEdgeProbability(unwrap(From),
                                                              unwrap(To));
  return double(Chance.getNumerator()) / Chance.getDenominator();
}

bool passes_branch_weights(LLVMValueRef Branch, uint32_t (*Weights)[2]) {
  SmallVector<uint32_t, 2> All;
  if (!extractBranchWeights(*unwrap<Instruction>(Branch), All) ||
      All.size() != 2)
    return false;
  copy(All, *Weights);
  return true;
}

void passes_set_branch_weights(RunRef R, LLVMValueRef Branch, uint32_t IfTrue,
                               uint32_t IfFalse) {
  unwrapRun(R).FrequenciesAreStale = true;
  setWeights(*unwrap<Instruction>(Branch), {IfTrue, IfFalse});
}

} // namespace passes
