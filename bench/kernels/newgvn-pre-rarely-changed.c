/* The step size depends on a value that changes on one rare path. PRE across
   the back edge recomputes it there instead of in every iteration. */
#include "kernel.h"

static inline uint32_t step_size(uint32_t q) {
  return ((q % 6 + 10) << (q / 6 & 7)) + 1;
}

__attribute__((noinline)) void
kernel(int32_t *restrict out, const int8_t *restrict code, int n, uint32_t q) {
  for (int i = 0; i < n; i++) {
    out[i] = code[i] * (int32_t)step_size(q);
    if (code[i] == -128) {
      q = (uint8_t)code[++i];
      out[i] = 0;
    }
  }
}

static uint64_t workload(void) {
  uint64_t sum = 0;
  static int8_t code[4001];
  static int32_t out[4001];
  int n = opaque(4000);
  for (int i = 0; i <= n; i++)
    code[i] = next() % 32 == 0 ? -128 : (int8_t)((int)(next() % 200) - 100);
  for (int r = 0; r < 400; r++) {
    kernel(out, code + r, n - r, next() % 48);
    sum = sum * 31 + (uint32_t)out[0] + (uint32_t)out[next() % 3000];
  }
  for (int i = 0; i < n; i++)
    sum = sum * 31 + (uint32_t)out[i];
  return sum;
}
