; DEFINE: %{opt} = opt -load-pass-plugin=%repeated-tests %s
; RUN: %{opt} -passes=repeated-tests -S | FileCheck %s
; RUN: %{opt} -passes=repeated-tests | lli

; RUN: %{opt} -passes='print<decided-branches>' -disable-output 2>&1 | FileCheck %s --check-prefix=PRINT
; PRINT:      Printing analysis 'decided-branches' for function 'twice':
; PRINT-DAG:  %yes goes to %one
; PRINT-DAG:  %no goes to %two
; PRINT-NEXT: Printing analysis 'decided-branches' for function 'joined':
; PRINT-NEXT: Printing analysis 'decided-branches' for function 'switched':

; The pass manager keeps the analysis until a pass changes its function. It keeps the dominators too.
; RUN: %{opt} -passes='print<decided-branches>,repeated-tests,print<decided-branches>' \
; RUN:   -debug-pass-manager -disable-output 2>&1 | grep -E 'analysis: (decided-|DominatorTree)' \
; RUN:   | FileCheck %s --check-prefix=CACHE
; CACHE:      Running analysis: DominatorTreeAnalysis on twice
; CACHE-NEXT: Running analysis: decided-branches on twice
; CACHE-NEXT: Invalidating analysis: decided-branches on twice
; CACHE-NEXT: Running analysis: decided-branches on twice
; CACHE-NEXT: Running analysis: DominatorTreeAnalysis on joined
; CACHE-NEXT: Running analysis: decided-branches on joined
; CACHE-NEXT: Running analysis: DominatorTreeAnalysis on switched

; CHECK-LABEL: @twice(
; CHECK:      yes:
; CHECK-NEXT:   br label %one
; CHECK:      no:
; CHECK-NEXT:   br label %two
; CHECK-NOT:  never:
define i32 @twice(i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  br i1 %c, label %one, label %never
no:
  br i1 %c, label %never, label %two
one:
  ret i32 1
two:
  ret i32 2
never:
  ret i32 100
}

; Both edges of the first test lead to the second.
; CHECK-LABEL: @joined(
; CHECK-COUNT-2: br i1 %c
define i32 @joined(i1 %c) {
  br i1 %c, label %yes, label %join
yes:
  br label %join
join:
  br i1 %c, label %one, label %two
one:
  ret i32 1
two:
  ret i32 2
}

; The first successor of a switch is its default.
; CHECK-LABEL: @switched(
; CHECK: br i1 %c
define i32 @switched(i1 %c) {
  switch i1 %c, label %no [ i1 true, label %one ]
no:
  br i1 %c, label %one, label %two
one:
  ret i32 1
two:
  ret i32 2
}

define i32 @main() {
  %one = call i32 @twice(i1 true)
  %two = call i32 @twice(i1 false)
  %also_two = call i32 @switched(i1 false)
  %product = mul i32 %one, %two
  %zero = sub i32 %product, %also_two
  ret i32 %zero
}
