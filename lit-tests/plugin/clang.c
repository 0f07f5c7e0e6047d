// RUN: clang -O2 -fpass-plugin=%plugin %early -mllvm -my-verify -mllvm -my-stats %s -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=RAN
// RUN: %t | FileCheck %s
// RUN: clang -O0 -fpass-plugin=%plugin %early -mllvm -my-stats -c %s -o %t.o 2>&1 | count 0
// RUN: clang -O2 -fpass-plugin=%plugin -Rpass-missed=my-sroa -g -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MISSED

// The linker reads its flags before it loads a plugin, so they come from the environment.
// RUN: clang -O2 -flto -Xclang -disable-llvm-passes -c %s -o %t.o
// RUN: env PASSES_FLAGS='-my-stats -my-verify' clang -O2 -flto -fuse-ld=lld \
// RUN:   -Wl,--load-pass-plugin=%plugin %t.o -o %t 2>&1 | FileCheck %s --check-prefix=RAN
// RUN: %t | FileCheck %s

// RAN: my-stats: my-sroa: allocas promoted

#include <stdio.h>

struct Fraction {
  long above, below;
};

static struct Fraction add(struct Fraction a, struct Fraction b) {
  return (struct Fraction){a.above * b.below + b.above * a.below, a.below * b.below};
}

int main(void) {
  struct Fraction sum = {0, 1};
  for (long i = 1; i <= 4; i++)
    sum = add(sum, (struct Fraction){1, i});
  char text[32];
  // MISSED: clang.c:[[#@LINE+1]]:{{.*}} 'text' stays in memory: its address escapes
  snprintf(text, sizeof text, "%ld/%ld", sum.above, sum.below);
  // CHECK: 50/24
  puts(text);
  return 0;
}
