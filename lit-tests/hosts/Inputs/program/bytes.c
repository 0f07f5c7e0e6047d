// Memory that is written at one width and read at another. A pass that keeps it
// in registers has to know the byte order.

#include "program.h"

typedef union {
  uint32_t word;
  uint16_t halves[2];
  uint8_t bytes[4];
  struct {
    uint32_t first : 4, middle : 20, last : 8;
  } fields;
} Word;

KEPT_APART uint32_t second_byte(uint32_t word) {
  Word local = {word};
  return local.bytes[1];
}

KEPT_APART uint32_t patch_first_half(uint32_t word, uint16_t half) {
  Word local = {word};
  local.halves[0] = half;
  return local.word;
}

KEPT_APART uint32_t join_halves(uint16_t first, uint16_t second) {
  Word local = {.halves = {first, second}};
  return local.word;
}

// Not a local, so it is for my-newgvn-pre to forward the store.
KEPT_APART uint32_t reload_last_half(uint32_t *place, uint32_t word) {
  uint16_t half;
  *place = word;
  __builtin_memcpy(&half, (char *)place + 2, sizeof half);
  return half;
}

KEPT_APART uint32_t read_constant(int which) {
  static const Word constant = {.bytes = {0xc0, 0xc1, 0xc2, 0xc3}};
  Word copy = constant;
  return which ? copy.halves[1] : copy.word;
}

KEPT_APART uint32_t bit_fields(uint32_t word) {
  Word local = {word};
  local.fields.first = local.fields.last;
  return local.word;
}
