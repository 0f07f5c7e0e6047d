// A program with work for five of the passes. Of the C library it needs
// only putchar, so that it also runs on targets for which there is none.

#include <stdint.h>

// So that link-time optimisation cannot compute a result from main's arguments.
#define KEPT_APART __attribute__((noinline, used))

// kernels.c: the same results on every target.
uint32_t fibonacci(int n);
uint32_t smooth(const uint8_t *samples, int n);
uint32_t total(const uint8_t *samples, int n);
void running_sums(uint32_t *values, int n);
void splice(uint32_t *restrict out, const uint32_t *restrict head,
            const uint32_t *restrict tail, int cut, int n);

// bytes.c: results that depend on the byte order.
uint32_t second_byte(uint32_t word);
uint32_t patch_first_half(uint32_t word, uint16_t half);
uint32_t join_halves(uint16_t first, uint16_t second);
uint32_t reload_last_half(uint32_t *place, uint32_t word);
uint32_t read_constant(int which);
uint32_t bit_fields(uint32_t word);
