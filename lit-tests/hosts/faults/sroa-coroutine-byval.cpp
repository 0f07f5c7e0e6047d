// A coroutine's copy of its parameter is read after a suspension.
// RUN: clang++ -fpass-plugin=%plugin -std=c++20 -O2 %s -o %t
// RUN: %t | FileCheck %s
// CHECK: 12 13 14
#include <coroutine>
#include <cstdio>
struct task {
  struct promise_type {
    task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> h;
};
union packet {
  long double reals[2]; // ten of each sixteen bytes are its value
  unsigned char bytes[32];
};
volatile int where;
__attribute__((noinline)) task show(packet p) {
  co_await std::suspend_always{};
  int i = where;
  printf("%d %d %d\n", p.bytes[i + 11], p.bytes[i + 12], p.bytes[i + 13]);
}
int main() {
  packet p;
  for (int i = 0; i < 32; i++) p.bytes[i] = i + 1;
  task t = show(p);
  t.h.resume();
  t.h.destroy();
}
