//! For how many trips a claim holds, from a trip in which the counter has the value `now`.
//!
//! A claim is true of a stretch of values that ends at the bound or where the counter wraps around.
//! The distance to that end is exact in the counter's own type, so nothing here overflows or traps.
//! A span is given in `ty`, the type in which trips are numbered, which is no narrower.

use super::claim::Remainder;
use passes_kit::analysis::counters::Comparison;
use passes_kit::ir::BinaryOp::{self, Divide, Min};
use passes_kit::ir::Sign::Unsigned;
use passes_kit::ir::{Builder, Predicate, Recurrence, Sign, Type, Value};

pub fn of_comparison<'f>(
    b: &Builder<'_, 'f>,
    comparison: Comparison<'_>,
    [now, bound]: [Value<'f>; 2],
    ty: Type<'f>,
) -> Value<'f> {
    let Comparison { counter, predicate, .. } = comparison;
    let distance = |end| if counter.step > 0 { b.sub(end, now) } else { b.sub(now, end) };
    let through = |distance| trips_through(b, distance, counter, ty);
    let trips = match (comparison.ends_at_bound(), predicate.sign()) {
        (true, _) if comparison.is_inclusive() => through(distance(bound)),
        (true, _) if counter.step.abs() == 1 => b.resize(distance(bound), ty, Unsigned),
        (true, _) => through(b.sub(distance(bound), now.ty().constant(1))),
        (false, Some(sign)) => through(distance(end_of_type(now.ty(), sign, counter))),
        (false, None) => ty.constant(1),
    };
    b.select(b.compare(predicate, now, bound), [trips, ty.zero()], None)
}

/// The rest of a remainder's lap.
pub struct LapSpan<'f> {
    pub trips: Value<'f>,
    /// What is to be taken from the counter in these trips.
    pub multiple: Value<'f>,
}

/// A signed remainder is followed only while nothing is negative.
pub fn of_lap<'f>(
    b: &Builder<'_, 'f>,
    Remainder { counter, sign, is_mask, .. }: Remainder<'_>,
    [now, modulus]: [Value<'f>; 2],
    ty: Type<'f>,
) -> LapSpan<'f> {
    let (zero, one) = (now.ty().zero(), now.ty().constant(1));
    let (is_positive, last_place) =
        (b.compare(Predicate::Greater(sign), modulus, zero), b.sub(modulus, one));
    let (is_plain, place) = match is_mask {
        true => {
            (b.compare(Predicate::Equal, b.and(modulus, last_place), zero), b.and(now, last_place))
        }
        false => (
            b.compare(Predicate::AtLeast(sign), now, zero),
            b.binary(
                BinaryOp::Remainder(Unsigned),
                now,
                b.select(is_positive, [modulus, one], None),
            ),
        ),
    };
    let distance = match counter.step > 0 {
        true => b.binary(
            Min(Unsigned),
            b.sub(last_place, place),
            b.sub(end_of_type(now.ty(), sign, counter), now),
        ),
        false => place,
    };
    let trips = b.select(
        b.and(is_positive, is_plain),
        [trips_through(b, distance, counter, ty), ty.zero()],
        None,
    );
    LapSpan { trips, multiple: b.sub(now, place) }
}

/// The trips in which the counter is within `distance` of where it is now. Should that number not
/// fit, no loop gets so far and one less does as well.
fn trips_through<'f>(
    b: &Builder<'_, 'f>,
    distance: Value<'f>,
    counter: Recurrence<'_>,
    ty: Type<'f>,
) -> Value<'f> {
    let steps = b.resize(
        b.binary(Divide(Unsigned), distance, distance.ty().constant(counter.step.abs())),
        ty,
        Unsigned,
    );
    b.add(b.binary(Min(Unsigned), steps, ty.constant(-2)), ty.constant(1))
}

/// The last value before the counter wraps around.
fn end_of_type<'f>(ty: Type<'f>, sign: Sign, counter: Recurrence<'_>) -> Value<'f> {
    let least = match sign {
        Unsigned => 0,
        Sign::Signed => -1 << (ty.int_bits().expect("a counter is an integer") - 1),
    };
    ty.constant(if counter.step > 0 { !least } else { least })
}
