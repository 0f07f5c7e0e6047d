; RUN: %opt -passes=my-sroa -S %s | %as-records | FileCheck %s

; A record that reads the variable out of the alloca follows the split.

; CHECK: #dbg_value(i32 %x, [[PAIR:![0-9]+]], !DIExpression(DW_OP_LLVM_fragment, 0, 32)
; CHECK-NEXT: #dbg_value(i32 1, [[PAIR]], !DIExpression(DW_OP_LLVM_fragment, 32, 32)
; CHECK-NEXT: ret i32 %x
define i32 @f(i32 %x) !dbg !3 {
  %pair = alloca [2 x i32]
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 %x, ptr %pair, !dbg !6
  store i32 1, ptr %second, !dbg !6
  call void @llvm.dbg.value(metadata ptr %pair, metadata !4, metadata !DIExpression(DW_OP_deref)), !dbg !6
  %result = load i32, ptr %pair
  ret i32 %result
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{}), unit: !0)
!4 = !DILocalVariable(name: "pair", scope: !3, type: !5)
!5 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!6 = !DILocation(line: 1, scope: !3)
