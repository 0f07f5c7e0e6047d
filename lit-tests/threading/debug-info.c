// RUN: clang -O1 -g -Xclang -disable-llvm-passes -S -emit-llvm %s -o - \
// RUN:   | %opt -passes='sroa,my-threading<force>' -S | %as-records | FileCheck %s

// No version says that `seen` is the state of another.

// CHECK: call void @show(i32 noundef %
// CHECK: #dbg_value(i32 {{poison|undef}}, ![[SEEN:[0-9]+]]
// CHECK-NOT: #dbg_value(i32 0, ![[SEEN]]
// CHECK: ![[SEEN]] = !DILocalVariable(name: "seen"

void show(int);

void alternate(const char *p) {
  for (int state = 0; *p; p++) {
    show(*p);
    int seen = state;
    switch (state) {
    case 0:
      show(10), state = 1;
      break;
    case 1:
      show(11), state = 0;
    }
  }
}
