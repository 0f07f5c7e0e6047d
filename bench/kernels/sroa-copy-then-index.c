/* A struct is copied to a local that is only read, at variable indices, while
   the source stays unchanged. The reads can go to the source and the copy can
   go. */
#include "kernel.h"

struct profile {
  uint32_t base, limit;
  uint32_t rate[30];
};

__attribute__((noinline)) uint64_t kernel(const struct profile *all,
                                          const uint8_t *who,
                                          const uint8_t *band, int n) {
  uint64_t total = 0;
  for (int i = 0; i < n; i++) {
    struct profile copy = all[who[i]];
    const struct profile *p = &copy;
    uint32_t fee = p->base + p->rate[band[i]];
    total += fee < p->limit ? fee : p->limit;
  }
  return total;
}

static uint64_t workload(void) {
  uint64_t sum = 0;
  static struct profile all[64];
  static uint8_t who[4000], band[4000];
  int n = opaque(4000);
  for (int p = 0; p < 64; p++) {
    all[p].base = next() % 100;
    all[p].limit = next() % 1000;
    for (int b = 0; b < 30; b++)
      all[p].rate[b] = next() % 1000;
  }
  for (int i = 0; i < n; i++) {
    who[i] = (uint8_t)(next() % 64);
    band[i] = (uint8_t)(next() % 30);
  }
  for (int r = 0; r < 350; r++)
    sum = sum * 31 + kernel(all, who + r, band + r, n - r);
  return sum;
}
