; RUN: %opt -passes='my-memory<force>' -S %s -o %t.ll
; RUN: %memory-alike

; The first loop writes the field back on the very edge on which the second one loads it.

define void @two_loops(ptr %s, ptr %p, i64 %n) {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  store i64 %i, ptr %s
  %i.next = add i64 %i, 1
  %i.more = icmp ult i64 %i.next, %n
  br i1 %i.more, label %first, label %second
second:
  %j = phi i64 [ 0, %first ], [ %j.next, %second ]
  %old = load i64, ptr %s
  %new = mul i64 %old, 3
  store i64 %new, ptr %s
  %j.next = add i64 %j, 1
  %j.more = icmp ult i64 %j.next, %n
  br i1 %j.more, label %second, label %done
done:
  ret void
}
