; RUN: %opt -passes='my-sroa<preserve-cfg>' -S %s | FileCheck %s

; The store makes it safe to load %p where that is not chosen, but only until a release lets another
; thread free it.

; CHECK-LABEL: @still_owned(
; CHECK: load i32, ptr %p
define i32 @still_owned(ptr %p, ptr %count, i1 %c) {
  %local = alloca i32
  store i32 1, ptr %local
  store i32 2, ptr %p
  store i32 0, ptr %count
  %either = select i1 %c, ptr %local, ptr %p
  %value = load i32, ptr %either
  ret i32 %value
}

; CHECK-LABEL: @released(
; CHECK: load i32, ptr %either
define i32 @released(ptr %p, ptr %count, i1 %c) {
  %local = alloca i32
  store i32 1, ptr %local
  store i32 2, ptr %p
  store atomic i32 0, ptr %count release, align 4
  %either = select i1 %c, ptr %local, ptr %p
  %value = load i32, ptr %either
  ret i32 %value
}
