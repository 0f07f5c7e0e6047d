; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s --check-prefixes=CHECK,OURS,PRE,OPT --allow-unused-prefixes
; RUN: opt -passes=gvn -S %s | FileCheck %s --check-prefixes=CHECK,LLVM,PRE,GVN --allow-unused-prefixes
; RUN: opt -passes=newgvn -S %s | FileCheck %s --check-prefixes=CHECK,LLVM,OPT,NEW --allow-unused-prefixes
; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; What can be proved only by assuming it first.

; CHECK-LABEL: @twin_counters(
; OPT: ret i32 0
; GVN: ret i32 %gap
define i32 @twin_counters(i32 %start, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %i.next, %loop ]
  %j = phi i32 [ %start, %entry ], [ %j.next, %loop ]
  %i.next = add i32 %i, 3
  %j.next = add i32 %j, 3
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  %gap = sub i32 %i.next, %j.next
  ret i32 %gap
}

; These agree on the first two trips only.
; CHECK-LABEL: @part_ways(
; CHECK: ret i32 %gap
define i32 @part_ways(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 2, %entry ], [ %i.next, %loop ]
  %j = phi i32 [ 2, %entry ], [ %j.next, %loop ]
  %i.next = add i32 %i, %i
  %j.next = mul i32 %j, %j
  %more = icmp slt i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  %gap = sub i32 %j, %i
  ret i32 %gap
}

; The one branch that would change the flag is never taken. It stays, with its block emptied.
; CHECK-LABEL: @dead_edge(
; OPT: br i1 false, label %change, label %latch
; OURS: change:
; OURS-NEXT: br label %latch
; OPT: ret i32 0
; GVN: ret i32 %flag.next
define i32 @dead_edge(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %flag = phi i32 [ 0, %entry ], [ %flag.next, %latch ]
  %is_set = icmp ne i32 %flag, 0
  br i1 %is_set, label %change, label %latch
change:
  %changed = add i32 %flag, %i
  br label %latch
latch:
  %flag.next = phi i32 [ %changed, %change ], [ %flag, %loop ]
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %flag.next
}

; The store writes back what was there, so memory is the same on every trip.
; CHECK-LABEL: @idle_in_loop(
; OURS: store i32 7
; OURS-NOT: {{load|store}}
; OURS: ret i32 7
; GVN: store i32 7
; GVN: store i32 7
define i32 @idle_in_loop(ptr %p, i32 %n) {
entry:
  store i32 7, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %seen = load i32, ptr %p
  store i32 %seen, ptr %p
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %seen
}

; CHECK-LABEL: @two_entries(
; OPT: ret i32 %x
; GVN: ret i32 %b
define i32 @two_entries(i1 %c, i32 %x, i32 %n) {
entry:
  br i1 %c, label %one, label %other
one:
  %a = phi i32 [ %x, %entry ], [ %b, %other ]
  %i = phi i32 [ 0, %entry ], [ %j.next, %other ]
  br label %other
other:
  %b = phi i32 [ %x, %entry ], [ %a, %one ]
  %j = phi i32 [ 0, %entry ], [ %i, %one ]
  %j.next = add i32 %j, 1
  %more = icmp slt i32 %j.next, %n
  br i1 %more, label %one, label %done
done:
  ret i32 %b
}

; CHECK-LABEL: @enters_undefined(
; CHECK: ret i32 4
define i32 @enters_undefined(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %last = phi i32 [ undef, %entry ], [ 4, %loop ]
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %last
}

define i32 @main() {
  %cell = alloca i32
  %got1 = call i32 @twin_counters(i32 1, i32 20)
  %bad1 = icmp ne i32 %got1, 0
  %got2 = call i32 @part_ways(i32 5)
  %bad2 = icmp ne i32 %got2, 8
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @dead_edge(i32 4)
  %bad3 = icmp ne i32 %got3, 0
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @idle_in_loop(ptr %cell, i32 3)
  %bad4 = icmp ne i32 %got4, 7
  %any4 = or i1 %any3, %bad4
  %got5 = call i32 @two_entries(i1 false, i32 9, i32 3)
  %bad5 = icmp ne i32 %got5, 9
  %any5 = or i1 %any4, %bad5
  %got6 = call i32 @enters_undefined(i32 2)
  %bad6 = icmp ne i32 %got6, 4
  %any6 = or i1 %any5, %bad6
  %status = zext i1 %any6 to i32
  ret i32 %status
}
