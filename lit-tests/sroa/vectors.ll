; RUN: %opt -passes=my-sroa -S %s | FileCheck %s --check-prefixes=CHECK,OURS
; RUN: opt -passes=sroa -S %s | FileCheck %s --check-prefixes=CHECK,LLVM
; RUN: lli %s
; RUN: %opt -passes=my-sroa %s | lli

; Parts of a vector are its lanes.

target datalayout = "e-i64:64-f80:128-n8:16:32:64"

; CHECK-LABEL: @lane(
; CHECK-NEXT: insertelement <4 x i32> %v, i32 %x, i32 1
; CHECK-NEXT: extractelement <4 x i32> %{{.*}}, i32 2
define i32 @lane(<4 x i32> %v, i32 %x) {
  %slot = alloca <4 x i32>
  %second = getelementptr i32, ptr %slot, i64 1
  %third = getelementptr i32, ptr %slot, i64 2
  store <4 x i32> %v, ptr %slot
  store i32 %x, ptr %second
  %result = load i32, ptr %third
  ret i32 %result
}

; CHECK-LABEL: @some_lanes(
; CHECK-NOT: alloca
; CHECK: shufflevector <2 x i16> %middle
; CHECK: bitcast <4 x i16> %{{.*}} to i64
define i64 @some_lanes(<4 x i16> %v, <2 x i16> %middle) {
  %slot = alloca <4 x i16>
  %second = getelementptr i16, ptr %slot, i64 1
  store <4 x i16> %v, ptr %slot
  store <2 x i16> %middle, ptr %second, align 2
  %all = load <4 x i16>, ptr %slot
  %result = bitcast <4 x i16> %all to i64
  ret i64 %result
}

; The lanes are as narrow as the narrowest use, so one that is poison spoils no other.
; CHECK-LABEL: @narrow_lane(
; CHECK-NOT: alloca
; OURS: extractelement <8 x i8> %{{.*}}, i32 5
; LLVM: extractelement <8 x i8>
define i8 @narrow_lane(<2 x i32> %v) {
  %slot = alloca <2 x i32>
  store <2 x i32> %v, ptr %slot
  %sixth = getelementptr i8, ptr %slot, i64 5
  %result = load i8, ptr %sixth
  ret i8 %result
}

; CHECK-LABEL: @mask(
; CHECK-NOT: alloca
; CHECK: bitcast <8 x i1> %{{.*}} to i8
define i8 @mask(<8 x i1> %v) {
  %slot = alloca <8 x i1>
  store <8 x i1> %v, ptr %slot
  %result = load i8, ptr %slot
  ret i8 %result
}

; The temporary takes the lanes' type, so the second lane's poison does not reach the first.
; CHECK-LABEL: @lanes_through_a_temporary(
; CHECK-NOT: {{alloca|bitcast}}
; CHECK: ret i8
define i8 @lanes_through_a_temporary(<4 x i8> %x) {
  %from = alloca <4 x i8>
  %temporary = alloca [2 x i8]
  %to = alloca <4 x i8>
  store <4 x i8> %x, ptr %from
  store <4 x i8> zeroinitializer, ptr %to
  call void @llvm.memcpy.p0.p0.i64(ptr %temporary, ptr %from, i64 2, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %temporary, i64 2, i1 false)
  %all = load <4 x i8>, ptr %to
  %result = extractelement <4 x i8> %all, i32 0
  ret i8 %result
}

; Twelve lanes of one bit do not fill their bytes.
; CHECK-LABEL: @packed_lanes_stay(
; CHECK: alloca
define i8 @packed_lanes_stay(<12 x i1> %v) {
  %slot = alloca <12 x i1>
  store <12 x i1> %v, ptr %slot
  %result = load i8, ptr %slot
  ret i8 %result
}

define i32 @main() {
  %got1 = call i32 @lane(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, i32 poison)
  %bad1 = icmp ne i32 %got1, 3
  %got2 = call i64 @some_lanes(<4 x i16> splat (i16 1), <2 x i16> <i16 2, i16 3>)
  %bad2 = icmp ne i64 %got2, u0x0001000300020001
  %any2 = or i1 %bad1, %bad2
  %got3 = call i8 @narrow_lane(<2 x i32> <i32 poison, i32 u0x0900>)
  %bad3 = icmp ne i8 %got3, 9
  %any3 = or i1 %any2, %bad3
  %got4 = call i8 @mask(<8 x i1> <i1 1, i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 0>)
  %bad4 = icmp ne i8 %got4, 5
  %any4 = or i1 %any3, %bad4
  %got5 = call i8 @lanes_through_a_temporary(<4 x i8> <i8 7, i8 poison, i8 0, i8 0>)
  %bad5 = icmp ne i8 %got5, 7
  %any5 = or i1 %any4, %bad5
  %status = zext i1 %any5 to i32
  ret i32 %status
}
