// Aligns noisy reads of a DNA sequence to a graph, under three gap models, and
// takes the consensus.
#include "driver.h"
#include "spoa/alignment_engine.hpp"
#include "spoa/graph.hpp"
#include <cstdio>

static char random_base() { return "ACGT"[random_below(4)]; }

static std::string noisy(const std::string &truth) {
  std::string read;
  for (char base : truth) {
    int fate = random_below(40);
    if (fate < 2)
      read += random_base();
    if (fate != 1 && fate != 2)
      read += base;
  }
  return read;
}

int main() {
  using spoa::AlignmentEngine, spoa::AlignmentType;
  std::string truth;
  while (truth.size() < 250)
    truth += random_base();
  for (auto &engine :
       {AlignmentEngine::Create(AlignmentType::kNW, 5, -4, -8),
        AlignmentEngine::Create(AlignmentType::kSW, 5, -4, -8, -6),
        AlignmentEngine::Create(AlignmentType::kOV, 5, -4, -8, -6, -10, -4)}) {
    spoa::Graph graph;
    for (int i = 0; i < 14; i++) {
      std::string read = noisy(truth);
      graph.AddAlignment(engine->Align(read, graph), read);
    }
    uint32_t sum = 0;
    for (const std::string &row : graph.GenerateMultipleSequenceAlignment(true))
      sum = checksum(sum, row.data(), row.size());
    printf("%zu %08x\n", graph.nodes().size(), sum);
  }
}
