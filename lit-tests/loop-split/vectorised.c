// REQUIRES: x86-64
// RUN: clang -O2 -fpass-plugin=%plugin %early -mllvm -my-verify -c -o /dev/null %s \
// RUN:   -Rpass='my-loop-split|loop-vectorize' 2>&1 | FileCheck %s

// Loops as people write them. The cost model splits each, and then a part of it is vectorised.

#include <stddef.h>
#include <stdint.h>
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define R restrict

void threshold(float *R out, const float *R a, const float *R b, int k, int n) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = 0; i < n; i++)
    out[i] = i < k ? a[i] : b[i - k];
}

void unsigned_threshold(int *R out, const int *R a, unsigned k, unsigned n) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (unsigned i = 0; i < n; i++)
    if (i >= k)
      out[i] += a[i - k];
}

void downwards(int *R out, const int *R a, const int *R b, int k, int n) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = n - 1; i >= 0; i--)
    out[i] = i > k ? a[i] : b[i];
}

void sizes_downwards(int *R out, const int *R a, size_t k, size_t n) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (size_t i = n; i-- > 0;)
    out[i] = i < k ? a[i] : 0;
}

void inclusive(int *R out, const int *R a, long from, long k, long to) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (long i = from; i <= to; i++)
    out[i] = i <= k ? a[i] : -1;
}

void pointers(short *R out, const short *at, const short *middle, const short *end) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (; at != end; at++)
    *out++ = at < middle ? at[1] : at[-1];
}

void interval(float *R out, const float *R a, int low, int high, int n) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = 0; i < n; i++)
    if (i >= low && i < high)
      out[i] += a[i - low];
}

void outside(float *R out, const float *R a, int low, int high, int n) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = 0; i < n; i++)
    out[i] = i < low || i > high ? 0 : a[i];
}

void three_ways(int *R out, const int *R a, const int *R b, int j, int k, int n) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = 0; i < n; i++)
    out[i] = i < j ? a[i] : i < k ? a[i] + b[i] : b[i];
}

void shifted(int *R out, const int *R a, int d, int n) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = 0; i < n; i++)
    if (i + d >= 0 && i + d < n)
      out[i] += a[i + d];
}

void shifted_sizes(int *R out, const int *R a, size_t d, size_t n) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (size_t i = 0; i < n; i++)
    out[i] = i + d < n ? a[i + d] : 0;
}

void convolve(float *R out, const float *R in, const float *R taps, int r, int n) {
  for (int d = -r; d <= r; d++)
    // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
    // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
    for (int i = 0; i < n; i++)
      if ((unsigned)(i + d) < (unsigned)n)
        out[i] += taps[d + r] * in[i + d];
}

void all_but_one(double *R row, const double *R pivot, int k, int n) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = 0; i < n; i++)
    if (i != k)
      row[i] -= pivot[i];
}

void boundary(float *R out, const float *R in, int n) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = 0; i < n; i++)
    out[i] = i == 0 || i == n - 1 ? in[i] : in[i - 1] + in[i + 1];
}

void interior(float *R out, const float *R in, int n) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = 0; i < n; i++)
    out[i] = i > 1 && i < n - 2 ? in[i - 2] + in[i + 2] : 0;
}

void has_next(int *R out, const int *R in, size_t n) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (size_t i = 0; i < n; i++)
    out[i] = i + 1 < n ? in[i + 1] - in[i] : 0;
}

void periodic(float *R out, const float *R in, int n) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = 0; i < n; i++)
    out[i] = in[i == 0 ? n - 1 : i - 1] + in[i == n - 1 ? 0 : i + 1];
}

void periodic_remainders(float *R out, const float *R in, int n) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = 0; i < n; i++)
    out[i] = in[(i + n - 1) % n] + in[(i + 1) % n];
}

void mirrored(int *R out, const int *R in, int n) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = 0; i < n; i++)
    out[i] = in[i < 2 ? 2 - i : i - 2] + in[i + 2 >= n ? 2 * n - 4 - i : i + 2];
}

void clamped(uint8_t *R out, const uint8_t *R in, int d, int n) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = 0; i < n; i++)
    out[i] = in[MIN(MAX(i + d, 0), n - 1)];
}

void clamped_taps(int *R out, const int *R in, int n) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = 0; i < n; i++)
    out[i] = in[MAX(i - 3, 0)] + in[MAX(i - 1, 0)] + in[MIN(i + 1, n - 1)] + in[MIN(i + 3, n - 1)];
}

int ring(const short *ring, int head, int n) {
  int sum = 0;
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = 0; i < n; i++)
    sum += ring[(head + i) % n];
  return sum;
}

void ring_copy(int *R out, const int *R ring, unsigned head, unsigned size, unsigned n) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (unsigned i = 0; i < n; i++)
    out[i] = ring[(head + i) % size] + 1;
}

void ring_mask(int *R out, const int *R ring, unsigned head, int n) {
  // The vectoriser sees to a constant mask by itself.
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = 0; i < n; i++)
    out[i] = ring[(head + i) & 4095] + 1;
}

void ring_of_any_power(int *R out, const int *R ring, size_t head, size_t size, size_t n) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (size_t i = 0; i < n; i++)
    out[i] = ring[(head + i) & (size - 1)] + 1;
}

void ring_backwards(int *R out, const int *R ring, int head, int n) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = 0; i < n; i++) {
    int at = head - i;
    out[i] = ring[at < 0 ? at + n : at];
  }
}

void triangle(int (*R out)[64], const int (*R a)[64], int n) {
  for (int i = 0; i < n; i++)
    // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
    // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
    for (int j = 0; j < n; j++)
      out[i][j] = j < i ? a[i][j] : j == i ? 1 : 0;
}

void distance(int *R out, const int *R weights, int centre, int n) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = 0; i < n; i++)
    out[i] += weights[__builtin_abs(i - centre)];
}

void frame(int *R out, const int *R in, int w, int h) {
  for (int y = 0; y < h; y++)
    // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
    // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
    for (int x = 0; x < w; x++)
      out[y * w + x] = x == 0 || y == 0 || x == w - 1 || y == h - 1 ? 0 : in[y * w + x - 1] + in[y * w + x + 1];
}

void fixed(int *R out, const int *R in) {
  // CHECK-DAG: vectorised.c:[[@LINE+2]]:{{.*}} split the loop into
  // CHECK-DAG: vectorised.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = 0; i < 1000; i++)
    out[i] = (i > 0 ? in[i - 1] : 0) + (i < 999 ? in[i + 1] : 0) + (i < 300 ? in[i] : 0);
}
