// Takes a picture through JPEG and back, and rates how much a smaller one
// suffers from that.
#include "driver.h"
#include "guetzli/butteraugli_comparator.h"
#include "guetzli/jpeg_data_decoder.h"
#include "guetzli/jpeg_data_encoder.h"
#include "guetzli/jpeg_data_reader.h"
#include "guetzli/jpeg_data_writer.h"
#include <cstdio>

using namespace guetzli;

static int append(void *file, const uint8_t *bytes, size_t size) {
  static_cast<std::string *>(file)->append(bytes, bytes + size);
  return size;
}

int main() {
  int steps[3][kDCTBlockSize];
  for (int i = 0; i < 3 * kDCTBlockSize; i++)
    steps[i / 64][i % 64] = 3 + i % 8 + i % 64 / 8 + i / 64;
  for (int side : {160, 48}) {
    std::vector<uint8_t> rgb(side * side * 3);
    paint(rgb.data(), side);
    JPEGData jpeg, again;
    if (!EncodeRGBToJpeg(rgb, side, side, &jpeg))
      return 1;
    OutputImage image(side, side);
    image.CopyFromJpegData(jpeg);
    image.Downsample({});
    image.ApplyGlobalQuantization(steps);
    image.SaveToJpegData(&jpeg);
    std::string file;
    if (!WriteJpeg(jpeg, true, JPEGOutput(append, &file)) ||
        !ReadJpeg(file, JPEG_READ_ALL, &again))
      return 1;
    std::vector<uint8_t> decoded = DecodeJpegToRGB(again);
    printf("%zu %08x\n", file.size(),
           checksum(0, decoded.data(), decoded.size()));
    if (side == 48) {
      ProcessStats stats;
      ButteraugliComparator judge(side, side, &rgb, 1, &stats);
      judge.Compare(image);
      printf("%.6f\n", judge.distmap_aggregate());
    }
  }
}
