//! How much is known of what a pipeline did to the user's code. That two programs agree says
//! little if both only complain of their arguments.

use std::sync::LazyLock;

use anyhow::Result;
use regex::bytes::Regex;

use crate::ir::Module;
use crate::judge::refinement::Tally;
use crate::judge::{Comparison, Judge, Trial};
use crate::report::{Coverage, Extent, count};
use crate::tools::process::Finished;

const ADVICE: &str = "`passdiff measure --build … --run …` compares a real build on your own runs";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Evidence {
    /// The pipeline left no valid IR, which is a finding.
    #[default]
    Failed,
    /// It is no program, and its IR verifies.
    Verified,
    /// alive-tv decided on every function that changed.
    Decided,
    /// A program that cannot be run, or whose runs cannot be trusted.
    NotJudged,
    /// A program that fails alike on both sides, or prints its usage.
    Refused,
    Ran,
}

impl Evidence {
    /// Adds a note where a program's behaviour says nothing, or may not.
    pub fn of(
        trial: &Trial,
        source: &Module,
        judge: &mut Judge,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        notes.extend(trial.note(source));
        Ok(match trial.comparison {
            _ if trial.result.is_none() => Self::Failed,
            Comparison::NotJudged(_) if source.has_main() => Self::NotJudged,
            Comparison::NotJudged(_) => Self::Verified,
            Comparison::Faulty(_) => Self::Ran,
            Comparison::Same => {
                let seen = judge.observer.reference(source)?.ok();
                let refusal = seen.and_then(|seen| refusal(&seen.run));
                let evidence = if refusal.is_some() { Self::Refused } else { Self::Ran };
                notes.extend(refusal);
                evidence
            }
        })
    }

    pub fn with_proofs(self, tally: &Tally) -> Self {
        let is_decided = tally.proved + tally.refuted > 0 && tally.undecided + tally.unchecked == 0;
        if is_decided && self != Self::Ran { Self::Decided } else { self }
    }
}

fn refusal(run: &Finished) -> Option<String> {
    static USAGE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?im-u)^\s*usage\b").unwrap());
    let how = if USAGE.is_match(&run.stdout) || USAGE.is_match(run.stderr.as_bytes()) {
        "prints its usage".to_owned()
    } else if !run.succeeded() {
        run.ending.to_string()
    } else {
        return None;
    };
    Some(format!("it {how} on both sides, so most of it may not have run"))
}

/// `units` has one entry for each program, and for each of the `files` that is part of none.
pub fn coverage(files: usize, units: &[Evidence]) -> Coverage {
    let phrase = |evidence, before, noun, after| {
        let number = units.iter().filter(|&&it| it == evidence).count();
        (number > 0).then(|| format!("{before} {}{after}", count(number, noun)))
    };
    let compared = [
        phrase(Evidence::Ran, "one run of", "program", ""),
        phrase(Evidence::Decided, "the changes to", "file", " by alive-tv"),
    ];
    let missed = [
        phrase(Evidence::Refused, "the work of", "program", " that only failed alike"),
        phrase(Evidence::NotJudged, "the behaviour of", "program", ""),
        phrase(Evidence::Verified, "the behaviour of", "file", " outside any program"),
    ];
    let compared: Vec<_> = compared.into_iter().flatten().collect();
    let unchecked: Vec<_> = missed.into_iter().flatten().collect();
    let behaviour = match (compared.is_empty(), unchecked.is_empty()) {
        (true, _) => Extent::None,
        (false, false) => Extent::Partial,
        (false, true) => Extent::Full,
    };
    let verified = (files > 0).then(|| format!("the IR of {}", count(files, "file")));
    Coverage {
        behaviour,
        checked: verified.into_iter().chain(compared).collect(),
        advice: (!unchecked.is_empty()).then_some(ADVICE),
        unchecked,
    }
}
