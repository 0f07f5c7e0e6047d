; RUN: %opt -passes=my-ipconstprop -S %s -o %t.ll
; RUN: FileCheck %s --check-prefixes=CHECK,OURS%if since-llvm19 %{,RANGES%} < %t.ll
; RUN: %if llvm22 %{ opt -passes=ipsccp -S %s | FileCheck %s %}
; RUN: lli %s > %t.before && lli %t.ll | diff %t.before -

; Constants and ranges pass through arguments, results and variables.

@format = private constant [4 x i8] c"%d\0A\00"
@quiet = internal global i32 0
@level = internal global i32 1
@shared = global i32 2

declare i32 @printf(ptr, ...)

; CHECK-LABEL: define internal i32 @same_from_all(
; CHECK-NEXT: %sum = add {{.*}}i32 3, %b
define internal i32 @same_from_all(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  ret i32 %sum
}

; CHECK-LABEL: define i32 @exported(
; CHECK-NEXT: %sum = add i32 %a, 1
define i32 @exported(i32 %a) {
  %sum = add i32 %a, 1
  ret i32 %sum
}

; Only the recursion could make `step` anything but 2. Nobody needs the result afterwards.
; CHECK-LABEL: define internal i32 @recursive(
; CHECK: call i32 @recursive(i32 %next, i32 2)
; CHECK: ret i32 poison
define internal noundef i32 @recursive(i32 %n, i32 %step) {
entry:
  %more = icmp sgt i32 %n, 0
  br i1 %more, label %again, label %done
again:
  %next = sub i32 %n, %step
  %inner = call noundef i32 @recursive(i32 %next, i32 %step)
  br label %done
done:
  %result = phi i32 [ %step, %entry ], [ %inner, %again ]
  ret i32 %result
}

; RANGES: define internal {{.*}}@bounded(i32 range(i32 0, 16) %index, ptr nonnull %p)
; CHECK-NOT: icmp
; CHECK: ret i32 %index
define internal i32 @bounded(i32 %index, ptr %p) {
  %fits = icmp ult i32 %index, 16
  %result = select i1 %fits, i32 %index, i32 -1
  ret i32 %index
}

; CHECK-LABEL: @pair(
define internal { i32, i32 } @pair(i32 %x) {
  %first = insertvalue { i32, i32 } poison, i32 7, 0
  %both = insertvalue { i32, i32 } %first, i32 %x, 1
  ret { i32, i32 } %both
}

; Its only call is behind a variable that only it would set.
; CHECK-LABEL: define internal void @never_called(
; CHECK-NEXT: unreachable
define internal void @never_called() {
  store i32 1, ptr @quiet
  ret void
}

; The global that takes the argument's place is no argument memory.
; CHECK: Function Attrs: memory(read{{(, inaccessiblemem: none.*)?}})
; CHECK-NEXT: define internal i32 @reads_argument(
; CHECK-NEXT: load i32, ptr @shared
define internal i32 @reads_argument(ptr %p) memory(argmem: read) {
  %value = load i32, ptr %p
  ret i32 %value
}

; CHECK-LABEL: define void @run(
; CHECK-NOT: call void @never_called
; CHECK: call void @show(i32 2)
; CHECK: call void @show(i32 7)
; OURS: call void @show(i32 1)
; CHECK: call void @show(i32 %level)
define void @run(i32 %x) {
entry:
  %local = alloca i32
  %quiet = load i32, ptr @quiet
  %is_quiet = icmp ne i32 %quiet, 0
  br i1 %is_quiet, label %dead, label %live
dead:
  call void @never_called()
  br label %live
live:
  %a = call i32 @same_from_all(i32 3, i32 %x)
  %b = call i32 @same_from_all(i32 3, i32 %a)
  %c = call i32 @exported(i32 5)
  %low = and i32 %x, 15
  %d = call i32 @bounded(i32 %low, ptr %local)
  %e = call i32 @reads_argument(ptr @shared)
  %step = call i32 @recursive(i32 %x, i32 2)
  call void @show(i32 %step)
  %pair = call { i32, i32 } @pair(i32 %x)
  %seven = extractvalue { i32, i32 } %pair, 0
  call void @show(i32 %seven)
  %level = load i32, ptr @level
  store i32 %low, ptr @level
  %is_small = icmp ult i32 %level, 16
  %small = zext i1 %is_small to i32
  call void @show(i32 %small)
  call void @show(i32 %level)
  call void @show(i32 %b)
  call void @show(i32 %c)
  call void @show(i32 %d)
  call void @show(i32 %e)
  ret void
}

define void @show(i32 %value) {
  call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}

define i32 @main() {
  call void @run(i32 9)
  call void @run(i32 100)
  ret i32 0
}
