; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

target datalayout = "E-ni:1"

declare void @use(i32)
declare void @throws()
declare i32 @make()
declare i32 @lane() convergent memory(none)
declare i32 @__gxx_personality_v0(...)

; CHECK-LABEL: @big_endian(
; CHECK: lshr i32 %v, 24
define i8 @big_endian(ptr %p, i32 %v) {
  store i32 %v, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}

; CHECK-LABEL: @non_integral(
; CHECK: load i64
define i64 @non_integral(ptr %p, ptr addrspace(1) %v) {
  store ptr addrspace(1) %v, ptr %p
  %r = load i64, ptr %p
  ret i64 %r
}

; CHECK-LABEL: @scalable(
; CHECK: bitcast <vscale x 4 x i32> %v to <vscale x 2 x i64>
; CHECK: load <vscale x 8 x i32>
define <vscale x 8 x i32> @scalable(ptr %p, ptr noalias %out, <vscale x 4 x i32> %v) {
  store <vscale x 4 x i32> %v, ptr %p
  %same_size = load <vscale x 2 x i64>, ptr %p
  store <vscale x 2 x i64> %same_size, ptr %out
  %larger = load <vscale x 8 x i32>, ptr %p
  ret <vscale x 8 x i32> %larger
}

; CHECK-LABEL: @convergent(
; CHECK-COUNT-2: call i32 @lane
define i32 @convergent(i1 %c) {
  %a = call i32 @lane()
  br i1 %c, label %some, label %out
some:
  %b = call i32 @lane()
  ret i32 %b
out:
  ret i32 %a
}

; CHECK-LABEL: @indirect_edge(
; CHECK: join:
; CHECK-NEXT: %r = mul
define i32 @indirect_edge(ptr %target, i32 %x) {
entry:
  indirectbr ptr %target, [label %left, label %join]
left:
  %a = mul i32 %x, %x
  call void @use(i32 %a)
  br label %join
join:
  %r = mul i32 %x, %x
  ret i32 %r
}

; CHECK-LABEL: @unwind_edge(
; CHECK: landingpad
; CHECK: %r = mul
define i32 @unwind_edge(i32 %x) personality ptr @__gxx_personality_v0 {
entry:
  invoke void @throws() to label %next unwind label %pad
next:
  %a = mul i32 %x, %x
  invoke void @use(i32 %a) to label %out unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup
  %r = mul i32 %x, %x
  ret i32 %r
out:
  ret i32 0
}

; The copy needs the result of the invoke, so it goes after it.
; CHECK-LABEL: @normal_edge(
; CHECK: {{^}}edge:
; CHECK-NEXT: mul i32 %made, %made
define i32 @normal_edge(i1 %c, i32 %x) personality ptr @__gxx_personality_v0 {
entry:
  br i1 %c, label %call, label %has
call:
  %made = invoke i32 @make() to label %join unwind label %pad
has:
  %a = mul i32 %x, %x
  call void @use(i32 %a)
  br label %join
join:
  %v = phi i32 [ %made, %call ], [ %x, %has ]
  %r = mul i32 %v, %v
  ret i32 %r
pad:
  %caught = landingpad { ptr, i32 } cleanup
  ret i32 0
}

; CHECK-LABEL: @dead_and_unreachable_edges(
; CHECK: phi i32 [ {{.*}}poison, %dead{{.*}}poison, %nowhere
define i32 @dead_and_unreachable_edges(i1 %c, ptr %p) {
entry:
  br i1 %c, label %one, label %fork
fork:
  br i1 true, label %two, label %dead
one:
  store i32 1, ptr %p
  br label %join
two:
  store i32 2, ptr %p
  br label %join
dead:
  call void @throws()
  br label %join
nowhere:
  %own = add i32 %own, 1
  br label %join
join:
  %r = load i32, ptr %p
  ret i32 %r
}

; The first branch is decided, but its value does not dominate the join.
; CHECK-LABEL: @only_live_path(
; CHECK: phi i32 [ %v, %live ]
define i32 @only_live_path() {
entry:
  br i1 true, label %live, label %join
live:
  %v = call i32 @make()
  br label %join
join:
  %r = phi i32 [ %v, %live ], [ 0, %entry ]
  ret i32 %r
}
