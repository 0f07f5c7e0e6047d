; REQUIRES: since-llvm20
; RUN: %opt -passes=my-sroa -S %s | FileCheck %s
; RUN: %if llvm22 %{ opt -passes=sroa -S %s | FileCheck %s %}

; A use that only keeps a value for the debugger is split with it.

; CHECK-LABEL: @fake_use(
; CHECK-NOT: alloca
; CHECK-COUNT-2: call void (...) @llvm.fake.use(i32
define void @fake_use(i64 %bits) {
  %pair = alloca { i32, i32 }, align 8
  store i64 %bits, ptr %pair
  %value = load { i32, i32 }, ptr %pair
  call void (...) @llvm.fake.use({ i32, i32 } %value)
  ret void
}
