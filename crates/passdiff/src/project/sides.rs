//! The two builds with which every subcommand begins.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use super::site::{Build, Site};
use crate::orders::{Orders, Setting};
use crate::pipeline::Pipeline;
use crate::report::Reporter;

pub struct Sides {
    pub stock: Build,
    pub plugin: Build,
}

impl Sides {
    /// `setting` is for the plugin's side. Fails if no pass of the plugin has run.
    pub fn build(site: &Site, setting: Setting, reporter: &Reporter) -> Result<Self> {
        // This fails at once on a plugin that cannot be loaded, or on a wrong flag.
        let passes_at_o2 = passes_at(site, "O2", Some(&setting))?;
        reporter.step("building without the plugin");
        let stock = site.build(Orders::default())?;
        let levels: BTreeSet<_> = stock.optimised_units().map(|unit| unit.level.as_str()).collect();
        let has_a_place = |level: &&str| {
            let with = if *level == "O2" {
                Ok(passes_at_o2.clone())
            } else {
                passes_at(site, level, Some(&setting))
            };
            with.ok() != passes_at(site, level, None).ok()
        };
        if !levels.iter().rev().any(has_a_place) {
            let levels: Vec<_> = levels.iter().map(|level| format!("-{level}")).collect();
            let advice =
                if levels == ["-O0"] { ": have --build optimise, as for a release" } else { "" };
            bail!(
                "the build runs no pass of the plugin, which has none at {}{advice}",
                levels.join(" or ")
            );
        }
        reporter.step("building with the plugin");
        Ok(Self { stock, plugin: site.build(Orders::all(setting))? })
    }
}

/// The default pipeline of a level, spelled out.
fn passes_at(site: &Site, level: &str, plugin: Option<&Setting>) -> Result<Vec<u8>> {
    let text = format!("default<{level}>");
    let mut opt = site.tools.opt(&if plugin.is_some() {
        Pipeline::with_plugin(&text)
    } else {
        Pipeline::stock(&text)
    })?;
    let flags = plugin.into_iter().flat_map(|it| &it.plugin_flags).map(String::as_str);
    opt.env(&site.compilers.flag_variable, shlex::try_join(flags)?);
    // opt would parse the result again, which fails on a pass that has told it no name.
    opt.args(["-print-pipeline-passes", "-disable-pipeline-verification", "-disable-output"]);
    site.tools.run(&mut opt, "")?.into_stdout()
}
