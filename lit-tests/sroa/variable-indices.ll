; RUN: %opt -passes=my-sroa -S %s -o %t
; RUN: FileCheck %s < %t
; RUN: lli %s
; RUN: lli %t

; CHECK-LABEL: @two_elements(
; CHECK-NEXT: [[IS_FIRST:%.*]] = icmp eq i64 %i, 0
; CHECK-NEXT: select i1 [[IS_FIRST]], i32 %a, i32 %b
define i32 @two_elements(i32 %a, i32 %b, i64 %i) {
  %pair = alloca [2 x i32]
  store i32 %a, ptr %pair
  %second = getelementptr inbounds i8, ptr %pair, i64 4
  store i32 %b, ptr %second
  %at = getelementptr inbounds i32, ptr %pair, i64 %i
  %result = load i32, ptr %at
  ret i32 %result
}

; Each element is updated from its own value.
; CHECK-LABEL: @update(
; CHECK-NOT: alloca
; CHECK: add i32 %a, 1
; CHECK: add i32 %b, 1
define i32 @update(i32 %a, i32 %b, i64 %i) {
  %pair = alloca [2 x i32]
  store i32 %a, ptr %pair
  %second = getelementptr inbounds i8, ptr %pair, i64 4
  store i32 %b, ptr %second
  %at = getelementptr inbounds i32, ptr %second, i64 %i
  %old = load i32, ptr %at
  %new = add i32 %old, 1
  store i32 %new, ptr %at
  %x = load i32, ptr %pair
  %y = load i32, ptr %second
  %result = sub i32 %x, %y
  ret i32 %result
}

; The same through a choice of two locals.
; CHECK-LABEL: @update_chosen(
; CHECK-NOT: alloca
; CHECK-DAG: mul i32 %a, 3
; CHECK-DAG: mul i32 %b, 3
define i32 @update_chosen(i32 %a, i32 %b, i1 %c) {
  %left = alloca i32
  %right = alloca i32
  store i32 %a, ptr %left
  store i32 %b, ptr %right
  %at = select i1 %c, ptr %left, ptr %right
  %old = load i32, ptr %at
  %new = mul i32 %old, 3
  store i32 %new, ptr %at
  %x = load i32, ptr %left
  %y = load i32, ptr %right
  %result = sub i32 %x, %y
  ret i32 %result
}

; Without `inbounds`, 2^62 names the first element too.
; CHECK-LABEL: @index_may_wrap(
; CHECK: alloca
define i32 @index_may_wrap(i64 %i) {
  %pair = alloca [2 x i32]
  store i32 1, ptr %pair
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 2, ptr %second
  %at = getelementptr i32, ptr %pair, i64 %i
  %result = load i32, ptr %at
  ret i32 %result
}

; To write the second element back whole would spread the poison of its last byte.
; CHECK-LABEL: @element_in_parts(
; CHECK: getelementptr inbounds i16, ptr {{.*}}, i64 %i
define i8 @element_in_parts(i64 %i) {
  %pair = alloca [2 x i16]
  %third = getelementptr inbounds i8, ptr %pair, i64 2
  %fourth = getelementptr inbounds i8, ptr %pair, i64 3
  store i8 5, ptr %third
  store i8 poison, ptr %fourth
  %at = getelementptr inbounds i16, ptr %pair, i64 %i
  store i16 0, ptr %at
  %result = load i8, ptr %third
  ret i8 %result
}

; The index has three bits, so it reaches neither field.
; CHECK-LABEL: @fields_beside(
; CHECK-NEXT: alloca {{\[32 x i8\]|\[8 x i32\]}}
; CHECK: sub i32 %a, %b
define i32 @fields_beside(i32 %a, i32 %b, i64 %i) {
  %record = alloca { i32, [8 x i32], i32 }
  %row = getelementptr inbounds i8, ptr %record, i64 4
  %after = getelementptr inbounds i8, ptr %record, i64 36
  store i32 %a, ptr %record
  store i32 %b, ptr %after
  %masked = and i64 %i, 7
  %at = getelementptr inbounds i32, ptr %row, i64 %masked
  store i32 100, ptr %at
  %x = load i32, ptr %record
  %y = load i32, ptr %after
  %z = load i32, ptr %at
  %difference = sub i32 %x, %y
  %result = add i32 %difference, %z
  ret i32 %result
}

; CHECK-LABEL: @field_in_reach(
; CHECK: store i32 100
; CHECK-NEXT: load i32
define i32 @field_in_reach(i64 %i) {
  %record = alloca { i32, [8 x i32] }
  %row = getelementptr inbounds i8, ptr %record, i64 4
  store i32 1, ptr %record
  %at = getelementptr inbounds i32, ptr %row, i64 %i
  store i32 100, ptr %at
  %result = load i32, ptr %record
  ret i32 %result
}

; The original is less aligned than the copy.
; CHECK-LABEL: @copy_only_read(
; CHECK-NOT: {{alloca|memcpy}}
; CHECK: [[AT:%.*]] = getelementptr inbounds i32, ptr %from, i64 %i
; CHECK-NEXT: load i32, ptr [[AT]], align 2
define i32 @copy_only_read(ptr %from, ptr noalias %other, i64 %i) {
  %copy = alloca [6 x i32], align 16
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr align 2 %from, i64 24, i1 false)
  store i32 0, ptr %other
  %at = getelementptr inbounds i32, ptr %copy, i64 %i
  %result = load i32, ptr %at, align 4
  ret i32 %result
}

; CHECK-LABEL: @original_may_change(
; CHECK: memcpy
define i32 @original_may_change(ptr %from, ptr %other, i64 %i) {
entry:
  %copy = alloca [6 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %from, i64 24, i1 false)
  br label %loop
loop:
  %is.again = phi i1 [ false, %entry ], [ true, %change ]
  %at = getelementptr inbounds i32, ptr %copy, i64 %i
  %result = load i32, ptr %at
  br i1 %is.again, label %exit, label %change
change:
  store i32 0, ptr %other
  br label %loop
exit:
  ret i32 %result
}

; CHECK-LABEL: @original_goes_out_of_scope(
; CHECK: memcpy
define i32 @original_goes_out_of_scope(i64 %i) {
  %original = alloca [6 x i32]
  %copy = alloca [6 x i32]
  call void @llvm.lifetime.start.p0(i64 -1, ptr %original)
  call void @fill(ptr %original)
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %original, i64 24, i1 false)
  call void @llvm.lifetime.end.p0(i64 -1, ptr %original)
  %at = getelementptr inbounds i32, ptr %copy, i64 %i
  %result = load i32, ptr %at
  ret i32 %result
}

@table = global [6 x i32] [i32 10, i32 11, i32 12, i32 13, i32 14, i32 15]
@cell = global i32 1

define void @fill(ptr %to) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr @table, i64 24, i1 false)
  ret void
}

define i32 @main() {
  %got1 = call i32 @two_elements(i32 4, i32 9, i64 0)
  %bad1 = icmp ne i32 %got1, 4
  %got2 = call i32 @two_elements(i32 4, i32 9, i64 1)
  %bad2 = icmp ne i32 %got2, 9
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @update(i32 20, i32 9, i64 -1)
  %bad3 = icmp ne i32 %got3, 12
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @update(i32 20, i32 9, i64 0)
  %bad4 = icmp ne i32 %got4, 10
  %any4 = or i1 %any3, %bad4
  %got5 = call i32 @update_chosen(i32 20, i32 2, i1 true)
  %bad5 = icmp ne i32 %got5, 58
  %any5 = or i1 %any4, %bad5
  %got6 = call i32 @update_chosen(i32 20, i32 2, i1 false)
  %bad6 = icmp ne i32 %got6, 14
  %any6 = or i1 %any5, %bad6
  %got7 = call i32 @index_may_wrap(i64 4611686018427387904)
  %bad7 = icmp ne i32 %got7, 1
  %any7 = or i1 %any6, %bad7
  %got8 = call i8 @element_in_parts(i64 0)
  %bad8 = icmp ne i8 %got8, 5
  %any8 = or i1 %any7, %bad8
  %got9 = call i32 @fields_beside(i32 20, i32 9, i64 15)
  %bad9 = icmp ne i32 %got9, 111
  %any9 = or i1 %any8, %bad9
  %got10 = call i32 @field_in_reach(i64 -1)
  %bad10 = icmp ne i32 %got10, 100
  %any10 = or i1 %any9, %bad10
  %got11 = call i32 @copy_only_read(ptr @table, ptr @cell, i64 5)
  %bad11 = icmp ne i32 %got11, 15
  %any11 = or i1 %any10, %bad11
  %got12 = call i32 @original_goes_out_of_scope(i64 2)
  %bad12 = icmp ne i32 %got12, 12
  %any12 = or i1 %any11, %bad12
  %got13 = call i32 @original_may_change(ptr @table, ptr @table, i64 0)
  %bad13 = icmp ne i32 %got13, 10
  %any13 = or i1 %any12, %bad13
  %status = zext i1 %any13 to i32
  ret i32 %status
}
