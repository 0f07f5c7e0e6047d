// RUN: clang -O1 -g -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.source.ll
// RUN: %opt -passes='function(sroa,early-cse,simplifycfg),my-ipconstprop' -pass-remarks=my-ipconstprop -S %t.source.ll -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.ll
// RUN: lli %t.source.ll > %t.before && lli %t.ll | diff %t.before -

// What ipsccp cannot do: fields, known bits and relations. A call of `gone` must go, and one of
// `stays` must not.

// CHECK-NOT: call void @gone
// CHECK-COUNT-8: call void @stays
// CHECK-NOT: call void @gone

int printf(const char *, ...);
void gone(int line) { printf("gone %d\n", line); }
void stays(int line) { printf("stays %d\n", line); }
#define NEVER(condition) if (condition) gone(__LINE__)
#define MAYBE(condition) if (condition) stays(__LINE__)

struct options {
  int width, verbose, calls;
};
static struct options narrow = {4, 0, 0}, wide = {8, 0, 0}, wiped = {1, 1, 1}, indexed;

static void count(struct options *o) { o->calls++; }

static void fields(struct options *o) {
  count(o);
  NEVER(o->verbose);
  NEVER(o->width > 8);
  MAYBE(o->width == 8);
  MAYBE(o->calls == 2);
}

static void local_fields(const struct options *o) { NEVER(o->width != 3); }

static void overwritten(struct options *o, int *any, unsigned n) {
  MAYBE(o->width == 0);
  MAYBE(indexed.verbose);
  __builtin_memset(o, 0, sizeof *o);
  any[n % 3] = 1;
}

static void bits(unsigned length, unsigned half) {
  NEVER(length & 7);
  NEVER((length + 16) % 8);
  MAYBE(half & 4);
}

static void checked(unsigned long index, unsigned long length) { NEVER(index >= length); }
static void hands_on(unsigned long index, unsigned long length) { checked(index, length); }
static void nearly_checked(unsigned long index, unsigned long length) { MAYBE(index >= length); }

static void later(int a, int b) { MAYBE(a >= b); }

static int clamp(int value, int limit) { return value < limit ? value : limit; }

void run(unsigned n, unsigned m) {
  struct options local;
  local.width = 3;
  local_fields(&local);
  fields(&narrow);
  fields(&wide);
  overwritten(&wiped, &indexed.width, n);
  bits(n * 8, n * 8);
  bits(m << 4, m * 4);
  if (n < m) {
    hands_on(n, m);
    nearly_checked(n, m);
  }
  if (n <= m)
    nearly_checked(n, m);
  later(n, m);
  int clamped = clamp(n, m);
  NEVER(clamped > (int)m);
  MAYBE(clamped == (int)m);
}

int main(void) {
  for (unsigned n = 0; n < 9; n++)
    run(n % 3, n / 3);
}
