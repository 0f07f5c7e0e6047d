; RUN: %opt -passes=my-sroa -S %s | FileCheck %s
; RUN: opt -passes=sroa -S %s | FileCheck %s

; IR that verifies, however odd.

target datalayout = "e-p1:16:16-i64:64-n8:16:32:64-ni:4"

declare void @may_throw()
declare i32 @personality(...)

; CHECK-LABEL: @scalable(
; CHECK-NEXT: ret <vscale x 4 x i32> %v
define <vscale x 4 x i32> @scalable(<vscale x 4 x i32> %v) {
  %slot = alloca <vscale x 4 x i32>
  store <vscale x 4 x i32> %v, ptr %slot
  %result = load <vscale x 4 x i32>, ptr %slot
  ret <vscale x 4 x i32> %result
}

; CHECK-LABEL: @non_integral_pointer_stays(
; CHECK: alloca
; CHECK-NOT: ptrtoint
; CHECK: load i64
define i64 @non_integral_pointer_stays(ptr addrspace(4) %p) {
  %slot = alloca i64
  store ptr addrspace(4) %p, ptr %slot
  %result = load i64, ptr %slot
  ret i64 %result
}

; In 16 bits, these three steps lead back to the start.
; CHECK-LABEL: @offsets_wrap(
; CHECK-NEXT: ret i8 %x
define i8 @offsets_wrap(i8 %x) {
  %slot = alloca i8, addrspace(1)
  %a = getelementptr i8, ptr addrspace(1) %slot, i16 32767
  %b = getelementptr i8, ptr addrspace(1) %a, i16 32767
  %c = getelementptr i8, ptr addrspace(1) %b, i16 2
  store i8 %x, ptr addrspace(1) %c
  %result = load i8, ptr addrspace(1) %slot
  ret i8 %result
}

; CHECK-LABEL: @atomic(
; CHECK-NEXT: ret i32 %x
define i32 @atomic(i32 %x) {
  %slot = alloca i32
  store atomic i32 %x, ptr %slot release, align 4
  %result = load atomic i32, ptr %slot acquire, align 4
  ret i32 %result
}

; CHECK-LABEL: @into_a_landing_pad(
; CHECK: pad:
; CHECK-NEXT: phi i32
; CHECK-NEXT: landingpad
define i32 @into_a_landing_pad() personality ptr @personality {
entry:
  %stage = alloca i32
  store i32 1, ptr %stage
  invoke void @may_throw() to label %second unwind label %pad
second:
  store i32 2, ptr %stage
  invoke void @may_throw() to label %done unwind label %pad
done:
  ret i32 0
pad:
  landingpad { ptr, i32 } cleanup
  %result = load i32, ptr %stage
  ret i32 %result
}

; CHECK-LABEL: @irreducible(
; CHECK-NOT: alloca
; CHECK-COUNT-2: phi i32
define i32 @irreducible(i1 %c, i1 %d) {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br i1 %c, label %one, label %other
one:
  %old = load i32, ptr %slot
  %new = add i32 %old, 1
  store i32 %new, ptr %slot
  br label %other
other:
  br i1 %d, label %one, label %exit
exit:
  %result = load i32, ptr %slot
  ret i32 %result
}

; CHECK-LABEL: @feeds_itself_unreachably(
; CHECK-NOT: alloca
; CHECK: ret i32 {{poison|undef}}
define i32 @feeds_itself_unreachably() {
entry:
  %slot = alloca i32
  unreachable
nowhere:
  store i32 %value, ptr %slot
  %value = load i32, ptr %slot
  ret i32 %value
}

; CHECK-LABEL: @beyond_the_end(
; CHECK-NOT: alloca
; CHECK: ret i32 %x
define i32 @beyond_the_end(i32 %x, i1 %never) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br i1 %never, label %wild, label %exit
wild:
  %far = getelementptr i8, ptr %slot, i64 100
  store i32 0, ptr %far
  br label %exit
exit:
  %result = load i32, ptr %slot
  ret i32 %result
}

; CHECK-LABEL: @dynamic_stays(
; CHECK: alloca i32, i64 %n
define i32 @dynamic_stays(i64 %n) {
  %array = alloca i32, i64 %n
  %second = getelementptr i32, ptr %array, i64 1
  store i32 1, ptr %second
  %result = load i32, ptr %second
  ret i32 %result
}
