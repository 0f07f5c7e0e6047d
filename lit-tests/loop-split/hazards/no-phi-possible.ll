; RUN: %opt -passes='my-loop-split<force>' -pass-remarks-missed=my-loop-split -S %s -o %t 2>&1 | FileCheck %s --check-prefix=WHY
; RUN: FileCheck %s < %t

declare void @use(i32)
declare void @take(ptr preallocated(i32))

; A lifetime marker must name the alloca itself, so that loop gets no LCSSA phi for it when the other
; one is split.
; WHY: an instruction is an alloca
; CHECK: @llvm.lifetime.end.p0({{.*}}ptr %slot)
; CHECK: second.2:
define void @allocates(i32 %k, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %least = call i32 @llvm.smin.i32(i32 %i, i32 %k)
  call void @use(i32 %least)
  %slot = alloca i32
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  call void @llvm.lifetime.end.p0(i64 -1, ptr %slot)
  br label %second
second:
  %j = phi i32 [ 0, %exit ], [ %j.next, %second ]
  %most = call i32 @llvm.smax.i32(i32 %j, i32 %k)
  call void @use(i32 %most)
  %j.next = add nsw i32 %j, 1
  %j.again = icmp slt i32 %j.next, %n
  br i1 %j.again, label %second, label %end
end:
  ret void
}

; The token may be given to one call only.
; WHY: a call to @take gives or takes a token
define void @takes_token(i32 %k, i32 %n) {
entry:
  %setup = call token @llvm.call.preallocated.setup(i32 1)
  %argument = call ptr @llvm.call.preallocated.arg(token %setup, i32 0) preallocated(i32)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %least = call i32 @llvm.smin.i32(i32 %i, i32 %k)
  call void @use(i32 %least)
  call void @take(ptr preallocated(i32) %argument) [ "preallocated"(token %setup) ]
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
