/* What the drivers share: a checksum, random numbers that repeat, and a
 * picture. */
#include <stddef.h>
#include <stdint.h>

/* Folds bytes into a running checksum. */
static inline uint32_t checksum(uint32_t sum, const void *data, size_t size) {
  for (size_t i = 0; i < size; i++)
    sum = sum * 31 + ((const uint8_t *)data)[i];
  return sum;
}

/* The next number of a fixed sequence, from 0 to `limit` - 1. */
static inline int random_below(int limit) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (int)((state >> 33) * limit >> 31);
}

/* Fills a square RGB picture with gradients, a textured disc, hard-edged bars
 * and some grain. */
static inline void paint(uint8_t *rgb, int side) {
  for (int y = 0; y < side; y++)
    for (int x = 0; x < side; x++) {
      int dx = x - side / 3, dy = y - side / 2, distance = dx * dx + dy * dy;
      int disc = distance < side * side / 12,
          bar = x > 2 * side / 3 && y / 5 % 3 == 0;
      int grain = random_below(disc ? 24 : 4);
      *rgb++ = grain + (bar    ? 20
                        : disc ? 120 + distance / 8 % 90
                               : 200 * x / side);
      *rgb++ = grain + (bar ? 30 : disc ? 60 + (x ^ y) % 32 : 200 * y / side);
      *rgb++ = grain + (bar ? 220 : disc ? 40 : 210 - 80 * (x + y) / side);
    }
}
