; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; Only `inbounds` keeps the address from being @g, and the pointer that is read lacks it.

@g = global i32 0
@k = global i32 0

define i32 @f(ptr %p, i1 %c) {
entry:
  %a = getelementptr inbounds i8, ptr %p, i64 8
  %b = getelementptr i8, ptr %p, i64 8
  br i1 %c, label %left, label %other
left:
  store i32 7, ptr @k
  br label %join
other:
  store i32 1, ptr %b
  store i32 0, ptr @g
  br label %join
join:
  %q = phi ptr [@k, %left], [%b, %other]
  %v = load i32, ptr %q
  ret i32 %v
}

define i32 @main() {
  %p = getelementptr i8, ptr @g, i64 -8
  %r = call i32 @f(ptr %p, i1 false)
  ret i32 %r
}
