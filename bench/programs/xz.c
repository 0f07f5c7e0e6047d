/* Compresses standard input with hash chains, and half of it with binary trees;
 * expands both. */
#include "lzma.h"
#include <stdio.h>
#include <string.h>

static uint8_t text[1 << 19], packed[1 << 20], again[1 << 19];

static int round_trip(uint32_t preset, size_t size) {
  size_t packed_size = 0, taken = 0, again_size = 0;
  uint64_t memory = UINT64_MAX;
  if (lzma_easy_buffer_encode(preset, LZMA_CHECK_CRC64, NULL, text, size,
                              packed, &packed_size, sizeof packed) ||
      lzma_stream_buffer_decode(&memory, 0, NULL, packed, &taken, packed_size,
                                again, &again_size, sizeof again))
    return 1;
  printf("%u %zu %08x\n", preset, packed_size,
         lzma_crc32(packed, packed_size, 0));
  return again_size != size || memcmp(text, again, size);
}

int main(void) {
  size_t size = fread(text, 1, sizeof text, stdin);
  return round_trip(1, size) || round_trip(4, size / 2);
}
