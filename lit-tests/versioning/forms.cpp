// DEFINE: %{clang} = clang++ -O2 -g -fpass-plugin=%plugin %early -mllvm -my-verify
// DEFINE: %{hardened} =
// DEFINE: %{check} = %{clang} %{hardened} %s -o %t -Rpass=my- 2>&1 | grep -q 'test before the loop' \
// DEFINE:   && clang++ -O2 -g %{hardened} %s -o %t.stock \
// DEFINE:   && bash %root/lit-tests/Inputs/fails-alike %t.stock %t

// REDEFINE: %{hardened} = -D_GLIBCXX_ASSERTIONS -DVECTOR
// RUN: %{check}
// REDEFINE: %{hardened} = -fsanitize=array-bounds -fsanitize-trap=all -DARRAY
// RUN: %{check}
// REDEFINE: %{hardened} = -fsanitize=signed-integer-overflow -fsanitize-trap=all -DOVERFLOW
// RUN: %{check}
// REDEFINE: %{hardened} = -DASSERT
// RUN: %{check}
// REDEFINE: %{hardened} = -DTHROW
// RUN: %{check}

// Each form of check is known by its structure. With 100 trips the loop passes, and with 101 it fails
// in the last, after the same output and the same destructors as without the plugin.

#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(VECTOR) || defined(THROW)
#include <stdexcept>
#include <vector>
static std::vector<int> items(100, 3);
#else
int items[100] = {1, 2, 3};
#endif

static volatile int progress;

struct Witness {
  ~Witness() { printf("left after trip %d\n", progress); }
};

template <typename Items> __attribute__((noinline)) unsigned sum(Items &all, int from, int trips) {
  Witness witness;
  unsigned total = 0;
  for (int i = 0; i < trips; i++) {
    progress = i;
#if defined(OVERFLOW)
    total ^= INT_MAX - 99 + from + i;
#elif defined(THROW)
    total += all.at(i);
#else
#ifdef ASSERT
    assert(from + i < 100);
#endif
    total += all[i];
#endif
  }
  return total;
}

int main(int count, char **arguments) {
  setbuf(stdout, NULL);
#ifdef THROW
  try {
    printf("%u\n", sum(items, count - 2, atoi(arguments[1])));
  } catch (const std::out_of_range &fault) {
    puts(fault.what());
    return 1;
  }
#else
  printf("%u\n", sum(items, count - 2, atoi(arguments[1])));
#endif
}
