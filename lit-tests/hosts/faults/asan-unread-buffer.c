// An overflow of a buffer that nothing else reads is still reported.
// RUN: clang -fpass-plugin=%plugin -O2 -fsanitize=address %s -o %t
// RUN: not %t 2>&1 | FileCheck %s
// CHECK: stack-buffer-overflow
// RUN: clang -fpass-plugin=%plugin -O2 -fsanitize=local-bounds %s -o %t
// RUN: not --crash %t
__attribute__((noinline)) int total(const int *values, int n) {
  int seen[8] = {0}, sum = 0;
  for (int i = 0; i < n; i++) {
    seen[values[i]]++;
    sum += values[i];
  }
  return sum;
}
int main(int argc, char **argv) {
  int values[] = {1, 7 + argc};
  return total(values, 1 + argc) == 0;
}
