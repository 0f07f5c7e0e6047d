// RUN: clang -O2 -Xclang -disable-llvm-passes -g -emit-llvm -c %s -o - | opt -passes=sroa,simplifycfg -o %t.bc
// RUN: %opt -passes=my-newgvn-pre -pass-remarks=my-newgvn-pre -pass-remarks-missed=my-newgvn-pre \
// RUN:   %t.bc -o %t.after.bc 2> %t.remarks
// RUN: FileCheck %s < %t.remarks
// RUN: lli %t.after.bc

// Past a limit the code stays as it is, with a remark, and the rest of the function is still done.

#define TEN(M, n) M(n##0) M(n##1) M(n##2) M(n##3) M(n##4) M(n##5) M(n##6) M(n##7) M(n##8) M(n##9)
#define FIFTY(M, n) TEN(M, n##1) TEN(M, n##2) TEN(M, n##3) TEN(M, n##4) TEN(M, n##5)

volatile int port;

#define READ(n) int v##n = port;
#define WRITE(n) port = v##n + n;
int crowded(int c, int x, int y) {
  FIFTY(READ, 1)
  if (c)
    port = x * y + x / y;
  // CHECK-DAG: limits.c:[[@LINE+2]]:{{.*}} too many values want a register
  // CHECK-DAG: limits.c:[[@LINE+1]]:{{.*}} moved a value to the one path that lacked it
  int result = x * y - x / y;
  FIFTY(WRITE, 1)
  return result;
}

#define POKE(n) *other = n;
int far_apart(int *restrict p, volatile int *other) {
  *p = 7;
  FIFTY(POKE, 1) FIFTY(POKE, 2) FIFTY(POKE, 3)
  // CHECK-DAG: limits.c:[[@LINE+1]]:{{.*}} too many writes lie before it
  return *p;
}

// News takes a sweep for each place that it moves along.
#define ZERO(n) int r##n = 0;
#define PASS_ON(n) { int old = r##n; r##n = carry; carry = old; }
int shift_register(int x, int trips) {
  FIFTY(ZERO, 1) FIFTY(ZERO, 2) FIFTY(ZERO, 3)
  // CHECK-DAG: a loop took too many sweeps to settle
  while (trips--) {
    int carry = x;
    FIFTY(PASS_ON, 1) FIFTY(PASS_ON, 2) FIFTY(PASS_ON, 3)
  }
  return r359;
}

// There is no limit on the joins between a value and its sources.
#define DETOUR(n) if (port) port = n;
int many_joins(int c, int x, int y) {
  if (c)
    port = x * y;
  else
    port = x * y + 1;
  FIFTY(DETOUR, 1) FIFTY(DETOUR, 2) FIFTY(DETOUR, 3)
  // CHECK-DAG: limits.c:[[@LINE+1]]:{{.*}} removed a value that every path to it has
  return x * y;
}

int main(void) {
  int cell;
  return crowded(0, 6, 3) != 16 || far_apart(&cell, &port) != 7 || shift_register(9, 149) != 0 ||
         shift_register(9, 150) != 9 || many_joins(1, 4, 5) != 20;
}
