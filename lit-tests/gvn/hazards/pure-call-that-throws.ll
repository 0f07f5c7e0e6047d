; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; A call that touches no memory may still throw, so it cannot move above the store.
;
; CHECK: store i32 1, ptr @g
; CHECK-NEXT: call i32 @h

@g = global i32 0
@_ZTIi = external constant ptr
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare i32 @__gxx_personality_v0(...)

define i32 @h(i32 %x) memory(none) {
  %e = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %e, ptr @_ZTIi, ptr null)
  unreachable
}

define i32 @main() personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @f(i1 false, i32 0) to label %ok unwind label %pad
ok:
  ret i32 9
pad:
  %l = landingpad {ptr, i32} catch ptr null
  %v = load i32, ptr @g
  ret i32 %v
}

define i32 @f(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %other
left:
  %a = call i32 @h(i32 %x)
  br label %join
other:
  br label %join
join:
  store i32 1, ptr @g
  %b = call i32 @h(i32 %x)
  ret i32 %b
}
