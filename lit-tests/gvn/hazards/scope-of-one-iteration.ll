; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; A scope that a loop declares holds for one trip. The store of the trip before reaches the load.

declare void @llvm.experimental.noalias.scope.decl(metadata)

define i32 @f(ptr %p, ptr %other) {
entry:
  store i32 1, ptr %p
  br label %loop
loop:
  %q = phi ptr [%p, %entry], [%other, %latch]
  %c = phi i1 [false, %entry], [true, %latch]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i32 0, ptr %q, !noalias !2
  br i1 %c, label %rd, label %latch
rd:
  %v = load i32, ptr %p, !alias.scope !2
  %z = icmp ult i32 %v, 5
  br i1 %z, label %x, label %latch
latch:
  br label %loop
x:
  ret i32 %v
}

define i32 @main() {
  %a = alloca i32
  %b = alloca i32
  %r = call i32 @f(ptr %a, ptr %b)
  ret i32 %r
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
