// RUN: clang -O2 -g -Xclang -disable-llvm-passes -emit-llvm -S %s -o - \
// RUN:   | %opt -passes='declare-to-assign,function(my-sroa,my-dce)' -S \
// RUN:   | %as-records | FileCheck %s --implicit-check-not='(i32 5'

// The increments have no debug record. Once they are gone, a debugger must not show the 5 that they
// would have changed. Other variables keep their values.

void stop_here(int);

// CHECK: #dbg_value(i32 7
// CHECK-NOT: store
// CHECK: ret void
void tally(const int *keys, int count) {
  int seven = 7;
  int histogram[8] = {0};
  histogram[1] = 5;
  for (int i = 0; i < count; i++)
    histogram[keys[i]]++;
  stop_here(count + seven);
}
