/* A two-element local array is indexed by a comparison. Rewriting the accesses
   as selects removes the array and lets the loop vectorise. */
#include "kernel.h"

__attribute__((noinline)) void kernel(int *restrict out, const int *restrict lo,
                                      const int *restrict hi,
                                      const int *restrict dir, int n) {
  for (int i = 0; i < n; i++) {
    int bound[2] = {lo[i], hi[i]};
    int back = dir[i] < 0;
    out[i] = bound[1 - back] - 2 * bound[back];
  }
}

static uint64_t workload(void) {
  uint64_t sum = 0;
  static int out[2000], lo[2000], hi[2000], dir[2000];
  int n = opaque(2000);
  for (int i = 0; i < n; i++) {
    lo[i] = (int)(next() % 1000);
    hi[i] = lo[i] + (int)(next() % 1000);
    dir[i] = (int)(next() % 200) - 100;
  }
  for (int r = 0; r < 1100; r++) {
    dir[next() % 2000] ^= -1;
    kernel(out, lo, hi, dir, n);
    sum = sum * 31 + (uint32_t)out[next() % 2000];
  }
  for (int i = 0; i < n; i++)
    sum = sum * 31 + (uint32_t)out[i];
  return sum;
}
