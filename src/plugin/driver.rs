//! What surrounds each run of a pass: its log, verification, and the end of the road for a panic.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::flags::Flags;
use crate::llvm::{Change, Subject, host};
use crate::passes::{Parameters, Pass};
use crate::support::{Log, LogSettings, Stats};

/// What the passes of one pass builder share.
#[derive(Default)]
pub struct Pipeline {
    /// They print when the last pass goes.
    stats: Arc<Stats>,
    /// It may be learnt only after some of the passes have been made.
    pub checks_bounds: AtomicBool,
}

pub struct Driver {
    pass: &'static Pass,
    parameters: Parameters,
    spelling: String,
    settings: LogSettings,
    pipeline: Arc<Pipeline>,
}

impl Driver {
    pub fn new(
        pass: &'static Pass,
        parameters: Parameters,
        flags: &Flags,
        pipeline: Arc<Pipeline>,
    ) -> Self {
        let settings = LogSettings {
            pass: pass.name,
            trace: flags.debug.contains(&pass.name),
            verify: flags.verify,
            stats: flags.stats.then(|| Arc::clone(&pipeline.stats)),
            rewrite_limit: flags.rewrite_limit,
        };
        let spelling = format!("{}{parameters}", pass.name);
        Self { pass, parameters, spelling, settings, pipeline }
    }

    fn try_run(&self, subject: &mut Subject) -> Result<(), String> {
        let name = self.pass.name;
        if self.pipeline.checks_bounds.load(Ordering::Relaxed) {
            subject.expect_bounds_checks();
        }
        let log = Log::new(&self.settings, || subject.name());
        let run = |subject: &mut Subject| (self.pass.run)(subject, &self.parameters, &log);
        // After a panic the function is half edited, but nothing looks at it again.
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            if log.is_verifying() {
                return subject.verified(run);
            }
            run(subject);
            Ok(())
        }));
        outcome
            .map_err(|cause| {
                format!("{name} panicked in @{}: {}", subject.name(), message(&*cause))
            })?
            .map_err(|fault| format!("my-verify: {name} broke @{}: {fault}", subject.name()))?;
        log.count("functions changed", (subject.change() != Change::Nothing).into());
        Ok(())
    }
}

impl host::FunctionPass for Driver {
    fn name(&self) -> &str {
        self.pass.name
    }

    fn spelling(&self) -> &str {
        &self.spelling
    }

    fn run(&self, subject: &mut Subject) {
        self.try_run(subject).unwrap_or_else(|problem| host::fatal_error(&problem));
    }
}

fn message(cause: &(dyn Any + Send)) -> &str {
    let formatted = cause.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| cause.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::llvm::testing;
    use crate::passes::Place;

    const IR: &str = "define i8 @f(i8 %x) {\n%a = add i8 %x, 1\n%b = add i8 %a, 1\nret i8 %b\n}";

    fn drive(pass: &'static Pass) -> Result<(), String> {
        let flags = Flags { verify: true, ..Flags::default() };
        let driver = Driver::new(pass, Parameters::default(), &flags, Arc::default());
        testing::run(IR, |subject| driver.try_run(subject)).0
    }

    #[test]
    fn a_panic_names_the_pass_and_the_function() {
        const PASS: Pass = Pass {
            name: "careless",
            parameters: &[],
            place: Place::InsteadOf(&[]),
            run: |subject, _, _| subject.edit(|f| _ = f.inst("a").operand(7)),
        };
        assert_eq!(drive(&PASS).unwrap_err(), "careless panicked in @f: there is no operand 7");
    }

    #[test]
    fn invalid_ir_names_the_pass_and_the_function() {
        const PASS: Pass = Pass {
            name: "careless",
            parameters: &[],
            place: Place::InsteadOf(&[]),
            run: |subject, _, _| subject.edit(|f| f.code.replace(f.inst("a"), f.inst("b"))),
        };
        let problem = drive(&PASS).unwrap_err();
        assert!(
            problem.starts_with("my-verify: careless broke @f: the IR is invalid"),
            "{problem}"
        );
    }
}
