; RUN: %opt -passes='my-ipconstprop<force>' -S %s | FileCheck %s --implicit-check-not=@marked.specialized

; A copy must not define a symbol a second time, nor be exported.

; CHECK: define internal {{.*}}@exported.specialized.1({{.*}} [[COPY:#[0-9]+]]
; CHECK: attributes [[COPY]] = { noinline }

define i32 @exported(i32 %n, i32 %by) noinline "wasm-export-name"="exported" "cmse_nonsecure_entry" {
entry:
  br label %loop
loop:
  %left = phi i32 [ %n, %entry ], [ %next, %loop ]
  %next = udiv i32 %left, %by
  %goes_on = icmp ugt i32 %next, 9
  br i1 %goes_on, label %loop, label %done
done:
  ret i32 %next
}

define i32 @marked(i32 %n, i32 %by) noinline {
entry:
  call void asm sideeffect "mark:", ""()
  br label %loop
loop:
  %left = phi i32 [ %n, %entry ], [ %next, %loop ]
  %next = udiv i32 %left, %by
  %goes_on = icmp ugt i32 %next, 9
  br i1 %goes_on, label %loop, label %done
done:
  ret i32 %next
}

define i32 @caller(i32 %n) {
  %a = call i32 @exported(i32 %n, i32 10)
  %b = call i32 @marked(i32 %a, i32 10)
  ret i32 %b
}
