// Where __builtin_constant_p is folded to true, the operand of the asm must be a constant too.
// REQUIRES: x86-64
// RUN: clang -fpass-plugin=%plugin -O2 -c %s -o %t
static inline unsigned rotate(unsigned x, unsigned n) {
  if (__builtin_constant_p(n))
    __asm__("roll %1, %0" : "+r"(x) : "i"(n));
  else
    __asm__("roll %b1, %0" : "+r"(x) : "c"(n));
  return x;
}
unsigned on_sunday(unsigned x, unsigned n) { return n > 5 ? rotate(x, n) : x; }
unsigned f(unsigned x, unsigned day) { return on_sunday(x, day % 7); }
