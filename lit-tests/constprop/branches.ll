; RUN: %opt -passes=my-constprop -S %s | FileCheck %s --check-prefixes=CHECK,OURS
; RUN: opt -passes=sccp -S %s | FileCheck %s --check-prefixes=CHECK,LLVM
; RUN: lli %s
; RUN: %opt -passes=my-constprop %s | lli

; Edges are dead until they are shown to be live.

; CHECK-LABEL: @dead_arm(
; CHECK-NOT: {{br i1|udiv|phi}}
; CHECK: ret i32 1
define i32 @dead_arm(i32 %x) {
entry:
  %low = and i32 %x, 15
  %large = icmp ugt i32 %low, 15
  br i1 %large, label %never, label %join
never:
  %quotient = udiv i32 100, %x
  br label %join
join:
  %result = phi i32 [ 1, %entry ], [ %quotient, %never ]
  ret i32 %result
}

; CHECK-LABEL: @dead_cases(
; CHECK: switch i32 %low, label %other [
; LLVM-NEXT: i32 9, label %join
; CHECK-NEXT: i32 1, label %join
; CHECK-NEXT: ], !prof [[WEIGHTS:![0-9]+]]
; CHECK: phi i32
define i32 @dead_cases(i32 %x) {
entry:
  %low = and i32 %x, 3
  switch i32 %low, label %other [ i32 9, label %join
                                  i32 1, label %join
                                  i32 4, label %never ], !prof !0
never:
  br label %join
other:
  br label %join
join:
  %result = phi i32 [ 10, %entry ], [ 10, %entry ], [ 20, %never ], [ 30, %other ]
  ret i32 %result
}

; CHECK-LABEL: @dead_default(
; CHECK: switch i32 %low, label %[[NOWHERE:.*]] [
; CHECK: [[NOWHERE]]:
; CHECK-NEXT: unreachable
; CHECK-NOT: ret i32 30
; CHECK: {{^}}}
define i32 @dead_default(i32 %x) {
entry:
  %low = and i32 %x, 1
  switch i32 %low, label %other [ i32 0, label %even
                                  i32 1, label %odd ]
even:
  ret i32 10
odd:
  ret i32 20
other:
  ret i32 30
}

; CHECK-LABEL: @indirect(
; CHECK-NOT: indirectbr
; CHECK: ret i32 2
define i32 @indirect() {
entry:
  %target = select i1 false, ptr blockaddress(@indirect, %one), ptr blockaddress(@indirect, %two)
  indirectbr ptr %target, [label %one, label %two]
one:
  ret i32 1
two:
  ret i32 2
}

; CHECK-LABEL: @undefined(
; CHECK-NEXT: entry:
; CHECK-NEXT: unreachable
define i32 @undefined() {
entry:
  br i1 poison, label %one, label %two
one:
  ret i32 1
two:
  ret i32 2
}

; CHECK-LABEL: @both_ways_stay(
; CHECK: br i1 %large
define i32 @both_ways_stay(i32 %x) {
entry:
  %low = and i32 %x, 15
  %large = icmp ugt i32 %low, 14
  br i1 %large, label %one, label %two
one:
  ret i32 1
two:
  ret i32 2
}

define i32 @main() {
  %got1 = call i32 @dead_arm(i32 0)
  %bad1 = icmp ne i32 %got1, 1
  %got2 = call i32 @dead_cases(i32 9)
  %bad2 = icmp ne i32 %got2, 10
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @dead_cases(i32 4)
  %bad3 = icmp ne i32 %got3, 30
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @dead_default(i32 7)
  %bad4 = icmp ne i32 %got4, 20
  %any4 = or i1 %any3, %bad4
  %got5 = call i32 @indirect()
  %bad5 = icmp ne i32 %got5, 2
  %any5 = or i1 %any4, %bad5
  %got6 = call i32 @both_ways_stay(i32 15)
  %bad6 = icmp ne i32 %got6, 1
  %any6 = or i1 %any5, %bad6
  %status = zext i1 %any6 to i32
  ret i32 %status
}

; OURS: [[WEIGHTS]] = !{!"branch_weights", i32 5, i32 7}
!0 = !{!"branch_weights", i32 5, i32 6, i32 7, i32 8}
