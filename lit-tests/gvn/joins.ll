; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s --check-prefixes=CHECK,OURS,PRE,OPT --allow-unused-prefixes
; RUN: opt -passes=gvn -S %s | FileCheck %s --check-prefixes=CHECK,LLVM,PRE,GVN --allow-unused-prefixes
; RUN: opt -passes=newgvn -S %s | FileCheck %s --check-prefixes=CHECK,LLVM,OPT,NEW --allow-unused-prefixes
; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; Values that the paths to a join have computed, wholly or in part.

@sink = global i32 0

; CHECK-LABEL: @phi_of_ops(
; CHECK: join:
; CHECK: phi i32 [ %{{[lr]}}, %{{left|right}} ], [ %{{[lr]}}, %{{left|right}} ]
; CHECK-NOT: mul
; CHECK: ret i32
define i32 @phi_of_ops(i1 %c, i32 %x, i32 %y, i32 %z) {
entry:
  br i1 %c, label %left, label %right
left:
  %l = mul i32 %x, %y
  store volatile i32 %l, ptr @sink
  br label %join
right:
  %r = mul i32 %x, %z
  store volatile i32 %r, ptr @sink
  br label %join
join:
  %factor = phi i32 [ %y, %left ], [ %z, %right ]
  %product = mul i32 %x, %factor
  ret i32 %product
}

; The load and the product both move to the edge that lacked them. Its block is not named
; after its ends, since such names double with each split.
; CHECK-LABEL: @critical_edge(
; OURS: {{^}}edge:
; OURS-NEXT: load i32, ptr %p
; OURS-NEXT: mul
; PRE: join:
; PRE-NOT: {{load|mul}}
; NEW: %b = load
; CHECK: ret i32
define i32 @critical_edge(i1 %c, ptr %p, i32 %x) {
entry:
  br i1 %c, label %left, label %join
left:
  %a = load i32, ptr %p
  %l = mul i32 %a, %x
  %is_big = icmp ugt i32 %l, 1000
  br i1 %is_big, label %out, label %join
join:
  %b = load i32, ptr %p
  %product = mul i32 %b, %x
  ret i32 %product
out:
  ret i32 0
}

; CHECK-LABEL: @translated_address(
; PRE: right:
; PRE: load i32
; PRE: join:
; PRE-NOT: load
; NEW: %r = load
; CHECK: ret i32
define i32 @translated_address(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %left, label %right
left:
  %written = getelementptr i32, ptr %p, i64 1
  store i32 8, ptr %written
  br label %join
right:
  br label %join
join:
  %base = phi ptr [ %p, %left ], [ %q, %right ]
  %field = getelementptr i32, ptr %base, i64 1
  %r = load i32, ptr %field
  ret i32 %r
}

; The copy goes to the one path that lacks the value, two joins up.
; CHECK-LABEL: @two_joins(
; OURS: cold:
; OURS-NEXT: udiv
; OURS: last:
; OURS-NOT: udiv
; LLVM: last:
; CHECK: ret i32
define i32 @two_joins(i1 %c, i1 %d, i32 %x, i32 %y) {
entry:
  br i1 %c, label %first, label %fork
first:
  %a = udiv i32 %x, %y
  store i32 %a, ptr @sink
  br label %last
fork:
  br i1 %d, label %second, label %cold
second:
  %b = udiv i32 %x, %y
  store i32 %b, ptr @sink
  br label %inner
cold:
  br label %inner
inner:
  br label %last
last:
  %r = udiv i32 %x, %y
  ret i32 %r
}

; A diamond that has nothing to do with the value lies between.
; CHECK-LABEL: @below_the_join(
; OURS: last:
; OURS-NOT: mul
; LLVM: last:
; LLVM-NEXT: mul
; CHECK: ret i32
define i32 @below_the_join(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %c, label %left, label %join
left:
  %a = mul i32 %x, %x
  store i32 %a, ptr @sink
  br label %join
join:
  br i1 %d, label %aside, label %last
aside:
  store i32 0, ptr @sink
  br label %last
last:
  %r = mul i32 %x, %x
  ret i32 %r
}

; A copy would make the way to %out longer.
; CHECK-LABEL: @not_anticipated(
; CHECK: use:
; CHECK-NEXT: %r = mul
define i32 @not_anticipated(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %c, label %left, label %join
left:
  %a = mul i32 %x, %x
  store i32 %a, ptr @sink
  br label %join
join:
  br i1 %d, label %use, label %out
use:
  %r = mul i32 %x, %x
  ret i32 %r
out:
  ret i32 0
}

; CHECK-LABEL: @two_paths_lack_it(
; CHECK: join:
; CHECK-NEXT: %r = mul
define i32 @two_paths_lack_it(i32 %k, i32 %x) {
entry:
  switch i32 %k, label %join [ i32 0, label %has
                               i32 1, label %lacks ]
has:
  %a = mul i32 %x, %x
  store i32 %a, ptr @sink
  br label %join
lacks:
  store i32 0, ptr @sink
  br label %join
join:
  %r = mul i32 %x, %x
  ret i32 %r
}

; The two edges of the switch become one.
; CHECK-LABEL: @shared_edge(
; OURS: join:
; OURS-NEXT: phi i32 [ %{{[^ ]+}}, %{{[^ ]+}} ], [ %{{[^ ]+}}, %{{[^ ]+}} ]{{$}}
; CHECK: ret i32
define i32 @shared_edge(i32 %k, i32 %x) {
entry:
  switch i32 %k, label %has [ i32 0, label %join
                              i32 1, label %join ]
has:
  %a = mul i32 %x, %x
  store i32 %a, ptr @sink
  br label %join
join:
  %r = mul i32 %x, %x
  ret i32 %r
}

; A comparison and an address are cheaper beside their users.
; CHECK-LABEL: @stay_with_users(
; CHECK: join:
; CHECK-NEXT: getelementptr
; CHECK-NEXT: icmp
define i32 @stay_with_users(i1 %c, ptr %p, i64 %i) {
entry:
  br i1 %c, label %left, label %join
left:
  %a = getelementptr i32, ptr %p, i64 %i
  %t = icmp eq i64 %i, 0
  %bit = zext i1 %t to i32
  store volatile i32 %bit, ptr %a
  br label %join
join:
  %b = getelementptr i32, ptr %p, i64 %i
  %u = icmp eq i64 %i, 0
  %v = load volatile i32, ptr %b
  %r = select i1 %u, i32 %v, i32 7
  ret i32 %r
}

; CHECK-LABEL: @comparison_of_constants(
; OPT: phi i1
; OPT-NOT: icmp
; CHECK: ret i1
define i1 @comparison_of_constants(i1 %c) {
entry:
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %code = phi i32 [ 0, %left ], [ 7, %entry ]
  %ok = icmp eq i32 %code, 0
  ret i1 %ok
}

define i32 @main() {
  %p = alloca [2 x i32]
  store [2 x i32] [i32 3, i32 4], ptr %p
  %got1 = call i32 @phi_of_ops(i1 true, i32 2, i32 3, i32 5)
  %bad1 = icmp ne i32 %got1, 6
  %got2 = call i32 @phi_of_ops(i1 false, i32 2, i32 3, i32 5)
  %bad2 = icmp ne i32 %got2, 10
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @critical_edge(i1 true, ptr %p, i32 5)
  %bad3 = icmp ne i32 %got3, 15
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @critical_edge(i1 false, ptr %p, i32 6)
  %bad4 = icmp ne i32 %got4, 18
  %any4 = or i1 %any3, %bad4
  %got5 = call i32 @translated_address(i1 false, ptr null, ptr %p)
  %bad5 = icmp ne i32 %got5, 4
  %any5 = or i1 %any4, %bad5
  %got6 = call i32 @translated_address(i1 true, ptr %p, ptr null)
  %bad6 = icmp ne i32 %got6, 8
  %any6 = or i1 %any5, %bad6
  %got7 = call i32 @two_joins(i1 false, i1 false, i32 20, i32 4)
  %bad7 = icmp ne i32 %got7, 5
  %any7 = or i1 %any6, %bad7
  %got8 = call i32 @two_joins(i1 false, i1 true, i32 20, i32 5)
  %bad8 = icmp ne i32 %got8, 4
  %any8 = or i1 %any7, %bad8
  %got9 = call i32 @below_the_join(i1 false, i1 true, i32 3)
  %bad9 = icmp ne i32 %got9, 9
  %any9 = or i1 %any8, %bad9
  %got10 = call i32 @not_anticipated(i1 false, i1 true, i32 3)
  %bad10 = icmp ne i32 %got10, 9
  %any10 = or i1 %any9, %bad10
  %got11 = call i32 @two_paths_lack_it(i32 1, i32 4)
  %bad11 = icmp ne i32 %got11, 16
  %any11 = or i1 %any10, %bad11
  %got12 = call i32 @shared_edge(i32 1, i32 5)
  %bad12 = icmp ne i32 %got12, 25
  %any12 = or i1 %any11, %bad12
  %got13 = call i32 @stay_with_users(i1 true, ptr %p, i64 0)
  %bad13 = icmp ne i32 %got13, 1
  %any13 = or i1 %any12, %bad13
  %got14 = call i1 @comparison_of_constants(i1 true)
  %bad14 = icmp ne i1 %got14, true
  %any14 = or i1 %any13, %bad14
  %status = zext i1 %any14 to i32
  ret i32 %status
}
