; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s --check-prefixes=CHECK,OURS,PRE,OPT --allow-unused-prefixes
; RUN: opt -passes=gvn -S %s | FileCheck %s --check-prefixes=CHECK,LLVM,PRE,GVN --allow-unused-prefixes
; RUN: opt -passes=newgvn -S %s | FileCheck %s --check-prefixes=CHECK,LLVM,OPT,NEW --allow-unused-prefixes
; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; What a branch, a switch or an assumption says holds below it.

; CHECK-LABEL: @equal(
; CHECK: same:
; CHECK-NEXT: ret i32 0
; CHECK: other:
; CHECK-NEXT: sub i32 %x, %y
define i32 @equal(i32 %x, i32 %y) {
entry:
  %c = icmp eq i32 %x, %y
  br i1 %c, label %same, label %other
same:
  %a = sub i32 %x, %y
  ret i32 %a
other:
  %b = sub i32 %x, %y
  ret i32 %b
}

; CHECK-LABEL: @case(
; CHECK: ret i32 12
; CHECK: ret i32 %x
define i32 @case(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 3, label %three ]
three:
  %r = mul i32 %x, 4
  ret i32 %r
other:
  ret i32 %x
}

; CHECK-LABEL: @assumed(
; CHECK: ret i32 6
define i32 @assumed(i32 %x) {
  %c = icmp eq i32 %x, 5
  call void @llvm.assume(i1 %c)
  %r = add i32 %x, 1
  ret i32 %r
}

; At most and not equal is less. It says nothing of the unsigned order.
; CHECK-LABEL: @two_relations(
; OURS: ret i1 %below
; LLVM: ret i1 %r
define i1 @two_relations(i32 %x, i32 %y) {
entry:
  %at_most = icmp sle i32 %x, %y
  br i1 %at_most, label %next, label %out
next:
  %same = icmp eq i32 %y, %x
  br i1 %same, label %out, label %inner
inner:
  %less = icmp slt i32 %x, %y
  %below = icmp ult i32 %x, %y
  %r = and i1 %less, %below
  ret i1 %r
out:
  ret i1 false
}

; CHECK-LABEL: @both_halves(
; CHECK: ret i32 3
define i32 @both_halves(i32 %x, i32 %y) {
entry:
  %one = icmp eq i32 %x, 1
  %two = icmp eq i32 %y, 2
  %both = select i1 %one, i1 %two, i1 false
  br i1 %both, label %yes, label %no
yes:
  %r = add i32 %x, %y
  ret i32 %r
no:
  ret i32 0
}

; The first edge is taken only when %x is zero.
; CHECK-LABEL: @phi_of_equal(
; OURS: ret i32 %x
; LLVM: ret i32 %r
define i32 @phi_of_equal(i32 %x) {
entry:
  %is_zero = icmp eq i32 %x, 0
  br i1 %is_zero, label %join, label %other
other:
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ %x, %other ]
  ret i32 %r
}

; CHECK-LABEL: @normal_float(
; CHECK: ret double 5.0
define double @normal_float(double %x) {
entry:
  %c = fcmp oeq double %x, 2.5
  br i1 %c, label %yes, label %no
yes:
  %r = fadd double %x, %x
  ret double %r
no:
  ret double %x
}

@table = constant [2 x i32] [i32 10, i32 20]

; The pointer stays, since it may belong to another object, but what it points at is known.
; CHECK-LABEL: @points_at_constant(
; OURS: store ptr %p, ptr %out
; OURS-NEXT: ret i32 20
define i32 @points_at_constant(ptr %p, ptr %out) {
entry:
  %c = icmp eq ptr %p, @table
  br i1 %c, label %yes, label %no
yes:
  store ptr %p, ptr %out
  %second = getelementptr i32, ptr %p, i64 1
  %r = load i32, ptr %second
  ret i32 %r
no:
  ret i32 0
}

define i32 @main() {
  %out = alloca ptr
  %got1 = call i32 @equal(i32 4, i32 4)
  %bad1 = icmp ne i32 %got1, 0
  %got2 = call i32 @equal(i32 5, i32 4)
  %bad2 = icmp ne i32 %got2, 1
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @case(i32 3)
  %bad3 = icmp ne i32 %got3, 12
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @assumed(i32 5)
  %bad4 = icmp ne i32 %got4, 6
  %any4 = or i1 %any3, %bad4
  %got5 = call i1 @two_relations(i32 -1, i32 1)
  %bad5 = icmp ne i1 %got5, false
  %any5 = or i1 %any4, %bad5
  %got6 = call i1 @two_relations(i32 0, i32 1)
  %bad6 = icmp ne i1 %got6, true
  %any6 = or i1 %any5, %bad6
  %got7 = call i32 @both_halves(i32 1, i32 2)
  %bad7 = icmp ne i32 %got7, 3
  %any7 = or i1 %any6, %bad7
  %got8 = call i32 @phi_of_equal(i32 0)
  %bad8 = icmp ne i32 %got8, 0
  %any8 = or i1 %any7, %bad8
  %got9 = call i32 @points_at_constant(ptr @table, ptr %out)
  %bad9 = icmp ne i32 %got9, 20
  %any9 = or i1 %any8, %bad9
  %status = zext i1 %any9 to i32
  ret i32 %status
}
