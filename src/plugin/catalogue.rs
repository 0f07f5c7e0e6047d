//! Turns the elements of a pipeline into our passes: those that name one, and the built-ins whose
//! place one takes.

use std::sync::Arc;

use super::driver::Driver;
use super::flags::Flags;
use super::table::{self, PASSES};
use crate::llvm::host;
use crate::passes::{Parameters, Pass, Place};
use crate::support::Stats;

/// The passes of one pass builder. They share their statistics, which print when the last goes.
pub struct Catalogue {
    stats: Arc<Stats>,
}

impl Catalogue {
    pub fn new() -> Self {
        Self { stats: Arc::default() }
    }

    fn driver(&self, pass: &'static Pass, parameters: Parameters) -> Driver {
        Driver::new(pass, parameters, Flags::get(), Arc::clone(&self.stats))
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
