/* A pointer chosen between two local structs is read and written through.
   Turning the accesses into selects of the fields puts all of them in
   registers. */
#include "kernel.h"

struct tally {
  uint32_t count, total;
};

__attribute__((noinline)) uint32_t kernel(const uint32_t *v, int n,
                                          uint32_t pivot) {
  struct tally below = {0, 0}, above = {0, 0};
  for (int i = 0; i < n; i++) {
    struct tally *t = v[i] < pivot ? &below : &above;
    t->count++;
    t->total += v[i];
  }
  return below.total / (below.count + 1) + above.total / (above.count + 1);
}

static uint64_t workload(void) {
  uint64_t sum = 0;
  static uint32_t v[4000];
  int n = opaque(4000);
  for (int i = 0; i < n; i++)
    v[i] = next() % 65536;
  for (int r = 0; r < 900; r++)
    sum = sum * 31 + kernel(v, n, next() % 65536);
  return sum;
}
