; RUN: %opt -passes='my-loop-split<force>' -pass-remarks=my-loop-split %s -o %t 2>&1 | grep 'split the loop into'
; RUN: lli %t
; RUN: %opt -passes='my-loop-split<half>' -pass-remarks=my-loop-split %s -o %t 2>&1 | grep 'split the loop into'
; RUN: lli %t

; From 127 down to -113 by 20 is twelve trips. ScalarEvolution computes (240 + 19) / 20 in eight
; bits, and gets none.

define i8 @f(i8 noundef %hi, i8 noundef %lo, i8 noundef %k) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %hi, %entry ], [ %next, %body ]
  %n = phi i8 [ 0, %entry ], [ %n1, %body ]
  %go = icmp sgt i8 %i, %lo
  br i1 %go, label %body, label %exit
body:
  %c = icmp slt i8 %i, %k
  %z = zext i1 %c to i8
  %n1 = add i8 %n, %z
  %next = add nsw i8 %i, -20
  br label %loop
exit:
  ret i8 %n
}

define i32 @main() {
  %got1 = call i8 @f(i8 127, i8 -113, i8 0)
  %bad1 = icmp ne i8 %got1, 5
  %status = zext i1 %bad1 to i32
  ret i32 %status
}
