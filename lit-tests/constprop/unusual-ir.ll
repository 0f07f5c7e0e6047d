; RUN: %opt -passes=my-constprop -S %s | FileCheck %s

; CHECK-LABEL: @not_a_number(
; CHECK-NEXT: ret double 0x7FF8000000000000
define double @not_a_number(double %x) {
  %sum = fadd double %x, 0x7FF8000000000000
  ret double %sum
}

; CHECK-LABEL: @load_from_null(
; CHECK-NEXT: ret i32 poison
define i32 @load_from_null() {
  %value = load i32, ptr null
  ret i32 %value
}

; CHECK-LABEL: @load_from_valid_null(
; CHECK-NEXT: load i32
define i32 @load_from_valid_null() null_pointer_is_valid {
  %value = load i32, ptr null
  ret i32 %value
}

; CHECK-LABEL: @not_built_in(
; CHECK-NEXT: call i128 @llvm.smax
define i128 @not_built_in(i128 %x) {
  %larger = call i128 @llvm.smax.i128(i128 %x, i128 5) nobuiltin
  ret i128 %larger
}

; A tile may not be a constant.
; CHECK-LABEL: @tile(
; CHECK-NEXT: bitcast
define void @tile(ptr %to) {
  %tile = bitcast <256 x i32> zeroinitializer to x86_amx
  call void @llvm.x86.tilestored64.internal(i16 8, i16 8, ptr %to, i64 64, x86_amx %tile)
  ret void
}
