//! The builds of `--against`, which are measured beside the two sides.

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::builds::{self, Pair};
use super::timing::{Samples, Timing};
use crate::orders::Orders;
use crate::project::{Build, Profile, Run, Site};
use crate::report::Reporter;

#[derive(Serialize)]
pub struct Rival {
    command: String,
    /// `None` if it has made other files than `--build` does.
    code_bytes: Option<u64>,
    #[serde(skip)]
    build: Build,
}

/// One run on a rival.
#[derive(Default, Serialize)]
pub struct Figures {
    instructions: Option<u64>,
    #[serde(flatten)]
    samples: Samples,
}

impl Rival {
    /// Its compiler may escape the wrappers, so the `stock` build says which files hold the code.
    pub fn build(
        site: &Site,
        command: &str,
        stock: &mut Build,
        reporter: &Reporter,
    ) -> Result<Self> {
        reporter.step(&format!("building by {command}"));
        let mut build = site
            .build_by(command, Orders::default())
            .with_context(|| format!("--against `{command}`"))?;
        let (files, stock_bytes) = site.within(stock, |stock| {
            let files = builds::products(stock);
            builds::text_bytes(site, &files).map(|bytes| (files, bytes))
        })?;
        let code_bytes = site.within(&mut build, |_| {
            let has_all = files.iter().all(|file| file.is_file());
            has_all.then(|| builds::text_bytes(site, &files)).transpose()
        })?;
        if let Some(bytes) = code_bytes {
            let sizes = Pair { stock: stock_bytes, plugin: bytes };
            reporter.say(&format!("  against {command}\n    code size     {sizes}"));
        }
        Ok(Self { command: command.to_owned(), code_bytes, build })
    }

    /// Takes one round. A difference is no fault of the plugin's, so it is an error and no finding.
    pub fn time(&mut self, run: &mut Run, stock: &mut Build, figures: &mut Figures) -> Result<()> {
        let observed = run.check(&mut self.build, stock)?;
        if let Some(fault) = observed.fault {
            let summary = fault.summary.replace("; without the plugin,", "; after --build,");
            bail!("after `{}`, {summary}", self.command);
        }
        figures.samples.add(&observed);
        Ok(())
    }

    pub fn count(&mut self, site: &Site, run: &Run, figures: &mut Figures) -> Result<()> {
        figures.instructions = Some(Profile::take(site, run, &mut self.build)?.total());
        Ok(())
    }

    /// Its figures for one run, as changes from those without the plugin.
    pub fn describe(
        &self,
        figures: &Figures,
        times: &Samples,
        instructions: Option<u64>,
    ) -> String {
        let timing = Timing::of(times.cpu_seconds.clone(), figures.samples.cpu_seconds.clone());
        let mut text = format!("  against {}\n    CPU time      {timing}", self.command);
        if let Some((stock, plugin)) = instructions.zip(figures.instructions) {
            text += &format!("\n    instructions  {}", Pair { stock, plugin });
        }
        text
    }
}
