// A copied load keeps its access group, so that the loop still vectorises.
// REQUIRES: x86-64
// RUN: clang -fpass-plugin=%plugin -O2 -fopenmp-simd -mavx2 -Werror=pass-failed -c %s -o %t
void bump(int *a, const int *at, const int *c, int n) {
#pragma omp simd
  for (long i = 0; i < n; i++) {
    int j = at[i];
    if (c[i]) a[j] = c[i];
    a[j] += 7;
  }
}
