//! The work on one module: both sides are checked, and what each leaves is measured.

use anyhow::Result;

use super::cost;
use super::results::{self, Compared, Side};
use crate::evidence::Evidence;
use crate::fault::Failure;
use crate::input::Input;
use crate::ir::Module;
use crate::judge::{Comparison, Judge, refinement};
use crate::pipeline::Pipeline;
use crate::report::Reporter;
use crate::subject::{Readiness, Subject};
use crate::tools::opt;

/// What all the modules of a run share.
pub struct Setting<'a> {
    pub subject: &'a Subject,
    pub against: Option<&'a Pipeline>,
    pub reporter: &'a Reporter<'a>,
}

pub struct Comparer<'a> {
    setting: &'a Setting<'a>,
    name: &'a str,
    linked: Option<Vec<String>>,
    judge: Judge<'a>,
    notes: &'a mut Vec<String>,
}

impl<'a> Comparer<'a> {
    pub fn new(setting: &'a Setting<'a>, name: &'a str, notes: &'a mut Vec<String>) -> Self {
        let tools = &setting.subject.tools;
        Self { setting, name, linked: None, judge: Judge::new(tools, tools.timeout), notes }
    }

    /// For a program made of these inputs. Its functions are measured with their own files.
    pub fn linked_from(self, inputs: Vec<String>) -> Self {
        Self { linked: Some(inputs), ..self }
    }

    /// Gives nothing if the preparation fails, which is a finding.
    pub fn compare(mut self, module: Module, origin: &Input) -> Result<Option<Compared>> {
        let Setting { subject, against, .. } = self.setting;
        let source = match subject.prepare(module, origin, &mut self.judge)? {
            Readiness::Ready(source) => source,
            Readiness::PreparationFailed(failure) => return self.record(failure).map(|()| None),
        };
        let pass = self.examine(&source, &subject.pipeline)?;
        let against = against.map(|pipeline| self.examine(&source, pipeline)).transpose()?;
        let functions = match pass.costs {
            Some(_) => {
                results::tabulate(&cost::of(self.judge.tools, &source)?, &pass, against.as_ref())
            }
            None => Vec::new(),
        };
        let input = self.name.to_owned();
        Ok(Some(Compared { input, linked: self.linked, pass, against, functions }))
    }

    fn examine(&mut self, source: &Module, pipeline: &Pipeline) -> Result<Side> {
        let tools = self.judge.tools;
        let trial = self.judge.trial(source, pipeline)?;
        if let Some(failure) = trial.failure(source, pipeline) {
            self.record(failure)?;
        }
        let evidence = Evidence::of(&trial, source, &mut self.judge, self.notes)?;
        let Some(result) = &trial.result else {
            return Ok(Side::default());
        };
        let mut side = Side {
            verifies: true,
            behaves_the_same: match trial.comparison {
                Comparison::Same => Some(true),
                Comparison::Faulty(_) => Some(false),
                Comparison::NotJudged(_) => None,
            },
            evidence,
            module_pass_fired: trial.module_pass_fired(),
            ..Side::default()
        };
        if self.linked.is_some() {
            return Ok(side);
        }
        let is_known_wrong = side.behaves_the_same == Some(false);
        if let Some(time) = self.setting.subject.alive_time.filter(|_| !is_known_wrong) {
            let (tally, failures) =
                refinement::check_changed(tools, source, result, pipeline, time)?;
            side.evidence = evidence.with_proofs(&tally);
            side.refinement = Some(tally);
            failures.into_iter().try_for_each(|failure| self.record(failure))?;
        }
        side.changed = source.functions_changed_in(result);
        side.functions_changed = side.changed.len();
        side.seconds = Some(opt::time(tools, source, pipeline)?.as_secs_f64());
        side.costs = Some(cost::of(tools, result)?);
        Ok(side)
    }

    fn record(&mut self, failure: Failure) -> Result<()> {
        let failure = self.judge.assign_blame(failure)?;
        self.setting.reporter.record(self.name, &failure).map(drop)
    }
}
