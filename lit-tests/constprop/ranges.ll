; RUN: %opt -passes=my-constprop -S %s | FileCheck %s --check-prefixes=CHECK,OURS
; RUN: %if llvm22 %{ opt -passes=sccp -S %s | FileCheck %s --check-prefixes=CHECK,LLVM %}
; RUN: lli %s
; RUN: %opt -passes=my-constprop %s | lli

; What ranges do for an instruction that is not constant.

; CHECK-LABEL: @unsigned(
; CHECK: udiv i32 %low, 3
; OURS: zext nneg i32
; LLVM: sext i32
; CHECK: uitofp
; CHECK: sdiv i32 %x, 3
define i32 @unsigned(i32 %x) {
  %low = and i32 %x, 1023
  %third = sdiv i32 %low, 3
  %wide = sext i32 %third to i64
  %float = sitofp i64 %wide to double
  %back = fptosi double %float to i32
  %signed = sdiv i32 %x, 3
  %sum = add i32 %back, %signed
  ret i32 %sum
}

; CHECK-LABEL: @flags(
; CHECK: add nuw nsw i8 %low, 64
; CHECK: add nuw i8 %low, 65
; CHECK: sub nsw i8 %low, 1
define i8 @flags(i8 %x) {
  %low = and i8 %x, 63
  %fits = add i8 %low, 64
  %passes_127 = add i8 %low, 65
  %passes_0 = sub i8 %low, 1
  %narrow = trunc i8 %low to i6
  %some = xor i8 %fits, %passes_127
  %all = xor i8 %some, %passes_0
  ret i8 %all
}

; CHECK-LABEL: @clamp(
; OURS-NOT: {{smax|select}}
; LLVM: smax
; CHECK: @llvm.umin.i32(i32 %{{.*}}, i32 254)
define i32 @clamp(i8 %byte) {
  %x = zext i8 %byte to i32
  %floor = call i32 @llvm.smax.i32(i32 %x, i32 0)
  %too_large = icmp sgt i32 %floor, 255
  %ceiling = select i1 %too_large, i32 255, i32 %floor
  %needed = call i32 @llvm.umin.i32(i32 %ceiling, i32 254)
  ret i32 %needed
}

; CHECK-LABEL: @mask_and_remainder(
; CHECK-NOT: and i32 %x, 255
; OURS-NOT: urem
; LLVM: urem
; CHECK: and i32 %{{.*}}, 127
define i32 @mask_and_remainder(i8 %byte) {
  %x = zext i8 %byte to i32
  %masked = and i32 %x, 255
  %wrapped = urem i32 %masked, 256
  %needed = and i32 %wrapped, 127
  ret i32 %needed
}

; CHECK-LABEL: @lanes(
; OURS: ret <2 x i1> {{splat \(i1 true\)|<i1 true, i1 true>}}
; LLVM: icmp ult
define <2 x i1> @lanes(<2 x i8> %x) {
  %low = and <2 x i8> %x, <i8 3, i8 7>
  %result = icmp ult <2 x i8> %low, <i8 8, i8 9>
  ret <2 x i1> %result
}

define i32 @main() {
  %got1 = call i32 @unsigned(i32 -1)
  %bad1 = icmp ne i32 %got1, 341
  %got2 = call i8 @flags(i8 63)
  %bad2 = icmp ne i8 %got2, -63
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @clamp(i8 255)
  %bad3 = icmp ne i32 %got3, 254
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @mask_and_remainder(i8 255)
  %bad4 = icmp ne i32 %got4, 127
  %any4 = or i1 %any3, %bad4
  %status = zext i1 %any4 to i32
  ret i32 %status
}
