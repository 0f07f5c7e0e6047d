// RUN: clang -O2 -fpass-plugin=%plugin %early -mllvm -my-verify %s -o %t
// RUN: %t | FileCheck %s --match-full-lines
// CHECK: 1

// The first trip's store sets `s->cur`, which is null until then. So no test may load `s->cur->len`.

#include <stdio.h>
struct V {
  long pad, len;
};
struct S {
  struct V *cur;
};
__attribute__((noinline)) void fill(struct S *s, struct V **out, struct V *v) {
  long i = 0;
  do
    out[i++] = v;
  while (i < s->cur->len);
}
int main(void) {
  static struct V v = {0, 1};
  static struct S s;
  struct V **volatile out = &s.cur;
  struct S *volatile ps = &s;
  fill(ps, out, &v);
  printf("%ld\n", s.cur->len);
}
