// REQUIRES: x86-64
// RUN: clang -O2 -Xclang -disable-llvm-passes -g -emit-llvm -c %s -o - | opt -passes=sroa,simplifycfg -o %t.bc
// RUN: %opt -passes=my-newgvn-pre -pass-remarks=my-newgvn-pre -pass-remarks-missed=my-newgvn-pre \
// RUN:   %t.bc -o %t.after.bc 2> %t.remarks
// RUN: FileCheck %s < %t.remarks
// RUN: lli %t.after.bc

// A value competes for a register only with those of its own class.

#define TEN(M, n) M(n##0) M(n##1) M(n##2) M(n##3) M(n##4) M(n##5) M(n##6) M(n##7) M(n##8) M(n##9)
#define FIFTY(M) TEN(M, 1) TEN(M, 2) TEN(M, 3) TEN(M, 4) TEN(M, 5)

volatile int whole;
volatile float real;

#define READ_WHOLE(n) int v##n = whole;
#define WRITE_WHOLE(n) whole = v##n + n;
int among_integers(int c, int i, float f) {
  FIFTY(READ_WHOLE)
  if (c)
    whole = i * i, real = f * f;
  // CHECK-DAG: registers.c:[[@LINE+1]]:{{.*}} too many values want a register
  int result = i * i;
  // CHECK-DAG: registers.c:[[@LINE+1]]:{{.*}} moved a value to the one path that lacked it
  real = f * f;
  FIFTY(WRITE_WHOLE)
  return result;
}

#define READ_REAL(n) float v##n = real;
#define WRITE_REAL(n) real = v##n + n;
float among_floats(int c, int i, float f) {
  FIFTY(READ_REAL)
  if (c)
    whole = i * i, real = f * f;
  // CHECK-DAG: registers.c:[[@LINE+1]]:{{.*}} moved a value to the one path that lacked it
  whole = i * i;
  // CHECK-DAG: registers.c:[[@LINE+1]]:{{.*}} too many values want a register
  float result = f * f;
  FIFTY(WRITE_REAL)
  return result;
}

int main(void) {
  for (int c = 0; c < 2; c++)
    if (among_integers(c, 3, 2) != 9 || real != 4 || among_floats(c, 5, 3) != 9 || whole != 25)
      return 1;
}
