; RUN: %opt -passes='my-ipconstprop<force>' -my-debug=my-ipconstprop -S %s 2> %t.trace | FileCheck %s
; RUN: not grep -E 'use |empty |copy of|poison' %t.trace

; What keeps a fact from passing between functions. Nothing here is replaced.

@table = global ptr @address_taken
@llvm.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata"
@outside = internal externally_initialized global i32 0
@device = internal global i32 0
@escapes = internal global i32 0
@own = thread_local global i32 0
@handed_over = internal global ptr undef
@set_unseen = internal global i32 0

declare void @use(i32)
declare void @take(ptr)

define internal void @address_taken(i32 %a) {
  call void @use(i32 %a)
  ret void
}

define internal void @kept(i32 %a) {
  call void @use(i32 %a)
  ret void
}

define internal void @called_as_another_type(i32 %a) {
  call void @use(i32 %a)
  ret void
}

define internal void @called_unseen(i32 %a) {
  call void @use(i32 %a)
  ret void
}

define internal i32 @unoptimised(i32 %a) noinline optnone {
  call void @called_unseen(i32 2)
  store i32 1, ptr @set_unseen
  ret i32 1
}

define weak i32 @replaceable() {
  ret i32 1
}

define linkonce_odr i32 @less_refined_elsewhere() {
  ret i32 1
}

define internal i32 @in_assembly() naked {
  call void asm sideeffect "", ""()
  unreachable
}

define internal void @copy(ptr byval(i32) %p) {
  store i32 1, ptr %p
  ret void
}

define i32 @one() {
  ret i32 1
}

; CHECK-LABEL: @hands_on(
; CHECK: ret i32 %result
define i32 @hands_on() {
  %result = musttail call i32 @one()
  ret i32 %result
}

define void @on_one_thread() {
  store ptr @own, ptr @handed_over
  ret void
}

; CHECK-LABEL: @on_another_thread(
; CHECK: ret ptr %theirs
define ptr @on_another_thread() {
  %theirs = load ptr, ptr @handed_over
  ret ptr %theirs
}

define void @caller() {
  call void @address_taken(i32 1)
  call void @kept(i32 1)
  call void @called_as_another_type(i32 1)
  call void @called_as_another_type(i64 2)
  call void @called_unseen(i32 1)
  call void @copy(ptr byval(i32) @device)
  call void @take(ptr @escapes)
  %a = call i32 @unoptimised(i32 1)
  %b = call i32 @replaceable()
  %c = call i32 @less_refined_elsewhere()
  %d = call i32 @in_assembly()
  %e = load i32, ptr @outside
  %f = load volatile i32, ptr @device
  %g = load i32, ptr @escapes
  %h = load i32, ptr @set_unseen
  call void @use(i32 %a)
  call void @use(i32 %b)
  call void @use(i32 %c)
  call void @use(i32 %d)
  call void @use(i32 %e)
  call void @use(i32 %f)
  call void @use(i32 %g)
  call void @use(i32 %h)
  ret void
}
