; RUN: %opt -passes=my-arguments -S %s | FileCheck %s
; RUN: %opt -passes='my-arguments,cgscc(inline),function(dse)' %s | lli

; What held of a copy need not hold of its original. The program exits with 0 if all is well.

@numbers = global [8 x i32] [i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7], align 16
@buffer = global [2 x float] zeroinitializer

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; The original was written as floats, and the copy is read as integers.
; CHECK-LABEL: @as_integer(
; CHECK-NOT: {{byval|!tbaa}}
; CHECK: ret i32
define internal i32 @as_integer(ptr byval([2 x i32]) align 4 %s) nosync nounwind memory(argmem: read) {
  %second = alloca [2 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %second, ptr %s, i64 8, i1 false), !tbaa !1
  %value = load i32, ptr %s, !tbaa !1
  ret i32 %value
}

define i32 @bits_of_one(ptr %floats, ptr %bytes) noinline {
  store float 1.0, ptr %floats, !tbaa !3
  %bits = call i32 @as_integer(ptr byval([2 x i32]) align 4 %bytes)
  store float 2.0, ptr %floats, !tbaa !3
  ret i32 %bits
}

; As a reference, %words is aligned to 4, so it cannot be lent as a vector.
; CHECK-LABEL: @as_vector(
; CHECK-NOT: byval
; CHECK: @as_vector(ptr %vector, ptr %temporary, i1 false)
define internal <4 x i32> @as_vector(ptr byval([4 x i32]) align 16 %words, ptr byval(<4 x i32>) align 16 %vector, i1 %swaps) noinline nosync nounwind memory(argmem: read) {
  %temporary = alloca <4 x i32>, align 16
  br i1 %swaps, label %swap, label %read
swap:
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %temporary, ptr align 16 %words, i64 16, i1 false)
  %swapped = call <4 x i32> @as_vector(ptr byval([4 x i32]) align 16 %vector, ptr byval(<4 x i32>) align 16 %temporary, i1 false)
  ret <4 x i32> %swapped
read:
  %value = load <4 x i32>, ptr %vector, align 16
  ret <4 x i32> %value
}

define i32 @third_from(ptr %p) noinline {
  %temporary = alloca [4 x i32], align 16
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %temporary, ptr align 4 %p, i64 16, i1 false)
  %all = call <4 x i32> @as_vector(ptr byval([4 x i32]) align 16 %temporary, ptr byval(<4 x i32>) align 16 @numbers, i1 true)
  %third = extractelement <4 x i32> %all, i32 2
  ret i32 %third
}

; CHECK-LABEL: @first(
; CHECK-SAME: ptr {{nocapture|captures\(none\)}} %s)
define internal i32 @first(ptr nonnull byval([2 x i32]) align 4 %s) nosync memory(argmem: read) {
  %value = load i32, ptr %s
  ret i32 %value
}

; The temporary was larger than the source is, and was private to one iteration.
; CHECK: %value = call i32 @first(ptr %p){{$}}
define i32 @from_large_temporary(ptr %p) {
  %temporary = alloca [16 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %temporary, ptr align 4 %p, i64 8, i1 false)
  %value = call i32 @first(ptr byval([2 x i32]) align 4 dereferenceable(64) %temporary), !llvm.access.group !5
  ret i32 %value
}

define i32 @main() {
  %bits = call i32 @bits_of_one(ptr @buffer, ptr @buffer)
  %third = call i32 @third_from(ptr getelementptr (i32, ptr @numbers, i64 1))
  %bits_differ = icmp ne i32 %bits, u0x3f800000
  %third_differs = icmp ne i32 %third, 3
  %is_wrong = or i1 %bits_differ, %third_differs
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}

!0 = !{!"types"}
!1 = !{!2, !2, i64 0}
!2 = !{!"int", !0, i64 0}
!3 = !{!4, !4, i64 0}
!4 = !{!"float", !0, i64 0}
!5 = distinct !{}
