//! Every operation against plain arithmetic: on every range and value of up to four bits, and on
//! the ranges between the extreme values of 64.

use super::*;
use Sign::{Signed, Unsigned};
use passes_ir::{BinaryOp, PoisonFlags};

const SIGNS: [Sign; 2] = [Unsigned, Signed];

/// Each range of a type, with the values that it is tried on.
fn ranges(bits: u32) -> Vec<(Range, Vec<i64>)> {
    let values: Vec<i64> = match bits {
        64 => vec![0, 1, 63, 1 << 32, i64::MAX, i64::MIN, i64::MIN + 1, -2, -1],
        _ => (0..1 << bits).collect(),
    };
    let mut all = Vec::new();
    for first in 0..values.len() {
        for count in 1..=values.len() {
            let members: Vec<_> = values.iter().cycle().skip(first).take(count).copied().collect();
            all.push((Range::from_to(bits, members[0] as u64, members[count - 1] as u64), members));
        }
    }
    all
}

fn for_all_pairs(check: impl Fn(Range, &[i64], Range, &[i64])) {
    for bits in [1, 2, 3, 4, 64] {
        let all = ranges(bits);
        all.iter().for_each(|(a, xs)| all.iter().for_each(|(b, ys)| check(*a, xs, *b, ys)));
    }
}

fn pairs<'a>(xs: &'a [i64], ys: &'a [i64]) -> impl Iterator<Item = (i64, i64)> + 'a {
    xs.iter().flat_map(move |&x| ys.iter().map(move |&y| (x, y)))
}

fn read(bits: u32, sign: Sign, value: i64) -> i128 {
    let spare = 64 - bits;
    match sign {
        Signed => (value << spare >> spare).into(),
        Unsigned => ((value as u64) << spare >> spare).into(),
    }
}

fn fits(bits: u32, sign: Sign, number: i128) -> bool {
    read(bits, sign, number as i64) == number
}

fn all_flags() -> impl Iterator<Item = PoisonFlags> {
    (0..4)
        .map(|n| PoisonFlags::no_wrap_if(|sign| n & if sign == Sign::Signed { 2 } else { 1 } != 0))
}

/// The wrapped result and whether it overflowed, or `None` for a shift that is too far.
fn overflowing(bits: u32, op: BinaryOp, sign: Sign, x: i64, y: i64) -> Option<(i64, bool)> {
    let (a, b, amount) = (read(bits, sign, x), read(bits, sign, y), read(bits, Unsigned, y));
    let (number, is_huge) = match op {
        BinaryOp::Add => (a + b, false),
        BinaryOp::Sub => (a - b, false),
        BinaryOp::Mul => a.overflowing_mul(b),
        _ => ((amount < bits.into()).then(|| a << amount)?, false),
    };
    Some((number as i64, is_huge || !fits(bits, sign, number)))
}

#[test]
fn wrapping_operations_hold_every_result() {
    for op in [BinaryOp::Add, BinaryOp::Sub, BinaryOp::Mul, BinaryOp::ShiftLeft] {
        for_all_pairs(|a, xs, b, ys| {
            let results: Vec<_> =
                all_flags().map(|flags| (flags, a.binary(op, flags, b))).collect();
            let verdicts = SIGNS.map(|sign| a.overflows(op, sign, b));
            for (x, y) in pairs(xs, ys) {
                let [Some((value, unsigned)), Some((_, signed))] =
                    SIGNS.map(|sign| overflowing(a.bits, op, sign, x, y))
                else {
                    continue;
                };
                assert!(
                    verdicts[0] != Some(!unsigned) && verdicts[1] != Some(!signed),
                    "{a} {op:?} {b}"
                );
                for (flags, result) in &results {
                    let is_poison =
                        flags.no_unsigned_wrap && unsigned || flags.no_signed_wrap && signed;
                    assert!(
                        is_poison || result.is_some_and(|range| range.contains(value)),
                        "{a} {op:?} {flags:?} {b}"
                    );
                }
            }
        });
    }
}

#[test]
fn other_binary_operations_hold_every_result() {
    type Reference = fn(u32, Sign, i128, i128) -> Option<i128>;
    fn saturate(bits: u32, sign: Sign, number: i128) -> Option<i128> {
        let all = Interval::of_type(bits, sign);
        Some(number.clamp(all.low, all.high))
    }
    for sign in SIGNS {
        let table: [(BinaryOp, Reference); 10] = [
            (BinaryOp::Divide(sign), |bits, sign, a, b| {
                a.checked_div(b).filter(|&q| fits(bits, sign, q))
            }),
            (BinaryOp::Remainder(sign), |_, _, a, b| a.checked_rem(b)),
            (BinaryOp::ShiftRight(sign), |bits, _, a, b| {
                let amount = read(bits, Unsigned, b as i64);
                (amount < bits.into()).then(|| a >> amount)
            }),
            (BinaryOp::Min(sign), |_, _, a, b| Some(a.min(b))),
            (BinaryOp::Max(sign), |_, _, a, b| Some(a.max(b))),
            (BinaryOp::SaturatingAdd(sign), |bits, sign, a, b| saturate(bits, sign, a + b)),
            (BinaryOp::SaturatingSub(sign), |bits, sign, a, b| saturate(bits, sign, a - b)),
            (BinaryOp::And, |_, _, a, b| Some(a & b)),
            (BinaryOp::Or, |_, _, a, b| Some(a | b)),
            (BinaryOp::Xor, |_, _, a, b| Some(a ^ b)),
        ];
        for (op, reference) in table {
            for_all_pairs(|a, xs, b, ys| {
                let (bits, result) = (a.bits, a.binary(op, PoisonFlags::default(), b));
                for value in pairs(xs, ys).filter_map(|(x, y)| {
                    reference(bits, sign, read(bits, sign, x), read(bits, sign, y))
                }) {
                    assert!(
                        result.is_some_and(|range| range.contains(value as i64)),
                        "{a} {op:?} {b}"
                    );
                }
            });
        }
    }
}

#[test]
fn an_operation_that_is_said_to_change_nothing_does_not() {
    for_all_pairs(|a, xs, b, ys| {
        assert!(!a.is_within_mask(b) || pairs(xs, ys).all(|(x, y)| x & y == x), "{a} & {b}");
        for sign in SIGNS.into_iter().filter(|&sign| a.is_below_divisor(sign, b)) {
            let number = |value| read(a.bits, sign, value);
            assert!(pairs(xs, ys).all(|(x, y)| number(x) % number(y) == number(x)), "{a} % {b}");
        }
    });
}

#[test]
fn unary_operations_hold_every_result() {
    for bits in [1, 2, 3, 4, 5, 64] {
        for (range, values) in ranges(bits) {
            for x in values {
                let (unsigned, signed) = (read(bits, Unsigned, x) as u64, read(bits, Signed, x));
                assert!(
                    range.leading_zeros().contains((unsigned.leading_zeros() + bits - 64).into())
                );
                assert!(
                    range.trailing_zeros().contains(unsigned.trailing_zeros().min(bits).into())
                );
                assert!(range.count_ones().contains(unsigned.count_ones().into()));
                assert!(!range.is_non_negative() || signed >= 0);
                assert!(
                    SIGNS
                        .iter()
                        .all(|&sign| range.extend(sign, 64).contains(read(bits, sign, x) as i64))
                );
                for flags in all_flags() {
                    let is_poison = flags.no_signed_wrap && !fits(bits, Signed, signed.abs());
                    assert!(is_poison || range.abs(flags).unwrap().contains(signed.abs() as i64));
                    for narrow in 1..bits {
                        let survives = |sign| fits(narrow, sign, read(bits, sign, x));
                        assert!(
                            SIGNS.iter().all(|&sign| !range.fits(sign, narrow) || survives(sign))
                        );
                        assert!(
                            !flags.no_wrap_signs().all(survives)
                                || range.truncate(flags, narrow).unwrap().contains(x)
                        );
                    }
                }
            }
        }
    }
}

#[test]
fn comparisons_are_decided_exactly_when_all_values_agree() {
    let ordered = SIGNS.into_iter().flat_map(|sign| {
        [Predicate::Less, Predicate::AtMost, Predicate::Greater, Predicate::AtLeast]
            .map(|make| make(sign))
    });
    for predicate in ordered.chain([Predicate::Equal, Predicate::NotEqual]) {
        for_all_pairs(|a, xs, b, ys| {
            let holds = |&(x, y): &(i64, i64)| match predicate {
                Predicate::Equal => x == y,
                Predicate::NotEqual => x != y,
                Predicate::Less(sign) => read(a.bits, sign, x) < read(a.bits, sign, y),
                Predicate::AtMost(sign) => read(a.bits, sign, x) <= read(a.bits, sign, y),
                Predicate::Greater(sign) => read(a.bits, sign, x) > read(a.bits, sign, y),
                Predicate::AtLeast(sign) => read(a.bits, sign, x) >= read(a.bits, sign, y),
            };
            let (narrowed, true_cases) =
                (a.narrowed(predicate, b), pairs(xs, ys).filter(holds).count());
            assert!(pairs(xs, ys).filter(holds).all(|(x, _)| narrowed.unwrap().contains(x)));
            let expected =
                (true_cases == 0 || true_cases == xs.len() * ys.len()).then_some(true_cases > 0);
            assert_eq!(a.compare(predicate, b), expected, "{a} {predicate:?} {b}");
            assert_eq!(b.compare(predicate.swapped(), a), expected);
        });
    }
}

#[test]
fn unions_and_intersections_are_the_shortest_arcs() {
    let all = ranges(4);
    let shortest = |values: &[i64]| {
        all.iter()
            .filter(|(_, members)| values.iter().all(|x| members.contains(x)))
            .map(|(range, _)| range.count())
            .min()
    };
    for (a, xs) in all.iter().step_by(3) {
        for (b, ys) in &all {
            let (either, both): (_, Vec<_>) =
                ([&xs[..], ys].concat(), xs.iter().copied().filter(|x| ys.contains(x)).collect());
            for (result, values) in [(Some(a.union(*b)), either), (a.intersect(*b), both)] {
                assert!(values.iter().all(|&x| result.unwrap().contains(x)), "{a} and {b}");
                assert_eq!(
                    result.map(Range::count),
                    shortest(&values).filter(|_| !values.is_empty())
                );
            }
        }
    }
}

#[test]
fn widening_loses_nothing_and_soon_ends() {
    for_all_pairs(|a, xs, b, ys| {
        let widened = a.union(b).widened(a, &[5]);
        assert!(xs.iter().chain(ys).all(|&value| widened.contains(value)));
    });
    let step = |range: Range| {
        range.union(
            range.binary(BinaryOp::Add, PoisonFlags::default(), Range::single(32, 1)).unwrap(),
        )
    };
    let stages = std::iter::successors(Some(Range::single(32, 0)), |&range| {
        Some(step(range).widened(range, &[100]))
    });
    let stages: Vec<_> = stages.take(4).map(|range| range.to_string()).collect();
    assert_eq!(stages, ["0", "0..=100", "0..=2147483647", "0..=4294967295"]);
}

#[test]
fn results_are_tight_where_it_matters() {
    let (range, single) = (
        |first: i64, last: i64| Range::from_to(32, first as u64, last as u64),
        |value| Range::single(32, value),
    );
    let plain = |a: Range, op, b| a.binary(op, PoisonFlags::default(), b).unwrap().to_string();
    assert_eq!(plain(range(-3, 4), BinaryOp::Mul, range(-2, 5)), "-15..=20");
    assert_eq!(plain(range(0, 2040), BinaryOp::Divide(Signed), single(8)), "0..=255");
    assert_eq!(plain(Range::full(32), BinaryOp::Remainder(Signed), single(10)), "-9..=9");
    assert_eq!(plain(Range::full(32), BinaryOp::And, single(100)), "0..=100");
    assert_eq!(plain(Range::full(32), BinaryOp::ShiftRight(Signed), single(24)), "-128..=127");
    assert_eq!(plain(range(-5, 300), BinaryOp::Max(Signed), single(0)), "0..=300");
    assert_eq!(single(7).satisfying(Predicate::NotEqual).unwrap().to_string(), "not 7");
}

#[test]
fn bitwise_operations_reach_their_ends() {
    let plain = || ranges(4).into_iter().filter(|(range, _)| range.first <= range.last());
    for ((a, xs), (b, ys)) in plain().flat_map(|one| plain().map(move |two| (one.clone(), two))) {
        let ands: Vec<_> = pairs(&xs, &ys).map(|(x, y)| x & y).collect();
        let ors: Vec<_> = pairs(&xs, &ys).map(|(x, y)| x | y).collect();
        let xors: Vec<_> = pairs(&xs, &ys).map(|(x, y)| x ^ y).collect();
        for (op, values) in [(BinaryOp::And, ands), (BinaryOp::Or, ors), (BinaryOp::Xor, xors)] {
            let ends = [values.iter().min(), values.iter().max()].map(|end| *end.unwrap() as u64);
            assert_eq!(a.bitwise(op, b), Range::from_to(4, ends[0], ends[1]), "{a} {op:?} {b}");
        }
    }
}
