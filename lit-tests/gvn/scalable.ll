; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; CHECK-LABEL: @within_the_least(
; CHECK-NOT: load
; CHECK: extractelement <8 x i32> {{.*}} 7
define i32 @within_the_least(ptr %p, <vscale x 4 x i32> %v) vscale_range(2,16) {
  store <vscale x 4 x i32> %v, ptr %p
  %at = getelementptr i32, ptr %p, i64 7
  %lane = load i32, ptr %at
  ret i32 %lane
}

; A back end may not be able to extract a vector of one lane.
; CHECK-LABEL: @one_lane(
; CHECK: call <8 x half> @llvm.vector.extract
define i16 @one_lane(ptr %p, <vscale x 8 x half> %v) {
  store <vscale x 8 x half> %v, ptr %p
  %bits = load i16, ptr %p
  ret i16 %bits
}

; CHECK-LABEL: @perhaps_beyond(
; CHECK: load i32
define i32 @perhaps_beyond(ptr %p, <vscale x 4 x i32> %v) vscale_range(1,16) {
  store <vscale x 4 x i32> %v, ptr %p
  %at = getelementptr i32, ptr %p, i64 4
  %lane = load i32, ptr %at
  ret i32 %lane
}

; CHECK-LABEL: @as_numbers(
; CHECK-NOT: load
; CHECK: ptrtoint <vscale x 2 x ptr> %v
define <vscale x 4 x i32> @as_numbers(ptr %p, <vscale x 2 x ptr> %v) {
  store <vscale x 2 x ptr> %v, ptr %p
  %numbers = load <vscale x 4 x i32>, ptr %p
  ret <vscale x 4 x i32> %numbers
}

; CHECK-LABEL: @longer(
; CHECK: load <vscale x 8 x i32>
define <vscale x 8 x i32> @longer(ptr %p, <vscale x 4 x i32> %v) {
  store <vscale x 4 x i32> %v, ptr %p
  %both = load <vscale x 8 x i32>, ptr %p
  ret <vscale x 8 x i32> %both
}
