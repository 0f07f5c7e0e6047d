/* `j != k` is false in exactly one iteration. Splitting around it gives two
   unconditional loops in the row update of an in-place matrix inversion. */
#include "kernel.h"

__attribute__((noinline)) void
kernel(double *restrict row, const double *restrict pivot, int k, int n) {
  double f = row[k];
  for (int j = 0; j < n; j++)
    if (j != k)
      row[j] -= f * pivot[j];
  row[k] = -f * pivot[k];
}

static uint64_t workload(void) {
  uint64_t sum = 0;
  static double m[160][160];
  int n = opaque(160);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      m[i][j] = (double)(next() % 100) + (i == j ? 20000.0 : 0.0);
  for (int k = 0; k < n; k++) {
    double inv = 1.0 / m[k][k];
    m[k][k] = 1.0;
    for (int j = 0; j < n; j++)
      m[k][j] *= inv;
    for (int i = 0; i < n; i++)
      if (i != k)
        kernel(m[i], m[k], k, n);
  }
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      sum = sum * 31 + (uint64_t)(int64_t)(m[i][j] * 1e12);
  return sum;
}
