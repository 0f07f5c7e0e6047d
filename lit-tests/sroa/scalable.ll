; RUN: %opt -passes=my-sroa -S %s | FileCheck %s

; With a known vscale, a scalable access has a size like any other.

target datalayout = "e-i64:64-n32:64"

; CHECK-LABEL: @to_fixed(
; CHECK-NEXT: %[[LANES:.*]] = call <8 x i32> @llvm.vector.extract{{.*}} %v, i64 0)
; CHECK-NEXT: %[[LAST:.*]] = extractelement <8 x i32> %[[LANES]], {{i[0-9]+}} 7
; CHECK-NEXT: ret i32 %[[LAST]]
define i32 @to_fixed(<vscale x 4 x i32> %v) vscale_range(2,2) {
  %local = alloca [8 x i32], align 16
  store <vscale x 4 x i32> %v, ptr %local
  %at = getelementptr i32, ptr %local, i64 7
  %last = load i32, ptr %at
  ret i32 %last
}

; CHECK-LABEL: @predicate(
; CHECK-NEXT: %[[BYTES:.*]] = call <vscale x 2 x i8> @llvm.vector.insert{{.*}} <4 x i8> %v, i64 0)
; CHECK-NEXT: bitcast <vscale x 2 x i8> %[[BYTES]] to <vscale x 16 x i1>
define <vscale x 16 x i1> @predicate(<4 x i8> %v) vscale_range(2,2) {
  %local = alloca <4 x i8>
  store <4 x i8> %v, ptr %local
  %mask = load <vscale x 16 x i1>, ptr %local, align 2
  ret <vscale x 16 x i1> %mask
}

; CHECK-LABEL: @unknown(
; CHECK: store <vscale x 4 x i32>
define i32 @unknown(<vscale x 4 x i32> %v) vscale_range(1,2) {
  %local = alloca [8 x i32], align 16
  store <vscale x 4 x i32> %v, ptr %local
  %first = load i32, ptr %local
  ret i32 %first
}
