; RUN: %opt -passes=my-sroa -S %s | FileCheck %s --check-prefixes=CHECK,OURS
; RUN: opt -passes=sroa -S %s | FileCheck %s --check-prefixes=CHECK,LLVM
; RUN: lli %s
; RUN: %opt -passes=my-sroa %s | lli

; Structs, unions, integers that are cut, and whole-struct loads and stores.

target datalayout = "e-i64:64-f80:128-n8:16:32:64"

%Pair = type { i32, float }
%Nest = type { i8, [2 x %Pair] }

; CHECK-LABEL: @nested(
; CHECK-NEXT: ret i32 %b
define i32 @nested(i32 %a, i32 %b) {
  %nest = alloca %Nest
  %first = getelementptr %Nest, ptr %nest, i32 0, i32 1, i32 0, i32 0
  %second = getelementptr %Nest, ptr %nest, i32 0, i32 1, i32 1, i32 0
  store i32 %a, ptr %first
  store i32 %b, ptr %second
  %same = getelementptr i8, ptr %first, i64 8
  %result = load i32, ptr %same
  ret i32 %result
}

; CHECK-LABEL: @pun(
; CHECK-NEXT: [[BITS:%.*]] = bitcast float %x to i32
; CHECK-NEXT: ret i32 [[BITS]]
define i32 @pun(float %x) {
  %union = alloca float
  store float %x, ptr %union
  %result = load i32, ptr %union
  ret i32 %result
}

; CHECK-LABEL: @high_half(
; CHECK-NOT: alloca
; CHECK: lshr i64 %x, 32
define i32 @high_half(i64 %x) {
  %pair = alloca [2 x i32], align 8
  store i64 %x, ptr %pair
  %high = getelementptr i8, ptr %pair, i64 4
  %result = load i32, ptr %high
  ret i32 %result
}

; The halves are joined without masks.
; CHECK-LABEL: @join_halves(
; CHECK-NOT: alloca
; LLVM: and i64
; OURS-NOT: and i64
; CHECK: ret i64
define i64 @join_halves(i32 %low, i32 %high) {
  %pair = alloca [2 x i32], align 8
  store i32 %low, ptr %pair
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 %high, ptr %second
  %result = load i64, ptr %pair
  ret i64 %result
}

; An integer that is loaded only to be stored is cut with the fields.
; CHECK-LABEL: @presplit(
; CHECK-NOT: {{alloca|i64 %|shl}}
; CHECK: store i32 %a, ptr %out
; CHECK: store {{float %b|i32}}
define void @presplit(ptr %out, i32 %a, float %b) {
  %pair = alloca %Pair, align 8
  store i32 %a, ptr %pair
  %second = getelementptr i8, ptr %pair, i64 4
  store float %b, ptr %second
  %both = load i64, ptr %pair
  store i64 %both, ptr %out, align 4
  ret void
}

define i64 @presplit_result() {
  %out = alloca i64
  call void @presplit(ptr %out, i32 5, float 2.0)
  %result = load i64, ptr %out
  ret i64 %result
}

; A double cannot be cut, so its halves are merged in an integer. Were the new half poison, the
; old one must still be good.
; CHECK-LABEL: @widened(
; CHECK-NOT: alloca
; OURS-DAG: freeze i32 %low
; LLVM-NOT: freeze
; CHECK: ret i32
define i32 @widened(double %x, i32 %low) {
  %union = alloca double
  store double %x, ptr %union
  store i32 %low, ptr %union
  %high = getelementptr i8, ptr %union, i64 4
  %result = load i32, ptr %high
  ret i32 %result
}

; CHECK-LABEL: @first_class(
; CHECK-NOT: {{alloca|load|store}}
; CHECK: [[SECOND:%.*]] = extractvalue { i32, i32 } %pair, 1
; CHECK: insertvalue { i32, i32 } poison, i32 %first, 0
; CHECK: insertvalue { i32, i32 } %{{.*}}, i32 [[SECOND]], 1
define { i32, i32 } @first_class({ i32, i32 } %pair, i32 %first) {
  %copy = alloca { i32, i32 }
  store { i32, i32 } %pair, ptr %copy
  store i32 %first, ptr %copy
  %result = load { i32, i32 }, ptr %copy
  ret { i32, i32 } %result
}

define i32 @first_class_result() {
  %pair = call { i32, i32 } @first_class({ i32, i32 } { i32 1, i32 20 }, i32 3)
  %first = extractvalue { i32, i32 } %pair, 0
  %second = extractvalue { i32, i32 } %pair, 1
  %sum = add i32 %first, %second
  ret i32 %sum
}

; CHECK-LABEL: @volatile_field_stays(
; CHECK-NEXT: alloca i32
; CHECK-NEXT: store volatile i32 %a
; CHECK-NEXT: ret i32 %b
define i32 @volatile_field_stays(i32 %a, i32 %b) {
  %pair = alloca [2 x i32]
  %second = getelementptr i8, ptr %pair, i64 4
  store volatile i32 %a, ptr %pair
  store i32 %b, ptr %second
  %result = load i32, ptr %second
  ret i32 %result
}

; CHECK-LABEL: @variable_index_stays(
; CHECK: alloca [2 x i32]
; CHECK: load i32, ptr %array
define i32 @variable_index_stays(i64 %i) {
  %array = alloca [2 x i32]
  store i32 1, ptr %array
  %element = getelementptr i32, ptr %array, i64 %i
  store i32 2, ptr %element
  %result = load i32, ptr %array
  ret i32 %result
}

; The index is a constant once its own variable has been promoted.
; CHECK-LABEL: @index_turns_constant(
; OURS-NEXT: ret i32 %x
; LLVM: alloca [2 x i32]
define i32 @index_turns_constant(i32 %x) {
  %array = alloca [2 x i32]
  %index = alloca i64
  store i64 1, ptr %index
  %i = load i64, ptr %index
  %element = getelementptr i32, ptr %array, i64 %i
  store i32 %x, ptr %element
  %second = getelementptr i8, ptr %array, i64 4
  %result = load i32, ptr %second
  ret i32 %result
}

define i32 @main() {
  %got1 = call i32 @nested(i32 1, i32 2)
  %bad1 = icmp ne i32 %got1, 2
  %got2 = call i32 @pun(float 1.0)
  %bad2 = icmp ne i32 %got2, u0x3F800000
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @high_half(i64 u0x700000009)
  %bad3 = icmp ne i32 %got3, 7
  %any3 = or i1 %any2, %bad3
  %got4 = call i64 @join_halves(i32 -1, i32 2)
  %bad4 = icmp ne i64 %got4, u0x2FFFFFFFF
  %any4 = or i1 %any3, %bad4
  %got5 = call i64 @presplit_result()
  %bad5 = icmp ne i64 %got5, u0x4000000000000005
  %any5 = or i1 %any4, %bad5
  %got6 = call i32 @widened(double 2.0, i32 -1)
  %bad6 = icmp ne i32 %got6, u0x40000000
  %any6 = or i1 %any5, %bad6
  %got7 = call i32 @first_class_result()
  %bad7 = icmp ne i32 %got7, 23
  %any7 = or i1 %any6, %bad7
  %got8 = call i32 @volatile_field_stays(i32 1, i32 2)
  %bad8 = icmp ne i32 %got8, 2
  %any8 = or i1 %any7, %bad8
  %got9 = call i32 @variable_index_stays(i64 0)
  %bad9 = icmp ne i32 %got9, 2
  %any9 = or i1 %any8, %bad9
  %got10 = call i32 @index_turns_constant(i32 6)
  %bad10 = icmp ne i32 %got10, 6
  %any10 = or i1 %any9, %bad10
  %status = zext i1 %any10 to i32
  ret i32 %status
}
