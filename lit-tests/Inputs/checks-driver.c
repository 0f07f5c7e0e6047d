// Calls each of CASES with every first argument and with edge values for the
// others, and prints a hash of all that it notes and of how it fails.

#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>

#define CASE(name) void name(uint8_t, uint8_t, uint8_t);
CASES
#undef CASE

static jmp_buf caller;
static uint64_t hash;
static int fuel;

_Noreturn void fail(uint8_t check, uint8_t value) {
  hash = hash * 1000003 + 65536 + check * 256 + value;
  longjmp(caller, 1);
}

void note(uint8_t value) {
  hash = hash * 1000003 + value + 1;
  if (--fuel == 0)
    longjmp(caller, 1);
}

static void call(void (*function)(uint8_t, uint8_t, uint8_t), int a, int b,
                 int c) {
  fuel = 600;
  if (!setjmp(caller))
    function(a, b, c);
}

static void run(const char *name, void (*function)(uint8_t, uint8_t, uint8_t)) {
  static const uint8_t edges[] = {0, 1, 2, 3, 7, 100, 127, 128, 253, 254, 255};
  hash = 0;
  for (int a = 0; a < 256; a++)
    for (unsigned b = 0; b < sizeof edges; b++)
      for (unsigned c = 0; c < sizeof edges; c++)
        call(function, a, edges[b], edges[c]);
  printf("%s %llx\n", name, (unsigned long long)hash);
}

int main(void) {
#define CASE(name) run(#name, name);
  CASES
}
