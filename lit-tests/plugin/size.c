// Each of these rewrites trades size for speed, so none is made at -Os.
// RUN: clang -O2 -fpass-plugin=%plugin %early -mllvm -my-stats -c %s -o %t 2>&1 | FileCheck %s
// RUN: clang -Os -fpass-plugin=%plugin %early -mllvm -my-stats -c %s -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SMALL

// CHECK-DAG: expressions carried
// CHECK-DAG: expressions completed
// CHECK-DAG: small arrays unfolded
// SMALL-NOT: {{expressions carried|expressions completed|small arrays unfolded}}
// SMALL: my-sroa: allocas promoted
// SMALL-NOT: small arrays unfolded

#define MIX(x) (((x) * 40503u ^ (x) >> 13) * 2654435761u >> 24)
unsigned table[256], touched[256], events[4];

void carried(const unsigned *restrict at, long n) {
  for (long i = 0; i < n; i++)
    table[MIX(at[i])] += MIX(at[i + 2]);
}

void completed(const unsigned *keys, int n) {
  for (int i = 0; i < n; i++) {
    unsigned key = keys[i];
    switch (key & 3) {
    case 0: table[MIX(key)] += i; break;
    case 1: events[0] ^= table[MIX(key)]; break;
    case 2: events[2] *= key; break;
    default: events[3] -= i;
    }
    touched[MIX(key)] = i;
  }
}

int unfolded(int i, int j, int k) {
  int pair[2];
  pair[i] = 1, pair[j] = 2, pair[k] = 3;
  return pair[0];
}
