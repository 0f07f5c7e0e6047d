// RUN: clang -O2 -g -Xclang -disable-llvm-passes -fno-discard-value-names -S -emit-llvm %s \
// RUN:   -Xclang -fexperimental-assignment-tracking=disabled -o %t.ll
// RUN: %opt -passes=my-sroa -S %t.ll | %as-records | FileCheck %s --check-prefixes=CHECK,DECLARE
// RUN: opt -passes=sroa -S %t.ll | %as-records | FileCheck %s --check-prefixes=CHECK,DECLARE
// RUN: %opt -passes='declare-to-assign,function(my-sroa)' -S %t.ll \
// RUN:   | %as-records | FileCheck %s --check-prefixes=CHECK,ASSIGN
// RUN: opt -passes='declare-to-assign,function(sroa)' -S %t.ll \
// RUN:   | %as-records | FileCheck %s --check-prefixes=CHECK,ASSIGN

// Debug records follow the values, with declarations and with assignment tracking.

struct Pair {
  int first, second;
};

struct Record {
  int tag;
  char text[60];
};

// CHECK-LABEL: @merged(
// CHECK: #dbg_value(i32 %x, {{![0-9]+}}, !DIExpression()
// CHECK: #dbg_value(i32 %x, [[RESULT:![0-9]+]], !DIExpression()
// CHECK: #dbg_value(i32 7, [[RESULT]], !DIExpression()
// CHECK: [[PHI:%.*]] = phi i32
// CHECK-NEXT: #dbg_value(i32 [[PHI]], [[RESULT]], !DIExpression()
int merged(int x) {
  int result = x;
  if (x < 0)
    result = 7;
  return result;
}

// CHECK-LABEL: @fields(
// CHECK: #dbg_value(i32 %a, [[PAIR:![0-9]+]], !DIExpression(DW_OP_LLVM_fragment, 0, 32)
// CHECK: #dbg_value(i32 %b, [[PAIR]], !DIExpression(DW_OP_LLVM_fragment, 32, 32)
int fields(int a, int b) {
  struct Pair pair = {a, b};
  return pair.first - pair.second;
}

// A field that the code never reads is still there for the debugger.
// CHECK-LABEL: @unread_field(
// CHECK: #dbg_value(i32 %b, {{![0-9]+}}, !DIExpression(DW_OP_LLVM_fragment, 32, 32)
int unread_field(int a, int b) {
  struct Pair pair = {a, b};
  return pair.first;
}

// The slot for `text` is padded to keep its alignment, but the padding is not `tag`.
// CHECK-LABEL: @padded(
// CHECK: !DIExpression({{.*}}DW_OP_LLVM_fragment, 32, 480)
int padded(const char *from, unsigned long length, int tag) {
  _Alignas(8) struct Record record;
  record.tag = tag;
  __builtin_memcpy(record.text, from, length);
  return record.tag + record.text[2];
}

// CHECK-LABEL: @partly_in_memory(
// CHECK: [[TEXT:%.*]] = alloca [60 x i8]
// DECLARE: #dbg_declare(ptr [[TEXT]], {{![0-9]+}}, !DIExpression(DW_OP_LLVM_fragment, 32, 480)
// ASSIGN: call void @llvm.memcpy{{.*}}(ptr align 4 [[TEXT]], {{.*}} !DIAssignID [[ID:![0-9]+]]
// ASSIGN: #dbg_assign({{.*}} !DIExpression(DW_OP_LLVM_fragment, 32, 480), [[ID]], ptr [[TEXT]],
// CHECK: #dbg_value(i32 5, {{![0-9]+}}, !DIExpression(DW_OP_LLVM_fragment, 0, 32)
void partly_in_memory(struct Record *to, const struct Record *from) {
  struct Record record = *from;
  record.tag = 5;
  *to = record;
}
