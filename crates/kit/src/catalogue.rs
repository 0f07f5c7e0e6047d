//! Answers the host's requests for passes: where a pipeline names one, and where one has its place.

use std::sync::atomic::Ordering;
use std::sync::{Arc, MutexGuard, PoisonError};

use passes_ir::host::{self, Point, Request};

use crate::driver::{Driver, Pipeline};
use crate::flags::Flags;
use crate::parameters::split_spelling;
use crate::plugin::Plugin;
use crate::{Parameters, Pass, Place, table};

/// The built-in behind `-fsanitize=local-bounds`.
const BOUNDS_CHECKING: &str = "BoundsCheckingPass";

/// The passes of one pass builder.
pub struct Catalogue {
    plugin: &'static Plugin,
    builder: usize,
    pipeline: Arc<Pipeline>,
}

impl Catalogue {
    /// `None` if the builder has the plugin's passes already, as when a command line names the plugin
    /// twice. They would each run twice.
    pub fn unless_known(plugin: &'static Plugin, builder: usize) -> Option<Self> {
        let mut known = builders(plugin);
        (!known.contains(&builder)).then(|| {
            known.push(builder);
            Self { plugin, builder, pipeline: Arc::new(Pipeline::new(plugin)) }
        })
    }

    fn driver(&self, pass: &'static Pass, parameters: Parameters) -> Driver {
        Driver::new(self.plugin, pass, parameters, Arc::clone(&self.pipeline))
    }

    fn named(&self, spelling: &str) -> Option<Driver> {
        let (name, words) = split_spelling(spelling)?;
        let all = self.plugin.passes.iter().chain([&table::PRINTER]);
        if let Some(printer) =
            all.filter(|pass| pass.is_printer).find(|it| it.full_name() == spelling)
        {
            return Some(self.driver(printer, Parameters::read(printer, "").0));
        }
        let pass = self.plugin.transformations().find(|pass| pass.name == name)?;
        let (parameters, unknown) = Parameters::read(pass, words);
        if let Some(word) = unknown.first() {
            let known = if pass.parameters.is_empty() {
                "none".to_owned()
            } else {
                pass.parameters.join(", ")
            };
            host::fatal_error(&format!("{name}: unknown parameter '{word}'; it takes {known}"))
        }
        Some(self.driver(pass, parameters))
    }

    fn placed(&self, request: &Request<'_>) -> Vec<Driver> {
        let (class, words) = split_spelling(request.spelling).unwrap_or_default();
        // Every built-in is shown here, so this is where the passes learn of one that comes later.
        self.pipeline.checks_bounds.fetch_or(class == BOUNDS_CHECKING, Ordering::Relaxed);
        let is_here = |pass: &Pass, place: &Place| match *place {
            Place::InsteadOf(own) => {
                own == class && pass.is_for_modules() == request.takes_module_passes
            }
            _ => place.point() == request.point,
        };
        let belongs = |pass: &&Pass| {
            pass.places.iter().any(|place| is_here(pass, place))
                && pass.levels.contains(&request.level)
        };
        let is_enabled = |pass: &&Pass| Flags::of(self.plugin).enables(pass.name);
        let passes = self.plugin.passes.iter().filter(belongs).filter(is_enabled);
        passes.map(|pass| self.driver(pass, Parameters::read(pass, words).0).placed()).collect()
    }
}

impl host::Catalogue for Catalogue {
    type Pass = Driver;

    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.plugin.transformations().map(|pass| pass.name)
    }

    fn choose(&self, request: Request<'_>) -> Vec<Driver> {
        if request.point != Point::Named {
            return self.placed(&request);
        }
        let fits = |pass: &Driver| request.takes_module_passes || !host::Pass::is_for_modules(pass);
        self.named(request.spelling).filter(fits).into_iter().collect()
    }
}

impl Drop for Catalogue {
    fn drop(&mut self) {
        builders(self.plugin).retain(|&other| other != self.builder);
    }
}

fn builders(plugin: &Plugin) -> MutexGuard<'_, Vec<usize>> {
    plugin.builders.lock().unwrap_or_else(PoisonError::into_inner)
}
