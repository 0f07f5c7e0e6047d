; REQUIRES: x86-64
; RUN: %opt -passes=my-newgvn-pre -S %s -o %t
; RUN: FileCheck %s --check-prefixes=CHECK,LITTLE < %t
; RUN: sed 's/^target datalayout = "e/target datalayout = "E/' %s | %opt -passes=my-newgvn-pre -S \
; RUN:   | FileCheck %s --check-prefixes=CHECK,BIG
; RUN: lli %s
; RUN: lli %t

; An integer that is put together from neighbouring loads is loaded at once.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@bytes = global [4 x i8] c"\01\02\03\84"

; CHECK-LABEL: @low_byte_first(
; CHECK-NEXT: load i32, ptr %p, align 1
; BIG-NEXT: bswap
; CHECK-NEXT: ret
define i32 @low_byte_first(ptr %p) {
  %b0 = load i8, ptr %p
  %w0 = zext i8 %b0 to i32
  %p1 = getelementptr i8, ptr %p, i64 1
  %b1 = load i8, ptr %p1
  %w1 = zext i8 %b1 to i32
  %s1 = shl i32 %w1, 8
  %all1 = or i32 %w0, %s1
  %p2 = getelementptr i8, ptr %p, i64 2
  %b2 = load i8, ptr %p2
  %w2 = zext i8 %b2 to i32
  %s2 = shl i32 %w2, 16
  %all2 = or i32 %all1, %s2
  %p3 = getelementptr i8, ptr %p, i64 3
  %b3 = load i8, ptr %p3
  %w3 = zext i8 %b3 to i32
  %s3 = shl i32 %w3, 24
  %all3 = or i32 %all2, %s3
  ret i32 %all3
}

; A sum will do, and zeros may lie on either side.
; CHECK-LABEL: @high_byte_first(
; CHECK-NEXT: load i16, ptr %p, align 1
; LITTLE-NEXT: bswap
; CHECK-NEXT: zext
; CHECK-NEXT: shl {{.*}}, 4
; CHECK-NEXT: ret
define i32 @high_byte_first(ptr %p) {
  %p1 = getelementptr i8, ptr %p, i64 1
  %b1 = load i8, ptr %p1
  %w1 = zext i8 %b1 to i32
  %s1 = shl i32 %w1, 4
  %b0 = load i8, ptr %p
  %w0 = zext i8 %b0 to i32
  %s0 = shl i32 %w0, 12
  %all1 = add i32 %s1, %s0
  ret i32 %all1
}

; CHECK-LABEL: @gap_in_memory(
; CHECK-COUNT-2: load {{.*}}i8
define i32 @gap_in_memory(ptr %p) {
  %b0 = load i8, ptr %p
  %w0 = zext i8 %b0 to i32
  %p2 = getelementptr i8, ptr %p, i64 2
  %b2 = load i8, ptr %p2
  %w2 = zext i8 %b2 to i32
  %s2 = shl i32 %w2, 8
  %all1 = or i32 %w0, %s2
  ret i32 %all1
}

; CHECK-LABEL: @overlap_in_the_integer(
; CHECK-COUNT-2: load {{.*}}i8
define i32 @overlap_in_the_integer(ptr %p) {
  %b0 = load i8, ptr %p
  %w0 = zext i8 %b0 to i32
  %p1 = getelementptr i8, ptr %p, i64 1
  %b1 = load i8, ptr %p1
  %w1 = zext i8 %b1 to i32
  %s1 = shl i32 %w1, 7
  %all1 = or i32 %w0, %s1
  ret i32 %all1
}

; CHECK-LABEL: @sign_extended(
; CHECK-COUNT-2: load {{.*}}i8
define i32 @sign_extended(ptr %p) {
  %p2 = getelementptr i8, ptr %p, i64 2
  %b2 = load i8, ptr %p2
  %w2 = zext i8 %b2 to i32
  %s2 = shl i32 %w2, 8
  %p3 = getelementptr i8, ptr %p, i64 3
  %b3 = load i8, ptr %p3
  %w3 = sext i8 %b3 to i32
  %all1 = or i32 %s2, %w3
  ret i32 %all1
}

; CHECK-LABEL: @volatile(
; CHECK-COUNT-2: load {{.*}}i8
define i32 @volatile(ptr %p) {
  %b0 = load i8, ptr %p
  %w0 = zext i8 %b0 to i32
  %p1 = getelementptr i8, ptr %p, i64 1
  %b1 = load volatile i8, ptr %p1
  %w1 = zext i8 %b1 to i32
  %s1 = shl i32 %w1, 8
  %all1 = or i32 %w0, %s1
  ret i32 %all1
}

; The narrow load would have to stay.
; CHECK-LABEL: @piece_used_again(
; CHECK-COUNT-2: load {{.*}}i8
define i32 @piece_used_again(ptr %p) {
  %b0 = load i8, ptr %p
  %w0 = zext i8 %b0 to i32
  %p1 = getelementptr i8, ptr %p, i64 1
  %b1 = load i8, ptr %p1
  %w1 = zext i8 %b1 to i32
  %s1 = shl i32 %w1, 8
  %all1 = or i32 %w0, %s1
  store i8 %b0, ptr %p
  ret i32 %all1
}

; CHECK-LABEL: @written_between(
; CHECK-COUNT-2: load {{.*}}i8
define i32 @written_between(ptr %p) {
  %b0 = load i8, ptr %p
  %w0 = zext i8 %b0 to i32
  store i8 9, ptr @bytes
  %p1 = getelementptr i8, ptr %p, i64 1
  %b1 = load i8, ptr %p1
  %w1 = zext i8 %b1 to i32
  %s1 = shl i32 %w1, 8
  %all1 = or i32 %w0, %s1
  ret i32 %all1
}

define i32 @main() {
  %got1 = call i32 @low_byte_first(ptr @bytes)
  %bad1 = icmp ne i32 %got1, u0x84030201
  %got2 = call i32 @high_byte_first(ptr @bytes)
  %bad2 = icmp ne i32 %got2, u0x1020
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @gap_in_memory(ptr @bytes)
  %bad3 = icmp ne i32 %got3, u0x301
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @overlap_in_the_integer(ptr @bytes)
  %bad4 = icmp ne i32 %got4, u0x101
  %any4 = or i1 %any3, %bad4
  %got5 = call i32 @sign_extended(ptr @bytes)
  %bad5 = icmp ne i32 %got5, -124
  %any5 = or i1 %any4, %bad5
  %got6 = call i32 @volatile(ptr @bytes)
  %bad6 = icmp ne i32 %got6, u0x201
  %any6 = or i1 %any5, %bad6
  %got7 = call i32 @piece_used_again(ptr @bytes)
  %bad7 = icmp ne i32 %got7, u0x201
  %any7 = or i1 %any6, %bad7
  %got8 = call i32 @written_between(ptr @bytes)
  %bad8 = icmp ne i32 %got8, u0x201
  %any8 = or i1 %any7, %bad8
  %status = zext i1 %any8 to i32
  ret i32 %status
}
