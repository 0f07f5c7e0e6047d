// RUN: clang -O1 -g -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.source.ll
// RUN: %opt -passes='function(sroa,early-cse,simplifycfg),my-ipconstprop' -pass-remarks=my-ipconstprop -S %t.source.ll -o %t.ll 2> %t.remarks
// RUN: grep 'a copy of' %t.remarks | FileCheck %s --implicit-check-not=.c:
// RUN: FileCheck %s --check-prefix=CODE < %t.ll
// RUN: lli %t.source.ll > %t.before && lli %t.ll | diff %t.before -
// RUN: %opt -passes='function(sroa),my-ipconstprop<no-func-spec>' -S %t.source.ll | not grep specialized
// RUN: llvm-cxxfilt _ZL4greyPhi.specialized.1 | grep -F 'grey(unsigned char*, int)'

// A function is copied for the constants that make its loops much cheaper, and for no others.

// CODE-DAG: define internal {{.*}} @grey.specialized.1({{.*}} !dbg ![[FIRST:[0-9]+]]
// CODE-DAG: ![[FIRST]] = distinct !DISubprogram(name: "grey"
// CODE-DAG: udiv i32 %{{.*}}, 3
// CODE-DAG: call i32 @ascending(

int printf(const char *, ...);
#define CALLED __attribute__((noinline))

CALLED static unsigned grey(const unsigned char *in, int n, unsigned channels) {
  unsigned all = 0;
  for (int i = 0; i < n; i++) {
    unsigned total = 0;
    for (unsigned c = 0; c < channels; c++)
      total += *in++;
    all += total / channels;
  }
  return all;
}

static int ascending(int a, int b) { return a < b; }
static int descending(int a, int b) { return a > b; }

CALLED static int best(const unsigned char *in, int n, int (*before)(int, int)) {
  if (n == 1)
    return *in;
  // CHECK-DAG: specialise.c:[[@LINE+2]]:{{.*}} a copy of @best for @ascending as argument 3
  // CHECK-DAG: specialise.c:[[@LINE+1]]:{{.*}} a copy of @best for @descending as argument 3
  int rest = best(in + 1, n - 1, before);
  return before(*in, rest) ? *in : rest;
}

CALLED static unsigned gains_nothing(const unsigned char *in, int n, unsigned start) {
  for (int i = 0; i < n; i++)
    start = start * 31 + in[i];
  return start;
}

#define DIVIDES(name)                                                                              \
  unsigned name(const unsigned char *in, int n, unsigned by) {                                     \
    unsigned all = 0;                                                                              \
    for (int i = 0; i < n; i++)                                                                    \
      all += in[i] / by;                                                                           \
    return all;                                                                                    \
  }
CALLED __attribute__((weak)) DIVIDES(replaceable)
CALLED __attribute__((minsize)) DIVIDES(small)
CALLED DIVIDES(seldom)

__attribute__((cold)) void complain(const unsigned char *in, int n) { printf("%u\n", seldom(in, n, 3)); }

void run(const unsigned char *in, int n) {
  // CHECK-DAG: specialise.c:[[@LINE+1]]:{{.*}} a copy of @grey for 3 as argument 3
  printf("%u\n", grey(in, n, 3));
  // CHECK-DAG: specialise.c:[[@LINE+1]]:{{.*}} a copy of @grey for 4 as argument 3
  printf("%u\n", grey(in, n, 4));
  printf("%u\n", grey(in, n / 4, n));
  // CHECK-DAG: specialise.c:[[@LINE+2]]:{{.*}} a copy of @best for @ascending as argument 3
  // CHECK-DAG: specialise.c:[[@LINE+1]]:{{.*}} a copy of @best for @descending as argument 3
  printf("%d %d\n", best(in, n, ascending), best(in, n, descending));
  printf("%u %u\n", gains_nothing(in, n, 1), gains_nothing(in, n, 2));
  printf("%u %u\n", replaceable(in, n, 3), small(in, n, 3));
  complain(in, n);
}

int main(void) { run((const unsigned char *)"the quick brown fox jumps over the lazy dog", 9); }
