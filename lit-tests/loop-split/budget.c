// RUN: clang -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o - | opt -passes=sroa -o %t.bc
// DEFINE: %{remarks} = -pass-remarks=my-loop-split -pass-remarks-missed=my-loop-split -disable-output %t.bc
// RUN: %opt -passes=my-loop-split %{remarks} 2>&1 | FileCheck %s --check-prefixes=CHECK,COST
// RUN: %opt -passes='my-loop-split<force>' %{remarks} 2>&1 | FileCheck %s
// RUN: %opt -passes='my-loop-split<half>' %{remarks} 2>&1 | FileCheck %s

// In a long row of loops the first are split, and the last are not even asked about.
// CHECK: split the loop into 2 parts
// COST: that would add too much code
// CHECK: budget of questions to ScalarEvolution is spent
// CHECK-NOT: split the loop into

extern int out[];
#define ONE for (int i = 0; i < n; i++) if (i < k) out[i] = i * n; else out[i + 1] ^= i;
#define FOUR(x) x x x x

void row(int k, int n) { FOUR(FOUR(FOUR(FOUR(ONE)))) }
