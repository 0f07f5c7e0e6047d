; RUN: %opt -passes='my-threading<force>' -S %s | FileCheck %s

; A branch on one freeze of a poison state says nothing of another freeze of it.
; CHECK: switch i1 %fz
define i1 @f(i1 %x, i1 noundef %more) {
entry:
  br label %head
head:
  %p = phi i1 [ %x, %entry ], [ %q, %latch ]
  %q = select i1 %p, i1 false, i1 true
  br label %use
use:
  %fz = freeze i1 %p
  switch i1 %fz, label %latch [ i1 true, label %yes ]
yes:
  ret i1 %fz
latch:
  br i1 %more, label %head, label %out
out:
  ret i1 true
}
