//! Finds a good line for each hot function.
//!
//! All the functions climb at once. Each try makes one change to the best line of every function, and
//! a function keeps it if its own count falls. So the number of builds does not grow with theirs.

use anyhow::Result;

use super::plan::{Change, Plan};
use super::trial::{self, Difference, Score, Trials};
use crate::project::Site;
use crate::report::Reporter;

/// A function is hot from this share of all the instructions on.
const LEAST_SHARE: f64 = 0.001;
const MOST_FUNCTIONS: usize = 40;
/// A smaller gain, as a share of all the instructions, is not worth a line in the plan.
const LEAST_GAIN: f64 = 0.00005;
/// A function whose count falls by more than this may only have been inlined into its callers.
const SUSPECT_FALL: f64 = 0.25;

/// A plan, and what a whole build with it has executed.
pub struct Scored {
    pub plan: Plan,
    pub score: Score,
}

/// Starts from the better of two plans. Returns the plans that it has built in full, or the run that a setting has made differ.
pub fn improve(
    site: &Site,
    trials: &mut Trials,
    outset: [&Scored; 2],
    tries: usize,
    reporter: &Reporter,
) -> Result<Result<Vec<Scored>, (Plan, Difference)>> {
    let start = outset[usize::from(outset[1].score.mean() < outset[0].score.mean())];
    trials.build(&start.plan)?;
    let (units, hot) = hot_functions(site, trials, &start.score)?;
    let changes = Change::all_of(&site.tools.table);
    let changes = &changes[..changes.len().min(if hot.is_empty() { 0 } else { tries })];

    let (mut plan, mut counts) = (start.plan.clone(), start.score.clone());
    let mut best_try: Option<Scored> = None;
    for (number, change) in (1..).zip(changes) {
        reporter.step(&format!(
            "setting {number} of {}, on {} hot functions",
            changes.len(),
            hot.len()
        ));
        let mut tried = plan.clone();
        hot.iter().for_each(|symbol| tried.set(symbol, plan.line(symbol).changed(change)));
        trials.build_only(&tried, &units)?;
        let score = match trials.count()? {
            Ok(score) => score,
            Err(difference) => return Ok(Err((tried, difference))),
        };
        let new_work = new_work(&score, outset);
        for symbol in &hot {
            if is_gain(counts.of(symbol), score.of(symbol), new_work) {
                plan.set(symbol, tried.line(symbol).clone());
                counts.functions.insert(symbol.clone(), score.of(symbol));
            }
        }
        if best_try.as_ref().is_none_or(|best| score.mean() < best.score.mean()) {
            best_try = Some(Scored { plan: tried, score });
        }
    }

    // Inlining ties functions together, so only a whole build tells what a plan is worth.
    let mut checked: Vec<Scored> = Vec::new();
    for (plan, hope) in
        [(plan, 0.0)].into_iter().chain(best_try.map(|it| (it.plan, it.score.mean())))
    {
        if checked
            .iter()
            .chain([start])
            .all(|other| hope < other.score.mean() && plan != other.plan)
        {
            reporter.step("checking the combined build");
            trials.build(&plan)?;
            match trials.count()? {
                Ok(score) => checked.push(Scored { plan, score }),
                Err(difference) => return Ok(Err((plan, difference))),
            }
        }
    }
    Ok(Ok(checked))
}

/// The project's own, with the units that compile them.
fn hot_functions(
    site: &Site,
    trials: &mut Trials,
    score: &Score,
) -> Result<(Vec<String>, Vec<String>)> {
    let mut hot: Vec<_> =
        score.functions.keys().filter(|symbol| score.of(symbol) >= LEAST_SHARE).cloned().collect();
    hot.sort_by(|a, b| score.of(b).total_cmp(&score.of(a)));
    hot.truncate(MOST_FUNCTIONS);
    let (units, own) = trial::units_with(site, &mut trials.sides.plugin, &hot)?;
    hot.retain(|symbol| own.contains(symbol));
    Ok((units, hot))
}

/// What functions execute beyond all that they did at the outset. Inlining may have moved it to them.
fn new_work(tried: &Score, outset: [&Scored; 2]) -> f64 {
    let most = |symbol| outset[0].score.of(symbol).max(outset[1].score.of(symbol));
    tried.functions.iter().map(|(symbol, share)| (share - most(symbol)).max(0.0)).sum()
}

fn is_gain(before: f64, after: f64, new_work: f64) -> bool {
    let gain = before - after;
    gain >= LEAST_GAIN && (gain <= SUSPECT_FALL * before || new_work < gain / 2.0)
}
