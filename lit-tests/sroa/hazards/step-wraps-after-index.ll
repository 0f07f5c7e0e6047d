; REQUIRES: since-llvm19
; RUN: %opt -passes=my-sroa %s | lli

; The index only moves the pointer up, but the next step wraps it around to the first byte.

define i8 @f(i64 %i) {
  %a = alloca [16 x i8]
  store i8 7, ptr %a
  %m = getelementptr i8, ptr %a, i64 2
  %p = getelementptr nuw i8, ptr %m, i64 %i
  %s = getelementptr i8, ptr %p, i64 4611686018427387904
  store i8 1, ptr %s
  %r = load i8, ptr %a
  ret i8 %r
}

define i32 @main() {
  %got1 = call i8 @f(i64 13835058055282163710)
  %bad1 = icmp ne i8 %got1, 1
  %status = zext i1 %bad1 to i32
  ret i32 %status
}
