; REQUIRES: x86-64
; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; A partly redundant load may not move above a call that can end the program.
; The last call passes null and must leave through _exit(0) without touching it.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

declare void @_exit(i32)

define void @stop_if(i1 %c) {
entry:
  br i1 %c, label %stop, label %go
stop:
  call void @_exit(i32 0)
  unreachable
go:
  ret void
}

define i32 @f(ptr %p, i1 %warm) {
entry:
  %null = icmp eq ptr %p, null
  br i1 %warm, label %early, label %cold
early:
  %a = load i32, ptr %p
  br label %join
cold:
  br label %join
join:
  %base = phi i32 [ %a, %early ], [ 0, %cold ]
  call void @stop_if(i1 %null) memory(inaccessiblemem: readwrite)
  %b = load i32, ptr %p
  %r = add i32 %base, %b
  ret i32 %r
}

define i32 @main() {
entry:
  %cell = alloca i32
  store i32 12, ptr %cell
  %got = call i32 @f(ptr %cell, i1 true)
  %ok = icmp eq i32 %got, 24
  br i1 %ok, label %last, label %fail
last:
  %never = call i32 @f(ptr null, i1 false)
  br label %fail
fail:
  ret i32 1
}
