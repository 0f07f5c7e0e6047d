// RUN: clang -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o - | opt -passes=sroa,simplifycfg -o %t.bc
// RUN: %opt -passes='my-loop-split<force>' -pass-remarks=my-loop-split -pass-remarks-missed=my-loop-split \
// RUN:   -disable-output %t.bc 2>&1 | FileCheck %s

// The parts of a nest multiply, so even `force` stops at some level.
// CHECK: it has too many levels of loops within it
// CHECK: split the loop into 8 parts
// CHECK: {{that would add too much code|budget of questions}}

void use(int);
#define LEVEL(i) for (int i = 0; i < n; i++) if (use(i < a), use(i < b), use(i < c), 1)

void nest(int a, int b, int c, int n) {
  LEVEL(o) LEVEL(p) LEVEL(q) LEVEL(r) LEVEL(s) LEVEL(t) LEVEL(u) LEVEL(v) LEVEL(w) use(0);
}
