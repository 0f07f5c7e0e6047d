; RUN: %opt -passes=my-constprop -S %s | FileCheck %s --check-prefixes=CHECK,OURS
; RUN: %if llvm22 %{ opt -passes=sccp -S %s | FileCheck %s --check-prefixes=CHECK,LLVM %}
; RUN: lli %s
; RUN: %opt -passes=my-constprop %s | lli
; RUN: %opt -passes='my-constprop<fold-only>' -S %s | FileCheck %s --check-prefix=FOLD
; RUN: %opt -passes='my-constprop<fold-only>' %s | lli

; Constants of every kind.

@table = constant [3 x i32] [i32 10, i32 20, i32 30]
@variable = global i32 5

; The blocks are not in the order in which they run.
; CHECK-LABEL: @out_of_order(
; CHECK: ret i32 42
; FOLD-LABEL: @out_of_order(
; FOLD: ret i32 42
define i32 @out_of_order() {
entry:
  br label %first
second:
  %product = mul i32 %sum, 7
  ret i32 %product
first:
  %sum = add i32 2, 4
  br label %second
}

; CHECK-LABEL: @wide(
; CHECK-NEXT: ret i64 68719476736
define i64 @wide(i200 %x) {
  %huge = shl i200 1, 136
  %nothing = and i200 %x, 0
  %same = or i200 %huge, %nothing
  %small = lshr i200 %same, 100
  %result = trunc i200 %small to i64
  ret i64 %result
}

; CHECK-LABEL: @floats_and_vectors(
; OURS-NEXT: ret i32 6
; LLVM-NEXT: insertelement
; FOLD-LABEL: @floats_and_vectors(
; FOLD-NEXT: ret i32 6
define i32 @floats_and_vectors() {
  %root = call double @llvm.sqrt.f64(double 9.0)
  %three = fptosi double %root to i32
  %pair = insertelement <2 x i32> <i32 1, i32 2>, i32 %three, i32 1
  %doubled = add <2 x i32> %pair, %pair
  %result = extractelement <2 x i32> %doubled, i32 1
  ret i32 %result
}

; CHECK-LABEL: @loads(
; CHECK-NEXT: %changing = load i32, ptr @variable
; CHECK-NEXT: %watched = load volatile i32
; CHECK-NEXT: add i32 30, %changing
define i32 @loads() {
  %last = getelementptr i32, ptr @table, i64 2
  %fixed = load i32, ptr %last
  %changing = load i32, ptr @variable
  %watched = load volatile i32, ptr @table
  %sum = add i32 %fixed, %changing
  %result = add i32 %sum, %watched
  ret i32 %result
}

; One field is the same on both paths.
; CHECK-LABEL: @fields(
; CHECK: %second = extractvalue
; CHECK-NEXT: add i32 7, %second
; FOLD-LABEL: @fields(
; FOLD: add i32 %first, %second
define i32 @fields(i1 %c, i32 %x) {
entry:
  %own = insertvalue { i32, i32 } { i32 7, i32 0 }, i32 %x, 1
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %pair = phi { i32, i32 } [ %own, %entry ], [ { i32 7, i32 1 }, %other ]
  %first = extractvalue { i32, i32 } %pair, 0
  %second = extractvalue { i32, i32 } %pair, 1
  %sum = add i32 %first, %second
  ret i32 %sum
}

; The first sum cannot overflow, and the second can.
; CHECK-LABEL: @overflow(
; CHECK: or i1 false, %may
define i1 @overflow(i8 %x) {
  %half = lshr i8 %x, 1
  %safe = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %half, i8 128)
  %risky = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %half, i8 129)
  %cannot = extractvalue { i8, i1 } %safe, 1
  %may = extractvalue { i8, i1 } %risky, 1
  %either = or i1 %cannot, %may
  ret i1 %either
}

; CHECK-LABEL: @non_null(
; CHECK: %unknown = icmp eq ptr %anywhere, null
; CHECK-NEXT: or i1 false, %unknown
define i1 @non_null(ptr nonnull %p, i64 %i) {
  %inside = getelementptr inbounds i8, ptr %p, i64 %i
  %anywhere = getelementptr i8, ptr %p, i64 %i
  %never = icmp eq ptr %inside, null
  %unknown = icmp eq ptr %anywhere, null
  %either = or i1 %never, %unknown
  ret i1 %either
}

define i32 @main() {
  %got1 = call i32 @out_of_order()
  %bad1 = icmp ne i32 %got1, 42
  %got2 = call i64 @wide(i200 -1)
  %bad2 = icmp ne i64 %got2, u0x1000000000
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @floats_and_vectors()
  %bad3 = icmp ne i32 %got3, 6
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @loads()
  %bad4 = icmp ne i32 %got4, 45
  %any4 = or i1 %any3, %bad4
  %got5 = call i32 @fields(i1 false, i32 3)
  %bad5 = icmp ne i32 %got5, 10
  %any5 = or i1 %any4, %bad5
  %got6 = call i1 @overflow(i8 255)
  %bad6 = icmp ne i1 %got6, true
  %any6 = or i1 %any5, %bad6
  %got7 = call i1 @non_null(ptr @table, i64 4)
  %bad7 = icmp ne i1 %got7, false
  %any7 = or i1 %any6, %bad7
  %status = zext i1 %any7 to i32
  ret i32 %status
}
