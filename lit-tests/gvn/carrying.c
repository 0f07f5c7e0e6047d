// RUN: clang -O2 -Xclang -disable-llvm-passes -fno-math-errno -fno-discard-value-names -emit-llvm \
// RUN:   -c %s -o - | opt -passes='sroa,simplifycfg,instcombine<no-verify-fixpoint>' \
// RUN:   | opt -passes='function(loop(loop-rotate,indvars),simplifycfg)' -o %t.bc
// RUN: %opt -passes=my-newgvn-pre -S %t.bc -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: lli %t.bc
// RUN: lli %t.ll

// What an earlier iteration has computed is kept, if that costs less than to compute it again.
// `for.body:` begins each loop.

typedef unsigned u32;
#define SHADE(x) (((x) * 77 + 128) >> 3 ^ 5)

// CHECK-LABEL: @two_back(
// CHECK-COUNT-2: lshr
// CHECK: for.body:
// CHECK: lshr
// CHECK-NOT: lshr
u32 two_back(const u32 *a, long n) {
  u32 sum = 0;
  for (long i = 0; i < n; i++)
    sum = sum * 3 + (SHADE(a[i + 2]) - SHADE(a[i]));
  return sum;
}

// CHECK-LABEL: @too_far_back(
// CHECK: for.body:
// CHECK-COUNT-2: lshr
u32 too_far_back(const u32 *a, long n) {
  u32 sum = 0;
  for (long i = 0; i < n; i++)
    sum = sum * 3 + (SHADE(a[i + 4]) - SHADE(a[i]));
  return sum;
}

// Unless the first iteration reads a[2], nothing says that a[1] exists.
// CHECK-LABEL: @not_sure_to_look_ahead(
// CHECK-NOT: load
// CHECK: for.body:
// CHECK-COUNT-2: lshr
u32 not_sure_to_look_ahead(const u32 *a, long n) {
  u32 sum = 0;
  for (long i = 0; i < n; i++) {
    u32 here = SHADE(a[i]);
    if (here == 0)
      break;
    sum = sum * 3 + (SHADE(a[i + 2]) - here);
  }
  return sum;
}

// One load is cheaper than three moves.
// CHECK-LABEL: @stored_three_back(
// CHECK: for.body:
// CHECK: load
void stored_three_back(u32 *a, long n) {
  for (long i = 0; i < n; i++)
    a[i + 3] = a[i] * 5 + 1;
}

// CHECK-LABEL: @overwritten_meanwhile(
// CHECK: for.body:
// CHECK: load
void overwritten_meanwhile(u32 *a, u32 *other, long n) {
  for (long i = 0; i < n; i++) {
    a[i + 2] = a[i] * 5 + 1;
    *other = 0;
  }
}

// A load costs less than the moves of a row of phis.
// CHECK-LABEL: @only_loaded(
// CHECK: for.body:
// CHECK-COUNT-2: load
u32 only_loaded(const u32 *a, long n) {
  u32 sum = 0;
  for (long i = 0; i < n; i++)
    sum = sum * a[i + 2] + a[i];
  return sum;
}

__attribute__((const)) u32 costly(u32);

// One slow operation is enough.
// CHECK-LABEL: @pure_call(
// CHECK: @costly
// CHECK: for.body:
// CHECK: @costly
// CHECK-NOT: @costly
// CHECK: ret i32
u32 pure_call(const u32 *a, long n) {
  u32 sum = 0;
  for (long i = 0; i < n; i++)
    sum = sum * 3 + (costly(a[i + 1]) - costly(a[i]));
  return sum;
}

// CHECK-LABEL: @of_the_counter(
// CHECK: for.body:
// CHECK: udiv
// CHECK-NOT: udiv
u32 of_the_counter(u32 start, u32 end) {
  u32 sum = 0;
  for (u32 i = start; i != end; i++)
    sum = sum * 3 + ((i + 1) / 7 ^ i / 7);
  return sum;
}

// The loop passes can follow this one as it is.
// CHECK-LABEL: @polynomial(
// CHECK: for.body:
// CHECK-COUNT-2: mul {{.*}}, 77
u32 polynomial(u32 start, u32 end) {
  u32 sum = 0;
  for (u32 i = start; i != end; i++)
    sum += (i + 1) * (i + 1) * 77 ^ i * i * 77;
  return sum;
}

// Each level uses the one below twice, and is copied once.
#define STIR(x) x ^= x >> 5, x *= 9
// CHECK-LABEL: @shared_parts(
// CHECK-COUNT-3: lshr
// CHECK-NOT: lshr
// CHECK: for.body:
// CHECK-COUNT-3: lshr
// CHECK-NOT: lshr
u32 shared_parts(const u32 *a, long n) {
  u32 sum = 0;
  for (long i = 0; i < n; i++) {
    u32 x = a[i], y = a[i + 1];
    STIR(x), STIR(x), STIR(x), STIR(y), STIR(y), STIR(y);
    sum = sum * 3 + (x | y);
  }
  return sum;
}

// CHECK-LABEL: @rarely_overwritten(
// CHECK: for.body:
// CHECK-NOT: lshr
// CHECK: if.then:
// CHECK: lshr
u32 rarely_overwritten(const u32 *a, u32 *setting, u32 *other, long n) {
  u32 sum = 0;
  for (long i = 0; i < n; i++) {
    sum = sum * 3 + SHADE(*setting);
    if (a[i] == 4)
      *other += 100;
  }
  return sum;
}

// The call may free the setting, and no later iteration need read it.
void (*volatile hook)(u32 *);
// CHECK-LABEL: @maybe_freed(
// CHECK: for.body:
// CHECK: lshr
// CHECK: if.then:
// CHECK-NOT: lshr
// CHECK: ret
u32 maybe_freed(const u32 *a, u32 *setting, long n) {
  u32 sum = 0;
  for (long i = 0; i < n; i++) {
    sum = sum * 3 + SHADE(*setting);
    if (a[i] == 4)
      hook(setting);
  }
  return sum;
}

u32 costly(u32 x) { return x * x + 1; }
void bump(u32 *cell) { *cell += 100; }

int main(void) {
  u32 a[] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3}, b[] = {1, 2, 3, 0, 0, 0, 0}, c[] = {1, 2, 0, 0, 0, 0};
  u32 setting = 7;
  hook = bump;
  stored_three_back(b, 4);
  overwritten_meanwhile(c, &c[3], 4);
  u32 got[] = {two_back(a, 8), two_back(a + 7, 1), too_far_back(a, 6), not_sure_to_look_ahead(a, 8),
               b[6], c[5], only_loaded(a, 8), pure_call(a, 9), of_the_counter(5, 16),
               polynomial(5, 9), shared_parts(a, 9), rarely_overwritten(a, &setting, &setting, 6),
               maybe_freed(a, &setting, 6)};
  u32 wanted[] = {31009, 4294967261, 12578, 31009, 31, 1, 39657, 4294945206,
                  19710, 15060, 29372504, 43706, 391209};
  return __builtin_memcmp(got, wanted, sizeof got) != 0;
}
