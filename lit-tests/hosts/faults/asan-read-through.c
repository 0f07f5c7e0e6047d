// An overflow of a copy is still reported, though its original is larger.
// RUN: clang -fpass-plugin=%plugin -O2 -fsanitize=address %s -o %t
// RUN: not %t 2>&1 | FileCheck %s
// CHECK: stack-buffer-overflow
#include <stdio.h>
#include <string.h>
char packet[100];
__attribute__((noinline)) int field(const char *p, int i) {
  char header[24];
  memcpy(header, p, sizeof header);
  return header[i];
}
int main(int argc, char **argv) { printf("%d\n", field(packet, 23 + argc)); }
