; REQUIRES: since-llvm22
; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; No phi may have this type.
;
; CHECK-NOT: phi

define void @f(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %other
left:
  %a = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 %x, ptr null)
  %u = call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", i32, 1, 0) %a, i8 1)
  br label %join
other:
  br label %join
join:
  %b = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 %x, ptr null)
  %w = call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", i32, 1, 0) %b, i8 1)
  ret void
}
