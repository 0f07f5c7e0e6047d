/* `i < fade` flips once. Splitting the loop at that point leaves two
   branch-free loops, both of which vectorise. */
#include "kernel.h"

__attribute__((noinline)) void kernel(float *restrict out,
                                      const float *restrict cur,
                                      const float *restrict tail,
                                      const float *restrict ramp, float gain,
                                      int fade, int n) {
  for (int i = 0; i < n; i++) {
    float v = cur[i];
    if (i < fade)
      v = v * ramp[i] + tail[i] * (1.0f - ramp[i]);
    out[i] = v * gain;
  }
}

static uint64_t workload(void) {
  uint64_t sum = 0;
  static float out[2048], cur[2048], tail[2048], ramp[2048];
  int n = opaque(2048);
  for (int i = 0; i < n; i++) {
    cur[i] = (float)(next() % 1000);
    tail[i] = (float)(next() % 1000);
    ramp[i] = (float)(next() % 256) / 256.0f;
  }
  for (int r = 0; r < 1500; r++) {
    kernel(out, cur, tail, ramp, 0.5f, (int)(next() % 2300) - 100, n);
    sum = sum * 31 + (uint64_t)out[next() % 2048];
  }
  for (int i = 0; i < n; i++)
    sum = sum * 31 + (uint64_t)out[i];
  return sum;
}
