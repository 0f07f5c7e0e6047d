// A copy is read after a call that hands its original to another thread.
// RUN: clang -fpass-plugin=%plugin -O2 -pthread %s -o %t
// RUN: %t | FileCheck %s
// CHECK: {{^}}1{{$}}
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
struct table { int slot[8]; };
struct table shared = {{1, 1, 1, 1, 1, 1, 1, 1}};
atomic_int turn; // 0: the reader owns `shared`; 1: the writer does; 2: the writer has finished

// Hands `shared` over, and waits. Inferred: memory(argmem: readwrite), without nosync.
__attribute__((noinline)) void hand_over(atomic_int *t) {
  atomic_store(t, 1);
  while (atomic_load(t) != 2) {}
}
__attribute__((noinline)) int snapshot(int i) {
  struct table copy = shared; // while we own it
  hand_over(&turn);
  return copy.slot[i];
}
static void *writer(void *unused) {
  while (atomic_load(&turn) != 1) {}
  for (int i = 0; i < 8; i++) shared.slot[i] = 2;
  atomic_store(&turn, 2);
  return 0;
}
int main(int argc, char **argv) {
  pthread_t t;
  pthread_create(&t, 0, writer, 0);
  printf("%d\n", snapshot(argc));
  pthread_join(t, 0);
}
