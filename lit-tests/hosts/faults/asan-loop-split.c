// An overflow is still reported in the trips that do not need what they load.
// RUN: clang -fpass-plugin=%plugin -O2 -fsanitize=address %s -o %t
// RUN: not %t 2>&1 | FileCheck %s
// CHECK: heap-buffer-overflow
#include <stdlib.h>
__attribute__((noinline)) void mask(int *restrict out, const int *in, int k, int n) {
  for (int i = 0; i < n; i++)
    out[i] = in[i] * (i < k);
}
int out[200];
int main(int argc, char **argv) { mask(out, calloc(100, sizeof(int)), 49 + argc, 199 + argc); }
