// Vectors of a set length pass through scalable ones, and arrive whole.
// REQUIRES: qemu-aarch64
// RUN: clang --target=aarch64-linux-gnu -march=armv8-a+sve -msve-vector-bits=256 -O2 \
// RUN:   -fpass-plugin=%plugin -fno-strict-aliasing -ffreestanding -nostdlib -static -fuse-ld=lld %s -o %t
// RUN: qemu-aarch64 -cpu max,sve-default-vector-length=32 %t
#include <arm_sve.h>

typedef svint32_t eight __attribute__((arm_sve_vector_bits(256)));

__attribute__((noinline)) int lane_of_local(svint32_t v) {
  int lanes[8];
  *(svint32_t *)lanes = v;
  return lanes[7] * 100 + lanes[2];
}
__attribute__((noinline)) int lane_of_memory(svint32_t v, int *lanes) {
  *(svint32_t *)lanes = v;
  return lanes[5];
}
__attribute__((noinline)) eight doubled(eight v) { return v + v; }

void _start(void) {
  static int lanes[8];
  svint32_t v = doubled(svindex_s32(1, 1));
  register long status __asm__("x0") = lane_of_local(v) != 1606 || lane_of_memory(v, lanes) != 12;
  __asm__ volatile("mov x8, 93\n svc 0" : : "r"(status) : "x8");
}
