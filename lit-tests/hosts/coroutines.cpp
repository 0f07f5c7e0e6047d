// The passes see a coroutine both before and after it is cut at its suspension
// points, across which its locals must survive and memory may change.
//
// DEFINE: %{clang} = clang++ -std=c++20 -fpass-plugin=%plugin %s -o %t
// RUN: %{clang} -O0 2>&1 | %{ran} none
// RUN: %t | FileCheck %s --match-full-lines
// RUN: %{clang} -O2 -g 2>&1 | %{ran} all
// RUN: %t | FileCheck %s --match-full-lines

#include <coroutine>
#include <cstdio>

class Generator {
public:
  struct promise_type {
    int value;
    Generator get_return_object() { return Handle::from_promise(*this); }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int next) {
      value = next;
      return {};
    }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  using Handle = std::coroutine_handle<promise_type>;

  Generator(Handle handle) : handle(handle) {}
  Generator(const Generator &) = delete;
  ~Generator() { handle.destroy(); }

  int next() {
    handle.resume();
    return handle.promise().value;
  }

private:
  Handle handle;
};

// A struct lives across the suspension, and an exception ends the sequence.
Generator fibonacci(int limit) {
  struct {
    int previous = 1, current = 1;
  } pair;
  int last_digits[10] = {};
  while (pair.current < limit) {
    co_yield pair.current;
    last_digits[pair.current % 10]++;
    pair = {pair.current, pair.previous + pair.current};
  }
  throw pair.current;
}

// The caller changes `*source` between the two loads, which look redundant.
Generator watch(const int *source) {
  int before = *source;
  co_yield before;
  co_yield *source - before;
}

// A loop to split, in each resumption.
Generator weighted_sums(const int *values, int n) {
  for (int cut = 0;; cut += 40) {
    int sum = 0;
    for (int i = 0; i < n; i++)
      sum += i < cut ? values[i] * 3 : values[i - cut];
    co_yield sum;
  }
}

int main() {
  // CHECK: 1 2 3 5 8 13 21 34 stopped at 55
  try {
    for (Generator numbers = fibonacci(50);;)
      std::printf("%d ", numbers.next());
  } catch (int last) {
    std::printf("stopped at %d\n", last);
  }

  // CHECK-NEXT: 10 changed by 7
  int watched = 10;
  Generator watcher = watch(&watched);
  std::printf("%d ", watcher.next());
  watched = 17;
  std::printf("changed by %d\n", watcher.next());

  // CHECK-NEXT: 4950
  // CHECK-NEXT: 4110
  // CHECK-NEXT: 9670
  // CHECK-NEXT: 14850
  int values[100];
  for (int i = 0; i < 100; i++)
    values[i] = i;
  Generator sums = weighted_sums(values, 100);
  for (int round = 0; round < 4; round++)
    std::printf("%d\n", sums.next());
}
