; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s --check-prefixes=CHECK,OURS,PRE,OPT --allow-unused-prefixes
; RUN: opt -passes=gvn -S %s | FileCheck %s --check-prefixes=CHECK,LLVM,PRE,GVN --allow-unused-prefixes
; RUN: opt -passes=newgvn -S %s | FileCheck %s --check-prefixes=CHECK,LLVM,OPT,NEW --allow-unused-prefixes
; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; Loads that are cut from other values.

; REQUIRES: x86-64

; CHECK-LABEL: @from_a_store(
; PRE-NOT: load
; CHECK: ret i32
define i32 @from_a_store(ptr %p, i64 %v) {
  store i64 %v, ptr %p
  %upper = getelementptr i8, ptr %p, i64 4
  %as_float = load float, ptr %upper
  %r = fptosi float %as_float to i32
  ret i32 %r
}

; CHECK-LABEL: @from_a_constant(
; OURS: ret i8 2
; LLVM: ret i8 %r
define i8 @from_a_constant(ptr %p) {
  store { i16, i16 } { i16 513, i16 0 }, ptr %p
  %second = getelementptr i8, ptr %p, i64 1
  %r = load i8, ptr %second
  ret i8 %r
}

; CHECK-LABEL: @from_a_fill(
; PRE-NOT: load
; CHECK: ret i16
define i16 @from_a_fill(ptr %p, i8 %byte) {
  call void @llvm.memset.p0.i64(ptr %p, i8 %byte, i64 8, i1 false)
  %inside = getelementptr i8, ptr %p, i64 6
  %r = load i16, ptr %inside
  ret i16 %r
}

@primes = constant [4 x i16] [i16 2, i16 3, i16 5, i16 7]

; CHECK-LABEL: @from_a_copy(
; CHECK: ret i16 5
define i16 @from_a_copy(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @primes, i64 8, i1 false)
  %third = getelementptr i16, ptr %p, i64 2
  %r = load i16, ptr %third
  ret i16 %r
}

; CHECK-LABEL: @from_a_defined_load(
; PRE: %wide = load i64
; PRE-NOT: load
; CHECK: ret i64
define i64 @from_a_defined_load(ptr %p) {
  %wide = load i64, ptr %p, !noundef !{}
  %second = getelementptr i16, ptr %p, i64 1
  %narrow = load i16, ptr %second
  %extended = zext i16 %narrow to i64
  %r = and i64 %extended, %wide
  ret i64 %r
}

; One poison byte would spoil the whole integer, so its bytes are frozen.
; CHECK-LABEL: @from_any_load(
; OURS: load <8 x i8>
; OURS-NEXT: freeze
; GVN: load i64
; PRE-NOT: load
; CHECK: ret i16
define i16 @from_any_load(ptr %p, ptr %out) {
  %wide = load i64, ptr %p
  %narrow = load i16, ptr %p
  store i64 %wide, ptr %out
  ret i16 %narrow
}

; CHECK-LABEL: @no_pointer_from_a_number(
; OURS: %pointer = load ptr
; GVN: inttoptr
define i64 @no_pointer_from_a_number(ptr %p, ptr %out) {
  %number = load i64, ptr %p
  %pointer = load ptr, ptr %p
  store ptr %pointer, ptr %out
  ret i64 %number
}

; CHECK-LABEL: @sticks_out(
; CHECK: %r = load i32
define i32 @sticks_out(ptr %p, i32 %v) {
  store i32 %v, ptr %p
  %middle = getelementptr i8, ptr %p, i64 2
  %r = load i32, ptr %middle, align 2
  ret i32 %r
}

; CHECK-LABEL: @on_one_path(
; PRE: phi i16
; PRE-NOT: load
; CHECK: ret i16
define i16 @on_one_path(ptr %p, i32 %v, i1 %c) {
entry:
  br i1 %c, label %write, label %skip
write:
  store i32 %v, ptr %p
  br label %join
skip:
  br label %join
join:
  %r = load i16, ptr %p
  ret i16 %r
}

; CHECK-LABEL: @through_a_select(
; PRE: select i1 %less, i16 %a, i16 %b
; PRE-NOT: load
; CHECK: ret i16
define i16 @through_a_select(ptr %p, ptr %q) {
  %a = load i16, ptr %p
  %b = load i16, ptr %q
  %less = icmp slt i16 %a, %b
  %least = select i1 %less, ptr %p, ptr %q
  %r = load i16, ptr %least
  ret i16 %r
}

; CHECK-LABEL: @select_with_one_unknown(
; CHECK: %r = load i16, ptr %chosen
define i16 @select_with_one_unknown(ptr %p, ptr %q) {
  %a = load i16, ptr %p
  %is_set = icmp ne i16 %a, 0
  %chosen = select i1 %is_set, ptr %p, ptr %q
  %r = load i16, ptr %chosen
  ret i16 %r
}

define i32 @main() {
  %p = alloca i64
  %out = alloca i64
  %got1 = call i32 @from_a_store(ptr %p, i64 u0x4040000000000000)
  %bad1 = icmp ne i32 %got1, 3
  %got2 = call i8 @from_a_constant(ptr %p)
  %bad2 = icmp ne i8 %got2, 2
  %any2 = or i1 %bad1, %bad2
  %got3 = call i16 @from_a_fill(ptr %p, i8 1)
  %bad3 = icmp ne i16 %got3, 257
  %any3 = or i1 %any2, %bad3
  %got4 = call i16 @from_a_copy(ptr %p)
  %bad4 = icmp ne i16 %got4, 5
  %any4 = or i1 %any3, %bad4
  %got5 = call i64 @from_a_defined_load(ptr %p)
  %bad5 = icmp ne i64 %got5, 2
  %any5 = or i1 %any4, %bad5
  %got6 = call i16 @from_any_load(ptr %p, ptr %out)
  %bad6 = icmp ne i16 %got6, 2
  %any6 = or i1 %any5, %bad6
  %got7 = call i64 @no_pointer_from_a_number(ptr %p, ptr %out)
  %bad7 = icmp ne i64 %got7, u0x0007000500030002
  %any7 = or i1 %any6, %bad7
  %got8 = call i32 @sticks_out(ptr %p, i32 65536)
  %bad8 = icmp ne i32 %got8, 327681
  %any8 = or i1 %any7, %bad8
  %got9 = call i16 @on_one_path(ptr %p, i32 65545, i1 true)
  %bad9 = icmp ne i16 %got9, 9
  %any9 = or i1 %any8, %bad9
  %got10 = call i16 @on_one_path(ptr %p, i32 0, i1 false)
  %bad10 = icmp ne i16 %got10, 9
  %any10 = or i1 %any9, %bad10
  %got11 = call i16 @through_a_select(ptr %p, ptr @primes)
  %bad11 = icmp ne i16 %got11, 2
  %any11 = or i1 %any10, %bad11
  %got12 = call i16 @select_with_one_unknown(ptr %p, ptr null)
  %bad12 = icmp ne i16 %got12, 9
  %any12 = or i1 %any11, %bad12
  %status = zext i1 %any12 to i32
  ret i32 %status
}
