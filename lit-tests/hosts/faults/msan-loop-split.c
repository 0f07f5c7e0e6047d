// An uninitialised bound is still reported: a freeze would hide it.
// RUN: clang -fpass-plugin=%plugin -O2 -fsanitize=memory %s -o %t
// RUN: not %t 2>&1 | FileCheck %s
// CHECK: use-of-uninitialized-value
#include <stdio.h>
#include <stdlib.h>
struct job { int n, k; };
__attribute__((noinline)) void splice(int *restrict out, int *a, int *b, struct job *j) {
  int n = j->n, k = j->k;
  for (int i = 0; i < n; i++)
    if (i < k) out[i] = a[i] + 1; else out[i] = b[i] * 3;
}
int a[100], b[100], out[100];
int main(void) {
  struct job *volatile j = malloc(sizeof *j);
  j->n = 100; // k is forgotten
  splice(out, a, b, j);
  printf("%d\n", out[0] > 5);
}
