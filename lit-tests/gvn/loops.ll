; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s --check-prefixes=CHECK,OURS,PRE,OPT --allow-unused-prefixes
; RUN: opt -passes=gvn -S %s | FileCheck %s --check-prefixes=CHECK,LLVM,PRE,GVN --allow-unused-prefixes
; RUN: opt -passes=newgvn -S %s | FileCheck %s --check-prefixes=CHECK,LLVM,OPT,NEW --allow-unused-prefixes
; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; PRE at a loop's header.

@sink = global i32 0

define void @check(i32 %x) nosync memory(inaccessiblemem: readwrite) {
  ret void
}

; Both leave both loops.
; CHECK-LABEL: @invariant(
; OURS: entry:
; OURS-NEXT: load i32, ptr %p
; OURS-NEXT: mul
; OURS-NEXT: br label %outer
; OURS-NOT: {{load|mul}}
; LLVM: inner:
; LLVM: mul
; CHECK: ret i32
define i32 @invariant(ptr noalias %p, i32 %x, i32 %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %total = phi i32 [ 0, %entry ], [ %sum.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %sum = phi i32 [ %total, %outer ], [ %sum.next, %inner ]
  %v = load i32, ptr %p
  %product = mul i32 %v, %x
  %sum.next = add i32 %sum, %product
  store i32 %sum.next, ptr @sink
  %j.next = add i32 %j, 1
  %more.j = icmp slt i32 %j.next, %n
  br i1 %more.j, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  %more.i = icmp slt i32 %i.next, %n
  br i1 %more.i, label %outer, label %done
done:
  ret i32 %sum.next
}

; The call may not return. Only what cannot trap passes it, and without its attributes.
; CHECK-LABEL: @past_a_call(
; OURS: entry:
; OURS-NEXT: load i32, ptr %safe, align 4{{$}}
; CHECK: call void @check
; CHECK: load i32, ptr %unsafe
; CHECK: sdiv
define i32 @past_a_call(ptr align 4 dereferenceable(4) %safe, ptr %unsafe, i32 %d, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  call void @check(i32 %i)
  %a = load i32, ptr %safe, !noundef !{}, !range !{i32 0, i32 100}
  %b = load i32, ptr %unsafe
  %step = sdiv i32 %n, %d
  %sum = add i32 %a, %b
  %i.next = add i32 %i, %step
  %more = icmp slt i32 %i.next, %sum
  br i1 %more, label %loop, label %done
done:
  ret i32 %i.next
}

; Each trip reads what the last one wrote.
; CHECK-LABEL: @carried_load(
; OURS: loop:
; OURS-NOT: load
; NEW: %last = load
; CHECK: ret i32
define i32 @carried_load(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %i.next, %loop ]
  %here = getelementptr i32, ptr %a, i64 %i
  %before = getelementptr i8, ptr %here, i64 -4
  %last = load i32, ptr %before
  %double = shl i32 %last, 1
  store i32 %double, ptr %here
  %i.next = add i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %double
}

; A second counter would hide the first from the loop passes.
; CHECK-LABEL: @no_second_counter(
; PRE: %wide = sext i32 %i to i64
define i64 @no_second_counter(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %sum.next, %loop ]
  %wide = sext i32 %i to i64
  %sum.next = add i64 %sum, %wide
  %i.next = add i32 %i, 1
  %wide.next = sext i32 %i.next to i64
  %more = icmp slt i64 %wide.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 %sum.next
}

; The least value so far is one of the two that the last trip compared.
; CHECK-LABEL: @least(
; PRE: loop:
; PRE: load i32, ptr %here
; PRE-NOT: load
; CHECK: ret i32
define i32 @least(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %i.next, %loop ]
  %best = phi ptr [ %a, %entry ], [ %best.next, %loop ]
  %here = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %here
  %low = load i32, ptr %best
  %less = icmp slt i32 %v, %low
  %best.next = select i1 %less, ptr %here, ptr %best
  %i.next = add i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %low
}

define i32 @main() {
  %a = alloca [4 x i32], align 4
  store [4 x i32] [i32 5, i32 2, i32 7, i32 3], ptr %a
  %got1 = call i32 @invariant(ptr %a, i32 2, i32 3)
  %bad1 = icmp ne i32 %got1, 90
  %got2 = call i32 @past_a_call(ptr %a, ptr %a, i32 2, i32 6)
  %bad2 = icmp ne i32 %got2, 12
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @least(ptr %a, i64 4)
  %bad3 = icmp ne i32 %got3, 2
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @carried_load(ptr %a, i64 4)
  %bad4 = icmp ne i32 %got4, 40
  %any4 = or i1 %any3, %bad4
  %got5 = call i64 @no_second_counter(i64 5)
  %bad5 = icmp ne i64 %got5, 10
  %any5 = or i1 %any4, %bad5
  %status = zext i1 %any5 to i32
  ret i32 %status
}
