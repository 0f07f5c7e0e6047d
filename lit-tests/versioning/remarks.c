// RUN: clang -O2 -g -fpass-plugin=%plugin %early -mllvm -my-verify -c -o /dev/null %s \
// RUN:   -fno-unroll-loops -Rpass=my- -Rpass-missed=my- 2>&1 | FileCheck %s

// For a check that stays in a loop, a remark names the missing fact in the source's words.

#include <stddef.h>
_Noreturn void fail(size_t);
void visit(size_t);

int loaded(const int *table, size_t length, const size_t *picks, size_t n) {
  int sum = 0;
  for (size_t i = 0; i < n; i++) {
    size_t pick = picks[i];
    // CHECK-DAG: remarks.c:[[@LINE+1]]:{{.*}} nothing shows that pick < length, {{.*}} a value that is loaded at {{.*}}remarks.c:[[@LINE-1]]
    if (pick >= length)
      fail(pick);
    sum += table[pick];
  }
  return sum;
}

void clobbered(const size_t *size, size_t n) {
  for (size_t i = 0; i < n; i++) {
    size_t length = *size;
    // CHECK-DAG: remarks.c:[[@LINE+1]]:{{.*}} nothing shows that i < length, {{.*}} whose memory a call to @visit at {{.*}}remarks.c:[[@LINE+3]] may change
    if (i >= length)
      fail(i);
    visit(i);
  }
}

size_t short_search(const char *text, size_t length, size_t from, size_t n) {
  for (size_t i = 0; i < n; i++) {
    // CHECK-DAG: remarks.c:[[@LINE+1]]:{{.*}} nothing shows that {{i \+ from|from \+ i}} < length, {{.*}} cost more time or code than it saves
    if (from + i >= length)
      fail(i);
    if (text[from + i] == ' ')
      return i;
  }
  return n;
}

void hoisted(size_t length, size_t from, size_t n) {
  for (size_t i = 0; i < n; i++) {
    // CHECK-DAG: remarks.c:[[@LINE+1]]:{{.*}} replaced a check by a test before the loop
    if (from + i >= length)
      fail(i);
    visit(i);
  }
}
