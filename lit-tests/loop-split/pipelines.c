// DEFINE: %{clang} = clang -fpass-plugin=%plugin %early -mllvm -my-verify -Rpass=my-loop-split -c %s

// RUN: %{clang} -o %t -O2 2>&1 | FileCheck %s --implicit-check-not="split the"
// RUN: %{clang} -o %t -O3 2>&1 | FileCheck %s --implicit-check-not="split the"
// RUN: %{clang} -o %t -O0 2>&1 | count 0
// RUN: %{clang} -o %t -O1 2>&1 | count 0
// RUN: %{clang} -o %t -Os 2>&1 | count 0
// RUN: %{clang} -o %t -O2 -mllvm -my-rewrite-limit=0 2>&1 | count 0

// Full link-time optimisation meets the loop twice, and splits it once.
// RUN: clang -O2 -Xclang -disable-llvm-passes -gline-tables-only -emit-llvm -c %s -o %t.bc
// RUN: %opt -passes='lto-pre-link<O2>,lto<O2>' -pass-remarks=my-loop-split -disable-output %t.bc 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="split the"

// Debug information changes no code, and each part still describes the counter.
// RUN: clang -O2 -fpass-plugin=%plugin -c %s -o %t.plain.o
// RUN: clang -O2 -fpass-plugin=%plugin -c %s -o %t.debug.o -g
// RUN: llvm-objcopy --dump-section=.text=%t.plain %t.plain.o
// RUN: llvm-objcopy --dump-section=.text=%t.debug %t.debug.o
// RUN: cmp %t.plain %t.debug
// RUN: clang -O2 -g -fno-discard-value-names -Xclang -disable-llvm-passes -emit-llvm -c %s -o - \
// RUN:   | %opt -passes='sroa,my-loop-split' -S | %as-records | FileCheck %s --check-prefix=DEBUG
// DEBUG: #dbg_value(i32 %i.0.1, [[COUNTER:![0-9]+]],
// DEBUG: #dbg_value(i32 %i.0.2, [[COUNTER]],
// DEBUG: [[COUNTER]] = !DILocalVariable(name: "i"

// RUN: not %opt -passes='my-loop-split<domtree=soon>' -disable-output /dev/null 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: unknown parameter 'domtree=soon'; it takes half, force, domtree=lazy, domtree=eager, domtree=recalculate

void fade(float *restrict out, const float *restrict in, int k, int n) {
  // CHECK: pipelines.c:[[@LINE+1]]:{{.*}} split the loop into 2 parts (long, long)
  for (int i = 0; i < n; i++)
    if (i < k)
      out[i] += in[i];
}
