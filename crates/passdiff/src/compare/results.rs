//! What `compare` has measured on one input, and which side left the cheaper code.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::cost::Costs;
use crate::evidence::Evidence;
use crate::judge::refinement::Tally;

/// Costs closer than this share are equal: block frequencies are only guesses.
const TOLERANCE: f64 = 0.02;

/// Both sides on one input.
#[derive(Serialize)]
pub struct Compared {
    pub input: String,
    /// For a linked program, the inputs that it was made of.
    pub linked: Option<Vec<String>>,
    pub pass: Side,
    pub against: Option<Side>,
    /// The functions that either side changed.
    pub functions: Vec<FunctionCosts>,
}

/// One side on one input. What was not measured is absent.
#[derive(Default, Serialize)]
pub struct Side {
    pub verifies: bool,
    pub behaves_the_same: Option<bool>,
    pub functions_changed: usize,
    pub refinement: Option<Tally>,
    pub seconds: Option<f64>,
    #[serde(skip)]
    pub evidence: Evidence,
    #[serde(skip)]
    pub changed: Vec<String>,
    #[serde(skip)]
    pub module_pass_fired: bool,
    #[serde(skip)]
    pub costs: Option<Costs>,
}

/// A cost is absent where a side failed, or deleted the function.
#[derive(Serialize)]
pub struct FunctionCosts {
    pub name: String,
    pub source: f64,
    pub pass: Option<f64>,
    pub against: Option<f64>,
    pub cheaper: Option<Cheaper>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cheaper {
    Pass,
    /// The other side or, if there is none, the source.
    Against,
    Neither,
}

/// A row for each function that either side changed.
pub fn tabulate(source: &Costs, pass: &Side, against: Option<&Side>) -> Vec<FunctionCosts> {
    let by_name = |side: &Side| -> HashMap<_, _> { side.costs.iter().flatten().cloned().collect() };
    let (ours, theirs) = (by_name(pass), against.map(by_name));
    let sides = [Some(pass), against].into_iter().flatten();
    let changed: HashSet<_> = sides.flat_map(|side| &side.changed).collect();

    let rows = source.iter().filter(|(name, _)| changed.contains(name));
    rows.map(|&(ref name, source)| {
        let pass = ours.get(name).copied();
        let against = theirs.as_ref().and_then(|theirs| theirs.get(name).copied());
        let mark = if theirs.is_some() { against } else { Some(source) };
        FunctionCosts {
            name: name.clone(),
            source,
            pass,
            against,
            cheaper: pass.zip(mark).map(|(pass, mark)| cheaper(pass, mark)),
        }
    })
    .collect()
}

fn cheaper(pass: f64, against: f64) -> Cheaper {
    if (pass - against).abs() <= TOLERANCE * pass.max(against) {
        Cheaper::Neither
    } else if pass < against {
        Cheaper::Pass
    } else {
        Cheaper::Against
    }
}
