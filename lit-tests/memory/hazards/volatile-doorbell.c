// RUN: clang -O2 -fpass-plugin=%plugin %early -mllvm -my-verify %s -o %t
// RUN: %t | FileCheck %s --match-full-lines
// CHECK: 126

// A volatile store has a handler read the local, so the store to that must have been made.

#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
long *volatile request;
volatile int *bell;
static void device(int s) {
  printf("%ld\n", *request);
  fflush(stdout);
  _exit(0);
}
__attribute__((noinline)) void look(long *p) { printf("look %ld\n", *p); }
__attribute__((noinline)) void send(long n, int a, int b) {
  long d;
  request = &d;
  if (a) {
    d = n * 3;
    if (b) {
      look(&d);
      return;
    }
  }
  *bell = 1;
}
int main(int c, char **v) {
  bell = mmap(0, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  signal(SIGSEGV, device);
  send(41 + c, c, c > 5);
}
