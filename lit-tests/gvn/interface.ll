; RUN: %opt -passes='my-newgvn-pre<no-pre>' -S %s | FileCheck %s --check-prefix=NO-PRE
; NO-PRE: %b.pre = load
; NO-PRE: %product = mul

; RUN: %opt -passes='my-newgvn-pre<no-load-pre>' -S %s | FileCheck %s --check-prefix=NO-LOAD-PRE
; NO-LOAD-PRE: %product.pre = mul
; NO-LOAD-PRE: %b = load

; RUN: %opt -passes=my-newgvn-pre -my-debug=my-newgvn-pre -disable-output %s 2>&1 | FileCheck %s --check-prefix=TRACE
; TRACE: my-newgvn-pre: @f: class %square = %product
; TRACE: my-newgvn-pre: @f: %b from %entry is %b(%q): missing
; TRACE: my-newgvn-pre: @f: %b from %left is %b(%p): known

; RUN: %opt -passes=my-newgvn-pre -pass-remarks=my-newgvn-pre -pass-remarks-missed=my-newgvn-pre \
; RUN:   -disable-output %s 2>&1 | FileCheck %s --check-prefix=REMARK
; REMARK-DAG: moved a load to the one path that lacked it
; REMARK-DAG: a repeated load stays: its memory may be written by a call to @touch
; REMARK-DAG: an expression stays: a copy might trap where the original would not have run

; The edge is split, yet these analyses are kept.
; RUN: %opt -passes='require<memoryssa>,my-newgvn-pre' -debug-pass-manager \
; RUN:   -disable-output %s 2>&1 | FileCheck %s --check-prefix=KEPT
; KEPT: Running pass: my-newgvn-pre on f
; KEPT-NOT: Invalidating analysis: {{DominatorTree|Loop|MemorySSA}}Analysis

; Each number of rewrites leaves a right program.
; RUN: %opt -passes=my-newgvn-pre -my-rewrite-limit=0 -S %s | FileCheck %s --check-prefix=NONE
; NONE-NOT: {{^}}edge
; RUN: %opt -passes=my-newgvn-pre -my-rewrite-limit=1 %s | lli
; RUN: %opt -passes=my-newgvn-pre -my-rewrite-limit=2 %s | lli
; RUN: %opt -passes=my-newgvn-pre -my-rewrite-limit=3 %s | lli

define void @touch(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define i32 @f(i1 %c, ptr %p, ptr %q, i32 %x) {
entry:
  br i1 %c, label %left, label %join
left:
  %a = load i32, ptr %p
  %square = mul nsw i32 %x, %x
  %ratio = udiv i32 100, %x
  %part = add i32 %square, %ratio
  %left.sum = add i32 %a, %part
  br label %join
join:
  %r = phi ptr [ %q, %entry ], [ %p, %left ]
  %start = phi i32 [ %x, %entry ], [ %left.sum, %left ]
  %b = load i32, ptr %r
  %product = mul i32 %x, %x
  call void @touch(ptr %r)
  %again = load i32, ptr %r
  %quotient = udiv i32 100, %x
  %s1 = add i32 %start, %b
  %s2 = add i32 %s1, %product
  %s3 = add i32 %s2, %again
  %s4 = add i32 %s3, %quotient
  ret i32 %s4
}

define i32 @main() {
  %cell = alloca i32
  store i32 7, ptr %cell
  %got1 = call i32 @f(i1 false, ptr null, ptr %cell, i32 5)
  %bad1 = icmp ne i32 %got1, 58
  %got2 = call i32 @f(i1 true, ptr %cell, ptr null, i32 5)
  %bad2 = icmp ne i32 %got2, 93
  %any2 = or i1 %bad1, %bad2
  %status = zext i1 %any2 to i32
  ret i32 %status
}
