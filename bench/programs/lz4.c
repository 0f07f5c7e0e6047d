/* Packs standard input into checksummed frames at several levels and unpacks it
 * again. */
#include "driver.h"
#include "lz4frame.h"
#include <stdio.h>
#include <string.h>

static char text[1 << 19], packed[1 << 20], again[1 << 19];

int main(void) {
  static const int levels[] = {-4, -1, 1, 2, 3, 6, 9};
  size_t size = fread(text, 1, sizeof text, stdin);
  LZ4F_dctx *reader;
  if (LZ4F_createDecompressionContext(&reader, LZ4F_VERSION))
    return 1;
  for (size_t i = 0; i < sizeof levels / sizeof *levels; i++) {
    LZ4F_preferences_t frame = {.frameInfo.contentChecksumFlag = 1,
                                .compressionLevel = levels[i]};
    size_t packed_size =
        LZ4F_compressFrame(packed, sizeof packed, text, size, &frame);
    size_t again_size = sizeof again;
    if (LZ4F_isError(packed_size) ||
        LZ4F_decompress(reader, again, &again_size, packed, &packed_size,
                        NULL) ||
        again_size != size || memcmp(text, again, size))
      return 1;
    printf("%d %zu %08x\n", levels[i], packed_size,
           checksum(0, packed, packed_size));
  }
  return 0;
}
