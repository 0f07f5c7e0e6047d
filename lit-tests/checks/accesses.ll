; REQUIRES: since-llvm19
; RUN: %opt -passes=my-checks -S %s | FileCheck %s

; No object fills more than half of the address space, so an index into one leaves room above it.

declare void @fail() noreturn

; CHECK-LABEL: @after_an_access(
; CHECK-NOT: @fail
; CHECK: {{^}}}
define void @after_an_access(ptr %p, i64 %i) {
  %at = getelementptr inbounds nuw i8, ptr %p, i64 %i
  store i8 0, ptr %at
  %end = add i64 %i, 8
  %wraps = icmp ult i64 %end, %i
  br i1 %wraps, label %bad, label %done
bad:
  call void @fail()
  unreachable
done:
  ret void
}

; CHECK-LABEL: @index_may_be_negative(
; CHECK: @fail
define void @index_may_be_negative(ptr %p, i64 %i) {
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 0, ptr %at
  %end = add i64 %i, 8
  %wraps = icmp ult i64 %end, %i
  br i1 %wraps, label %bad, label %done
bad:
  call void @fail()
  unreachable
done:
  ret void
}

; Without an access the address may be poison.
; CHECK-LABEL: @only_an_address(
; CHECK: @fail
define ptr @only_an_address(ptr %p, i64 %i) {
  %at = getelementptr inbounds nuw i8, ptr %p, i64 %i
  %end = add i64 %i, 8
  %wraps = icmp ult i64 %end, %i
  br i1 %wraps, label %bad, label %done
bad:
  call void @fail()
  unreachable
done:
  ret ptr %at
}
