/* The filter state starts in 0..255 and every update keeps it there. A range
   solved over the phi cycle removes the clamp and the signed-division fix-up.
 */
#include "kernel.h"

__attribute__((noinline)) void kernel(uint8_t *restrict out,
                                      const uint8_t *restrict in, int n) {
  int level = 0;
  for (int i = 0; i < n; i++) {
    level = (7 * level + in[i]) / 8;
    out[i] = (uint8_t)(level < 0 ? 0 : level > 255 ? 255 : level);
  }
}

static uint64_t workload(void) {
  uint64_t sum = 0;
  static uint8_t in[4000], out[4000];
  int n = opaque(4000);
  for (int i = 0; i < n; i++)
    in[i] = (uint8_t)next();
  for (int r = 0; r < 600; r++) {
    kernel(out, in + r, n - r);
    sum = sum * 31 + out[next() % 3000];
  }
  for (int i = 0; i < n; i++)
    sum = sum * 31 + out[i];
  return sum;
}
