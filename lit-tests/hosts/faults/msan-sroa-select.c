// An uninitialised condition is still reported: a freeze would hide it.
// RUN: clang -fpass-plugin=%plugin -O2 -fsanitize=memory %s -o %t
// RUN: not %t 2>&1 | FileCheck %s
// CHECK: use-of-uninitialized-value
#include <stdio.h>
#include <stdlib.h>
int global;
__attribute__((noinline)) int put(int *flag, int *out) {
  int scratch = 0;
  int *p = *flag ? &scratch : out;
  *p = 5;
  return scratch;
}
int main(void) { int *volatile flag = malloc(sizeof *flag); printf("%d\n", put(flag, &global)); }
