; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; The load that does not run is `inbounds`, and so not from @g. That says nothing of the other.

@g = global i32 0

define i32 @f(ptr %p, i1 %c) {
entry:
  %a = getelementptr i8, ptr %p, i64 8
  store i32 1, ptr %a
  store i32 0, ptr @g
  %n = xor i1 %c, true
  br i1 %n, label %other, label %left
left:
  %b = getelementptr inbounds i8, ptr %p, i64 8
  %u = load i32, ptr %b
  ret i32 %u
other:
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @main() {
  %p = getelementptr i8, ptr @g, i64 -8
  %r = call i32 @f(ptr %p, i1 false)
  ret i32 %r
}
