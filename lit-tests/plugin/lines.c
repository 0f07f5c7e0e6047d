// With -g, traces, bisection and remarks give files and lines.
//
// DEFINE: %{clang} = clang -O2 -g -fpass-plugin=%plugin -c %s -o %t
// RUN: env PASSES_FLAGS=-my-debug=my-loop-split %{clang} 2>&1 | FileCheck %s --check-prefix=TRACE
// RUN: env PASSES_FLAGS=-my-rewrite-limit=1 %{clang} 2>&1 | FileCheck %s --check-prefix=LIMIT
// RUN: %{clang} -Rpass-missed=my-newgvn-pre 2>&1 | FileCheck %s --check-prefix=REMARK

void opaque(void);

// LIMIT: rewrite 1 is the last: my-sroa in @clobbered: promote {{.*}}lines.c:[[@LINE+1]])
int clobbered(int *p) {
  int first = *p;
  opaque();
  // REMARK: remark: {{.*}}a call to @opaque at {{.*}}lines.c:[[@LINE-1]]
  return first + *p;
}

void fill(int *a, int k, int n) {
  for (int i = 0; i < n; i++)
    // TRACE: @fill: {{.*}}the loop at %{{[^ ]*}} ({{.*}}lines.c:[[@LINE+1]])
    a[i] = i < k ? 1 : 2;
}
