// A call that is copied into a handler needs its funclet bundle, or the back end makes the path a trap.
// REQUIRES: x86-64
// RUN: clang++ -fpass-plugin=%plugin --target=x86_64-pc-windows-msvc -O2 -S %s -o - | FileCheck %s
// CHECK-NOT: int3
// CHECK: CATCHRET
// CHECK-NOT: int3
__attribute__((const, nothrow)) int weigh(int);
void work(int);
int fallback() noexcept;
int logged;
int f(int x, bool retry, bool verbose) {
  try {
    work(weigh(x));
  } catch (...) {
    if (retry) x = fallback();
  }
  if (verbose) logged = 1;
  return weigh(x);
}
