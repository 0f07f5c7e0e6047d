// RUN: clang -O2 -fpass-plugin=%plugin %early -mllvm -my-verify %s -o %t
// RUN: %t | FileCheck %s --match-full-lines
// CHECK: 6
// CHECK-NEXT: 6

// `*sum = 0` writes a new allocation, so the last round's sum is not dead.

#include <alloca.h>
#include <stdio.h>
__attribute__((noinline, weak)) void show(long *p) {
  if (p)
    printf("%ld\n", *p);
}
__attribute__((noinline, weak)) void tick(void) {}
__attribute__((noinline)) void f(const int *in, long n, int rounds) {
  long *prev = 0;
  for (int r = 0; r < rounds; r++) {
    long *sum = alloca(sizeof *sum);
    *sum = 0;
    show(prev);
    for (long i = 0; i < n; i++) {
      *sum += in[i];
      if (__builtin_expect(in[i] < 0, 0))
        show(sum);
    }
    prev = sum;
  }
}
int main(void) {
  int in[] = {1, 2, 3};
  volatile long n = 3;
  volatile int r = 3;
  f(in, n, r);
}
