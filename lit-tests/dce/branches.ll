; RUN: %opt -passes=my-dce -S %s | FileCheck %s --check-prefixes=CHECK,OURS
; RUN: opt -passes=adce -S %s | FileCheck %s --check-prefixes=CHECK,LLVM
; RUN: %opt -passes='my-dce<trivial>' -S %s | FileCheck %s --check-prefix=TRIVIAL
; RUN: lli %s
; RUN: %opt -passes=my-dce %s | lli

; A branch is live if it decides what live code runs.

@total = global i32 0

; CHECK-LABEL: @dead_diamond(
; CHECK-NOT: {{icmp|br i1|udiv|phi}}
; CHECK: ret i32 %x
; TRIVIAL-LABEL: @dead_diamond(
; TRIVIAL: br i1 %zero
define i32 @dead_diamond(i32 %x) {
entry:
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %join, label %divide
divide:
  %quotient = udiv i32 100, %x
  br label %join
join:
  %unused = phi i32 [ 0, %entry ], [ %quotient, %divide ]
  ret i32 %x
}

; The blocks that are no longer reached go too.
; CHECK-LABEL: @dead_switch(
; CHECK-NOT: switch
; OURS-NOT: {{one|two}}:
; LLVM: No predecessors
; CHECK: ret i32 %x
define i32 @dead_switch(i32 %x) {
entry:
  switch i32 %x, label %join [ i32 1, label %one
                               i32 2, label %two
                               i32 3, label %join ]
one:
  br label %two
two:
  br label %join
join:
  ret i32 %x
}

; CHECK-LABEL: @inner_branch_only(
; CHECK: br i1 %outer
; CHECK-NOT: br i1
; CHECK: store
define i32 @inner_branch_only(i1 %outer, i1 %inner) {
entry:
  br i1 %outer, label %test, label %exit
test:
  br i1 %inner, label %detour, label %write
detour:
  br label %write
write:
  store i32 5, ptr @total
  br label %exit
exit:
  %result = load i32, ptr @total
  ret i32 %result
}

; CHECK-LABEL: @phi_needs_its_branch(
; CHECK: br i1 %c
define i32 @phi_needs_its_branch(i1 %c) {
entry:
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %result = phi i32 [ 1, %entry ], [ 2, %other ]
  ret i32 %result
}

; The first branch is needed for the second's condition, which comes round the loop.
; CHECK-LABEL: @needed_round_the_loop(
; CHECK: br i1 %flag
; CHECK: br i1 %odd
define i32 @needed_round_the_loop(i32 %n) {
entry:
  store i32 0, ptr @total
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %flag = phi i1 [ false, %entry ], [ %was_odd, %latch ]
  br i1 %flag, label %count, label %test
count:
  store i32 %i, ptr @total
  br label %test
test:
  %odd = trunc i32 %i to i1
  br i1 %odd, label %note, label %latch
note:
  br label %latch
latch:
  %was_odd = phi i1 [ true, %note ], [ false, %test ]
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  %result = load i32, ptr @total
  ret i32 %result
}

; The loop stays, but the choice within it does not matter.
; CHECK-LABEL: @within_an_endless_loop(
; OURS-NOT: br i1
; LLVM: br i1 %c
; CHECK: br label %loop
define void @within_an_endless_loop(i1 %c) {
entry:
  br label %first
first:
  br i1 %c, label %detour, label %loop
detour:
  br label %loop
loop:
  store volatile i32 1, ptr @total
  br label %loop
}

; CHECK-LABEL: @irreducible_cycle_stays(
; CHECK: br i1 %c
; CHECK: br i1 %d
define void @irreducible_cycle_stays(i1 %c, i1 %d) {
entry:
  br i1 %c, label %one, label %other
one:
  br i1 %d, label %other, label %exit
other:
  br label %one
exit:
  ret void
}

define i32 @main() {
  %got1 = call i32 @dead_diamond(i32 0)
  %bad1 = icmp ne i32 %got1, 0
  %got2 = call i32 @dead_switch(i32 2)
  %bad2 = icmp ne i32 %got2, 2
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @inner_branch_only(i1 false, i1 true)
  %bad3 = icmp ne i32 %got3, 0
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @inner_branch_only(i1 true, i1 true)
  %bad4 = icmp ne i32 %got4, 5
  %any4 = or i1 %any3, %bad4
  %got5 = call i32 @phi_needs_its_branch(i1 false)
  %bad5 = icmp ne i32 %got5, 2
  %any5 = or i1 %any4, %bad5
  %got6 = call i32 @needed_round_the_loop(i32 6)
  %bad6 = icmp ne i32 %got6, 4
  %any6 = or i1 %any5, %bad6
  %status = zext i1 %any6 to i32
  ret i32 %status
}
