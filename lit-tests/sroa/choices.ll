; RUN: %opt -passes=my-sroa -S %s | FileCheck %s --check-prefixes=CHECK,OURS
; RUN: %if llvm22 %{ opt -passes=sroa -S %s | FileCheck %s --check-prefixes=CHECK,LLVM %}
; RUN: lli %s
; RUN: %opt -passes=my-sroa %s | lli
; RUN: %opt -passes='my-sroa<preserve-cfg>' -S %s | FileCheck %s --check-prefix=FLAT
; RUN: opt -passes='sroa<preserve-cfg>' -S %s | FileCheck %s --check-prefix=FLAT
; RUN: %opt -passes='my-sroa<preserve-cfg>' %s | lli

; Accesses through a select or a phi of pointers.

target datalayout = "e-i64:64-f80:128-n8:16:32:64"

@seven = global i32 7
@sink = global i32 0

; CHECK-LABEL: @either_local(
; CHECK-NEXT: select i1 %c, i32 %x, i32 %y
; FLAT-LABEL: @either_local(
; FLAT-NEXT: select i1 %c, i32 %x, i32 %y
define i32 @either_local(i1 %c, i32 %x, i32 %y) {
  %a = alloca [2 x i32]
  %b = alloca [2 x i32]
  %a.second = getelementptr i8, ptr %a, i64 4
  %b.second = getelementptr i8, ptr %b, i64 4
  store i32 %x, ptr %a.second
  store i32 %y, ptr %b.second
  %chosen = select i1 %c, ptr %a, ptr %b
  %second = getelementptr i8, ptr %chosen, i64 4
  %result = load i32, ptr %second
  ret i32 %result
}

; CHECK-LABEL: @either_index(
; CHECK-NOT: alloca
; CHECK: select i1 %c, i32 %y, i32 %x
define i32 @either_index(i1 %c, i32 %x, i32 %y) {
  %pair = alloca [2 x i32]
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 %x, ptr %pair
  store i32 %y, ptr %second
  %index = zext i1 %c to i64
  %chosen = getelementptr i32, ptr %pair, i64 %index
  %result = load i32, ptr %chosen
  ret i32 %result
}

; %p may be null, so its load needs a branch. %c may be undef, so that needs a freeze.
; CHECK-LABEL: @local_or_unknown(
; CHECK-NOT: alloca
; OURS: freeze i1 %c
; LLVM-NOT: freeze
; CHECK: br i1
; CHECK: load i32, ptr %p
; FLAT-LABEL: @local_or_unknown(
; FLAT: alloca
; FLAT-NOT: br
; FLAT: ret
define i32 @local_or_unknown(i1 %c, ptr %p) {
  %local = alloca i32
  store i32 3, ptr %local
  %chosen = select i1 %c, ptr %local, ptr %p
  %result = load i32, ptr %chosen
  ret i32 %result
}

; CHECK-LABEL: @store_to_either(
; CHECK-NOT: alloca
; CHECK: store i32 9, ptr %p
; CHECK: phi i32
define i32 @store_to_either(i1 %c, ptr %p) {
  %local = alloca i32
  store i32 3, ptr %local
  %chosen = select i1 %c, ptr %local, ptr %p
  store i32 9, ptr %chosen
  %result = load i32, ptr %local
  ret i32 %result
}

; CHECK-LABEL: @through_phi(
; CHECK-NOT: alloca
; CHECK: other:
; CHECK-NEXT: load i32, ptr %p
; CHECK: phi i32
define i32 @through_phi(i1 %c, ptr %p) {
entry:
  %local = alloca i32
  store i32 3, ptr %local
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %chosen = phi ptr [ %local, %entry ], [ %p, %other ]
  %result = load i32, ptr %chosen
  ret i32 %result
}

; On the critical edge the load would also run where %p is null. Only the field that the phi
; reaches stays in memory.
; CHECK-LABEL: @critical_edge_stays(
; CHECK: alloca i32
; CHECK: phi ptr
; CHECK: add i32 %{{.*}}, 40
define i32 @critical_edge_stays(i1 %c, ptr %p) {
entry:
  %pair = alloca [2 x i32]
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 40, ptr %pair
  store i32 3, ptr %second
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %chosen = phi ptr [ %p, %entry ], [ %second, %other ]
  %x = load i32, ptr %chosen
  %y = load i32, ptr %pair
  %sum = add i32 %x, %y
  ret i32 %sum
}

define void @may_exit() memory(none) nounwind {
  ret void
}

; The load of %p may not move above a call that may not return.
; CHECK-LABEL: @call_in_the_way(
; OURS: call void @may_exit()
; OURS-NEXT: load i32, ptr %chosen
; LLVM: load i32, ptr %p
; LLVM: call void @may_exit()
define i32 @call_in_the_way(i1 %c, ptr %p) {
entry:
  %local = alloca i32
  store i32 3, ptr %local
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %chosen = phi ptr [ %local, %entry ], [ %p, %other ]
  call void @may_exit()
  %result = load i32, ptr %chosen
  ret i32 %result
}

; CHECK-LABEL: @no_real_choice(
; CHECK-NEXT: ret i32 %x
define i32 @no_real_choice(i32 %x, ptr %p) {
  %local = alloca i32
  %chosen = select i1 true, ptr %local, ptr %p
  store i32 %x, ptr %chosen
  %result = load i32, ptr %local
  ret i32 %result
}

; A pointer that steps round a loop may write any element.
; CHECK-LABEL: @stepping_pointer_stays(
; CHECK: alloca [3 x i32]
; CHECK: load i32, ptr %last
define i32 @stepping_pointer_stays() {
entry:
  %array = alloca [3 x i32]
  %last = getelementptr i32, ptr %array, i64 2
  store i32 0, ptr %last
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %p = phi ptr [ %array, %entry ], [ %further, %loop ]
  store i32 %i, ptr %p
  %further = getelementptr i32, ptr %p, i64 1
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  %result = load i32, ptr %last
  ret i32 %result
}

define i32 @main() {
  %got1 = call i32 @either_local(i1 false, i32 1, i32 2)
  %bad1 = icmp ne i32 %got1, 2
  %got2 = call i32 @either_index(i1 true, i32 1, i32 2)
  %bad2 = icmp ne i32 %got2, 2
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @either_index(i1 false, i32 1, i32 2)
  %bad3 = icmp ne i32 %got3, 1
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @local_or_unknown(i1 true, ptr null)
  %bad4 = icmp ne i32 %got4, 3
  %any4 = or i1 %any3, %bad4
  %got5 = call i32 @local_or_unknown(i1 false, ptr @seven)
  %bad5 = icmp ne i32 %got5, 7
  %any5 = or i1 %any4, %bad5
  %got6 = call i32 @store_to_either(i1 true, ptr null)
  %bad6 = icmp ne i32 %got6, 9
  %any6 = or i1 %any5, %bad6
  %got7 = call i32 @store_to_either(i1 false, ptr @sink)
  %bad7 = icmp ne i32 %got7, 3
  %any7 = or i1 %any6, %bad7
  %got8 = call i32 @through_phi(i1 true, ptr null)
  %bad8 = icmp ne i32 %got8, 3
  %any8 = or i1 %any7, %bad8
  %got9 = call i32 @through_phi(i1 false, ptr @sink)
  %bad9 = icmp ne i32 %got9, 9
  %any9 = or i1 %any8, %bad9
  %got10 = call i32 @critical_edge_stays(i1 true, ptr null)
  %bad10 = icmp ne i32 %got10, 43
  %any10 = or i1 %any9, %bad10
  %got11 = call i32 @no_real_choice(i32 4, ptr null)
  %bad11 = icmp ne i32 %got11, 4
  %any11 = or i1 %any10, %bad11
  %got12 = call i32 @stepping_pointer_stays()
  %bad12 = icmp ne i32 %got12, 3
  %any12 = or i1 %any11, %bad12
  %status = zext i1 %any12 to i32
  ret i32 %status
}
