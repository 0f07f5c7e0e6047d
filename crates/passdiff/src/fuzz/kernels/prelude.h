// What every generated program starts with.

typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;
typedef u32 lanes __attribute__((vector_size(16)));

#ifdef __cplusplus
extern "C"
#endif
    int printf(const char *, ...);

#define OPAQUE static __attribute__((noinline))
#define MIX(value) (h = h * 1000003u + (u64)(value))

static u32 in[64], out[64], cells[4];

// The optimiser cannot know what this returns.
static u64 hide(u64 value) {
  volatile u64 hidden = value;
  return hidden;
}

OPAQUE u32 pure(u32 value) { return value * 2654435761u >> 7; }
OPAQUE u32 peek(const u32 *cell) { return *cell + 1; }
OPAQUE void poke(u32 *cell, u32 value) { *cell ^= value + 1; }

OPAQUE u64 digest(const void *object, u32 size) {
  u64 h = 1;
  for (u32 i = 0; i < size; i++)
    MIX(((const u8 *)object)[i]);
  return h;
}

OPAQUE void reset(void) {
  for (u32 i = 0; i < 64; i++) {
    in[i] = pure(i + 1);
    out[i] = cells[i & 3] = i;
  }
}

OPAQUE void show(u32 kernel, u64 result) {
  u64 memory = digest(out, sizeof out) ^ digest(cells, sizeof cells);
  printf("kernel%u %llx %llx\n", kernel, result, memory);
  reset();
}
