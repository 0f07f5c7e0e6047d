; RUN: %opt -passes='my-versioning<force>' -S %s | FileCheck %s --implicit-check-not=ptrtoint

; The address of a `swifterror` slot may not be compared.
; CHECK: {{^}}loop:
; CHECK: load ptr, ptr %e

define swiftcc void @f(ptr swifterror %e, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %v = load ptr, ptr %e
  %at = getelementptr ptr, ptr %p, i64 %i
  store ptr %v, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
