
// What the programs of `exceptions` and `coroutines` add.

struct Fault {
  u32 code;
};
struct Worse : Fault {};

// Leaves a trace of when it was destroyed, and of what `watched` was then.
struct Guard {
  const u32 &watched;
  ~Guard() { cells[3] = cells[3] * 5 + watched + 1; }
};

static u32 check(u32 value) {
  if (value % 8 == 1)
    throw Fault{value};
  if (value % 8 == 2)
    throw Worse{{value}};
  if (value % 16 == 3)
    throw value;
  return value * 3;
}

OPAQUE u32 check_apart(u32 value) { return check(value); }

OPAQUE void require(bool holds) {
  if (!holds)
    throw Fault{0};
}
