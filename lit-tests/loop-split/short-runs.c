// RUN: clang -O2 -Xclang -disable-llvm-passes -fno-discard-value-names -S -emit-llvm %s -o - \
// RUN:   | opt -passes='sroa,simplifycfg,loop(loop-rotate),instcombine<no-verify-fixpoint>' -o %t.bc
// RUN: %opt -passes=my-loop-split -my-debug=my-loop-split -S %t.bc -o %t.ll 2> %t.log
// RUN: FileCheck %s < %t.ll
// RUN: FileCheck %s --check-prefix=LOG < %t.log
// RUN: lli %t.bc > %t.expected
// RUN: lli %t.ll | diff - %t.expected

int printf(const char *, ...);
int in[200], out[200];

// A short run pays for one test, and computes no bounds.
// CHECK-LABEL: @threshold(
// CHECK-NOT: umin
// CHECK: .part1:
// CHECK: umin
// CHECK: .choice:
// CHECK-NEXT: br i1 {{.*}}, label %for.body.part1, label %for.body.3
// LOG: @threshold: split the loop at %for.body into 2 parts (long, long), from 16 iterations on
void threshold(int k, int n) {
  for (int i = 0; i < n; i++)
    out[i] = i < k ? in[i] : in[i - k] * 3;
}

// A ring must be long too.
// LOG: @ring: split the loop
void ring(int k, int n) {
  for (int i = 0; i < n; i++)
    out[i] = in[(n + i) % (k + 1)];
}

// LOG: @key: the loop at %for.body stays whole
void key(int k, int n) {
  for (int i = 0; i < n; i++)
    out[i] ^= in[i % (k + 1)];
}

// LOG: @search: the loop at %land.rhs stays whole: it may leave early
void search(int k, int n) {
  for (int i = 0; i < n && in[i] != k; i++)
    out[i] = i < k ? in[i] : in[i - k] * 3;
}

// An exit by the counter must come within eight trips of the end. A trap may come at any time.
#define LEAVING(name, condition, way)                                                              \
  void name(int k, int n) {                                                                        \
    for (int i = 0; i < 70; i++) {                                                                 \
      out[i] = i < k ? in[i] : in[i - k] * 3;                                                      \
      if (condition)                                                                               \
        way;                                                                                       \
      out[i + 100] = n;                                                                            \
    }                                                                                              \
  }
// LOG: @late: split the loop
LEAVING(late, i == 61, break)
// LOG: @early: the loop at %for.body stays whole: it may leave early
LEAVING(early, i == 60, break)
// LOG: @checked: split the loop
LEAVING(checked, i > n + 100, __builtin_trap())

// The number of trips may be 2^64, yet it is counted in 64 bits.
// CHECK-LABEL: @inclusive(
// CHECK-NOT: i128
// LOG: @inclusive: split the loop
void inclusive(int k, int n) {
  unsigned long i = 0, last = n;
  do
    out[i] = i < (unsigned long)k ? in[i] : in[i - k] * 3;
  while (i++ != last);
}

void (*const loops[])(int, int) = {threshold, ring, key, search, late, early, checked, inclusive};

// CHECK-LABEL: @main(
int main(void) {
  for (int i = 0; i < 200; i++)
    in[i] = i * 37 % 101;
  for (unsigned loop = 0; loop < sizeof loops / sizeof *loops; loop++)
    for (int n = 0; n < 70; n++)
      for (int k = 0; k < 80; k++) {
        unsigned sum = 0;
        loops[loop](k, n);
        for (int i = 0; i < 80; i++)
          sum = sum * 31 + out[i];
        printf("%u\n", sum);
      }
}
