// RUN: clang -O2 -g -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes=sroa,my-dce -S %t.ll | %as-records | FileCheck %s

// Without the branch, neither arm's value may be shown as the variable's.

void step(int);

// CHECK: #dbg_value(i32 0, [[X:![0-9]+]],
// CHECK-NOT: #dbg_value(i32 {{1|2}},
// CHECK: #dbg_value(i32 poison, [[X]],
// CHECK: call void @step(i32 noundef 1)
void f(int c) {
  int x = 0;
  step(0);
  if (c)
    x = 1;
  else
    x = 2;
  step(1);
}
