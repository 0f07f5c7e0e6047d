; RUN: %opt -passes=my-sroa,my-dce -my-stats -disable-output %s 2>&1 | FileCheck %s --check-prefix=STATS
; RUN: env PASSES_FLAGS='--my-stats -my-verify' %opt -passes=my-sroa,my-dce -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=STATS
; RUN: %opt -passes=my-sroa,my-dce -disable-output %s 2>&1 | count 0

; STATS: my-stats: my-dce: branches removed: 1
; STATS: my-stats: my-dce: instructions removed: 3
; STATS: my-stats: my-sroa: allocas promoted: 2
; STATS: my-stats: my-sroa: functions changed: 1

; The command line overrides the environment.
; RUN: env PASSES_FLAGS=-my-rewrite-limit=0 %opt -passes=my-sroa -my-rewrite-limit=1 -S %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=FIRST

; FIRST: my-rewrite-limit: rewrite 1 is the last: my-sroa in @main: promote %a
; FIRST-NOT: %a = alloca
; FIRST: %b = alloca

; Wherever the limit falls, the program is right: the division is never left without its guard.
; RUN: %opt -passes=my-sroa,my-dce -my-rewrite-limit=0 %s | lli
; RUN: %opt -passes=my-sroa,my-dce -my-rewrite-limit=3 %s | lli
; RUN: %opt -passes=my-sroa,my-dce -my-rewrite-limit=4 %s | lli
; RUN: %opt -passes=my-sroa,my-dce -my-rewrite-limit=4 -S %s | FileCheck %s --check-prefix=GUARDED
; RUN: %opt -passes=my-sroa,my-dce -my-rewrite-limit=5 %s | lli

; GUARDED: br i1 %zero
; GUARDED-NOT: {{add|udiv}}

define i32 @main(i32 %argc) {
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 0, ptr %a
  store i32 %argc, ptr %b
  %divisor = load i32, ptr %a
  %zero = icmp eq i32 %divisor, 0
  br i1 %zero, label %exit, label %divide
divide:
  %dividend = load i32, ptr %b
  %quotient = udiv i32 %dividend, %divisor
  %unused = add i32 %quotient, 1
  br label %exit
exit:
  ret i32 0
}
