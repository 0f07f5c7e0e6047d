/* cost[ids[best]] is one of the two values the last iteration compared.
   Translating both loads through the select and the loop phi keeps the minimum
   in a register. */
#include "kernel.h"

__attribute__((noinline)) int kernel(const int *ids, const int *cost, int n) {
  int best = 0;
  for (int i = 1; i < n; i++)
    if (cost[ids[i]] < cost[ids[best]])
      best = i;
  return best;
}

static uint64_t workload(void) {
  uint64_t sum = 0;
  static int ids[3000], cost[3000];
  int n = opaque(3000);
  for (int i = 0; i < n; i++) {
    ids[i] = i;
    cost[i] = (int)next();
  }
  while (n > 0) {
    int at = kernel(ids, cost, n);
    sum = sum * 31 + (uint64_t)ids[at];
    ids[at] = ids[--n];
  }
  return sum;
}
