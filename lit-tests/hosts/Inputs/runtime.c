// All that the program needs of a C library, on Linux: an entry point and
// putchar.

#if defined(__aarch64__)
enum { WRITE = 64, EXIT = 93 };
static long system_call(long number, long a, long b, long c) {
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = a,
                   x1 __asm__("x1") = b, x2 __asm__("x2") = c;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
  return x0;
}
#elif defined(__i386__)
enum { WRITE = 4, EXIT = 1 };
static long system_call(long number, long a, long b, long c) {
  __asm__ volatile("int $128"
                   : "+a"(number)
                   : "b"(a), "c"(b), "d"(c)
                   : "memory");
  return number;
}
#elif defined(__s390x__)
enum { WRITE = 4, EXIT = 1 };
static long system_call(long number, long a, long b, long c) {
  register long r1 __asm__("r1") = number, r2 __asm__("r2") = a,
                   r3 __asm__("r3") = b, r4 __asm__("r4") = c;
  __asm__ volatile("svc 0" : "+r"(r2) : "r"(r1), "r"(r3), "r"(r4) : "memory");
  return r2;
}
#endif

int putchar(int character) {
  char byte = (char)character;
  system_call(WRITE, 1, (long)&byte, 1);
  return character;
}

// The compiler calls it to clear an array.
void *memset(void *start, int byte, __SIZE_TYPE__ size) {
  for (volatile char *at = start; size > 0; size--)
    *at++ = (char)byte;
  return start;
}

int main(void);

// The kernel enters here with no caller, and so with no frame as the ABI has
// it.
#if defined(__i386__)
__asm__(".globl _start; _start: call run");
#elif defined(__s390x__)
__asm__(".globl _start; _start: aghi %r15, -160; jg run");
#else
__asm__(".globl _start; _start: b run");
#endif

void run(void) { system_call(EXIT, main(), 0, 0); }
