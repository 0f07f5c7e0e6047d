
// What the programs of `sanitizers` add. Each call runs in a process of its
// own, and the output says which of them the sanitizer ended.

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int fflush(void *);
void __msan_check_mem_is_initialized(const volatile void *, size_t);

// passdiff then builds the program with its sanitizer.
void passdiff_wants_sanitizer(void) {}

// Writing the report would take longer than all the rest.
void __asan_on_error(void) { _exit(1); }

// The optimiser cannot know that it is uninitialised, nor how large it is.
OPAQUE u32 *allocate(u32 count) {
  u32 *volatile block = malloc(count * sizeof(u32));
  return block;
}

OPAQUE int is_child(u32 kernel) {
  fflush(0);
  pid_t child = fork();
  if (child == 0)
    return close(2), 1;
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0)
    abort();
  if (status)
    printf("kernel%u %s\n", kernel,
           WIFEXITED(status) ? "is reported" : "crashes");
  return 0;
}

OPAQUE void finish(u32 kernel, u64 result) {
#if __has_feature(memory_sanitizer)
  __msan_check_mem_is_initialized(&result, sizeof result);
  __msan_check_mem_is_initialized(out, sizeof out);
#endif
  show(kernel, result);
  fflush(0);
  _exit(0);
}

#define show(kernel, call)                                                     \
  if (is_child(kernel))                                                        \
  finish(kernel, call)
