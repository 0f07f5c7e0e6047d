; RUN: %opt -passes='my-memory<force>' -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %memory-alike

; Writes to a local are made only on the paths that may read them.

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

declare void @look(ptr, i64) nounwind
declare void @disturb(ptr) nounwind
declare void @fail() noreturn nounwind
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

@kept = global ptr null

; CHECK-LABEL: @fill(
; CHECK-NOT: memset
; CHECK: {{^}}rare:
; CHECK-NEXT: memset
; CHECK-NEXT: @look
define void @fill(ptr %s, ptr %p, i64 %n) {
entry:
  %local = alloca [32 x i8]
  call void @llvm.memset.p0.i64(ptr %local, i8 0, i64 32, i1 false)
  %is = icmp eq i64 %n, 3
  br i1 %is, label %rare, label %done
rare:
  call void @look(ptr %local, i64 32)
  br label %done
done:
  ret void
}

; The store goes first, and the fill can then follow it.
; CHECK-LABEL: @fill_and_field(
; CHECK-NOT: {{memset|store}}
; CHECK: {{^}}rare:
; CHECK-NEXT: memset
; CHECK-NEXT: store i64 %n
; CHECK-NEXT: @look
define void @fill_and_field(ptr %s, ptr %p, i64 %n) {
entry:
  %local = alloca [32 x i8]
  call void @llvm.memset.p0.i64(ptr %local, i8 0, i64 32, i1 false)
  store i64 %n, ptr %local
  %is = icmp eq i64 %n, 3
  br i1 %is, label %rare, label %done
rare:
  call void @look(ptr %local, i64 32)
  br label %done
done:
  ret void
}

; The value of an assertion is stored only for its message.
; CHECK-LABEL: @for_a_message(
; CHECK-NOT: store
; CHECK: {{^}}fail:
; CHECK-NEXT: store i64 %i, ptr %local
define void @for_a_message(ptr %s, ptr %p, i64 %n) {
entry:
  %local = alloca i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  store i64 %i, ptr %local
  %is = icmp eq i64 %i, 5
  br i1 %is, label %fail, label %passed
passed:
  call void @disturb(ptr %s)
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
fail:
  call void @look(ptr %local, i64 8)
  call void @fail()
  unreachable
}

; CHECK-LABEL: @two_stores(
; CHECK-NOT: store
; CHECK: %[[VALUE:.*]] = phi i64
; CHECK: {{^}}rare:
; CHECK-NEXT: store i64 %[[VALUE]], ptr %local
define void @two_stores(ptr %s, ptr %p, i64 %n) {
entry:
  %local = alloca i64
  %odd = trunc i64 %n to i1
  br i1 %odd, label %one, label %other
one:
  store i64 %n, ptr %local
  br label %join
other:
  store i64 5, ptr %local
  br label %join
join:
  %is = icmp eq i64 %n, 3
  br i1 %is, label %rare, label %done
rare:
  call void @look(ptr %local, i64 8)
  br label %done
done:
  ret void
}

; A loop would fill it again, over what earlier trips have written.
; CHECK-LABEL: @not_into_a_loop(
; CHECK: memset
; CHECK: {{^}}loop:
; CHECK-NOT: memset
; CHECK: ret void
define void @not_into_a_loop(ptr %s, ptr %p, i64 %n) {
entry:
  %local = alloca [32 x i8]
  call void @llvm.memset.p0.i64(ptr %local, i8 0, i64 32, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %bits = and i64 %i, 3
  %is = icmp eq i64 %bits, 2
  br i1 %is, label %rare, label %join
rare:
  call void @disturb(ptr %local)
  br label %join
join:
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Once the address has escaped, any call may read it.
; CHECK-LABEL: @escaped(
; CHECK: memset
; CHECK: @disturb
define void @escaped(ptr %s, ptr %p, i64 %n) {
entry:
  %local = alloca [32 x i8]
  call void @llvm.memset.p0.i64(ptr %local, i8 0, i64 32, i1 false)
  store ptr %local, ptr @kept
  call void @disturb(ptr %s)
  %is = icmp eq i64 %n, 3
  br i1 %is, label %rare, label %done
rare:
  call void @look(ptr %local, i64 32)
  br label %done
done:
  ret void
}

; CHECK-LABEL: @volatile_store(
; CHECK: store volatile
; CHECK: {{^}}rare:
define void @volatile_store(ptr %s, ptr %p, i64 %n) {
entry:
  %local = alloca i64
  store volatile i64 %n, ptr %local
  %is = icmp eq i64 %n, 3
  br i1 %is, label %rare, label %done
rare:
  call void @look(ptr %local, i64 8)
  br label %done
done:
  ret void
}

; The caller may read it.
; CHECK-LABEL: @not_local(
; CHECK: store
; CHECK: {{^}}rare:
define void @not_local(ptr %s, ptr %p, i64 %n) {
entry:
  store i64 %n, ptr %s
  %is = icmp eq i64 %n, 3
  br i1 %is, label %rare, label %done
rare:
  call void @look(ptr %s, i64 8)
  br label %done
done:
  ret void
}

; CHECK-LABEL: @sanitized(
; CHECK: memset
; CHECK: {{^}}rare:
define void @sanitized(ptr %s, ptr %p, i64 %n) sanitize_address {
entry:
  %local = alloca [32 x i8]
  call void @llvm.memset.p0.i64(ptr %local, i8 0, i64 32, i1 false)
  %is = icmp eq i64 %n, 3
  br i1 %is, label %rare, label %done
rare:
  call void @look(ptr %local, i64 32)
  br label %done
done:
  ret void
}
