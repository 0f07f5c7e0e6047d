/* After inlining, the local histogram is only ever loaded to update itself.
   Liveness that follows values through memory deletes it; the rest vectorises.
 */
#include "kernel.h"

static inline uint32_t survey(const uint8_t *v, int n, uint32_t *hist) {
  uint32_t total = 0;
  for (int i = 0; i < n; i++) {
    total += v[i];
    hist[v[i] >> 2]++;
  }
  return total;
}

__attribute__((noinline)) uint32_t kernel(const uint8_t *v, int n) {
  uint32_t hist[64] = {0};
  return survey(v, n, hist);
}

static uint64_t workload(void) {
  uint64_t sum = 0;
  static uint8_t v[8000];
  int n = opaque(8000);
  for (int i = 0; i < n; i++)
    v[i] = (uint8_t)next();
  for (int r = 0; r < 700; r++)
    sum = sum * 31 + kernel(v + r, n - r);
  return sum;
}
