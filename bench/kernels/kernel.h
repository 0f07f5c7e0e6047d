/* What every kernel shares: inputs that the optimiser cannot foresee, and a
   main that prints a checksum of the work. */
#include <stdint.h>
#include <stdio.h>

/* Enough that starting the process is a small part of the wall time. */
enum { REPEATS = 20 };

static volatile uint32_t seed = 12345;
static uint32_t rng;

/* The next pseudo-random number, of 24 bits. */
static uint32_t next(void) {
  rng = rng * 1664525u + 1013904223u;
  return rng >> 8;
}

/* Hides a constant from the optimiser. */
static int opaque(int v) {
  volatile int hidden = v;
  return hidden;
}

/* Each kernel defines this: it makes inputs, calls the loop under test, and
   returns a checksum of the results. */
__attribute__((noinline)) static uint64_t workload(void);

int main(void) {
  rng = seed;
  uint64_t sum = 0;
  for (int left = opaque(REPEATS); left > 0; left--)
    sum = sum * 31 + workload();
  printf("%llu\n", (unsigned long long)sum);
  return 0;
}
