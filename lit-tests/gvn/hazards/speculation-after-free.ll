; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; An earlier access makes a speculative load safe only while nothing can have freed the memory: not
; the `invoke` on whose edge the load would go, nor another thread after a release.

; CHECK-LABEL: @after_invoke(
; CHECK-NOT: load
; CHECK: call void @may_exit
; CHECK-NEXT: load
declare void @release(ptr)
declare void @may_exit(i1) memory(inaccessiblemem: readwrite)
declare i32 @pers(...)
define i32 @after_invoke(ptr %p, i1 %c) personality ptr @pers {
entry:
  br i1 %c, label %frees, label %keeps
frees:
  store i32 0, ptr %p
  invoke void @release(ptr %p) to label %join unwind label %pad
keeps:
  store i32 1, ptr %p
  br label %join
join:
  call void @may_exit(i1 %c)
  %v = load i32, ptr %p
  ret i32 %v
pad:
  %l = landingpad { ptr, i32 } cleanup
  ret i32 -1
}

; CHECK-LABEL: @after_release(
; CHECK-NOT: load
; CHECK: call void @may_exit
; CHECK-NEXT: load
define i32 @after_release(ptr %p, ptr %count, i1 %c) {
entry:
  br i1 %c, label %gives_up, label %keeps
gives_up:
  store i32 0, ptr %p
  %old = atomicrmw sub ptr %count, i32 1 acq_rel
  br label %join
keeps:
  store i32 1, ptr %p
  br label %join
join:
  call void @may_exit(i1 %c)
  %v = load i32, ptr %p
  ret i32 %v
}
