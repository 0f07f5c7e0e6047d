// RUN: clang++ -O2 -fpass-plugin=%plugin %early -mllvm -my-verify %s -o %t
// RUN: %t | FileCheck %s --match-full-lines
// CHECK: 4 4
// CHECK-NEXT: done 0

// `this` is declared dereferenceable, but may not be loaded from once `flush` has deleted it.

#include <cstdio>
struct Job {
  long count = 0, sum = 0;
  char buffer[1 << 20];
  bool flush(); // true: the job is over and has deleted itself
  void run(const int *in, int *out, long n);
};
__attribute__((noinline, weak)) bool Job::flush() {
  printf("%ld %ld\n", count, sum);
  delete this;
  return true;
}
__attribute__((noinline)) void Job::run(const int *in, int *out, long n) {
  for (long i = 0; i < n; i++) {
    int x = in[i];
    count++;
    sum += x;
    bool over = __builtin_expect(x < 0, 0) && flush();
    out[i] = x * x / 7 + (x >> 3) * (x ^ i);
    if (over)
      return;
  }
}
int main() {
  int in[] = {1, 2, 3, -2, 5}, out[5];
  volatile long n = 5;
  (new Job)->run(in, out, n);
  printf("done %d\n", out[0]);
}
