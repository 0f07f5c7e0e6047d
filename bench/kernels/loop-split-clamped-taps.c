/* Tap indices are clamped with min/max, not branches. For 2 <= i < n - 2 every
   clamp is the identity, so the middle loop reads consecutive bytes. */
#include "kernel.h"

static inline int clamp(int i, int last) {
  return i < 0 ? 0 : i > last ? last : i;
}

static inline uint8_t blur_at(const uint8_t *in, int i, int last) {
  return (uint8_t)((in[clamp(i - 2, last)] + 4 * in[clamp(i - 1, last)] +
                    6 * in[i] + 4 * in[clamp(i + 1, last)] +
                    in[clamp(i + 2, last)] + 8) >>
                   4);
}

__attribute__((noinline)) void kernel(uint8_t *restrict out,
                                      const uint8_t *restrict in, int n) {
  for (int i = 0; i < n; i++)
    out[i] = blur_at(in, i, n - 1);
}

static uint64_t workload(void) {
  uint64_t sum = 0;
  static uint8_t in[1280], out[1280];
  int n = opaque(1280);
  for (int i = 0; i < n; i++)
    in[i] = (uint8_t)next();
  for (int r = 0; r < 800; r++) {
    int len = r < 8 ? r + 1 : n - (int)(next() % 16);
    kernel(out, in, len);
    sum = sum * 31 + out[0] + out[len - 1] + out[next() % (uint32_t)len];
    uint8_t fresh = (uint8_t)next();
    in[next() % 1280] = fresh;
  }
  for (int i = 0; i < n; i++)
    sum = sum * 31 + out[i];
  return sum;
}
