; RUN: %opt -passes=my-arguments -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %s > %t.before && lli %t.ll | diff %t.before -

; A struct is passed by reference if the callee cannot tell it from a copy.

%box = type { i32, i32, i32, i32, i32, i32 }

@format = private constant [4 x i8] c"%d\0A\00"
@box = global %box { i32 1, i32 2, i32 3, i32 4, i32 5, i32 6 }, align 8

declare i32 @printf(ptr, ...)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; The original may be less aligned than the copy was.
; CHECK: define internal i32 @inner(ptr {{nocapture|captures\(none\)}} %b)
; CHECK: load i32, ptr %third, align 4
define internal i32 @inner(ptr byval(%box) align 8 %b) memory(argmem: read) nosync norecurse {
  %third = getelementptr inbounds i8, ptr %b, i64 8
  %value = load i32, ptr %third, align 8
  ret i32 %value
}

; CHECK: define internal i32 @outer(ptr {{nocapture|captures\(none\)}} %b)
; CHECK-NEXT: %value = call i32 @inner(ptr %b)
define internal i32 @outer(ptr byval(%box) align 8 %b) memory(argmem: read) nosync {
  %value = tail call i32 @inner(ptr byval(%box) align 8 %b)
  ret i32 %value
}

; CHECK-LABEL: @through_temporary(
; CHECK-NEXT: %value = call i32 @outer(ptr %p)
define i32 @through_temporary(ptr %p) {
  %temporary = alloca %box, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %temporary, ptr align 4 %p, i64 24, i1 false)
  %value = call i32 @outer(ptr byval(%box) align 8 %temporary)
  ret i32 %value
}

; CHECK-LABEL: @source_changes(
; CHECK: call i32 @outer(ptr %temporary)
define i32 @source_changes(ptr %p) {
  %temporary = alloca %box, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %temporary, ptr align 4 %p, i64 24, i1 false)
  %third = getelementptr inbounds i8, ptr %p, i64 8
  store i32 30, ptr %third
  %value = call i32 @outer(ptr byval(%box) align 8 %temporary)
  ret i32 %value
}

; CHECK-LABEL: @source_is_packed(
; CHECK: call i32 @outer(ptr %temporary)
define i32 @source_is_packed(ptr %p) {
  %temporary = alloca %box, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %temporary, ptr align 1 %p, i64 24, i1 false)
  %value = call i32 @outer(ptr byval(%box) align 8 %temporary)
  ret i32 %value
}

; CHECK: @writes_copy(ptr byval
define internal i32 @writes_copy(ptr byval(%box) align 8 %b) {
  store i32 9, ptr %b
  ret i32 0
}

; CHECK: @writes_original(ptr byval
define internal i32 @writes_original(ptr byval(%box) align 8 %b) {
  store i32 8, ptr @box
  %value = load i32, ptr %b
  ret i32 %value
}

; CHECK: @looks_at_address(ptr byval
define internal i32 @looks_at_address(ptr byval(%box) align 8 %b) memory(argmem: read) nosync {
  %same = icmp eq ptr %b, @box
  %value = zext i1 %same to i32
  ret i32 %value
}

; CHECK: @exported(ptr byval
define i32 @exported(ptr byval(%box) align 8 %b) memory(argmem: read) nosync {
  %value = load i32, ptr %b
  ret i32 %value
}

define i32 @main() {
  %a = call i32 @through_temporary(ptr @box)
  call i32 (ptr, ...) @printf(ptr @format, i32 %a)
  %b = call i32 @source_changes(ptr @box)
  call i32 (ptr, ...) @printf(ptr @format, i32 %b)
  call i32 @writes_copy(ptr byval(%box) align 8 @box)
  %c = call i32 @writes_original(ptr byval(%box) align 8 @box)
  call i32 (ptr, ...) @printf(ptr @format, i32 %c)
  %d = call i32 @looks_at_address(ptr byval(%box) align 8 @box)
  call i32 (ptr, ...) @printf(ptr @format, i32 %d)
  %e = call i32 @exported(ptr byval(%box) align 8 @box)
  call i32 (ptr, ...) @printf(ptr @format, i32 %e)
  ret i32 0
}
