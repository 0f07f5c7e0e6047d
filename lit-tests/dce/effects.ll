; REQUIRES: x86-64
; RUN: %opt -passes='my-dce<trivial>' -S %s | FileCheck %s
; RUN: %opt -passes=my-dce -S %s | FileCheck %s
; RUN: opt -passes=dce -S %s | FileCheck %s
; RUN: lli %s
; RUN: %opt -passes='my-dce<trivial>' %s | lli
; RUN: %opt -passes=my-dce %s | lli

; Which unused instructions may go.

target triple = "x86_64-unknown-linux-gnu"

@constant = constant i32 1
@leak = global ptr null
@variable = global i32 1

declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") "alloc-family"="malloc"
declare void @free(ptr allocptr) nounwind willreturn allockind("free") "alloc-family"="malloc"
declare double @sqrt(double) nounwind willreturn

; CHECK-LABEL: @chain(
; CHECK-NEXT: ret i32 %x
define i32 @chain(i32 %x, ptr %p) {
  %loaded = load i32, ptr %p
  %quotient = udiv i32 %x, %loaded
  %sum = add i32 %quotient, %loaded
  ret i32 %x
}

; CHECK-LABEL: @removable(
; CHECK-NEXT: ret i32 0
define i32 @removable(ptr %p) {
  %memory = call ptr @malloc(i64 8)
  call void @free(ptr null)
  %root = call double @sqrt(double 4.0)
  %fixed = load atomic i32, ptr @constant seq_cst, align 4
  %stack = call ptr @llvm.stacksave()
  %same = call ptr @llvm.launder.invariant.group(ptr %p)
  call void @llvm.assume(i1 true)
  ret i32 0
}

; CHECK-LABEL: @only_markers(
; CHECK-NEXT: ret void
define void @only_markers() {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(i64 -1, ptr %slot)
  call void @llvm.lifetime.end.p0(i64 -1, ptr %slot)
  ret void
}

; CHECK-LABEL: @effects_stay(
; CHECK-NEXT: alloca
; CHECK-NEXT: lifetime.start
; CHECK-NEXT: store
; CHECK-NEXT: load volatile
; CHECK-NEXT: load atomic
; CHECK-NEXT: atomicrmw
; CHECK-NEXT: fence
; CHECK-NEXT: @free
; CHECK-NEXT: @sqrt
; CHECK-NEXT: @llvm.assume(i1 %c)
; CHECK-NEXT: @llvm.assume(i1 true) [ "nonnull"
define i32 @effects_stay(ptr %heap, i1 %c) {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(i64 -1, ptr %slot)
  store ptr %slot, ptr @leak
  %watched = load volatile i32, ptr @constant
  %ordered = load atomic i32, ptr @variable acquire, align 4
  %old = atomicrmw add ptr @variable, i32 4 monotonic
  fence seq_cst
  call void @free(ptr %heap)
  %sets_errno = call double @sqrt(double -1.0)
  call void @llvm.assume(i1 %c)
  call void @llvm.assume(i1 true) [ "nonnull"(ptr @variable) ]
  %result = load i32, ptr @variable
  ret i32 %result
}

; CHECK-LABEL: @floating_point_exceptions(
; CHECK-NEXT: fpexcept.strict
; CHECK-NEXT: ret void
define void @floating_point_exceptions(double %x) strictfp {
  %quiet = call double @llvm.experimental.constrained.fadd.f64(double %x, double %x,
      metadata !"round.dynamic", metadata !"fpexcept.maytrap") strictfp
  %loud = call double @llvm.experimental.constrained.fadd.f64(double %x, double %x,
      metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret void
}

define i32 @main() {
  %got1 = call i32 @chain(i32 3, ptr @constant)
  %bad1 = icmp ne i32 %got1, 3
  %got2 = call i32 @removable(ptr @variable)
  %bad2 = icmp ne i32 %got2, 0
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @effects_stay(ptr null, i1 true)
  %bad3 = icmp ne i32 %got3, 5
  %any3 = or i1 %any2, %bad3
  %status = zext i1 %any3 to i32
  ret i32 %status
}
