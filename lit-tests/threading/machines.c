// RUN: clang -O1 -g -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.source.ll
// RUN: %opt -passes='function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,my-threading)' -pass-remarks=my-threading -pass-remarks-missed=my-threading -S %t.source.ll -o %t.ll 2> %t.remarks
// RUN: FileCheck %s --implicit-check-not=.c: < %t.remarks
// RUN: FileCheck %s --check-prefix=CODE < %t.ll
// RUN: lli %t.source.ll > %t.before && lli %t.ll | diff %t.before -

int printf(const char *, ...);

// Each arm sets the state to a constant or a choice of constants, or leaves it.
// CODE-LABEL: define {{.*}} @fields(
// CODE-NOT: switch i32
// CODE: {{^}}}
unsigned fields(const char *p) {
  enum { START, BARE, QUOTED, ESCAPE } state = START;
  unsigned hash = 0;
  for (char c; (c = *p++);)
    // CHECK: machines.c:[[@LINE+1]]:{{.*}} threaded a state machine
    switch (state) {
    case START:
      state = c == '"' ? QUOTED : BARE;
      break;
    case BARE:
      hash = hash * 3 + c;
      if (c == ',')
        state = START;
      break;
    case QUOTED:
      hash ^= c;
      state = c == '"' ? START : c == '\\' ? ESCAPE : QUOTED;
      break;
    case ESCAPE:
      hash += 2 * c;
      state = QUOTED;
    }
  return hash;
}

// One arm computes the state, so the switch stays for that one.
// CODE-LABEL: define {{.*}} @partly(
// CODE: switch i32
// CODE-NOT: switch i32
// CODE: {{^}}}
unsigned partly(const char *p) {
  unsigned state = 0, hash = 0;
  for (char c; (c = *p++);)
    // CHECK: machines.c:[[@LINE+1]]:{{.*}} threaded a state machine
    switch (state) {
    case 0:
      hash += c, state = 1;
      break;
    case 1:
      hash ^= c, state = 2;
      break;
    case 2:
      hash *= 5, state = c % 3;
    }
  return hash;
}

// No arm knows the next state.
unsigned by_table(const char *p, const unsigned char *next) {
  unsigned state = *next, hash = 0;
  for (char c; (c = *p++); state = next[c & 3])
    switch (state) {
    case 0:
      hash += c;
      break;
    case 1:
      hash ^= c;
      break;
    case 2:
      hash *= 5;
    }
  return hash;
}

#define MIX(x) x = (x ^ x >> 7) * 31 + 1
#define MIX8(x) MIX(x), MIX(x), MIX(x), MIX(x), MIX(x), MIX(x), MIX(x), MIX(x)

// All this work would be copied for each state.
unsigned mostly_shared(const char *p) {
  unsigned state = 0, hash = 0;
  for (char c; (c = *p++);) {
    MIX8(hash), MIX8(hash), MIX8(hash), MIX8(hash);
    // CHECK: machines.c:[[@LINE+1]]:{{.*}} did not thread a state machine: {{[0-9]+}} more instructions save
    switch (state) {
    case 0:
      hash += c, state = 1;
      break;
    case 1:
      hash ^= c, state = 2;
      break;
    case 2:
      hash -= c, state = 0;
    }
  }
  return hash;
}

int main(void) {
  const char *text = "ab,\"c\\\"d,\"e,,\"\\\\\",fgh";
  for (const char *p = text; *p; p++)
    printf("%u %u %u %u\n", fields(p), partly(p), by_table(p, (const unsigned char *)"\1\2\0\3"), mostly_shared(p));
}
