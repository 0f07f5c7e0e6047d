// An overflow of a small array is still reported.
// RUN: clang -fpass-plugin=%plugin -O2 -fsanitize=address %s -o %t
// RUN: not %t 2>&1 | FileCheck %s
// CHECK: stack-buffer-overflow
#include <stdio.h>
__attribute__((noinline)) int pick(int i, int x, int y) {
  int pair[2] = {x, y};
  return pair[i];
}
int main(int argc, char **argv) { printf("%d\n", pick(argc + 1, 3, 4)); }
