// Values that the passes keep in registers reach handlers and destructors.
//
// DEFINE: %{level} =
// DEFINE: %{passes} =
// DEFINE: %{check} = clang++ %{level} -fpass-plugin=%plugin %s -o %t 2>&1 \
// DEFINE:   | %{ran} %{passes} && %t | FileCheck %s --match-full-lines
//
// REDEFINE: %{level} = -O0
// REDEFINE: %{passes} = none
// RUN: %{check}
// REDEFINE: %{level} = -O1
// REDEFINE: %{passes} = my-sroa my-ipconstprop my-constprop my-dce
// RUN: %{check}
// REDEFINE: %{passes} = all
// REDEFINE: %{level} = -O2 -g
// RUN: %{check}
// REDEFINE: %{level} = -O3
// RUN: %{check}
// REDEFINE: %{passes} = my-sroa my-ipconstprop my-constprop my-dce my-newgvn-pre
// REDEFINE: %{level} = -Os
// RUN: %{check}
// REDEFINE: %{level} = -Oz
// RUN: %{check}

#include <cstdio>

struct Overdrawn {
  int by;
};

struct Ledger {
  int entries = 0, balance = 0;
  ~Ledger() { std::printf("closed after %d at %d\n", entries, balance); }
};

[[gnu::noinline]] void audit(int balance) {
  if (balance < 0)
    throw Overdrawn{-balance};
}

// An exception leaves the loop, and the destructor sees the last trip's values.
[[gnu::noinline]] void spend(int funds, int price) {
  Ledger ledger{0, funds};
  int by_size[16] = {};
  for (;; ledger.entries++) {
    by_size[ledger.balance & 15]++;
    ledger.balance -= price;
    audit(ledger.balance);
  }
}

// The load through `limit` must not move above the call that throws.
[[gnu::noinline]] int headroom(int balance, const int *limit) {
  int room = balance > 100 ? *limit : 0;
  audit(balance);
  return room + *limit;
}

// The loop is split, and either part may throw to the one handler.
[[gnu::noinline]] int settle(int *out, const int *early, const int *late,
                             int cut, int n) {
  int i = 0, level = 0;
  try {
    for (; i < n; i++) {
      out[i] = i < cut ? early[i] * 3 : late[i - cut] + 1;
      audit(out[i]);
      level += (i < cut ? n : cut) / (i < cut ? 1 : n) - (i < cut ? n : 0);
      level = (level + (out[i] & 255)) / 2;
    }
  } catch (Overdrawn) {
    return -i;
  }
  return level > 255 ? 255 : level;
}

int main() {
  // CHECK:      closed after 3 at -20
  // CHECK-NEXT: overdrawn by 20
  try {
    spend(100, 30);
  } catch (Overdrawn overdrawn) {
    std::printf("overdrawn by %d\n", overdrawn.by);
  }

  // CHECK-NEXT: overdrawn by 5
  try {
    std::printf("room for %d\n", headroom(-5, nullptr));
  } catch (Overdrawn overdrawn) {
    std::printf("overdrawn by %d\n", overdrawn.by);
  }

  int out[100], early[100], late[100];
  for (int i = 0; i < 100; i++)
    early[i] = 69 - i, late[i] = 38 - i;
  // CHECK-NEXT: cut at 10: -50
  // CHECK-NEXT: cut at 65: 5
  // CHECK-NEXT: cut at 90: -70
  const int cuts[] = {10, 65, 90};
  for (int cut : cuts)
    std::printf("cut at %d: %d\n", cut, settle(out, early, late, cut, 100));
}
