/* Compresses standard input at several levels and expands it again. */
#include "zstd.h"
#include <stdio.h>
#include <string.h>

static char text[1 << 19], packed[1 << 20], again[1 << 19];

int main(void) {
  size_t size = fread(text, 1, sizeof text, stdin);
  for (int level = 1; level < 17; level += 3) {
    size_t packed_size =
        ZSTD_compress(packed, sizeof packed, text, size, level);
    if (ZSTD_decompress(again, sizeof again, packed, packed_size) != size ||
        memcmp(text, again, size))
      return 1;
    printf("%d %zu\n", level, packed_size);
  }
  return 0;
}
