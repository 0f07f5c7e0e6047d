; RUN: %opt -passes='my-checks<force>,my-versioning<force>' %s -o %t.bc
; RUN: bash -c 'lli %t.bc; test $? = 0'

; With `arcp` the index may be 4 or 5. A test of one must not admit an access with the other.

@buf = global [6 x i8] c"\01\01\01\01\01\01"
declare void @exit(i32) noreturn

define void @fail() noreturn {
  call void @exit(i32 0)
  unreachable
}

define void @f(ptr %p, float %x, i32 %len, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%i1, %latch]
  %q = fdiv arcp float %x, 3.0
  %k = call i32 @llvm.fptoui.sat.i32.f32(float %q)
  %ok = icmp ult i32 %k, %len
  br i1 %ok, label %latch, label %bad
latch:
  %at = getelementptr i8, ptr %p, i32 %k
  store volatile i8 0, ptr %at
  %i1 = add i32 %i, 1
  %more = icmp ult i32 %i1, %n
  br i1 %more, label %loop, label %done
bad:
  call void @fail()
  unreachable
done:
  ret void
}

define i32 @main() {
  call void @f(ptr @buf, float 0x402DFFFFE0000000, i32 5, i32 3)
  %past = load i8, ptr getelementptr (i8, ptr @buf, i64 5)
  %hit = icmp eq i8 %past, 0
  %r = zext i1 %hit to i32
  ret i32 %r
}
