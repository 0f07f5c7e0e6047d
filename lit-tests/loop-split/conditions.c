// RUN: clang -O2 -Xclang -disable-llvm-passes -fno-discard-value-names -S -emit-llvm %s -o - \
// RUN:   | opt -passes='sroa,simplifycfg,loop(loop-rotate),instcombine<no-verify-fixpoint>' -o %t.bc
// RUN: %opt -passes='my-loop-split<force>' -S %t.bc -o %t.ll
// RUN: FileCheck %s --implicit-check-not='call void @' < %t.ll
// RUN: lli %t.bc > %t.expected
// RUN: lli %t.ll | diff - %t.expected
// RUN: %opt -passes=my-loop-split %t.bc | lli | diff - %t.expected

// Each part keeps only the calls that its trips can make. Every call is listed.

int printf(const char *, ...);
static unsigned trace;
#define NOTE(name, code) void name(long i) { trace = trace * 31 + (unsigned)i * 5 + code; }
NOTE(low, 1) NOTE(middle, 2) NOTE(high, 3) NOTE(always, 4)

// CHECK-LABEL: @threshold(
// CHECK: .1:
// CHECK: call void @low
// CHECK: .2:
// CHECK: call void @high
int threshold(int k, int n) {
  for (int i = 0; i < n; i++)
    i < k ? low(i) : high(i);
  return 0;
}

// CHECK-LABEL: @downwards(
// CHECK: call void @high
// CHECK: .2:
// CHECK: call void @low
int downwards(int k, int n) {
  for (int i = n; i >= -3; i -= 2)
    i < k ? low(i) : high(i);
  return 0;
}

// CHECK-LABEL: @chain(
// CHECK: call void @low
// CHECK: .2:
// CHECK: call void @middle
// CHECK: .3:
// CHECK: call void @high
int chain(int k, int n) {
  for (int i = 0; i < n; i++)
    i < k ? low(i) : i < 9 + k * k ? middle(i) : high(i);
  return 0;
}

// CHECK-LABEL: @single_trip(
// CHECK: call void @low
// CHECK: .2:
// CHECK: call void @middle
// CHECK-NOT: llvm.loop
// CHECK: .3:
// CHECK: call void @low
int single_trip(int k, int n) {
  for (int i = 0; i < n; i++)
    i == k ? middle(i) : low(i);
  return 0;
}

// CHECK-LABEL: @first_and_last(
// CHECK: call void @low
// CHECK: call void @always
// CHECK: call void @high
// CHECK-NOT: llvm.loop
// CHECK: .2:
// CHECK: call void @always
// CHECK: llvm.loop
// CHECK: .3:
// CHECK: call void @always
// CHECK: call void @high
// CHECK-NOT: llvm.loop
int first_and_last(int k, int n) {
  for (int i = 0; i < n; i++) {
    if (i == 0)
      low(k);
    always(i);
    if (i == n - 1)
      high(k);
  }
  return 0;
}

// Constant thresholds have a known order, so there is no part for what cannot happen.
// CHECK-LABEL: @constants(
// CHECK: call void @low
// CHECK: call void @middle
// CHECK: .2:
// CHECK: call void @middle
// CHECK: .3:
int constants(int k, int n) {
  for (int i = 0; i < n; i++) {
    if (i < 12)
      low(k);
    if (i < 25)
      middle(i);
  }
  return 0;
}

// CHECK-LABEL: @cases(
// CHECK-NOT: switch
// CHECK: call void @low
// CHECK: .2:
// CHECK: call void @always
// CHECK: .3:
// CHECK: call void @middle
// CHECK: .4:
// CHECK: call void @always
int cases(int k, int n) {
  for (int i = 0; i < n; i++)
    switch (i) {
    case 0: low(k); break;
    case 2: middle(k); break;
    default: always(i);
    }
  return 0;
}

// Each part keeps an early exit, and gives the values of its own trip.
// CHECK-LABEL: @early_exit(
// CHECK: call void @low
// CHECK: icmp eq i32 {{.*}}, 0
// CHECK: .2:
// CHECK: call void @high
// CHECK: icmp eq i32 {{.*}}, 0
int early_exit(int k, int n) {
  int i = 0;
  for (; i < n; i++) {
    i < k ? low(i) : high(i);
    if (trace % 23 == 0)
      break;
  }
  return i;
}

// The condition is on the outer counter, so each part has an inner loop of its own.
// CHECK-LABEL: @outer(
// CHECK: call void @low
// CHECK: .3:
// CHECK: call void @high
int outer(int k, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      i < k ? low(j) : high(j);
  return 0;
}

// These conditions do not flip at one point.
// CHECK-LABEL: @no_point(
// CHECK-NOT: .1:
// CHECK: call void @low
// CHECK: call void @middle
// CHECK: call void @high
int no_point(int k, int n) {
  for (int i = 0; i < n; i++) {
    if (i * i < k)
      low(i);
    if (trace % 3)
      middle(i);
    if (i < (int)(trace & 15))
      high(i);
  }
  return 0;
}

int (*const loops[])(int, int) = {threshold, downwards, chain, single_trip, first_and_last,
                                  constants, cases,     early_exit, outer,  no_point};

// CHECK-LABEL: @main(
int main(void) {
  for (unsigned loop = 0; loop < sizeof loops / sizeof *loops; loop++)
    for (int n = -1; n < 30; n++)
      for (int k = -2; k < n + 2; k++) {
        int result = loops[loop](k, n);
        printf("%d %u\n", result, trace);
      }
}
