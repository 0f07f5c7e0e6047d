// Calls each function, and prints its result in hexadecimal.

#include "program.h"

int putchar(int);

enum { LENGTH = 300 };

static uint8_t samples[LENGTH];
static uint32_t head[LENGTH], tail[LENGTH], spliced[LENGTH];

static void show(const char *name, uint32_t value) {
  while (*name)
    putchar(*name++);
  putchar(' ');
  for (int shift = 28; shift >= 0; shift -= 4)
    putchar("0123456789abcdef"[value >> shift & 15]);
  putchar('\n');
}

static uint32_t hash(const uint32_t *values) {
  uint32_t result = 0;
  for (int i = 0; i < LENGTH; i++)
    result = result * 31 + values[i];
  return result;
}

int main(void) {
  for (int i = 0; i < LENGTH; i++) {
    samples[i] = (uint8_t)(i * 37);
    head[i] = i * i;
    tail[i] = 1000 - i;
  }

  show("fibonacci", fibonacci(40));
  show("smooth", smooth(samples, LENGTH));
  show("total", total(samples, LENGTH));
  running_sums(head, LENGTH);
  show("running_sums", hash(head));
  uint32_t all_cuts = 0;
  for (int cut = 0; cut <= LENGTH + 1; cut++) {
    splice(spliced, head, tail, cut, LENGTH);
    all_cuts += hash(spliced);
  }
  show("splice", all_cuts);

  show("second_byte", second_byte(0x11223344));
  show("patch_first_half", patch_first_half(0x11223344, 0xaabb));
  show("join_halves", join_halves(0x1122, 0x3344));
  show("reload_last_half", reload_last_half(head, 0x11223344));
  show("read_constant", read_constant(0));
  show("read_constant", read_constant(1));
  show("bit_fields", bit_fields(0x12345678));
  return 0;
}
