; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s --check-prefixes=CHECK,OURS,PRE,OPT --allow-unused-prefixes
; RUN: opt -passes=gvn -S %s | FileCheck %s --check-prefixes=CHECK,LLVM,PRE,GVN --allow-unused-prefixes
; RUN: opt -passes=newgvn -S %s | FileCheck %s --check-prefixes=CHECK,LLVM,OPT,NEW --allow-unused-prefixes
; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; Loads whose value is known, and stores that change nothing.

declare noalias ptr @calloc(i64, i64) allockind("alloc,zeroed") allocsize(0, 1) "alloc-family"="malloc"

define void @bump(ptr %p) {
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  ret void
}

; CHECK-LABEL: @past_a_neighbour(
; CHECK: ret i32 %v
define i32 @past_a_neighbour(ptr %p, i32 %v, i1 %c) {
entry:
  store i32 %v, ptr %p
  %next = getelementptr i32, ptr %p, i64 1
  br i1 %c, label %write, label %join
write:
  store i32 0, ptr %next
  br label %join
join:
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @not_past_a_call(
; CHECK: %r = load
define i32 @not_past_a_call(ptr %p, i32 %v) {
  store i32 %v, ptr %p
  call void @bump(ptr %p)
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @zeroed(
; PRE: ret i32 0
; NEW: ret i32 %r
define i32 @zeroed() {
  %p = call ptr @calloc(i64 4, i64 4)
  %third = getelementptr i32, ptr %p, i64 2
  %r = load i32, ptr %third
  ret i32 %r
}

; CHECK-LABEL: @invariant(
; CHECK: ret i32 0
define i32 @invariant(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !invariant.load !{}
  call void @bump(ptr %q)
  %b = load i32, ptr %p, !invariant.load !{}
  %r = sub i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: @grouped(
; PRE: ret i32 %v
define i32 @grouped(ptr %p, ptr %q, i32 %v) {
  store i32 %v, ptr %p, !invariant.group !{}
  call void @bump(ptr %q)
  %r = load i32, ptr %p, !invariant.group !{}
  ret i32 %r
}

; CHECK-LABEL: @idle_store(
; OPT-NOT: store
; GVN: store
; CHECK: ret i32 %v
define i32 @idle_store(ptr %p) {
  %v = load i32, ptr %p
  store i32 %v, ptr %p
  ret i32 %v
}

; The float store ends the life of the int, whatever the tags say, so the int must be stored again.
; CHECK-LABEL: @retyped(
; OURS: store float
; OURS-NEXT: store i32 %v
define i32 @retyped(ptr %p, ptr %q) {
  %v = load i32, ptr %p, !tbaa !3
  store float 1.0, ptr %q, !tbaa !4
  store i32 %v, ptr %p, !tbaa !3
  ret i32 %v
}

; Whether or not %q is %p, it gets what %p holds. Unless it is aligned, it might overlap in part.
; CHECK-LABEL: @written_back(
; PRE-NOT: %b = load
; CHECK: %c = load
define i32 @written_back(ptr %p, ptr %q, ptr %r) {
  %a = load i32, ptr %p, align 4
  store i32 %a, ptr %q, align 4
  %b = load i32, ptr %p, align 4
  store i32 %b, ptr %r, align 1
  %c = load i32, ptr %p, align 4
  ret i32 %c
}

; CHECK-LABEL: @ordered(
; PRE-NOT: %released = load
; CHECK: %acquired = load
; CHECK: %atomic = load atomic
; CHECK: %volatile = load volatile
define i32 @ordered(ptr %p) {
  store i32 1, ptr %p
  fence release
  %released = load i32, ptr %p
  fence acquire
  %acquired = load i32, ptr %p
  %atomic = load atomic i32, ptr %p unordered, align 4
  %volatile = load volatile i32, ptr %p
  %a = add i32 %released, %acquired
  %b = add i32 %atomic, %volatile
  %r = add i32 %a, %b
  ret i32 %r
}

; Below the branch the address is that of element 2 on every trip. The store to the element after
; the counter's still reaches it, one trip earlier.
; CHECK-LABEL: @earlier_trip(
; OURS-NOT: ret i32 0
define i32 @earlier_trip(ptr %a) {
entry:
  %third = getelementptr i32, ptr %a, i64 2
  store i32 0, ptr %third
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %here = getelementptr i32, ptr %a, i64 %i
  %after = getelementptr i32, ptr %here, i64 1
  store i32 9, ptr %after
  %i.next = add i64 %i, 1
  %is_two = icmp eq i64 %i, 2
  br i1 %is_two, label %done, label %loop
done:
  %again = getelementptr i32, ptr %a, i64 %i
  %r = load i32, ptr %again
  ret i32 %r
}

define i32 @main() {
  %p = alloca [4 x i32], align 4
  %q = alloca i32
  store i32 0, ptr %q
  %got1 = call i32 @past_a_neighbour(ptr %p, i32 3, i1 true)
  %bad1 = icmp ne i32 %got1, 3
  %got2 = call i32 @not_past_a_call(ptr %p, i32 3)
  %bad2 = icmp ne i32 %got2, 4
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @zeroed()
  %bad3 = icmp ne i32 %got3, 0
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @invariant(ptr @fixed, ptr %q)
  %bad4 = icmp ne i32 %got4, 0
  %any4 = or i1 %any3, %bad4
  %got5 = call i32 @idle_store(ptr %p)
  %bad5 = icmp ne i32 %got5, 4
  %any5 = or i1 %any4, %bad5
  %got6 = call i32 @retyped(ptr %p, ptr %p)
  %bad6 = icmp ne i32 %got6, 4
  %any6 = or i1 %any5, %bad6
  %got7 = call i32 @written_back(ptr %p, ptr %q, ptr %q)
  %bad7 = icmp ne i32 %got7, 4
  %any7 = or i1 %any6, %bad7
  %got8 = call i32 @ordered(ptr %p)
  %bad8 = icmp ne i32 %got8, 4
  %any8 = or i1 %any7, %bad8
  %got9 = call i32 @earlier_trip(ptr %p)
  %bad9 = icmp ne i32 %got9, 9
  %any9 = or i1 %any8, %bad9
  %got10 = call i32 @grouped(ptr %p, ptr %q, i32 8)
  %bad10 = icmp ne i32 %got10, 8
  %any10 = or i1 %any9, %bad10
  %status = zext i1 %any10 to i32
  ret i32 %status
}

@fixed = constant i32 1

!0 = !{!"root"}
!1 = !{!"int", !0}
!2 = !{!"float", !0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
