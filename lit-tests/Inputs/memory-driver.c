// Calls each of CASES with a struct, a buffer at every distance from it, and
// several counts. It prints a hash of all memory, and of what was seen of it.

#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>

typedef void Case(void *fields, void *buffer, uint64_t count);
#define CASE(name) Case name;
CASES
#undef CASE

static jmp_buf caller;
static uint64_t hash;
static _Alignas(8) uint8_t memory[4096];

void look(const uint8_t *bytes, uint64_t size) {
  for (uint64_t at = 0; at < size; at++)
    hash = hash * 1000003 + bytes[at] + 1;
}

void disturb(uint8_t *fields) {
  look(fields, 16);
  fields[0] += 3;
  fields[4] ^= 1;
}

_Noreturn void fail(void) { longjmp(caller, 1); }

static void call(Case *function, int distance, uint64_t count) {
  for (unsigned at = 0; at < sizeof memory; at++)
    memory[at] = (uint8_t)((at * 37 + count) % 23);
  if (!setjmp(caller))
    function(memory + 2048, memory + 2048 + distance, count);
  look(memory, sizeof memory);
}

static void run(const char *name, Case *function) {
  static const uint64_t counts[] = {1, 2, 3, 8, 21};
  hash = 0;
  for (int distance = -100; distance < 100; distance++)
    for (unsigned at = 0; at < sizeof counts / sizeof *counts; at++)
      call(function, distance, counts[at]);
  printf("%s %llx\n", name, (unsigned long long)hash);
}

int main(void) {
#define CASE(name) run(#name, name);
  CASES
}
