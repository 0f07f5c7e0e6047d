// What the programs of `memory` share: a struct, buffers that overlap it by
// every offset, and pages on which it may not be written or read.

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define OPAQUE __attribute__((noinline))
#define HARNESS __attribute__((noinline, optnone))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef u16 __attribute__((may_alias, aligned(1))) any16;
typedef u32 __attribute__((may_alias, aligned(1))) any32;

// Any bytes may be written over it: no field leads further than REACH.
struct state {
  u64 wide;
  u32 count, sum;
  u16 bits;
  u8 limit, at, mask, room, spare[2];
  u32 last;
};

// Nothing overlaps this one, though no pass can tell.
struct cursor {
  u8 *out, *in;
  u32 done;
};

struct report {
  u32 word[10];
};

// With this gate, no statement that is behind it runs.
enum { SHUT = 255, REACH = 1 << 15, NEAR = 256 };
enum Guard { NOTHING, STORES, ACCESSES };

#define PARAMETERS                                                             \
  struct state *s, struct cursor *c, u8 *p, u8 *q, const u8 *data, u32 n,      \
      u32 gate
typedef u32 Kernel(PARAMETERS);

static u64 hash;
static u32 seed;
static jmp_buf caller;
static u8 *arena, *guarded;
static size_t page;
u32 tally, *kept;

HARNESS void see(u64 value) { hash = (hash ^ value) * 1000003 + (hash >> 40); }
HARNESS u32 roll(void) { return (seed = seed * 1664525 + 1013904223) >> 16; }

HARNESS void look(const void *bytes, size_t size) {
  for (size_t at = 0; at + 4 <= size; at += 4)
    see(*(const any32 *)((const u8 *)bytes + at));
}

HARNESS void observe(const struct state *s) { look(s, 24); }
HARNESS void peek(void) { see(tally + (kept ? *kept : 0)); }
HARNESS _Noreturn void fail(u32 value) {
  see(value);
  peek();
  longjmp(caller, 1);
}

HARNESS void disturb(struct state *s, struct cursor *c) {
  observe(s);
  s->count += 3, s->wide ^= s->sum, s->at += 5, s->mask ^= 2, s->limit /= 2;
  c->out += 2, c->done *= 3, tally += 7;
}

// Takes the struct away, as `free` might. The gate that it returns says so.
HARNESS u32 retire(struct state *s) {
  if ((u8 *)s >= guarded)
    mprotect(guarded, page, PROT_NONE);
  return SHUT;
}

OPAQUE u32 weigh(const struct state *s) { return s->count + s->bits; }
OPAQUE u32 sum_up(const u32 *words) { return words[0] + 3 * words[9]; }

HARNESS void call(Kernel *kernel, struct state *s, int p, int q, u32 gate) {
  static u8 data[512];
  static struct cursor c;
  u8 *middle = arena + REACH;
  for (u32 at = 0, bits = roll(); at < 40; at++)
    data[at] = (u8)(bits = bits * 77 + 13 + (bits >> 9));
  c = (struct cursor){middle + q, middle + p, roll()};
  if (!setjmp(caller))
    see(kernel(s, &c, middle + p, middle + q, data, roll() % 40, gate));
  kept = 0;
  see(c.out - middle), see(c.in - middle), see(c.done), see(tally);
  look(middle - NEAR, 2 * NEAR);
}

HARNESS struct state *reset(u8 *place, size_t size) {
  struct state fresh = {roll(), roll(), roll(), (u16)roll()};
  fresh.limit = roll() % 40, fresh.at = roll() % 8, fresh.mask = roll() % 32;
  fresh.room = roll() % 64;
  return memcpy(place, &fresh, size);
}

HARNESS void drive(int number, Kernel *kernel, enum Guard guard) {
  if (!arena) {
    page = (size_t)sysconf(_SC_PAGESIZE);
    arena = mmap(0, 2 * REACH + 4 * page, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    guarded = arena + (2 * REACH / page + 1) * page;
    if (arena == MAP_FAILED || mprotect(guarded + page, page, PROT_NONE))
      abort();
  }
  hash = 0;
  for (int offset = -120; offset < 120; offset++) {
    int near = (int)(roll() % 120) - 60, far = roll() % 2 ? 9000 : -9000;
    int other = roll() % 4 ? far : near, is_p = roll() % 2;
    call(kernel, reset(arena + REACH, sizeof(struct state)),
         is_p ? offset : other, is_p ? other : offset, roll() % 200);
  }
  for (int round = 0; round < 12; round++) {
    size_t size = offsetof(struct state, last);
    call(kernel, reset(guarded, sizeof(struct state)), 0, 9, roll() % 200);
    mprotect(guarded, page, PROT_READ | PROT_WRITE);
    struct state *cut = reset(guarded + page - size, size);
    if (guard != NOTHING)
      mprotect(guarded, page, guard == STORES ? PROT_READ : PROT_NONE);
    call(kernel, cut, 0, 9, SHUT);
    mprotect(guarded, page, PROT_READ | PROT_WRITE);
  }
  printf("%d %llx\n", number, (unsigned long long)hash);
}
