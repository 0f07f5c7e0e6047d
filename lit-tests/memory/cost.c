// REQUIRES: x86-64
// RUN: clang -O2 -g -fpass-plugin=%plugin %early -mllvm -my-verify -c -o /dev/null %s \
// RUN:   '-Rpass=my-memory|my-versioning|loop-vectorize' -Rpass-missed=my-versioning 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark:

// What the default pipeline does, and what its cost model leaves alone.

#include <stddef.h>

struct bytes {
  unsigned char *data;
  size_t size;
};
unsigned clipped;
void visit(struct bytes *);

void brighten(struct bytes *v) {
  // CHECK-DAG: cost.c:[[@LINE+2]]:{{.*}} remark: kept memory in registers
  // CHECK-DAG: cost.c:[[@LINE+1]]:{{.*}} remark: vectorized loop
  for (size_t i = 0; i < v->size; i++)
    v->data[i] += 3;
}

void count(const short *samples, int n, short limit) {
  // CHECK-DAG: cost.c:[[@LINE+1]]:{{.*}} remark: vectorized loop
  for (int i = 0; i < n; i++)
    if (samples[i] > limit)
      // CHECK-DAG: cost.c:[[@LINE+1]]:{{.*}} remark: took the loads and stores of a field out
      clipped++;
}

void scatter(struct bytes *v, const size_t *picks) {
  // CHECK-DAG: cost.c:[[@LINE+1]]:{{.*}} remark: left fields in memory, since a store at {{.*}} cannot be bounded
  for (size_t i = 0; i < v->size; i++)
    v->data[picks[i]] = 1;
}

void calls_in_every_trip(struct bytes *v, size_t n) {
  for (size_t i = 0; i < n; i++) {
    v->size += i;
    visit(v);
  }
}

void may_leave_at_once(struct bytes *v) {
  // CHECK-DAG: cost.c:[[@LINE+1]]:{{.*}} remark: left fields in memory, since the tests for overlaps would cost more
  for (size_t i = 0; i < v->size && v->data[i]; i++)
    v->data[i] += 3;
}
