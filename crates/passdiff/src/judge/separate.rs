//! Judges a pipeline that each file of a program goes through by itself.

use anyhow::Result;

use super::{Comparison, Judge, Trial};
use crate::ir::Module;
use crate::pipeline::Pipeline;
use crate::two_files;

impl Judge<'_> {
    /// As [`Self::single_trial`], but a second file is optimised too. Also returns the module on which
    /// a fault shows again, when only its first file is.
    pub fn trial_of_each_file(
        &mut self,
        source: &Module,
        pipeline: &Pipeline,
    ) -> Result<(Module, Trial)> {
        let Some(files) = two_files::split(source) else {
            return Ok((source.clone(), self.single_trial(source, pipeline)?));
        };
        let (first, second) =
            (self.optimise(&files[0], pipeline)?, self.optimise(&files[1], pipeline)?);
        let Ok(first_result) = first.result else {
            return Ok((source.clone(), self.single_trial(source, pipeline)?));
        };
        if let Ok(second_result) = second.result {
            let result = two_files::join(&[first_result.clone(), second_result]);
            let comparison = self.observer.compare(source, &result)?;
            if !matches!(comparison, Comparison::Faulty(_)) {
                let statistics = self.tools.table.flags.statistics(&(first.log + &second.log));
                let checks = pipeline.checks;
                let trial = Trial { result: Some(result), comparison, statistics, checks };
                return Ok((source.clone(), trial));
            }
        }
        // One file at a time, to see whose turn brings the fault.
        let trial = self.single_trial(source, pipeline)?;
        if !matches!(trial.comparison, Comparison::Same) {
            return Ok((source.clone(), trial));
        }
        let [_, second_file] = files;
        let turned = two_files::join(&[second_file, first_result]);
        let trial = self.single_trial(&turned, pipeline)?;
        Ok((turned, trial))
    }
}
