/* A ring-buffer index wraps at most once. Splitting at `head + i == cap` turns
   the selected index into two linear ones. */
#include "kernel.h"

__attribute__((noinline)) int32_t kernel(const int16_t *ring,
                                         const int16_t *coef, int head,
                                         int cap) {
  int32_t acc = 0;
  for (int i = 0; i < cap; i++) {
    int at = head + i;
    if (at >= cap)
      at -= cap;
    acc += ring[at] * coef[i];
  }
  return acc;
}

static uint64_t workload(void) {
  uint64_t sum = 0;
  static int16_t ring[255], coef[255];
  int cap = opaque(255), head = 0;
  for (int i = 0; i < cap; i++)
    coef[i] = (int16_t)((int)(next() % 512) - 256);
  for (int r = 0; r < 14000; r++) {
    ring[head] = (int16_t)((int)(next() % 8192) - 4096);
    head = head + 1 == cap ? 0 : head + 1;
    sum = sum * 31 + (uint32_t)kernel(ring, coef, head, cap);
  }
  return sum;
}
