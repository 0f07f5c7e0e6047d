; RUN: opt -S %s -o %t.whole
; RUN: %opt -passes='my-loop-split<force>' -pass-remarks-missed=my-loop-split -S %s -o %t 2>&1 | FileCheck %s
; RUN: diff %t %t.whole
; RUN: %opt -passes='my-loop-split<half>' -pass-remarks-missed=my-loop-split -S %s -o %t 2>&1 | FileCheck %s
; RUN: diff %t %t.whole

; These loops stay just as they are, in any mode.

declare void @barrier() convergent
declare void @unique() noduplicate
declare i1 @coin()

; CHECK: did not split the loop: a call to @barrier is convergent
define void @convergent(i32 %k, i32 %n, ptr %to) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %c = icmp slt i32 %i, %k
  br i1 %c, label %then, label %latch
then:
  call void @barrier()
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK: did not split the loop: a call to @unique is noduplicate
define void @noduplicate(i32 %k, i32 %n, ptr %to) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %c = icmp slt i32 %i, %k
  br i1 %c, label %then, label %latch
then:
  call void @unique()
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK: did not split the loop: a call to @llvm.coro.save gives or takes a token
define void @token(i32 %k, i32 %n, ptr %to) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %c = icmp slt i32 %i, %k
  br i1 %c, label %then, label %latch
then:
  %t = call token @llvm.coro.save(ptr null)
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK: did not split the loop: an instruction takes part in an indirect jump
define void @indirect(i32 %k, i32 %n, ptr %to) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %c = icmp slt i32 %i, %k
  br i1 %c, label %then, label %latch
then:
  indirectbr ptr %to, [label %latch]
latch:
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK: did not split the loop: a call takes part in an indirect jump
define void @asm_goto(i32 %k, i32 %n, ptr %to) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %c = icmp slt i32 %i, %k
  br i1 %c, label %then, label %latch
then:
  callbr void asm "", "!i"() to label %latch [label %exit]
latch:
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK: did not split the loop: it holds a cycle with several entries
define void @irreducible(i32 %k, i32 %n, ptr %to) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %c = icmp slt i32 %i, %k
  br i1 %c, label %then, label %latch
then:
  %first = call i1 @coin()
  br i1 %first, label %one, label %other
one:
  br label %other
other:
  %second = call i1 @coin()
  br i1 %second, label %one, label %latch
latch:
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
