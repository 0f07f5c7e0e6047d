/* Deflates standard input at several levels and inflates it again. */
#include "zlib.h"
#include <stdio.h>
#include <string.h>

static unsigned char text[1 << 19], packed[1 << 20], again[1 << 19];

int main(void) {
  uLong size = fread(text, 1, sizeof text, stdin);
  for (int level = 1; level < 8; level += 2) {
    uLong packed_size = sizeof packed, again_size = sizeof again;
    if (compress2(packed, &packed_size, text, size, level) ||
        uncompress(again, &again_size, packed, packed_size) ||
        again_size != size || memcmp(text, again, size))
      return 1;
    printf("%d %lu %08lx\n", level, packed_size, crc32(0, packed, packed_size));
  }
  return 0;
}
