; RUN: %opt -passes=my-constprop -S %s | FileCheck %s --check-prefixes=CHECK,OURS
; RUN: %if llvm22 %{ opt -passes=sccp -S %s | FileCheck %s --check-prefixes=CHECK,LLVM %}
; RUN: lli %s
; RUN: %opt -passes=my-constprop %s | lli

; A condition narrows its operands below its edge, and nowhere else.

; CHECK-LABEL: @below_the_edge(
; CHECK: small:
; CHECK-NEXT: br label %join
; CHECK: phi i1 [ true, %small ], [ false, %entry ]
; CHECK-NEXT: %after = icmp ult i32 %x, 20
define i1 @below_the_edge(i32 %x) {
entry:
  %is_small = icmp ult i32 %x, 10
  br i1 %is_small, label %small, label %join
small:
  %inside = icmp ult i32 %x, 20
  br label %join
join:
  %seen = phi i1 [ %inside, %small ], [ false, %entry ]
  %after = icmp ult i32 %x, 20
  %result = xor i1 %seen, %after
  ret i1 %result
}

; CHECK-LABEL: @equal(
; CHECK: ret i32 12
; CHECK: ret i32 %x
define i32 @equal(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 3, label %three ]
three:
  %result = mul i32 %x, 4
  ret i32 %result
other:
  ret i32 %x
}

; Both halves hold where the whole does, but neither need fail where it fails.
; CHECK-LABEL: @both(
; CHECK: urem i32 %x, 7
; CHECK: srem i32 %x, 7
define i32 @both(i32 %x, i1 %c) {
entry:
  %positive = icmp sgt i32 %x, 0
  %whole = select i1 %c, i1 %positive, i1 false
  br i1 %whole, label %yes, label %no
yes:
  %one = srem i32 %x, 7
  ret i32 %one
no:
  %other = srem i32 %x, 7
  ret i32 %other
}

; CHECK-LABEL: @assumed(
; CHECK: %before = ashr i32 %x, 1
; CHECK: call void @llvm.assume(i1 %holds)
; CHECK: %after = lshr i32 %x, 2
define i32 @assumed(i32 %x) {
  %before = ashr i32 %x, 1
  %holds = icmp sge i32 %x, 0
  call void @llvm.assume(i1 %holds)
  %after = ashr i32 %x, 2
  %sum = add i32 %before, %after
  ret i32 %sum
}

; CHECK-LABEL: @range_check(
; OURS: digit:
; OURS-NEXT: ret i1 true
; LLVM: icmp sge i8 %x, 48
define i1 @range_check(i8 %x) {
entry:
  %value = add i8 %x, -48
  %is_digit = icmp ult i8 %value, 10
  br i1 %is_digit, label %digit, label %other
digit:
  %result = icmp sge i8 %x, 48
  ret i1 %result
other:
  ret i1 false
}

; CHECK-LABEL: @annotated(
; CHECK-NOT: icmp
; CHECK: ret i1 true
define i1 @annotated(i32 %any, ptr %p) {
  %x = urem i32 %any, 10
  %y = load i32, ptr %p, !range !{i32 0, i32 5}
  %sum = add i32 %x, %y
  %result = icmp ult i32 %sum, 14
  ret i1 %result
}

@four = global i32 4

define i32 @main() {
  %got1 = call i1 @below_the_edge(i32 15)
  %bad1 = icmp ne i1 %got1, true
  %got2 = call i1 @below_the_edge(i32 5)
  %bad2 = icmp ne i1 %got2, false
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @equal(i32 3)
  %bad3 = icmp ne i32 %got3, 12
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @both(i32 -9, i1 true)
  %bad4 = icmp ne i32 %got4, -2
  %any4 = or i1 %any3, %bad4
  %got5 = call i32 @both(i32 9, i1 true)
  %bad5 = icmp ne i32 %got5, 2
  %any5 = or i1 %any4, %bad5
  %got6 = call i32 @assumed(i32 8)
  %bad6 = icmp ne i32 %got6, 6
  %any6 = or i1 %any5, %bad6
  %got7 = call i1 @range_check(i8 57)
  %bad7 = icmp ne i1 %got7, true
  %any7 = or i1 %any6, %bad7
  %got8 = call i1 @annotated(i32 9, ptr @four)
  %bad8 = icmp ne i1 %got8, true
  %any8 = or i1 %any7, %bad8
  %status = zext i1 %any8 to i32
  ret i32 %status
}
