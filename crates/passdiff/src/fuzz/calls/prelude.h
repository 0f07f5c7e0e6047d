// What the two files of `calls` share. Compile this text once as it is and once
// with -DSECOND_FILE, and link the two.

#define SEE(value) (hash = hash * 1000003 + (value))

struct options {
  u32 mode, limit;
  i16 bias;
  u8 flag;
  i8 level;
};

struct big {
  _Alignas(ALIGNMENT) u32 word[8];
};

// Its `big` may be less aligned than an argument, and then goes by a temporary.
struct holder {
  u32 tag;
  struct big big;
};

typedef u32 Operation(u32, u32);

// `fuel` is how many more calls may go back up the call graph.
extern u64 hash, input;
extern u32 fuel, *escaped;
static const u8 bytes[] = "Sphinx of black quartz, judge my vow! 0123456789";

#ifndef SECOND_FILE
u64 hash, input;
u32 fuel, spare, *escaped = &spare;
#endif

void run0(void), run1(void);

// It is in both files, so that either may be the module under test.
__attribute__((weak)) int main(void) {
  for (u32 round = 0; round < 48; round++) {
    input = input * 6364136223846793005u + 1442695040888963407u;
    input ^= input >> 32, fuel = 3;
    run0(), run1();
  }
  printf("%llx\n", (unsigned long long)hash);
  return 0;
}
