// RUN: clang -O1 -g -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.source.ll
// RUN: %opt -passes='function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(loop-rotate,licm),my-versioning)' -pass-remarks=my-versioning -S %t.source.ll -o %t.ll 2> %t.remarks
// RUN: FileCheck %s --implicit-check-not=.c: < %t.remarks
// RUN: FileCheck %s --check-prefix=CODE < %t.ll
// RUN: lli %t.source.ll > %t.before && lli %t.ll | diff %t.before -

// A loop gets a version for each outcome of a condition that it cannot change.

int printf(const char *, ...);

// CODE-LABEL: define {{.*}} @remapped(
// CODE: [[IS_NULL:%.*]] = icmp eq ptr %2, null
// CODE: br i1 [[IS_NULL]]
// CODE-NOT: br i1 [[IS_NULL]]
// CODE: {{^}}}
unsigned remapped(const unsigned char *in, int n, const unsigned char *map) {
  unsigned sum = 0;
  for (int i = 0; i < n; i++) {
    unsigned char value = in[i];
    // CHECK: unswitch.c:[[@LINE+1]]:{{.*}} a condition is tested once
    if (map)
      value = map[value & 3];
    sum = sum * 3 + value;
  }
  return sum;
}

void in_part(const unsigned char *in, int n, int loud) {
  for (int i = 0; i < n; i++)
    // CHECK: unswitch.c:[[@LINE+1]]:{{.*}} a condition is tested once
    if (in[i] > 'c' && loud)
      printf("%d\n", i);
}

__attribute__((minsize)) void small(const unsigned char *in, int n, int loud) {
  for (int i = 0; i < n; i++)
    if (loud)
      printf("%d\n", in[i]);
}

#define MIX(x) x = (x ^ x >> 7) * 31 + 1
#define MIX8(x) MIX(x), MIX(x), MIX(x), MIX(x), MIX(x), MIX(x), MIX(x), MIX(x)

unsigned mostly_other_work(int n, int loud) {
  unsigned hash = n;
  for (int i = 0; i < n; i++) {
    MIX8(hash), MIX8(hash), MIX8(hash);
    if (loud)
      printf("%u\n", hash);
  }
  return hash;
}

int main(void) {
  const unsigned char *text = (const unsigned char *)"abcdef";
  for (int n = 0; n < 12; n++) {
    printf("%u %u\n", remapped(text, n / 2, n % 2 ? text : 0), mostly_other_work(n / 2, n % 2));
    in_part(text, n / 2, n % 2);
    small(text, n / 2, n % 2);
  }
}
