; LLVM's own tools know the passes by name.

; RUN: %opt -passes='my-sroa<preserve-cfg>,my-dce<>' -print-pipeline-passes -disable-output %s \
; RUN:   | FileCheck %s --check-prefix=PIPELINE
; PIPELINE: function(my-sroa<preserve-cfg>,my-dce)

; RUN: %opt -passes=my-sroa,my-dce -print-after=my-dce -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=AFTER --implicit-check-not=my-sroa
; AFTER: IR Dump After my-dce on f

; RUN: %opt -passes=my-sroa,my-dce -time-passes -disable-output %s 2>&1 | FileCheck %s --check-prefix=TIME
; TIME-DAG: my-sroa
; TIME-DAG: my-dce

; RUN: %opt -passes=my-sroa,my-dce -opt-bisect-limit=1 -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=BISECT
; BISECT: BISECT: running pass (1) my-sroa on f
; BISECT: BISECT: NOT running pass (2) my-dce on f

; RUN: %opt -passes=my-sroa,my-dce -S %s | FileCheck %s --check-prefix=OPTNONE
; OPTNONE-LABEL: @left_alone(
; OPTNONE-NEXT: alloca

; RUN: %opt -passes=my-sroa,my-dce -pass-remarks-output=%t.yaml -disable-output %s
; RUN: FileCheck %s --check-prefix=YAML < %t.yaml
; YAML: --- !Passed
; YAML-NEXT: Pass: my-sroa
; YAML-NEXT: Name: Promoted
; YAML: Pass: my-dce
; YAML-NEXT: Name: BranchRemoved

; Each run invalidates no more than it must: the second my-sroa changes nothing, the first keeps
; the graph, and my-dce keeps the trees though it removes a branch.
; RUN: opt -load-pass-plugin=%plugin -debug-pass-manager -disable-output %s 2>&1 \
; RUN:   -passes='require<loops>,require<scalar-evolution>,my-sroa,require<scalar-evolution>,my-sroa,my-dce' \
; RUN:   | FileCheck %s --check-prefix=PRESERVED --implicit-check-not=Invalidating
; PRESERVED: Running pass: my-sroa on f
; PRESERVED: Invalidating analysis: ScalarEvolutionAnalysis
; PRESERVED: Running pass: my-sroa on f
; PRESERVED: Running pass: my-dce on f
; PRESERVED: Invalidating analysis: LoopAnalysis
; PRESERVED: Invalidating analysis: ScalarEvolutionAnalysis

define i32 @f(i32 %x, i1 %c) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br i1 %c, label %detour, label %exit
detour:
  br label %exit
exit:
  %result = load i32, ptr %slot
  ret i32 %result
}

define void @left_alone() noinline optnone {
  %slot = alloca i32
  ret void
}
