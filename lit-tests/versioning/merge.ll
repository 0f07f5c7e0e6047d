; RUN: %opt -passes='my-checks<force>,my-versioning<force>' -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %checks-alike

; The checks of one index get one test. If that fails, a copy fails where the code would have.

declare void @note(i8 zeroext) nounwind
declare void @fail(i8 zeroext, i8 zeroext) noreturn

; CHECK-LABEL: @neighbours(
; CHECK: %[[LIMIT:.*]] = call i8 @llvm.usub.sat.i8(i8 %len, i8 1)
; CHECK: icmp uge i8 %i, %[[LIMIT]]
; CHECK: br i1 {{.*}}.slow
; CHECK: {{^}}second:
; CHECK-NOT: br i1
; CHECK: ret void
define void @neighbours(i8 %i, i8 %len, i8 %c) {
entry:
  %ok = icmp ult i8 %i, %len
  br i1 %ok, label %second, label %fail1
second:
  %mixed = xor i8 %i, 85
  call void @note(i8 %i)
  %next = add i8 %i, 1
  %also = icmp ult i8 %next, %len
  br i1 %also, label %done, label %fail2
done:
  call void @note(i8 %mixed)
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
fail2:
  call void @fail(i8 2, i8 %mixed)
  unreachable
}

; CHECK-LABEL: @narrow_index(
; CHECK: %[[END:.*]] = add nuw i8 %i, 6
; CHECK: %[[FAILS:.*]] = icmp uge i8 %[[END]], %len
; COM: `@note` may not return, so the source need not branch on an `undef` index.
; CHECK-NEXT: %[[FROZEN:.*]] = freeze i1 %[[FAILS]]
; CHECK-NEXT: br i1 %[[FROZEN]], label {{.*}}.slow
; CHECK: {{^}}second:
; CHECK-NOT: br i1
; CHECK: ret void
define void @narrow_index(i8 %a, i8 %len, i8 %c) {
entry:
  %i = lshr i8 %a, 1
  %ok = icmp ult i8 %i, %len
  br i1 %ok, label %second, label %fail1
second:
  %mixed = xor i8 %i, 85
  call void @note(i8 %i)
  %far = add i8 %i, 7
  %also = icmp ule i8 %far, %len
  br i1 %also, label %done, label %fail2
done:
  call void @note(i8 %mixed)
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
fail2:
  call void @fail(i8 2, i8 %mixed)
  unreachable
}

; The second check passes for an index that has wrapped around.
; CHECK-LABEL: @index_may_wrap(
; CHECK-NOT: .slow
; CHECK: {{^}}}
define void @index_may_wrap(i8 %i, i8 %len, i8 %c) {
entry:
  %ok = icmp ult i8 %i, %len
  br i1 %ok, label %second, label %fail1
second:
  %mixed = xor i8 %i, 85
  call void @note(i8 %i)
  %far = add i8 %i, 7
  %also = icmp ult i8 %far, %len
  br i1 %also, label %done, label %fail2
done:
  call void @note(i8 %mixed)
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
fail2:
  call void @fail(i8 2, i8 %mixed)
  unreachable
}

; CHECK-LABEL: @constant_indices(
; CHECK: icmp uge i8 2, %len
; CHECK: br i1 {{.*}}.slow
; CHECK: {{^}}second:
; CHECK-NOT: br i1
; CHECK: ret void
define void @constant_indices(i8 %i, i8 %len, i8 %c) {
entry:
  %ok = icmp ne i8 %len, 0
  br i1 %ok, label %second, label %fail1
second:
  %mixed = xor i8 %i, 85
  call void @note(i8 %i)
  %also = icmp ugt i8 %len, 2
  br i1 %also, label %done, label %fail2
done:
  call void @note(i8 %mixed)
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
fail2:
  call void @fail(i8 2, i8 %mixed)
  unreachable
}

; CHECK-LABEL: @rest_of_a_slice(
; CHECK: icmp uge i8 %i,
; CHECK: br i1 {{.*}}.slow
; CHECK: {{^}}second:
; CHECK-NOT: br i1
; CHECK: ret void
define void @rest_of_a_slice(i8 %i, i8 %len, i8 %c) {
entry:
  %ok = icmp ule i8 %i, %len
  br i1 %ok, label %second, label %fail1
second:
  %mixed = xor i8 %i, 85
  call void @note(i8 %i)
  %rest = sub nuw i8 %len, %i
  %also = icmp ugt i8 %rest, 7
  br i1 %also, label %done, label %fail2
done:
  call void @note(i8 %mixed)
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
fail2:
  call void @fail(i8 2, i8 %mixed)
  unreachable
}

; CHECK-LABEL: @other_index(
; CHECK-NOT: .slow
; CHECK: {{^}}}
define void @other_index(i8 %i, i8 %len, i8 %c) {
entry:
  %ok = icmp ult i8 %i, %len
  br i1 %ok, label %second, label %fail1
second:
  %mixed = xor i8 %i, 85
  call void @note(i8 %i)
  %also = icmp ult i8 %c, %len
  br i1 %also, label %done, label %fail2
done:
  call void @note(i8 %mixed)
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
fail2:
  call void @fail(i8 2, i8 %mixed)
  unreachable
}

; CHECK-LABEL: @convergent(
; CHECK-NOT: .slow
; CHECK: {{^}}}
define void @convergent(i8 %i, i8 %len, i8 %c) {
entry:
  %ok = icmp ult i8 %i, %len
  br i1 %ok, label %second, label %fail1
second:
  %mixed = xor i8 %i, 85
  call void @note(i8 %i) convergent
  %next = add i8 %i, 1
  %also = icmp ult i8 %next, %len
  br i1 %also, label %done, label %fail2
done:
  call void @note(i8 %mixed)
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
fail2:
  call void @fail(i8 2, i8 %mixed)
  unreachable
}

; CHECK-LABEL: @second_is_conditional(
; CHECK-NOT: .slow
; CHECK: {{^}}}
define void @second_is_conditional(i8 %i, i8 %len, i8 %c) {
entry:
  %ok = icmp ult i8 %i, %len
  br i1 %ok, label %fork, label %fail1
fork:
  %skip = icmp eq i8 %c, 0
  br i1 %skip, label %done, label %second
second:
  %next = add i8 %i, 1
  %also = icmp ult i8 %next, %len
  br i1 %also, label %done, label %fail2
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
fail2:
  call void @fail(i8 2, i8 %next)
  unreachable
}

; The second length may be poison where the first check fails.
; CHECK-LABEL: @two_tables(
; CHECK: %[[EDGES:.*]] = freeze i8 %edges
; CHECK: @llvm.umin.i8(i8 %names, i8 %[[EDGES]])
define void @two_tables(i8 %first, i8 %names, i8 %edges) {
entry:
  br label %loop
loop:
  %state = phi i8 [ %first, %entry ], [ %next, %body ]
  %ok = icmp ult i8 %state, %names
  br i1 %ok, label %second, label %fail1
second:
  call void @note(i8 %state)
  %also = icmp ult i8 %state, %edges
  br i1 %also, label %body, label %fail2
body:
  %next = mul i8 %state, 6
  %again = icmp ne i8 %next, 0
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %state)
  unreachable
fail2:
  call void @fail(i8 2, i8 %state)
  unreachable
}

; Both failures unwind to one cleanup, which takes a value from the code or from its copy.
; CHECK-LABEL: @shared_cleanup(
; CHECK: cleanup:
; CHECK-NEXT: %[[TAKEN:.*]] = phi i8 {{.*}}%taken.slow
; CHECK: call void @note(i8 %[[TAKEN]])
define void @shared_cleanup(i8 %i, i8 %len) personality ptr @note {
entry:
  %ok = icmp ult i8 %i, %len
  br i1 %ok, label %second, label %fail1
second:
  %taken = load volatile i8, ptr @note
  %other = icmp ne i8 %taken, 0
  br i1 %other, label %third, label %fail2
third:
  %next = add i8 %i, 1
  %also = icmp ult i8 %next, %len
  br i1 %also, label %done, label %fail3
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
fail2:
  invoke void @fail(i8 2, i8 %i) to label %never unwind label %cleanup
fail3:
  invoke void @fail(i8 3, i8 %i) to label %never unwind label %cleanup
never:
  unreachable
cleanup:
  %pad = landingpad { ptr, i32 } cleanup
  call void @note(i8 %taken)
  resume { ptr, i32 } %pad
}
