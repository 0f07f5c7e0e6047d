//! What a loop would gain if nothing overlapped its fields, and whether that pays for the tests.

use passes_kit::analysis::Eagerness;
use passes_kit::analysis::cost::work_per_trip;
use passes_kit::analysis::loops::Body;
use passes_kit::analysis::promotion::{self, MayAlias, Promotion, Weighed};
use passes_kit::ir::{Aliases, Function, Kind};

/// How many instructions a loop may have.
const MOST_SIZE: usize = 300;
/// How many instructions a trip must save, and what share of its work.
const LEAST_GAIN: f64 = 0.5;
const LEAST_SHARE: f64 = 0.06;
/// A loop that makes fewer trips in a call is cold.
const LEAST_FREQUENCY: f64 = 0.01;
/// To test one range against one struct, if it stands still, and for each of its steps.
const PAIR: f64 = 4.0;
const STEP: f64 = 4.0;
/// The tests must have paid for themselves after so many trips.
const MOST_TRIPS_TO_PAY: f64 = 24.0;
/// If they have after so many, no loop is too short to be tested.
const FEW_TRIPS: f64 = 2.0;

pub struct Prospect<'a, 'f> {
    pub body: &'a Body<'f>,
    pub promotions: Vec<Promotion<'f>>,
    /// The instructions that each trip saves, beyond what promotion saves without a test.
    pub gain: f64,
}

impl<'a, 'f> Prospect<'a, 'f> {
    pub fn of(
        f: &Function<'f>,
        aliases: &Aliases<'_, 'f>,
        body: &'a Body<'f>,
        eagerness: Eagerness,
    ) -> Option<Self> {
        let is_forced = eagerness.is_forced();
        (is_forced || body.instructions().nth(MOST_SIZE).is_none()).then_some(())?;
        // Loads alone cannot disturb one another.
        body.instructions().any(|inst| matches!(inst.kind(), Kind::Store(_))).then_some(())?;
        let choose = |may_alias| promotion::choose(f, aliases, body, may_alias, eagerness);
        let total = |plans: &[Weighed<'f>]| plans.iter().map(|it| it.gain).sum::<f64>();
        let with_tests = choose(MayAlias::TestedAtRunTime);
        with_tests.iter().any(|it| !it.promotion.apart().is_empty()).then_some(())?;
        let without_tests = total(&choose(MayAlias::Observes));
        let gain = total(&with_tests) - without_tests;
        let promotions = with_tests.into_iter().map(|it| it.promotion).collect();
        // The fallback, which makes the short runs, does without the gain that needs no test.
        let pays = || {
            gain >= without_tests.max(LEAST_GAIN)
                && gain >= LEAST_SHARE * work_per_trip(f, body)
                && f.flow.frequency(body.header) >= LEAST_FREQUENCY
        };
        (is_forced || pays()).then_some(Self { body, promotions, gain })
    }
}

/// How many trips a loop must make for tests of so many pairs and steps to pay.
pub enum BreakEven {
    AtOnce,
    After(i64),
    TooLate,
}

pub fn break_even(gain: f64, pairs: usize, steps: usize) -> BreakEven {
    match (pairs as f64 * PAIR + steps as f64 * STEP) / gain {
        trips if trips <= FEW_TRIPS => BreakEven::AtOnce,
        trips if trips <= MOST_TRIPS_TO_PAY => BreakEven::After(trips.ceil() as i64),
        _ => BreakEven::TooLate,
    }
}
