// Usage: faults SANITIZER. Misuses a kernel in a way that this sanitizer finds.

#include "program/program.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH = 100 };

static uint32_t out[LENGTH], values[LENGTH + 1];

// The last trip of the split loop's second part reads past the tail.
static void overflow(void) {
  splice(out, values, calloc(59, sizeof(uint32_t)), 40, LENGTH);
}

static void use_uninitialised(void) {
  if (total(malloc(LENGTH), LENGTH) == 42)
    abort();
}

// A relaxed flag puts the threads in turn, but does not synchronise them.
static atomic_bool other_is_done;

static void *other_thread(void *unused) {
  running_sums(values, LENGTH);
  atomic_store_explicit(&other_is_done, 1, memory_order_relaxed);
  return unused;
}

static void race(void) {
  pthread_t other;
  pthread_create(&other, NULL, other_thread, NULL);
  while (!atomic_load_explicit(&other_is_done, memory_order_relaxed))
    continue;
  running_sums(values, LENGTH);
  pthread_join(other, NULL);
}

static void misalign(void) {
  running_sums((uint32_t *)((char *)values + 1), LENGTH);
}

int main(int argc, char **argv) {
  if (strcmp(argv[1], "address") == 0)
    overflow();
  if (strcmp(argv[1], "memory") == 0)
    use_uninitialised();
  if (strcmp(argv[1], "thread") == 0)
    race();
  if (strcmp(argv[1], "undefined") == 0)
    misalign();
  return 0;
}
