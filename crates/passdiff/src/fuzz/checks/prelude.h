// What every program of `checks` starts with. It is both C and C++.

#ifdef __cplusplus
extern "C" {
#endif
int printf(const char *, ...);
__attribute__((returns_twice)) int _setjmp(void *);
__attribute__((noreturn)) void _longjmp(void *, int);
#ifdef __cplusplus
}
#endif

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long u64;
typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long i64;

#define OPAQUE __attribute__((noinline))
#define HARNESS __attribute__((noinline, optnone))

// The hash of all effects. Its type is that of no length, so a store to it
// changes none.
unsigned long long trace;
volatile u32 fuel;
// Lengths in memory, and what pointers walk over.
u8 cells8[4], pool8[256];
u16 cells16[4], pool16[256];
u32 cells32[4], pool32[256];
u64 cells64[4], pool64[256];

enum Ending { RETURNED, FAILED, GAVE_UP };
static enum Ending ending;
// How far apart the operands of the last failed check were.
static u64 miss;

#define SEE(x) (trace = trace * 1000003 + (u64)(x) + 1)

#ifdef __cplusplus
#define CALLS 500
#define ATTEMPT(call)                                                          \
  try {                                                                        \
    call;                                                                      \
  } catch (Ending) {                                                           \
  }
#define LEAVE(how) throw ending = how
#define GUARD(name, watched)                                                   \
  Guard<__typeof__(watched)> name { watched }
template <class T> struct Guard {
  const T &watched;
  __attribute__((always_inline)) ~Guard() { SEE(watched); }
};
#else
#define CALLS 2000
#define ATTEMPT(call)                                                          \
  if (!_setjmp(landing))                                                       \
  call
#define LEAVE(how) ending = how, _longjmp(landing, 1)
#define GUARD(name, watched)
static u64 landing[64] __attribute__((aligned(16)));
#endif

HARNESS
__attribute__((noreturn, cold)) void fail(u32 check, u64 left, u64 right) {
  SEE(check), SEE(left), SEE(right);
  miss = left - right;
  LEAVE(FAILED);
}

HARNESS __attribute__((noreturn, cold)) void give_up(void) { LEAVE(GAVE_UP); }

HARNESS void note(u64 value) { SEE(value); }

HARNESS void grow(void *capacity) { SEE(*(u8 *)capacity += 3); }

#define CHECK(holds, check, left, right)                                       \
  if (!(holds))                                                                \
  fail(check, left, right)

// A kernel has the type T, which is U or S, and wraps around in W. Its ROLE is
// one of these.
enum Role { FUELLED, REHEARSAL, REHEARSED };

#define TICK                                                                   \
  if (ROLE != REHEARSED && !fuel--)                                            \
  give_up()

#define ADD(x, y) ((T)((W)(x) + (W)(y)))
#define SUB(x, y) ((T)((W)(x) - (W)(y)))
#define MUL(x, y) ((T)((W)(x) * (W)(y)))
#define MIN(x, y) ((T)__builtin_elementwise_min((T)(x), (T)(y)))
#define MAX(x, y) ((T)__builtin_elementwise_max((T)(x), (T)(y)))
#define GREATEST ((T)((T) - 1 < 0 ? (U) - 1 >> 1 : (U) - 1))

// Arithmetic that the optimiser may take not to overflow, since the rehearsal
// has given up if so.
#define EXACT(name, symbol, x, y)                                              \
  (ROLE == REHEARSED && (T) - 1 < 0 && sizeof(T) >= 4                          \
       ? (T)((T)(x)symbol(T)(y))                                               \
       : ({                                                                    \
           T exact;                                                            \
           if (__builtin_##name##_overflow((T)(x), (T)(y), &exact))            \
             ROLE == REHEARSED ? __builtin_unreachable() : give_up();          \
           exact;                                                              \
         }))
#define EXACT_ADD(x, y) EXACT(add, +, x, y)
#define EXACT_SUB(x, y) EXACT(sub, -, x, y)
#define EXACT_MUL(x, y) EXACT(mul, *, x, y)
#define MOVE(pointer, by)                                                      \
  (ROLE != REHEARSED && (u64)((pointer) - pool) + (u64)(by) > 256 ? give_up()  \
                                                                  : (void)0,   \
   (pointer) + (by))

// The arguments a, b, n, m, k, s, w and z, and what decides the pointer q.
static u64 args[9], seed;

HARNESS static u64 roll(u64 sides) {
  seed = seed * 6364136223846793005 + 1442695040888963407;
  return (seed >> 33) % sides;
}

HARNESS static u64 edge(u32 bits) {
  u64 half = (u64)1 << ((roll(8) ? bits : 8 << roll(4)) - 1);
  return roll(8) ? half * roll(4) - half : seed;
}

// Small numbers, of which some are then moved to the end of a type.
HARNESS static void draw_args(u32 bits) {
  u64 base = edge(bits), moved = roll(3) ? roll(256) & ~32 : 0,
      spread = 3 << roll(4);
  for (int at = 0; at < 9; at++) {
    args[at] = at == 5 ? roll(4) : at % 4 ? roll(spread) : roll(spread) / 2;
    if (moved >> at & 1)
      args[at] += base - spread + roll(2) * roll(spread);
    else if (moved && !roll(6))
      args[at] = edge(bits) + roll(5) - 2;
  }
  // A step that goes backwards.
  if (!roll(6))
    args[5] = -args[5];
}

// Moves one argument, often by just so much that the check which has failed may
// pass.
HARNESS static void nudge_args(u32 bits) {
  u64 *arg = &args[roll(9)], near = roll(3) - 1, way = roll(8);
  if (way < 3 && ending == FAILED)
    *arg += (way ? miss : -miss) + near;
  else if (way == 3)
    *arg = args[roll(8)] + near;
  else if (way == 4)
    *arg = edge(bits) + near;
  else
    *arg += near | 1;
}

HARNESS static void attempt(void (*call)(void)) {
  for (int at = 0; at < 4; at++)
    cells8[at] = cells16[at] = cells32[at] = cells64[at] =
        args[2 + at % 2] + at / 2;
  ending = RETURNED;
  ATTEMPT(call());
  SEE(cells8[0] + cells16[0] + cells32[0] + cells64[0]);
}

HARNESS static void drive(u32 kernel, u32 bits, void (*rehearsal)(void),
                          void (*call)(void)) {
  u32 endings[3] = {0};
  for (int calls = 0; calls < CALLS; calls++) {
    calls &&roll(ending == GAVE_UP ? 2 : 5) ? nudge_args(bits)
                                            : draw_args(bits);
    // Enough for a narrow counter to go all the way round.
    fuel = bits == 8 && !roll(4) ? 300 : 40;
    if (rehearsal) {
      // Kernels branch on the trace, so both must start from the same.
      u64 before = trace;
      attempt(rehearsal);
      trace = before;
    }
    if (!rehearsal || ending != GAVE_UP)
      attempt(call);
    endings[ending]++;
  }
  printf("kernel%u: %u returned, %u failed, %u gave up, %llx\n", kernel,
         endings[RETURNED], endings[FAILED], endings[GAVE_UP], trace);
  trace = 0;
}

#define ARGS(cells)                                                            \
  args[0], args[1], args[2], args[3], args[4], args[5], args[6], args[7],      \
      cells, args[8] % 3 ? cells + args[8] % 3 - 1 : 0
