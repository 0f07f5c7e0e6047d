
// What the programs of `coroutines` add. They have their own <coroutine>, since
// an old clang may not read that of the C++ library.

namespace std {
template <class Result, class...> struct coroutine_traits {
  using promise_type = typename Result::promise_type;
};
template <class Promise = void> struct coroutine_handle {
  void *frame;
  static coroutine_handle from_address(void *frame) noexcept { return {frame}; }
  void *address() const noexcept { return frame; }
};
} // namespace std

struct Pause {
  bool is_needless = false;
  bool await_ready() const noexcept { return is_needless; }
  template <class Handle> void await_suspend(Handle) const noexcept {}
  void await_resume() const noexcept {}
};

struct Task {
  struct promise_type {
    u64 value = 0;
    Task get_return_object() {
      return {__builtin_coro_promise(this, alignof(u64), true)};
    }
    Pause initial_suspend() { return {true}; }
    Pause final_suspend() noexcept { return {}; }
    Pause yield_value(u64 next) { return value = next, Pause{}; }
    void return_value(u64 last) { value = last; }
    void unhandled_exception() { value = 99; }
  };

  void *frame;

  u64 value() const {
    return ((promise_type *)__builtin_coro_promise(frame, alignof(u64), false))
        ->value;
  }
};

// Parameters of 32 bytes. The type of some has padding, where their bytes have
// none.
struct Bytes {
  u8 bytes[32];
};
union OverReals {
  long double reals[2];
  u8 bytes[32];
};
union OverFields {
  struct {
    u8 small;
    u64 large;
  } fields[2];
  u8 bytes[32];
};

// Overwrites the stack that a suspended coroutine has left.
OPAQUE u64 scrub(u32 value) {
  u8 bytes[512];
  __builtin_memset(bytes, value, sizeof bytes);
  return digest(bytes, sizeof bytes);
}
