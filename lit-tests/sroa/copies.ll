; RUN: %opt -passes=my-sroa -S %s | FileCheck %s --check-prefixes=CHECK,OURS
; RUN: opt -passes=sroa -S %s | FileCheck %s --check-prefixes=CHECK,LLVM
; RUN: lli %s
; RUN: %opt -passes=my-sroa %s | lli

; memset, memcpy and memmove.

target datalayout = "e-i64:64-f80:128-n8:16:32:64"

@words = constant [12 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6,
                              i32 7, i32 8, i32 9, i32 10, i32 11, i32 12]

; CHECK-LABEL: @filled(
; OURS-NOT: {{alloca|memset}}
; LLVM: memset
; CHECK: mul i32 %{{.*}}, {{16843009|%}}
define i32 @filled(i8 %byte) {
  %array = alloca [16 x i32]
  call void @llvm.memset.p0.i64(ptr %array, i8 %byte, i64 64, i1 false)
  %element = getelementptr i32, ptr %array, i64 5
  %result = load i32, ptr %element
  ret i32 %result
}

; The bytes that nothing reads are not copied in.
; CHECK-LABEL: @one_field_of_many(
; LLVM: alloca
; OURS-NOT: {{alloca|memcpy}}
; CHECK: load i32
define i32 @one_field_of_many(ptr %from) {
  %array = alloca [12 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %array, ptr %from, i64 48, i1 false)
  %element = getelementptr i32, ptr %array, i64 5
  %result = load i32, ptr %element
  ret i32 %result
}

; The bytes that are only copied stay in memory.
; CHECK-LABEL: @change_one_field(
; CHECK: alloca {{\[44 x i8\]|\[11 x i32\]}}
; CHECK: store i32 %x, ptr %to
; CHECK: call void @llvm.memcpy{{.*}} i64 44
define void @change_one_field(ptr %to, ptr %from, i32 %x) {
  %array = alloca [12 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %array, ptr %from, i64 48, i1 false)
  store i32 %x, ptr %array
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %array, i64 48, i1 false)
  ret void
}

define i32 @change_one_field_result() {
  %to = alloca [12 x i32]
  call void @change_one_field(ptr %to, ptr @words, i32 100)
  %last = getelementptr i32, ptr %to, i64 11
  %a = load i32, ptr %to
  %b = load i32, ptr %last
  %sum = add i32 %a, %b
  ret i32 %sum
}

; The temporary is cut like its neighbours, so a poison field does not spoil the other.
; CHECK-LABEL: @through_a_temporary(
; OURS-NEXT: ret i32 %b
; LLVM-NOT: alloca
define i32 @through_a_temporary(i32 %a, i32 %b) {
  %from = alloca [2 x i32]
  %to = alloca [2 x i32]
  %temporary = alloca i64
  %from.b = getelementptr i8, ptr %from, i64 4
  %to.b = getelementptr i8, ptr %to, i64 4
  store i32 %a, ptr %from
  store i32 %b, ptr %from.b
  call void @llvm.memcpy.p0.p0.i64(ptr %temporary, ptr %from, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %temporary, i64 8, i1 false)
  %result = load i32, ptr %to.b
  ret i32 %result
}

; Nor does a pointer become an integer on its way.
; CHECK-LABEL: @pointer_through_bytes(
; OURS-NEXT: ret ptr %p
; LLVM: inttoptr
define ptr @pointer_through_bytes(ptr %p) {
  %from = alloca [8 x i8]
  %to = alloca [8 x i8]
  %temporary = alloca [8 x i8]
  store ptr %p, ptr %from
  call void @llvm.memcpy.p0.p0.i64(ptr %temporary, ptr %from, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %temporary, i64 8, i1 false)
  %result = load ptr, ptr %to
  ret ptr %result
}

; CHECK-LABEL: @shift_up(
; OURS-NOT: {{alloca|memmove}}
; LLVM: memmove
; CHECK: ret i32
define i32 @shift_up(i32 %a, i32 %b) {
  %array = alloca [3 x i32]
  %second = getelementptr i32, ptr %array, i64 1
  %third = getelementptr i32, ptr %array, i64 2
  store i32 %a, ptr %array
  store i32 %b, ptr %second
  call void @llvm.memmove.p0.p0.i64(ptr %second, ptr %array, i64 8, i1 false)
  %x = load i32, ptr %second
  %y = load i32, ptr %third
  %result = sub i32 %y, %x
  ret i32 %result
}

; A copy of unknown length keeps all that follows its start in memory.
; CHECK-LABEL: @unknown_length(
; CHECK: alloca
; CHECK: call void @llvm.memcpy{{.*}} i64 %length
; CHECK: add i32 %x,
define i32 @unknown_length(ptr %from, i64 %length, i32 %x) {
  %array = alloca [4 x i32]
  %second = getelementptr i32, ptr %array, i64 1
  %last = getelementptr i32, ptr %array, i64 3
  store i32 %x, ptr %array
  store i32 0, ptr %last
  call void @llvm.memcpy.p0.p0.i64(ptr %second, ptr %from, i64 %length, i1 false)
  %a = load i32, ptr %array
  %b = load i32, ptr %last
  %sum = add i32 %a, %b
  ret i32 %sum
}

; CHECK-LABEL: @volatile_copy_stays(
; CHECK: alloca
; CHECK: call void @llvm.memcpy{{.*}} i64 48, i1 true)
define void @volatile_copy_stays(ptr %from) {
  %array = alloca [12 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %array, ptr %from, i64 48, i1 true)
  ret void
}

define i32 @main() {
  %got1 = call i32 @filled(i8 -127)
  %bad1 = icmp ne i32 %got1, u0x81818181
  %got2 = call i32 @one_field_of_many(ptr @words)
  %bad2 = icmp ne i32 %got2, 6
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @change_one_field_result()
  %bad3 = icmp ne i32 %got3, 112
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @through_a_temporary(i32 poison, i32 4)
  %bad4 = icmp ne i32 %got4, 4
  %any4 = or i1 %any3, %bad4
  %got5 = call ptr @pointer_through_bytes(ptr @words)
  %bad5 = icmp ne ptr %got5, @words
  %any5 = or i1 %any4, %bad5
  %got6 = call i32 @shift_up(i32 1, i32 10)
  %bad6 = icmp ne i32 %got6, 9
  %any6 = or i1 %any5, %bad6
  %got7 = call i32 @unknown_length(ptr @words, i64 12, i32 10)
  %bad7 = icmp ne i32 %got7, 13
  %any7 = or i1 %any6, %bad7
  %got8 = call i32 @unknown_length(ptr @words, i64 8, i32 10)
  %bad8 = icmp ne i32 %got8, 10
  %any8 = or i1 %any7, %bad8
  %status = zext i1 %any8 to i32
  ret i32 %status
}
