// One function for each pass.

#include "program.h"

typedef struct {
  uint32_t previous, current;
} Pair;

static Pair next(Pair p) { return (Pair){p.current, p.previous + p.current}; }

// my-sroa: the pair lives in registers.
KEPT_APART uint32_t fibonacci(int n) {
  Pair pair = {1, 0};
  for (int i = 0; i < n; i++)
    pair = next(pair);
  return pair.current;
}

// my-constprop: the level never leaves 0 to 255, so the clamp goes.
KEPT_APART uint32_t smooth(const uint8_t *samples, int n) {
  int level = 0;
  uint32_t sum = 0;
  for (int i = 0; i < n; i++) {
    level = (3 * level + samples[i]) / 4;
    sum += level > 255 ? 255 : level;
  }
  return sum;
}

// my-dce: the histogram is read only to be updated.
KEPT_APART uint32_t total(const uint8_t *samples, int n) {
  uint32_t histogram[64] = {0};
  uint32_t sum = 0;
  for (int i = 0; i < n; i++) {
    histogram[samples[i] / 4]++;
    sum += samples[i];
  }
  return sum;
}

// my-newgvn-pre: each trip loads what the one before it stored.
KEPT_APART void running_sums(uint32_t *values, int n) {
  for (int i = 1; i < n; i++)
    values[i] += values[i - 1];
}

// my-loop-split: the condition flips once.
KEPT_APART void splice(uint32_t *restrict out, const uint32_t *restrict head,
                       const uint32_t *restrict tail, int cut, int n) {
  for (int i = 0; i < n; i++)
    out[i] = i < cut ? head[i] * 3 : tail[i - cut] + 1;
}
