// The counts are those of the source, at every level and with or without LTO.
//
// DEFINE: %{build} = clang -fpass-plugin=%count-calls %s -o %t
// DEFINE: %{counts} = %t 2>&1 >/dev/null | sort -k2 | FileCheck %s --match-full-lines
// RUN: %{build} -O0 && %{counts}
// RUN: %{build} -O2 -g && %{counts}
// RUN: %{build} -O2 -flto=thin -fuse-ld=lld -Wl,--load-pass-plugin=%count-calls && %{counts}
// RUN: %t 2>/dev/null | grep -x 55
//
// CHECK:      177 fibonacci
// CHECK-NEXT: 1 main
// CHECK-NEXT: 0 unused
// CHECK-NOT:  {{.}}
//
// A parameter has a value.
// RUN: clang -emit-llvm -c %s -o %t.bc
// DEFINE: %{opt} = opt -load-pass-plugin=%count-calls %t.bc
// RUN: %{opt} -passes='count-calls<descriptor=1>' -o %t.out.bc
// RUN: clang %t.out.bc -o %t && %t 2>/dev/null | grep -x '177 fibonacci'
// RUN: not %{opt} -passes='count-calls<descriptor=out>' -disable-output 2>&1 \
// RUN:   | FileCheck %s --check-prefix=VALUE
// VALUE: count-calls: descriptor cannot be 'out': invalid digit
//
// A module stays as it is if it has no body, or a `dprintf` of its own.
// RUN: echo 'define internal i32 @dprintf(i32, ptr, ...) { ret i32 0 }' \
// RUN:   | opt -load-pass-plugin=%count-calls -passes=count-calls -S | not grep atomicrmw
// RUN: echo 'declare void @f()' | opt -load-pass-plugin=%count-calls -passes=count-calls -S \
// RUN:   | not grep dprintf

#include <stdio.h>

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

void unused(void) {}

int main(void) { printf("%d\n", fibonacci(10)); }
