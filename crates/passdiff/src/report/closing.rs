//! The last line of a run: what was found, and how much that says.

use serde::Serialize;

use super::finding::Finding;
use super::outcome::Outcome;
use super::text::count;
use crate::fault::Blame;

/// What a run has checked and what it could not, in phrases such as "the IR of 3 files".
#[derive(Default, Serialize)]
pub struct Coverage {
    pub behaviour: Extent,
    pub checked: Vec<String>,
    pub unchecked: Vec<String>,
    /// How to check the rest.
    #[serde(skip)]
    pub advice: Option<&'static str>,
}

/// How much of the behaviour that a run set out to compare it did compare.
#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Extent {
    #[default]
    None,
    Partial,
    Full,
}

impl Coverage {
    /// Of the runs of a project.
    pub fn of_runs(compared: usize, unchecked: Vec<String>) -> Self {
        let checked =
            (compared > 0).then(|| format!("the behaviour of {}", count(compared, "run")));
        let behaviour = match compared {
            0 => Extent::None,
            _ if unchecked.is_empty() => Extent::Full,
            _ => Extent::Partial,
        };
        Self { behaviour, checked: Vec::from_iter(checked), unchecked, advice: None }
    }

    /// Of generated programs, some of which are never meant to run.
    pub fn of_trials(all: usize, run: usize) -> Self {
        let phrase =
            |what, trials| (trials > 0).then(|| format!("{what} in {}", count(trials, "trial")));
        Self {
            behaviour: if run > 0 { Extent::Full } else { Extent::None },
            checked: phrase("the IR", all).into_iter().chain(phrase("behaviour", run)).collect(),
            unchecked: Vec::from_iter(phrase("behaviour", all - run)),
            advice: None,
        }
    }
}

/// People and scripts take "no findings" for a pass, so only a run that compared all says it.
pub fn line(outcome: Outcome, findings: &[Finding], errors: usize, coverage: &Coverage) -> String {
    let is_interrupted = matches!(outcome, Outcome::Interrupted);
    let verdict = match coverage.behaviour {
        _ if !findings.is_empty() => tally(findings),
        _ if coverage.checked.is_empty() => "nothing was compared".to_owned(),
        Extent::None => "no behaviour was compared".to_owned(),
        Extent::Full if errors == 0 && !is_interrupted => "no findings".to_owned(),
        Extent::Partial | Extent::Full => "compared only in part".to_owned(),
    };
    let list = |title, phrases: &[String]| {
        (!phrases.is_empty()).then(|| format!("{title}: {}", phrases.join(", ")))
    };
    let parts = [
        Some(verdict),
        (errors > 0).then(|| format!("{} could not be tested", count(errors, "input"))),
        is_interrupted.then(|| "interrupted".to_owned()),
        list("checked", &coverage.checked),
        list("not checked", &coverage.unchecked),
        coverage.advice.filter(|_| findings.is_empty()).map(str::to_owned),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

fn tally(findings: &[Finding]) -> String {
    let all = findings.len();
    let builtin = findings.iter().filter(|finding| finding.blame == Blame::Builtin).count();
    format!("{}: {} in the plugin, {builtin} in LLVM", count(all, "finding"), all - builtin)
}
