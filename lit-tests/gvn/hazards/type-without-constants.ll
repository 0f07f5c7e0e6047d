; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s
; RUN: %opt -passes=my-constprop -S %s | FileCheck %s

; LLVM's simplifier folds this cast, though no constant may have its type.

; CHECK: %tile = bitcast
define void @tile(ptr %to) {
  %tile = bitcast <256 x i32> zeroinitializer to x86_amx
  call void @llvm.x86.tilestored64.internal(i16 8, i16 8, ptr %to, i64 64, x86_amx %tile)
  ret void
}

; CHECK: %ones = bitcast
define void @ones(ptr %to) {
  %one = insertelement <256 x i32> poison, i32 -1, i32 0
  %all = shufflevector <256 x i32> %one, <256 x i32> poison, <256 x i32> zeroinitializer
  %ones = bitcast <256 x i32> %all to x86_amx
  call void @llvm.x86.tilestored64.internal(i16 8, i16 8, ptr %to, i64 64, x86_amx %ones)
  ret void
}

declare void @llvm.x86.tilestored64.internal(i16, i16, ptr, i64, x86_amx)
