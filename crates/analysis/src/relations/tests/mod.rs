//! Holds the prover against every run of functions on narrow integers.
//!
//! For two values, the runs give the greatest gap that is always between them. The prover must not
//! prove a greater one, and should often prove that one. `SEEDS=100000` makes more loops.

mod machine;

use std::env;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;
use machine::{Machine, read};
use passes_ir::LLVM_MAJOR;
use passes_ir::Sign::{Signed, Unsigned};
use passes_ir::testing::{ByName, edit};

const PREDICATES: [&str; 10] = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];
const OPERATIONS: [&str; 33] = [
    "add",
    "add nuw",
    "add nsw",
    "add nuw nsw",
    "sub",
    "sub nuw",
    "sub nsw",
    "sub nuw nsw",
    "mul",
    "mul nuw",
    "mul nsw",
    "mul nuw nsw",
    "shl",
    "shl nuw",
    "shl nsw",
    "shl nuw nsw",
    "lshr",
    "lshr exact",
    "ashr",
    "ashr exact",
    "udiv",
    "udiv exact",
    "sdiv",
    "sdiv exact",
    "urem",
    "srem",
    "and",
    "or",
    "or disjoint",
    "xor",
    "@umin",
    "@smax",
    "@usub.sat",
];
const MORE_INTRINSICS: [&str; 5] = ["@umax", "@smin", "@uadd.sat", "@sadd.sat", "@ssub.sat"];

/// How many of the greatest gaps were proved, and of how many.
#[derive(Default)]
struct Score(usize, usize);

impl Score {
    /// Tries the pairs of values, or a value and zero, at the end of the block `%here`.
    fn check(&mut self, ir: &str, pairs: &[(&str, &str)]) {
        edit(&declared(ir), |f| {
            let (machine, relations, here) = (Machine::new(f), Relations::new(f), f.block("here"));
            let find = |name| machine.cells.keys().copied().find(|it| it.name() == name);
            let mut claims = Vec::new();
            for &(one, other) in pairs {
                let one = find(one).unwrap();
                let other = find(other).unwrap_or(one.ty().zero());
                for sign in [Unsigned, Signed] {
                    let cell = |value| {
                        machine.cells.get(&value).copied().filter(|_| !Value::is_zero(value))
                    };
                    claims.extend(
                        [[one, other], [other, one]]
                            .map(|it| (it, it.map(cell), sign, None::<i64>)),
                    );
                }
            }
            machine.watch(here, |cells| {
                for (_, places, sign, least) in &mut claims {
                    if let [Some(low), Some(high)] =
                        places.map(|at| at.map_or(Some(0), |at| Some(read(cells[at]?, *sign))))
                    {
                        *least = Some(least.unwrap_or(i64::MAX).min(high - low));
                    }
                }
            });
            for ([low, high], _, sign, least) in claims {
                let Some(gap) = least else { continue };
                let proves =
                    |gap| relations.proves(here, &[], Claim::AtMost { low, gap, high, sign });
                assert!(
                    !proves(gap + 1),
                    "{low} + {} <= {high} is false when {sign:?}:\n{ir}",
                    gap + 1
                );
                *self = Self(self.0 + usize::from(proves(gap)), self.1 + 1);
            }
        });
    }

    #[track_caller]
    fn assert_at_least(&self, percent: usize) {
        assert!(
            100 * self.0 >= percent * self.1 && self.1 > 0,
            "only {} of {} were proved",
            self.0,
            self.1
        );
    }
}

/// Declares the intrinsics that it calls, as LLVM 18 needs.
fn declared(ir: &str) -> String {
    let mut calls: Vec<_> = ir
        .lines()
        .filter_map(|line| line.split_once("call "))
        .map(|(_, call)| {
            let (callee, arguments) = call.trim_end_matches(')').split_once('(').unwrap();
            let types: Vec<_> =
                arguments.split(", ").map(|it| it.split(' ').next().unwrap()).collect();
            format!("declare {callee}({})\n", types.join(", "))
        })
        .collect();
    calls.sort();
    calls.dedup();
    format!("{ir}\n{}", calls.concat())
}

fn operation(op: &str, ty: &str, left: &str, right: &str) -> String {
    match op.strip_prefix('@') {
        Some(name) => format!("call {ty} @llvm.{name}.{ty}({ty} {left}, {ty} {right})"),
        None => format!("{op} {ty} {left}, {right}"),
    }
}

fn straight(arguments: &str, code: &str) -> String {
    format!("define void @f({arguments}) {{\nhere:\n{code}\nret void\n}}")
}

/// `%here` is reached if `%c` has a value.
fn guarded(arguments: &str, code: &str, holds: bool) -> String {
    let [one, other] = if holds { ["here", "away"] } else { ["away", "here"] };
    format!(
        "define void @f({arguments}) {{\n{code}\nbr i1 %c, label %{one}, label %{other}\nhere:\nret void\naway:\nret void\n}}"
    )
}

const AGAINST_OPERANDS: [(&str, &str); 4] = [("r", "0"), ("r", "a"), ("r", "b"), ("a", "0")];

#[test]
fn each_operation_on_variables_and_on_each_constant() {
    let mut score = Score::default();
    for op in OPERATIONS.into_iter().chain(MORE_INTRINSICS) {
        let constants = (0..16).map(|it| it.to_string());
        let operands =
            constants.flat_map(|it| [["%a".to_owned(), it.clone()], [it, "%a".to_owned()]]);
        for [left, right] in
            operands.chain([["%a", "%b"], ["%a", "%a"]].map(|it| it.map(String::from)))
        {
            let arguments = if right == "%b" { "i4 %a, i4 %b" } else { "i4 %a" };
            score.check(
                &straight(arguments, &format!("%r = {}", operation(op, "i4", &left, &right))),
                &AGAINST_OPERANDS,
            );
        }
    }
    score.assert_at_least(70);
}

#[test]
fn each_operation_under_each_comparison() {
    let mut score = Score::default();
    for op in OPERATIONS {
        for predicate in PREDICATES {
            for (right, compared) in [("%b", "%r, %a"), ("%b", "%a, %b"), ("2", "%r, %b")] {
                let code = format!(
                    "%r = {}\n%c = icmp {predicate} i3 {compared}",
                    operation(op, "i3", "%a", right)
                );
                score.check(
                    &guarded("i3 %a, i3 %b", &code, true),
                    &[("r", "a"), ("r", "0"), ("a", "b")],
                );
            }
        }
    }
    score.assert_at_least(60);
}

#[test]
fn each_conversion_and_count_of_bits() {
    let mut casts = vec![
        "zext i4 %a to i6",
        "zext nneg i4 %a to i6",
        "sext i4 %a to i6",
        "trunc i4 %a to i2",
        "trunc i4 %a to i1",
    ];
    if LLVM_MAJOR >= 19 {
        casts.extend([
            "trunc nuw i4 %a to i2",
            "trunc nsw i4 %a to i2",
            "trunc nuw nsw i4 %a to i3",
        ]);
    }
    let mut score = Score::default();
    let counts = [
        "cttz.i4(i4 %a, i1 true)",
        "cttz.i4(i4 %a, i1 false)",
        "ctlz.i4(i4 %a, i1 true)",
        "ctlz.i4(i4 %a, i1 false)",
        "ctpop.i4(i4 %a)",
    ];
    for code in
        casts.into_iter().map(String::from).chain(counts.map(|it| format!("call i4 @llvm.{it}")))
    {
        for predicate in PREDICATES {
            let code = format!("%r = {code}\n%c = icmp {predicate} i4 %a, %b");
            score.check(&guarded("i4 %a, i4 %b", &code, true), &AGAINST_OPERANDS);
        }
    }
    score.assert_at_least(70);
}

#[test]
fn each_test_for_overflow() {
    let mut score = Score::default();
    for op in ["sadd", "uadd", "ssub", "usub", "smul", "umul"] {
        for (right, overflows) in
            ["%b", "1", "3", "-2"].into_iter().flat_map(|it| [(it, false), (it, true)])
        {
            let code = format!(
                "%p = call {{ i4, i1 }} @llvm.{op}.with.overflow.i4(i4 %a, i4 {right})
                %r = extractvalue {{ i4, i1 }} %p, 0
                %c = extractvalue {{ i4, i1 }} %p, 1"
            );
            score.check(&guarded("i4 %a, i4 %b", &code, overflows), &AGAINST_OPERANDS);
        }
    }
    score.assert_at_least(70);
}

#[test]
fn each_kind_of_address() {
    let mut score = Score::default();
    let flags =
        if LLVM_MAJOR >= 19 { &["", "nusw", "nuw", "nusw nuw"][..] } else { &["", "inbounds"] };
    for (flags, element) in flags.iter().flat_map(|it| [(it, "i8"), (it, "[3 x i8]")]) {
        let code = format!(
            "%r = getelementptr {flags} {element}, ptr %a, i8 %b\n%n = ptrtoint ptr %r to i8"
        );
        let ir = format!("target datalayout = \"p:8:8\"\n{}", straight("ptr %a, i8 %b", &code));
        score.check(&ir, &[("r", "a"), ("n", "b"), ("b", "0")]);
    }
    score.assert_at_least(70);
}

/// The second part of a `select` may be poison, and its flags say nothing then.
#[test]
fn each_way_to_join_conditions() {
    let mut score = Score::default();
    let joins = [
        "and i1 %x, %y",
        "or i1 %x, %y",
        "xor i1 %x, true",
        "select i1 %x, i1 %y, i1 false",
        "select i1 %x, i1 true, i1 %y",
        "select i1 %y, i1 %x, i1 %y",
    ];
    for (join, holds) in joins.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        for (first, second) in
            PREDICATES.into_iter().flat_map(|it| [(it, "ult"), (it, "sge"), (it, "ne")])
        {
            let code = format!(
                "%x = icmp {first} i3 %a, %b\n%r = add nuw i3 %a, 3\n%y = icmp {second} i3 %r, %b\n%c = {join}"
            );
            score.check(&guarded("i3 %a, i3 %b", &code, holds), &[("a", "b"), ("a", "0")]);
        }
    }
    score.assert_at_least(80);
}

/// A loop of two phis, with a guard, a diamond and two exits.
fn any_loop() -> impl Strategy<Value = String> {
    let among = |names: &'static [&'static str]| select(names).prop_map(String::from);
    let step = move |phi: &'static str| {
        let op = prop_oneof![3 => select(&OPERATIONS[..8]), 1 => select(&OPERATIONS[..])];
        (op, among(&["1", "1", "1", "2", "-1", "3", "%b", "%i"]))
            .prop_map(move |(op, by)| operation(op, "i3", phi, &by))
    };
    let test = move |left, right| {
        (select(&PREDICATES[..]), among(left), among(right))
            .prop_map(|(it, left, right)| format!("icmp {it} i3 {left}, {right}"))
    };
    let starts = (among(&["0", "1", "%a", "%b"]), among(&["0", "%a", "%b", "-1"]));
    let tests = (
        test(&["%a", "0", "1"], &["%b"]),
        test(&["%i", "%j", "%i1"], &["%a", "%b", "%j", "5"]),
        test(&["%i", "%j", "%a"], &["%b", "2"]),
        test(&["%i1", "%i1", "%i", "%j2"], &["%b", "%b", "%a", "0", "%j2"]),
    );
    let other_arm = among(&["%j", "%j", "%j1", "0", "%i"]);
    (
        starts,
        step("%i"),
        step("%j"),
        tests,
        other_arm,
        any::<bool>(),
        select(&["head", "latch", "done"][..]),
    )
        .prop_map(|((i0, j0), i1, j1, (enter, stay, fork, again), arm, is_select, place)| {
            let j2 = match is_select {
                true => format!("select i1 %fork, i3 %j1, i3 {arm}"),
                false => format!("phi i3 [ %j1, %side ], [ {arm}, %body ]"),
            };
            format!(
                "define void @f(i3 %a, i3 %b) {{
                entry:
                  %enter = {enter}
                  br i1 %enter, label %head, label %away
                head:
                  %i = phi i3 [ {i0}, %entry ], [ %i1, %latch ]
                  %j = phi i3 [ {j0}, %entry ], [ %j2, %latch ]
                  %i1 = {i1}
                  %j1 = {j1}
                  %stay = {stay}
                  br i1 %stay, label %body, label %away
                body:
                  %fork = {fork}
                  br i1 %fork, label %side, label %latch
                side:
                  br label %latch
                latch:
                  %j2 = {j2}
                  %again = {again}
                  br i1 %again, label %head, label %done
                done:
                  ret void
                away:
                  ret void
                }}"
            )
            .replace(place, "here")
        })
}

#[test]
fn loops_of_two_variables() {
    let cases = env::var("SEEDS").map_or(400, |it| it.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let score = RefCell::new(Score::default());
    let pairs = [("i", "j"), ("i", "a"), ("i", "b"), ("j", "b"), ("j1", "0")];
    let outcome = TestRunner::new(config).run(&any_loop(), |ir| {
        score.borrow_mut().check(&ir, &pairs);
        Ok(())
    });
    outcome.unwrap_or_else(|fault| panic!("{fault}"));
    score.borrow().assert_at_least(50);
}
