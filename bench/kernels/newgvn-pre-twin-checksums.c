/* Two inlined layers each keep a running checksum of the same bytes. Only
   optimistic value numbering proves the two pairs of phi cycles equal. */
#include "kernel.h"

struct fletcher {
  uint32_t a, b;
};

static inline void absorb(struct fletcher *f, uint8_t byte) {
  f->a = (f->a + byte) % 255;
  f->b = (f->b + f->a) % 255;
}

__attribute__((noinline)) uint32_t kernel(uint8_t *restrict wire,
                                          uint32_t *restrict index,
                                          const uint8_t *restrict msg, int n) {
  struct fletcher frame = {0, 0};
  struct fletcher journal = {0, 0};
  int out = 0, lines = 0;
  for (int i = 0; i < n; i++) {
    absorb(&frame, msg[i]);
    wire[out++] = msg[i];
    absorb(&journal, msg[i]);
    if (msg[i] == '\n')
      index[lines++] = journal.b << 8 | journal.a;
  }
  wire[out++] = (uint8_t)frame.a;
  wire[out++] = (uint8_t)frame.b;
  return (uint32_t)lines;
}

static uint64_t workload(void) {
  uint64_t sum = 0;
  static uint8_t msg[4000], wire[4002];
  static uint32_t index[4000];
  int n = opaque(4000);
  for (int i = 0; i < n; i++)
    msg[i] = next() % 50 == 0 ? '\n' : (uint8_t)(' ' + next() % 90);
  for (int r = 0; r < 220; r++) {
    uint32_t lines = kernel(wire, index, msg + r, n - r);
    sum = sum * 31 + index[lines / 2] + wire[n - r] + wire[n - r + 1];
  }
  return sum;
}
