; RUN: %opt -passes=my-sroa -pass-remarks-missed=my-sroa -S %s 2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t

; Accesses that run off the end of their alloca, that are over a budget, or that cannot move.

target datalayout = "e-i64:64-n8:16:32:64"

; CHECK-LABEL: @copy_overruns(
; CHECK-NOT: alloca
; CHECK: ret i8 %x
define i8 @copy_overruns(i1 %never, i8 %x) {
entry:
  %from = alloca [8 x i8]
  %to = alloca [6 x i8]
  %inside = getelementptr i8, ptr %to, i64 2
  %tail = getelementptr i8, ptr %from, i64 4
  store i8 %x, ptr %to
  call void @llvm.memset.p0.i64(ptr %tail, i8 0, i64 3, i1 false)
  br i1 %never, label %wild, label %exit
wild:
  %all = load i64, ptr %from, align 1
  store i64 %all, ptr %inside, align 1
  br label %exit
exit:
  %result = load i8, ptr %to
  ret i8 %result
}

; CHECK-LABEL: @huge_aggregate_overruns(
; CHECK: store [2000 x i8] %bytes
; REMARK: 'small' stays in memory: it, or an access to it, has no usable size
define i8 @huge_aggregate_overruns([2000 x i8] %bytes) {
  %small = alloca [100 x i8]
  store [2000 x i8] %bytes, ptr %small
  %result = load i8, ptr %small
  ret i8 %result
}

; CHECK-LABEL: @too_many_members(
; CHECK: store [2000 x i8] %bytes
; REMARK: 'array' stays in memory: it is over the budget for members of one load or store
define i8 @too_many_members([2000 x i8] %bytes) {
  %array = alloca [2000 x i8]
  store [2000 x i8] %bytes, ptr %array
  %result = load i8, ptr %array
  ret i8 %result
}

; A branch here would push the call out of the entry block.
; CHECK-LABEL: @entry_block_stays_whole(
; CHECK-NOT: br
; CHECK: @llvm.localescape
; REMARK: 'local' stays in memory: it is reached through a choice of pointers
define i32 @entry_block_stays_whole(i1 %c, ptr %p) {
  %local = alloca i32
  %escaped = alloca i32
  %chosen = select i1 %c, ptr %local, ptr %p
  store i32 1, ptr %chosen
  call void (...) @llvm.localescape(ptr %escaped)
  %result = load i32, ptr %local
  ret i32 %result
}
