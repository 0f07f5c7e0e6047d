/* The column tests only fail in the first and last iteration. Splitting those
   two off leaves an interior loop without them. */
#include "kernel.h"

__attribute__((noinline)) void kernel(int *restrict dst,
                                      const int *restrict src, int w, int h) {
  for (int y = 0; y < h; y++) {
    const int *row = src + y * w;
    const int *up = y > 0 ? row - w : row;
    const int *down = y < h - 1 ? row + w : row;
    int *out = dst + y * w;
    for (int x = 0; x < w; x++) {
      int c = row[x];
      int l = x > 0 ? row[x - 1] : c;
      int r = x < w - 1 ? row[x + 1] : c;
      out[x] = (l + r + up[x] + down[x] + 4 * c) >> 3;
    }
  }
}

static uint64_t workload(void) {
  uint64_t sum = 0;
  static int a[200 * 60], b[200 * 60];
  int w = opaque(200), h = opaque(60);
  for (int i = 0; i < w * h; i++)
    a[i] = (int)(next() % 65536);
  for (int r = 0; r < 90; r++) {
    kernel(b, a, w, h);
    kernel(a, b, w, h);
    a[next() % 12000] += 50000;
  }
  for (int narrow = 0; narrow < 4; narrow++)
    kernel(a + 100 * narrow, b, narrow, 5);
  for (int i = 0; i < w * h; i++)
    sum = sum * 31 + (uint64_t)a[i];
  return sum;
}
