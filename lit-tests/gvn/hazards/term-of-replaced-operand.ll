; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; The load comes to %p, so the address after it is no longer made of the cycle's memory. A search
; that kept its old term would find it round the cycle and nowhere else.

define i32 @f(ptr %p, ptr %q, i1 %side, i32 %n) {
entry:
  %slot = alloca ptr
  store ptr %p, ptr %slot
  br i1 %side, label %write, label %join
write:
  store ptr %q, ptr %slot
  store ptr %p, ptr %slot
  br label %join
join:
  br label %loop
loop:
  %i = phi i32 [ 0, %join ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %base = load ptr, ptr %slot
  %field = getelementptr i32, ptr %base, i64 1
  store i32 %i, ptr %field
  %i.next = add i32 %i, 1
  br label %loop
done:
  ret i32 %i
}

define i32 @main() {
  %pair = alloca [2 x i32]
  call i32 @f(ptr %pair, ptr null, i1 true, i32 4)
  %second = getelementptr i32, ptr %pair, i64 1
  %last = load i32, ptr %second
  %status = sub i32 %last, 3
  ret i32 %status
}
