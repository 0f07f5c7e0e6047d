// REQUIRES: x86-64
// RUN: clang -O1 -fno-discard-value-names -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.source.ll
// RUN: %opt -passes='function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(loop-rotate,licm),my-lowering)' -pass-remarks=my-lowering -S %t.source.ll -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.ll
// RUN: lli %t.source.ll > %t.before && lli %t.ll | diff %t.before -

// What licm has hoisted comes back into a loop, if there are too few registers for it.

int printf(const char *, ...);

struct machine {
  unsigned first, word[20], every;
};

#define ARM(n)                                                                                     \
  case n:                                                                                          \
    m->word[n] += *code;                                                                           \
    printf("%u\n", m->word[n]);                                                                    \
    break;
#define ARMS(n) ARM(n) ARM(n + 1) ARM(n + 2) ARM(n + 3) ARM(n + 4)

// The offsets become parts of addresses. The product is needed in every trip, and stays.
// CHECK-LABEL: define {{.*}} @crowded(
// CHECK-NOT: getelementptr
// CHECK: mul i32 %scale, 7
// CHECK-NOT: getelementptr {{.*}} %m,
// CHECK: switch
// CHECK: getelementptr {{.*}} %m,
void crowded(struct machine *m, const unsigned char *code, unsigned scale) {
  for (; *code; code++) {
    printf("%u\n", scale * 7);
    switch (*code % 20) { ARMS(0) ARMS(5) ARMS(10) ARMS(15) }
  }
}

// CHECK-LABEL: define {{.*}} @roomy(
// CHECK: getelementptr {{.*}} %m,
// CHECK: switch
// CHECK-NOT: getelementptr {{.*}} %m,
// CHECK: {{^}}}
void roomy(struct machine *m, const unsigned char *code) {
  for (; *code; code++)
    switch (*code % 20) { ARMS(0) }
}

int main(void) {
  static struct machine m;
  const unsigned char *code = (const unsigned char *)"pack my box with five dozen liquor jugs";
  crowded(&m, code, 3);
  roomy(&m, code);
}
