; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; A phi that is right for the `inbounds` load is wrong for the other, which reads @g.

@g = global i32 0

define i32 @f(ptr %p, i1 %c, i1 %d) {
entry:
  %a = getelementptr i8, ptr %p, i64 8
  br i1 %c, label %left, label %other
left:
  store i32 2, ptr %a
  br label %join
other:
  store i32 1, ptr %a
  store i32 0, ptr @g
  br label %join
join:
  br i1 %d, label %x, label %y
x:
  %v = load i32, ptr %a
  ret i32 %v
y:
  %b = getelementptr inbounds i8, ptr %p, i64 8
  %u = load i32, ptr %b
  ret i32 %u
}

define i32 @main() {
  %p = getelementptr i8, ptr @g, i64 -8
  %r = call i32 @f(ptr %p, i1 false, i1 true)
  ret i32 %r
}
