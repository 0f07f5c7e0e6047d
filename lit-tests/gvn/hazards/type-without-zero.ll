; REQUIRES: since-llvm22
; RUN: %opt -passes=my-newgvn-pre -S %s | %opt -passes=verify -S | FileCheck %s
; RUN: %opt -passes=my-constprop -S %s | %opt -passes=verify -S | FileCheck %s

; LLVM folds a load of zero bytes to a zero of this type, and then cannot read that back.

@zeros = constant [8 x i8] zeroinitializer

declare noalias ptr @calloc(i64, i64) allockind("alloc,zeroed")

; CHECK: ret target("spirv.Image") %from_constant
define target("spirv.Image") @constant() {
  %from_constant = load target("spirv.Image"), ptr @zeros
  ret target("spirv.Image") %from_constant
}

; CHECK: ret target("spirv.Image") %from_fill
define target("spirv.Image") @fill(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  %from_fill = load target("spirv.Image"), ptr %p
  ret target("spirv.Image") %from_fill
}

; CHECK: ret target("spirv.Image") %from_allocation
define target("spirv.Image") @allocation() {
  %p = call ptr @calloc(i64 1, i64 8)
  %from_allocation = load target("spirv.Image"), ptr %p
  ret target("spirv.Image") %from_allocation
}
