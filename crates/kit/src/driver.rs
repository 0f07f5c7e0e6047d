//! What surrounds each run of a pass: its log, and the end of the road for a panic or a fault.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use passes_ir::host::{self, Options, Outcome, Unit};

use crate::flags::Flags;
use crate::log::{LogSettings, Stats};
use crate::pass::Run;
use crate::plan::Order;
use crate::plugin::Plugin;
use crate::{Log, Parameters, Pass};

/// What the passes of one pass builder share.
pub struct Pipeline {
    /// They print when the last pass goes.
    stats: Arc<Stats>,
    /// It may be learnt only after some of the passes have been made.
    pub checks_bounds: AtomicBool,
}

impl Pipeline {
    pub fn new(plugin: &Plugin) -> Self {
        Self {
            stats: Arc::new(Stats::new(plugin.flag_prefix)),
            checks_bounds: AtomicBool::new(false),
        }
    }
}

pub struct Driver {
    pass: &'static Pass,
    parameters: Parameters,
    /// Whether it has a place in a default pipeline, and so follows the plan.
    is_placed: bool,
    name: String,
    spelling: String,
    settings: Arc<LogSettings>,
    pipeline: Arc<Pipeline>,
}

impl Driver {
    pub fn new(
        plugin: &'static Plugin,
        pass: &'static Pass,
        parameters: Parameters,
        pipeline: Arc<Pipeline>,
    ) -> Self {
        let flags = Flags::of(plugin);
        let settings = Arc::new(LogSettings {
            plugin,
            pass: pass.name,
            trace: flags.debug.contains(&pass.name),
            verify: flags.verify,
            stats: flags.stats.then(|| Arc::clone(&pipeline.stats)),
            rewrite_limit: flags.rewrite_limit,
        });
        let name = pass.full_name();
        Self {
            pass,
            spelling: format!("{name}{parameters}"),
            name,
            parameters,
            is_placed: false,
            settings,
            pipeline,
        }
    }

    pub fn placed(self) -> Self {
        Self { is_placed: true, ..self }
    }

    /// `function` gives the name of what the pass is to run on, unless that is a module.
    fn order(&self, function: impl FnOnce() -> Option<String>) -> Order<'static> {
        let flags = Flags::of(self.settings.plugin);
        match self.is_placed && flags.tells_functions_apart() {
            true => flags.order(self.pass.name, function().as_deref()),
            false => Order::Run(""),
        }
    }

    /// Counts a run that has changed something. An error is why the compilation cannot go on.
    fn conclude(&self, outcome: Outcome, unit: &dyn Fn() -> String) -> Result<(), String> {
        let (name, prefix) = (&self.name, self.settings.plugin.flag_prefix);
        let changed =
            if self.pass.is_for_modules() { "modules changed" } else { "functions changed" };
        match outcome {
            Outcome::Unchanged => {}
            Outcome::Changed => self.settings.count(changed, 1),
            Outcome::Panicked(cause) => {
                Err(format!("{name} panicked in {}: {}", unit(), message(&*cause)))?
            }
            Outcome::Broken(fault) => {
                Err(format!("{prefix}-verify: {name} broke {}: {fault}", unit()))?
            }
        }
        Ok(())
    }
}

impl host::Pass for Driver {
    fn name(&self) -> &str {
        &self.name
    }

    fn spelling(&self) -> &str {
        &self.spelling
    }

    fn is_for_modules(&self) -> bool {
        self.pass.is_for_modules()
    }

    fn is_required(&self) -> bool {
        self.pass.is_required
    }

    fn options(&self) -> Options {
        let expects_bounds_checks = self.pipeline.checks_bounds.load(Ordering::Relaxed);
        Options { verifies: self.settings.verify, expects_bounds_checks }
    }

    fn skips(&self, name: &dyn Fn() -> String) -> bool {
        self.order(|| (!self.pass.is_for_modules()).then(name)) == Order::Skip
    }

    fn run(&self, unit: Unit<'_, '_>) {
        let log = Log::new(Arc::clone(&self.settings), || unit.name());
        let function =
            || if let Unit::Function(subject) = &unit { Some(subject.name()) } else { None };
        let parameters = match self.order(function) {
            Order::Run("") | Order::Skip => &self.parameters,
            Order::Run(planned) => &self.parameters.and(planned),
        };
        match (self.pass.run, unit) {
            (Run::Function(run), Unit::Function(subject)) => run(subject, parameters, &log),
            (Run::Module(run), Unit::Module(module)) => run(module, parameters, &log),
            _ => unreachable!("the host gives a pass the unit that it is for"),
        }
    }

    fn finish(&self, outcome: Outcome, unit: &dyn Fn() -> String) {
        self.conclude(outcome, unit).unwrap_or_else(|problem| host::fatal_error(&problem));
    }
}

fn message(cause: &(dyn Any + Send)) -> &str {
    let formatted = cause.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| cause.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

#[cfg(test)]
mod tests {
    use passes_ir::Subject;
    use passes_ir::testing::{ByName, Parsed};

    use super::*;

    const IR: &str = "define i8 @f(i8 %x) {\n%a = add i8 %x, 1\n%b = add i8 %a, 1\nret i8 %b\n}";
    static PLUGIN: Plugin =
        Plugin::new("test\0", "0\0", "our", &[Pass::function("careless", |_, _, _| ())]);

    fn problem_of(run: fn(&mut Subject)) -> String {
        let (pass, pipeline) = (&PLUGIN.passes[0], Arc::new(Pipeline::new(&PLUGIN)));
        let driver = Driver::new(&PLUGIN, pass, Parameters::read(pass, "").0, pipeline);
        let outcome = Parsed::new(IR).unwrap().run_on("f", run);
        driver.conclude(outcome, &|| "@f".to_owned()).unwrap_err()
    }

    #[test]
    fn a_panic_names_the_pass_and_the_function() {
        let problem = problem_of(|subject| subject.edit(|f| _ = f.inst("a").operand(7)));
        assert_eq!(problem, "careless panicked in @f: there is no operand 7");
    }

    #[test]
    fn invalid_ir_names_the_pass_and_the_function() {
        let problem =
            problem_of(|subject| subject.edit(|f| f.code.replace(f.inst("a"), f.inst("b"))));
        assert!(
            problem.starts_with("our-verify: careless broke @f: the IR is invalid"),
            "{problem}"
        );
    }
}
