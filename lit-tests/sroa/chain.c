// A load along a chain of chosen pointers reuses the one before it, so the code grows as the chain.
// RUN: clang -O2 -fpass-plugin=%plugin -S -emit-llvm %s -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: lli %t.ll
// CHECK-LABEL: @least(
// CHECK-COUNT-40: call{{.*}} @draw(
// CHECK: ret i32
// RUN: grep -E " = select |call .*@llvm.smin" %t.ll | awk "END { exit NR > 160 }"
#define TEN(DO, N) DO(N##0) DO(N##1) DO(N##2) DO(N##3) DO(N##4) DO(N##5) DO(N##6) DO(N##7) DO(N##8) DO(N##9)
#define ALL(DO) TEN(DO, 1) TEN(DO, 2) TEN(DO, 3) TEN(DO, 4)
#define DECLARE(N) int x##N = draw(N);
#define COMPARE(N) best = x##N < *best ? &x##N : best;

static volatile int middle = 27;
__attribute__((noinline)) int draw(int n) { return (n - middle) * (n - middle) + 3; }

__attribute__((noinline)) int least(void) {
  ALL(DECLARE)
  const int *best = &x10;
  ALL(COMPARE)
  return *best;
}

int main(void) { return least() != 3; }
