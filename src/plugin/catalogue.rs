//! Turns the elements of a pipeline into our passes: those that name one, and the built-ins whose
//! place one takes.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::driver::{Driver, Pipeline};
use super::flags::Flags;
use super::table::{self, PASSES};
use crate::llvm::host;
use crate::passes::{Parameters, Pass, Place};

/// The built-in behind `-fsanitize=local-bounds`.
const BOUNDS_CHECKING: &str = "BoundsCheckingPass";

/// The passes of one pass builder.
pub struct Catalogue {
    pipeline: Arc<Pipeline>,
}

impl Catalogue {
    pub fn new() -> Self {
        Self { pipeline: Arc::default() }
    }

    fn driver(&self, pass: &'static Pass, parameters: Parameters) -> Driver {
        Driver::new(pass, parameters, Flags::get(), Arc::clone(&self.pipeline))
    }
}

impl host::Catalogue for Catalogue {
    type Pass = Driver;

    fn names(&self) -> impl Iterator<Item = &str> {
        PASSES.iter().map(|pass| pass.name)
    }

    fn parse(&self, spelling: &str) -> Option<Driver> {
        let (name, words) = split_spelling(spelling)?;
        let pass = table::find(name)?;
        let known = |word| pass.parameter(word).unwrap_or_else(|| unknown_parameter(pass, word));
        Some(self.driver(pass, words.map(known).collect()))
    }

    /// Our pass inherits those of the built-in's parameters that it has itself.
    fn replace(&self, built_in: &str) -> Option<Driver> {
        let (class, words) = split_spelling(built_in)?;
        // Every built-in is shown here, so this is where the passes learn of one that comes later.
        self.pipeline.checks_bounds.fetch_or(class == BOUNDS_CHECKING, Ordering::Relaxed);
        let pass = enabled().find(
            |pass| matches!(pass.place, Place::InsteadOf(classes) if classes.contains(&class)),
        )?;
        Some(self.driver(pass, words.filter_map(|word| pass.parameter(word)).collect()))
    }

    fn before_vectoriser(&self) -> Option<Driver> {
        let pass = enabled().find(|pass| matches!(pass.place, Place::BeforeVectoriser))?;
        Some(self.driver(pass, Parameters::default()))
    }
}

/// The passes that may enter default pipelines.
fn enabled() -> impl Iterator<Item = &'static Pass> {
    Flags::get().passes.iter().filter_map(|name| table::find(name))
}

/// Splits `name<one;two>` into the name and the parameters.
fn split_spelling(spelling: &str) -> Option<(&str, impl Iterator<Item = &str>)> {
    let (name, parameters) = match spelling.split_once('<') {
        Some((name, rest)) => (name, rest.strip_suffix('>')?),
        None => (spelling, ""),
    };
    Some((name, parameters.split(';').filter(|word| !word.is_empty())))
}

fn unknown_parameter(pass: &Pass, word: &str) -> ! {
    let known = pass.parameters.join(", ");
    host::fatal_error(&format!("{}: unknown parameter '{word}'; it takes {known}", pass.name))
}
