// REQUIRES: x86-64
// RUN: clang -O2 -fpass-plugin=%plugin %early -mllvm -my-verify %s -o %t
// RUN: %t | FileCheck %s --match-full-lines
// CHECK: 5

// Below `__builtin_setjmp`, the fill would run again after the jump.

#include <stdio.h>
static void *jb[5];
__attribute__((noinline)) void jump(void) { __builtin_longjmp(jb, 1); }
__attribute__((noinline)) int f(int n) {
  struct {
    long pad[8];
    volatile int stage;
  } s = {0};
  if (__builtin_setjmp(jb))
    return s.stage;
  if (n) {
    s.stage = 5;
    jump();
  }
  return -1;
}
int main(int c, char **v) { printf("%d\n", f(c)); }
