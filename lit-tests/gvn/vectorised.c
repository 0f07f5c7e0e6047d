// REQUIRES: x86-64
// RUN: clang -O2 -ffast-math -c -o /dev/null -Rpass=loop-vectorize %s 2>&1 | FileCheck %s
// RUN: clang -O2 -ffast-math -c -o /dev/null -Rpass=loop-vectorize -fpass-plugin=%plugin %s 2>&1 | FileCheck %s

// Each of these loops offers PRE a value from the last iteration. All must still vectorise.

void smooth(float *restrict out, const float *restrict in, int n) {
  // CHECK: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = 1; i < n - 1; i++)
    out[i] = (in[i - 1] + in[i] + in[i + 1]) / 3;
}

void squares(double *restrict out, const double *restrict in, long n) {
  // CHECK: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (long i = 0; i < n; i++)
    out[i] = in[i + 1] * in[i + 1] - in[i] * in[i];
}

float variation(const float *in, int n) {
  float total = 0;
  // CHECK: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = 1; i < n; i++)
    total += __builtin_fabsf(in[i] - in[i - 1]);
  return total;
}

void jacobi(int n, double (*restrict out)[n], double (*restrict in)[n]) {
  for (int i = 1; i < n - 1; i++)
    // CHECK: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
    for (int j = 1; j < n - 1; j++)
      out[i][j] = in[i][j] + in[i][j - 1] + in[i][j + 1] + in[i - 1][j] + in[i + 1][j];
}

void ramp(float *out, float step, int n) {
  // CHECK: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = 0; i < n; i++)
    out[i] = (float)(i + 1) * step + (float)i;
}

void filter(float *restrict out, const float *restrict in, const float *restrict taps, long n) {
  // CHECK: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (long i = 0; i < n; i++)
    out[i] = taps[0] * in[i] + taps[1] * in[i + 1] + taps[2] * in[i + 2] + taps[3] * in[i + 3];
}

void shift(float *a, const float *b, long n) {
  // CHECK: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (long i = 0; i < n; i++)
    a[i] = a[i + 1] * b[i] + a[i];
}
