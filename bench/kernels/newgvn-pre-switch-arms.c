/* The slot is already computed on the two hot arms of the switch and missing on
   two cold ones. PRE has to insert into more than one predecessor. */
#include "kernel.h"

static inline uint32_t slot_of(uint32_t key) {
  key ^= key >> 16;
  key *= 0x45d9f3bu;
  key ^= key >> 15;
  return key & 1023;
}

__attribute__((noinline)) uint32_t kernel(const uint8_t *op,
                                          const uint32_t *keys, int n,
                                          uint32_t *restrict table,
                                          uint32_t *restrict touched,
                                          uint32_t *restrict events) {
  uint32_t acc = 0;
  for (int i = 0; i < n; i++) {
    uint32_t key = keys[i];
    switch (op[i]) {
    case 0:
      acc += table[slot_of(key)];
      break;
    case 1:
      table[slot_of(key)] = acc ^ key;
      break;
    case 2:
      events[key & 7]++;
      break;
    default:
      acc >>= 1;
      break;
    }
    touched[slot_of(key)] = (uint32_t)i;
  }
  return acc;
}

static uint64_t workload(void) {
  uint64_t sum = 0;
  static uint8_t op[4000];
  static uint32_t keys[4000], table[1024], touched[1024], events[8];
  int n = opaque(4000);
  for (int i = 0; i < n; i++) {
    uint32_t v = next() % 20;
    op[i] = v < 11 ? 0 : v < 18 ? 1 : v == 18 ? 2 : 3;
    keys[i] = next();
  }
  for (int r = 0; r < 320; r++)
    sum = sum * 31 + kernel(op, keys, n, table, touched, events);
  for (int i = 0; i < 1024; i++)
    sum = sum * 31 + table[i] + touched[i] + events[i & 7];
  return sum;
}
