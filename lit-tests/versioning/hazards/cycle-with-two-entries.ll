; RUN: %opt -passes='my-checks<force>,my-versioning<force>' %s -o %t.bc
; RUN: bash -c 'lli %t.bc; test $? = 42'

; Round this cycle no edge is a back edge. Were both runs of `%a` read as one value, it would equal
; itself plus two, from which anything follows.

declare void @exit(i32) noreturn

define i32 @f(i1 %c, i32 %n) noinline {
entry:
  br i1 %c, label %A, label %B
A:
  %a = phi i32 [0, %entry], [%b1, %B]
  %ok = icmp ult i32 %a, 10
  br i1 %ok, label %A2, label %bad
A2:
  %a1 = add nuw i32 %a, 1
  %more = icmp ult i32 %a1, %n
  br i1 %more, label %B, label %done
B:
  %b = phi i32 [0, %entry], [%a1, %A2]
  %b1 = add nuw i32 %b, 1
  br label %A
bad:
  call void @exit(i32 42)
  unreachable
done:
  ret i32 %a
}

define i32 @main() {
  %r = call i32 @f(i1 true, i32 100)
  ret i32 %r
}
