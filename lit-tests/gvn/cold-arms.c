// An expression is completed on many arms of a switch while enough of the others have it.
// RUN: clang -O2 -fpass-plugin=%plugin -fno-unroll-loops -S -emit-llvm %s -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: clang -O0 %s -o %t && %t > %t.expected
// RUN: lli %t.ll | diff - %t.expected

int printf(const char *, ...);
typedef unsigned u32;
#define SLOT(key) ((((key) * 40503u) ^ ((key) >> 13)) * 2654435761u >> 24)
u32 table[256], touched[256], events[64];

// CHECK-LABEL: @few_cold(
// CHECK-COUNT-6: mul i32 {{.*}}, 40503
void few_cold(const u32 *keys, int n) {
  for (int i = 0; i < n; i++) {
    u32 key = keys[i];
    switch (key & 7) {
    case 0: table[SLOT(key)] += i; break;
    case 1: events[0] ^= table[SLOT(key)]; break;
    case 2: events[2] *= key; break;
    case 3: events[3] |= key; break;
    case 4: events[4] -= key; break;
    default: events[5] ^= i;
    }
    touched[SLOT(key)] = i;
  }
}

// CHECK-LABEL: @nearly_all_cold(
// CHECK-COUNT-2: mul i32 {{.*}}, 40503
// CHECK-NOT: 40503
// CHECK-LABEL: @main(
void nearly_all_cold(const u32 *keys, int n) {
  for (int i = 0; i < n; i++) {
    u32 key = keys[i];
    switch (__builtin_expect(key & 7, 3)) {
    case 0: table[SLOT(key)] += i; break;
    case 2: events[2] *= key; break;
    case 3: events[3] |= key; break;
    default: events[5] ^= i;
    }
    touched[SLOT(key)] = i;
  }
}

int main(void) {
  u32 keys[500], sum = 0;
  for (int i = 0; i < 500; i++)
    keys[i] = i * 7919u >> 2;
  few_cold(keys, 500);
  nearly_all_cold(keys, 500);
  for (int i = 0; i < 256; i++)
    sum = sum * 31 + table[i] + touched[i] + events[i & 63];
  printf("%u\n", sum);
}
