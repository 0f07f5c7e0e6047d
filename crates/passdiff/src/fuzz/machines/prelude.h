// What the programs of `machines` share: a table that any index of 16 bits
// fits, and a driver that calls a kernel on many inputs.

#define OPAQUE __attribute__((noinline))
#define HARNESS __attribute__((noinline, optnone))

enum { REACH = 1 << 16, FIELDS = 24 };

struct config {
  u32 field[FIELDS];
};

// `n` is less than 48, and `maybe` is often null.
#define PARAMETERS                                                             \
  const u8 *in, u32 n, const u8 *table, struct config *restrict c,             \
      const u32 *maybe, u32 a, u32 b
typedef u64 Kernel(PARAMETERS);

static u64 hash;
static u8 cells[2 * REACH], input[64];
static struct config config;
static u32 seed;

#define ROLL() ((seed = seed * 1664525 + 1013904223) >> 16)

OPAQUE void see(u64 value) { hash = hash * 1000003 + value; }

// Its name keeps it from being optimised, which would only take time.
HARNESS void passdiff_optnone_drive(Kernel *kernel) {
  for (u32 at = 0; at < 2 * REACH; at++)
    cells[at] = (u8)ROLL();
  for (u32 round = 0; round < 200; round++) {
    for (u32 at = 0; at < sizeof input; at++)
      input[at] = (u8)ROLL();
    u32 n = ROLL() % 48, a = ROLL(), b = ROLL() % 40;
    config.field[round % FIELDS] ^= seed;
    see(kernel(input, n, cells + REACH, &config, seed & 256 ? &b : 0, a, b));
  }
  printf("%llx\n", (unsigned long long)hash);
}
