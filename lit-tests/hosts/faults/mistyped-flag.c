// A mistyped flag is the user's error: one message, and no crash report.
// RUN: env PASSES_FLAGS=-my-stat not clang -fpass-plugin=%plugin -O2 -c %s -o %t 2>&1 | FileCheck %s
// RUN: not clang -fpass-plugin=%plugin -O2 %early -mllvm -my-passes=my-sora -c %s -o %t 2>&1 | FileCheck %s
// CHECK: my-s
// CHECK-NOT: PLEASE submit
int main(void) {}
