; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s --check-prefixes=CHECK,OURS,PRE,OPT --allow-unused-prefixes
; RUN: opt -passes=gvn -S %s | FileCheck %s --check-prefixes=CHECK,LLVM,PRE,GVN --allow-unused-prefixes
; RUN: opt -passes=newgvn -S %s | FileCheck %s --check-prefixes=CHECK,LLVM,OPT,NEW --allow-unused-prefixes
; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; Values that are the same formula of the same things.

; CHECK-LABEL: @commuted(
; CHECK: ret i32 0
define i32 @commuted(i32 %x, i32 %y) {
  %a = mul i32 %x, %y
  %b = mul i32 %y, %x
  %c = call i32 @llvm.smax.i32(i32 %a, i32 %x)
  %d = call i32 @llvm.smax.i32(i32 %x, i32 %b)
  %r = sub i32 %c, %d
  ret i32 %r
}

; CHECK-LABEL: @not_commutative(
; CHECK: sub i32 %x, %y
; CHECK: sub i32 %y, %x
define i32 @not_commutative(i32 %x, i32 %y) {
  %a = sub i32 %x, %y
  %b = sub i32 %y, %x
  %r = mul i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: @swapped(
; CHECK: ret i1 false
define i1 @swapped(i32 %x, i32 %y) {
  %a = icmp slt i32 %x, %y
  %b = icmp sgt i32 %y, %x
  %r = xor i1 %a, %b
  ret i1 %r
}

; CHECK-LABEL: @checked(
; CHECK-NOT: = add
; CHECK: ret i32 0
define i32 @checked(i32 %x, i32 %y) {
  %pair = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %x, i32 %y)
  %a = extractvalue { i32, i1 } %pair, 0
  %b = add i32 %x, %y
  %r = sub i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: @addresses(
; OURS: ret i1 true
; LLVM: ret i1 %same
define i1 @addresses(ptr %p, i64 %i) {
  %next = add i64 %i, 1
  %a = getelementptr { i32, i32 }, ptr %p, i64 %next, i32 1
  %row = getelementptr i64, ptr %p, i64 %i
  %b = getelementptr i8, ptr %row, i64 12
  %same = icmp eq ptr %a, %b
  ret i1 %same
}

; A narrow index wraps before it is scaled.
; CHECK-LABEL: @narrow_index(
; CHECK: ret i1 %same
define i1 @narrow_index(ptr %p, i8 %i) {
  %next = add i8 %i, 1
  %a = getelementptr i8, ptr %p, i8 %next
  %row = getelementptr i8, ptr %p, i8 %i
  %b = getelementptr i8, ptr %row, i64 1
  %same = icmp eq ptr %a, %b
  ret i1 %same
}

define i32 @twice(i32 %x) memory(none) {
  %r = add i32 %x, %x
  ret i32 %r
}

define i32 @peek(ptr %p) memory(argmem: read) {
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @calls(
; CHECK-COUNT-1: call i32 @twice
; CHECK-NOT: call i32 @twice
; CHECK: %before = call i32 @peek
; CHECK-NOT: call i32 @peek
; CHECK: store i32 %b, ptr %p
; CHECK-NEXT: %after = call i32 @peek
define i32 @calls(ptr noalias %p, i32 %x) {
  %b = call i32 @twice(i32 %x)
  %c = call i32 @twice(i32 %x)
  %before = call i32 @peek(ptr %p)
  %again = call i32 @peek(ptr %p)
  store i32 %c, ptr %p
  %after = call i32 @peek(ptr %p)
  %sum = add i32 %before, %again
  %r = add i32 %sum, %after
  ret i32 %r
}

; CHECK-LABEL: @equal_phis(
; OPT: ret i32 0
; GVN: ret i32 %r
define i32 @equal_phis(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %a = phi i32 [ %x, %left ], [ %y, %entry ]
  %b = phi i32 [ %y, %entry ], [ %x, %left ]
  %r = sub i32 %a, %b
  ret i32 %r
}

define i32 @main() {
  %cell = alloca i32
  store i32 5, ptr %cell
  %got1 = call i32 @commuted(i32 3, i32 4)
  %bad1 = icmp ne i32 %got1, 0
  %got2 = call i32 @not_commutative(i32 3, i32 5)
  %bad2 = icmp ne i32 %got2, -4
  %any2 = or i1 %bad1, %bad2
  %got3 = call i1 @swapped(i32 1, i32 2)
  %bad3 = icmp ne i1 %got3, false
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @checked(i32 2147483647, i32 1)
  %bad4 = icmp ne i32 %got4, 0
  %any4 = or i1 %any3, %bad4
  %got5 = call i1 @addresses(ptr %cell, i64 7)
  %bad5 = icmp ne i1 %got5, true
  %any5 = or i1 %any4, %bad5
  %got6 = call i1 @narrow_index(ptr %cell, i8 127)
  %bad6 = icmp ne i1 %got6, false
  %any6 = or i1 %any5, %bad6
  %got7 = call i32 @calls(ptr %cell, i32 4)
  %bad7 = icmp ne i32 %got7, 18
  %any7 = or i1 %any6, %bad7
  %got8 = call i32 @equal_phis(i1 true, i32 1, i32 2)
  %bad8 = icmp ne i32 %got8, 0
  %any8 = or i1 %any7, %bad8
  %status = zext i1 %any8 to i32
  ret i32 %status
}
