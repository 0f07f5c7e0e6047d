; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s
; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; A phi of aggregates would hide its fields from every later pass. Once such a function is inlined,
; as a Rust iterator's `next` is, the loop around it could not be vectorised.

@sink = global i64 0

; One path folds to a constant, and the other would need a copy.
; CHECK-LABEL: @some_or_none(
; CHECK: join:
; CHECK-NEXT: phi i64
; CHECK-NEXT: phi i64
; CHECK-NEXT: insertvalue
; CHECK-NEXT: insertvalue
define { i64, i64 } @some_or_none(i1 %more, i64 %next) {
entry:
  br i1 %more, label %some, label %join
some:
  store volatile i64 %next, ptr @sink
  br label %join
join:
  %tag = phi i64 [ 1, %some ], [ 0, %entry ]
  %value = phi i64 [ %next, %some ], [ undef, %entry ]
  %tagged = insertvalue { i64, i64 } poison, i64 %tag, 0
  %option = insertvalue { i64, i64 } %tagged, i64 %value, 1
  ret { i64, i64 } %option
}

; An equal aggregate that dominates needs no phi.
; CHECK-LABEL: @built_twice(
; CHECK: %first = insertvalue
; CHECK-NOT: insertvalue
; CHECK: ret { i64, i64 } %first
define { i64, i64 } @built_twice(i64 %value, ptr %copy) {
  %first = insertvalue { i64, i64 } zeroinitializer, i64 %value, 1
  store { i64, i64 } %first, ptr %copy
  %second = insertvalue { i64, i64 } zeroinitializer, i64 %value, 1
  ret { i64, i64 } %second
}

define i32 @main() {
  %copy = alloca { i64, i64 }
  %some = call { i64, i64 } @some_or_none(i1 true, i64 40)
  %none = call { i64, i64 } @some_or_none(i1 false, i64 7)
  %pair = call { i64, i64 } @built_twice(i64 2, ptr %copy)
  %forty = extractvalue { i64, i64 } %some, 1
  %zero = extractvalue { i64, i64 } %none, 0
  %two = extractvalue { i64, i64 } %pair, 1
  %partial = add i64 %forty, %zero
  %sum = add i64 %partial, %two
  %bad = icmp ne i64 %sum, 42
  %status = zext i1 %bad to i32
  ret i32 %status
}
