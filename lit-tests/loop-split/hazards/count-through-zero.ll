; RUN: %opt -passes='my-loop-split<force>' -pass-remarks=my-loop-split %s -o %t 2>&1 | grep 'split the loop into'
; RUN: lli %t

; The exit looks like an order, but means "not zero". From 5 the counter steps over zero and wraps
; around before it lands there, in trip 87.

define i32 @f(i8 %start, i8 %k) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %start, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %c = icmp ult i8 %i, %k
  %v = select i1 %c, i32 1001, i32 1
  %more = add i32 %sum, %v
  %next = add i8 %i, -3
  %again = icmp uge i8 %next, 1
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %more
}

define i32 @main() {
  %got1 = call i32 @f(i8 5, i8 4)
  %bad1 = icmp ne i32 %got1, 2087
  %status = zext i1 %bad1 to i32
  ret i32 %status
}
