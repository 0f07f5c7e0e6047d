// A load is not handed from one trip to the next where the vectoriser is to take the loop up.
// REQUIRES: x86-64
// RUN: clang -O2 -fpass-plugin=%plugin -Rpass=loop-vectorize -Rpass-missed=my-newgvn-pre %s -o %t \
// RUN:   2>&1 | FileCheck %s --implicit-check-not='a load stays: a phi'
// RUN: %t

__attribute__((noinline)) void slopes(int *restrict low, int *restrict high, const int *at, int n) {
  // CHECK: before-vectors.c:[[@LINE+3]]:{{.*}} a load stays: a phi would carry it
  // CHECK: before-vectors.c:[[@LINE+1]]:{{.*}} vectorized loop
  for (int i = 0; i < n; i++) {
    low[i] += at[i];
    high[i] = low[i] + at[i + 1];
  }
}

// This loop leaves early, so it stays scalar, and its load is carried.
__attribute__((noinline)) int rise(const int *at, int n) {
  int i = 0;
  while (at[i] < at[i + 1] && ++i < n) {}
  return i;
}

// Nobody can count the trips of this one, so the same holds.
__attribute__((noinline)) void sink(int *at, int value) {
  for (; value < at[-1]; at--)
    at[0] = at[-1];
  *at = value;
}

int low[40], high[40], at[41];
int main(void) {
  for (int i = 0; i <= 40; i++)
    at[i] = i % 30;
  slopes(low, high, at, 40);
  if (high[29] != 29 || high[3] != 7 || rise(at, 40) != 29)
    return 1;
  sink(at + 30, 4);
  return at[5] != 4 || at[6] != 5 || at[30] != 29;
}
