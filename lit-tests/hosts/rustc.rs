// The passes run in rustc, none without optimisation, and a panic still unwinds.
//
// REQUIRES: rustc-has-this-llvm
//
// DEFINE: %{rustc} = env RUSTC_BOOTSTRAP=1 rustc --edition 2024 -Zllvm-plugins=%plugin %s -o %t
// RUN: %{rustc} 2>&1 | %{ran} none
// RUN: %t | FileCheck %s --match-full-lines
// RUN: %{rustc} -O -g 2>&1 | %{ran} all
// RUN: %t | FileCheck %s --match-full-lines
//
// -Cremark takes the passes' whole names.
// RUN: %{rustc} -O -g --emit=obj -Cremark='my-sroa my-dce' 2>&1 | grep 'rustc.rs:.* my-sroa ('

use std::hint::black_box;
use std::panic;

#[inline(never)]
fn fibonacci(n: u32) -> u32 {
    (0..n).fold((1, 0), |(previous, current), _| (current, previous + current)).1
}

#[inline(never)]
fn total(samples: &[u8]) -> u32 {
    let mut histogram = [0u32; 256];
    let mut sum = 0;
    for &sample in samples {
        histogram[usize::from(sample)] += 1;
        sum += u32::from(sample);
    }
    sum
}

/// Panics if `tail` is too short.
#[inline(never)]
fn spliced_sum(head: &[u32], tail: &[u32], cut: usize) -> u32 {
    let (mut i, mut sum) = (0, 0);
    while i < head.len() {
        sum += if i < cut { head[i] * 3 } else { tail[i - cut] + 1 };
        i += 1;
    }
    sum
}

fn main() {
    // CHECK: 102334155
    println!("{}", fibonacci(black_box(40)));

    // CHECK-NEXT: 32640
    let samples: Vec<u8> = (0..=255).collect();
    println!("{}", total(black_box(&samples)));

    // CHECK-NEXT: None
    // CHECK-NEXT: Some(4170)
    // CHECK-NEXT: Some(14850)
    let head: Vec<u32> = (0..100).collect();
    let (head, tail) = black_box((&head[..], &head[..60]));
    for cut in [39, 40, 101] {
        println!("{:?}", panic::catch_unwind(|| spliced_sum(head, tail, black_box(cut))).ok());
    }
}
