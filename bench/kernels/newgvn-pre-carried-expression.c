/* luma(pixel i + 1) is luma(pixel i) of the next iteration. Translating the
   whole expression through the loop phi, not only its loads, computes it once.
 */
#include "kernel.h"

struct pixel {
  uint8_t r, g, b;
};

static inline int luma(const struct pixel *p) {
  return (77 * p->r + 150 * p->g + 29 * p->b + 128) >> 8;
}

__attribute__((noinline)) void kernel(uint32_t *restrict hist,
                                      const struct pixel *restrict px, long n) {
  for (long i = 0; i < n; i++)
    hist[255 + luma(&px[i + 1]) - luma(&px[i])]++;
}

static uint64_t workload(void) {
  uint64_t sum = 0;
  static struct pixel px[4001];
  static uint32_t hist[511];
  int n = opaque(4000);
  for (int i = 0; i <= n; i++) {
    uint32_t v = next();
    px[i] = (struct pixel){(uint8_t)v, (uint8_t)(v >> 8), (uint8_t)(v >> 16)};
  }
  for (int r = 0; r < 380; r++)
    kernel(hist, px + r, n - r);
  for (int i = 0; i < 511; i++)
    sum = sum * 31 + hist[i];
  return sum;
}
