; RUN: %opt -passes='my-loop-split<force>' -pass-remarks=my-loop-split %s -o %t 2>&1 | grep 'split the loop into'
; RUN: opt -passes=inline,instsimplify %t | lli

; The condition holds in the last trip alone, whatever %x is. The last part has no back edge, so the
; first must end by the count and not by the condition, which may be poison.

@g = global i1 false
define i32 @f(i32 %x, i32 noundef %n) {
entry:
  %m = add i32 %n, -1
  %last = add i32 %x, %m
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = add i32 %i, %x
  %c = icmp eq i32 %j, %last
  store i1 %c, ptr @g
  %next = add nuw i32 %i, 1
  %go = icmp ne i32 %next, %n
  br i1 %go, label %loop, label %exit
exit:
  ret i32 %next
}

define i32 @main() {
  %got1 = call i32 @f(i32 poison, i32 100)
  %bad1 = icmp ne i32 %got1, 100
  %status = zext i1 %bad1 to i32
  ret i32 %status
}
