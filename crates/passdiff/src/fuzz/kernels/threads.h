
// What the programs of `threads` add: a partner that changes memory whenever it
// is handed over. Only one of the two threads runs at a time, so the result is
// always the same.

#include <pthread.h>
#include <unistd.h>

struct parcel {
  u32 slot[8];
};

struct parcel shared = {{1, 2, 3, 4, 5, 6, 7, 8}}, *lent = &shared;
u32 word, partners_turn;

static void *change(void *unused) {
  word = word * 3 + lent->slot[word & 7] + 1;
  for (u32 i = 0; i < 8; i++)
    lent->slot[i] += word | 1;
  return unused;
}

static void *partner(void *unused) {
  for (;;) {
    while (!__atomic_load_n(&partners_turn, __ATOMIC_ACQUIRE))
      usleep(20);
    change(unused);
    __atomic_store_n(&partners_turn, 0, __ATOMIC_RELEASE);
  }
}

__attribute__((constructor)) static void start_partner(void) {
  pthread_t thread;
  if (pthread_create(&thread, 0, partner, 0))
    __builtin_abort();
}

#define BY_ORDER(turn, give, take)                                             \
  do {                                                                         \
    __atomic_store_n(turn, 1, give);                                           \
    while (__atomic_load_n(turn, take)) {                                      \
    }                                                                          \
  } while (0)

#define BY_FENCES()                                                            \
  do {                                                                         \
    __atomic_thread_fence(__ATOMIC_RELEASE);                                   \
    BY_ORDER(&partners_turn, __ATOMIC_RELAXED, __ATOMIC_RELAXED);              \
    __atomic_thread_fence(__ATOMIC_ACQUIRE);                                   \
  } while (0)

#define BY_UPDATES()                                                           \
  do {                                                                         \
    __atomic_fetch_add(&partners_turn, 1, __ATOMIC_RELEASE);                   \
    while (!__sync_bool_compare_and_swap(&partners_turn, 0, 0)) {              \
    }                                                                          \
  } while (0)

OPAQUE void by_call(void) {
  BY_ORDER(&partners_turn, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}
OPAQUE void by_argument(u32 *turn) {
  BY_ORDER(turn, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

static void by_joining(void) {
  pthread_t thread;
  if (pthread_create(&thread, 0, change, 0) || pthread_join(thread, 0))
    __builtin_abort();
}
