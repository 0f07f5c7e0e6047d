; RUN: %opt -passes='my-lowering<force>' -S %s | FileCheck %s

; The narrow value cannot be made before a pad that uses it.
; CHECK-NOT: .wide
target datalayout = "n8:16:32:64"
declare void @g(i64)
declare i32 @__CxxFrameHandler3(...)
define void @f() personality ptr @__CxxFrameHandler3 {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %n, %next ]
  %w = zext i32 %i to i64
  invoke void @g(i64 %w) to label %next unwind label %pad
next:
  %n = add i32 %i, 1
  br label %head
pad:
  %l = phi i32 [ %i, %head ]
  %t = cleanuppad within none [i32 %l]
  cleanupret from %t unwind to caller
}
