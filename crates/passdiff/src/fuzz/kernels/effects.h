
// What the programs of `effects` add.

#define LOOSE __attribute__((may_alias, aligned(1)))
typedef u16 LOOSE loose_u16;
typedef i16 LOOSE loose_i16;
typedef u32 LOOSE loose_u32;
typedef u64 LOOSE loose_u64;

struct wide {
  u32 word[8];
};

OPAQUE u64 inspect(const u32 *local, const u32 *spare, u32 kept) {
  return digest(out + 6, 64) + digest(local, 64) * 3 + digest(spare, 32) * 5 +
         kept;
}

OPAQUE u32 *same(u32 *cell) { return cell; }
OPAQUE u32 spoil(struct wide copy) {
  return poke(copy.word + 1, 5), copy.word[1];
}

static u32 sum_of(u32 count, ...) {
  __builtin_va_list values;
  __builtin_va_start(values, count);
  u32 sum = 0;
  while (count--)
    sum = sum * 3 + __builtin_va_arg(values, u32);
  __builtin_va_end(values);
  return sum;
}

static volatile u32 port;
static u64 volatile_trace;

// passdiff calls this before each volatile access. The optimiser does not know
// that, so the trace is read only once `main` has ended.
__attribute__((nodebug)) void passdiff_on_volatile(int is_store) {
  volatile_trace = volatile_trace * 1000003u + 1 + is_store;
}

__attribute__((destructor)) static void show_volatile_trace(void) {
  printf("volatile accesses %llx\n", volatile_trace);
}
