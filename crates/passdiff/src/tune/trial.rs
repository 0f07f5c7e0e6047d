//! Builds the project with a plan, and counts its runs.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;

use anyhow::Result;

use super::plan::Plan;
use crate::fault::Fault;
use crate::ir;
use crate::orders::{Orders, Setting, UnitKind};
use crate::project::{Build, Profile, Run, Sides, Site};

/// What each run executes, as a share of what it does without the plugin. The runs weigh the same.
#[derive(Clone)]
pub struct Score {
    pub runs: Vec<f64>,
    /// By symbol, as a mean over the runs.
    pub functions: BTreeMap<String, f64>,
}

/// A run that differs.
pub struct Difference {
    pub command: String,
    pub fault: Fault,
}

pub struct Trials<'t> {
    site: &'t Site<'t>,
    runs: Vec<Run<'t>>,
    pub sides: Sides,
    stock_totals: Vec<f64>,
    /// By the digest of a build's code. Many settings change none.
    known: HashMap<u64, Score>,
}

impl Score {
    pub fn mean(&self) -> f64 {
        self.runs.iter().sum::<f64>() / self.runs.len() as f64
    }

    pub fn of(&self, symbol: &str) -> f64 {
        self.functions.get(symbol).copied().unwrap_or_default()
    }
}

impl<'t> Trials<'t> {
    /// Also returns the score without the plugin.
    pub fn new(site: &'t Site<'t>, runs: Vec<Run<'t>>, mut sides: Sides) -> Result<(Self, Score)> {
        let profiles: Vec<_> = runs
            .iter()
            .map(|run| Profile::take(site, run, &mut sides.stock))
            .collect::<Result<_>>()?;
        let stock_totals = profiles.iter().map(|profile| profile.total() as f64).collect();
        let trials = Self { site, runs, sides, stock_totals, known: HashMap::new() };
        let score = trials.score(&profiles);
        Ok((trials, score))
    }

    fn score(&self, profiles: &[Profile]) -> Score {
        let mut score = Score { runs: Vec::new(), functions: BTreeMap::new() };
        for (profile, total) in profiles.iter().zip(&self.stock_totals) {
            score.runs.push(profile.total() as f64 / total);
            for (symbol, count) in &profile.0 {
                *score.functions.entry(symbol.clone()).or_default() +=
                    count.instructions as f64 / total / profiles.len() as f64;
            }
        }
        score
    }

    /// Builds all of the project with the plan.
    pub fn build(&mut self, plan: &Plan) -> Result<()> {
        let orders = Orders::all(setting(self.site, plan)?);
        self.site.rebuild(&mut self.sides.plugin, orders)
    }

    /// Builds only these units with it.
    pub fn build_only(&mut self, plan: &Plan, units: &[String]) -> Result<()> {
        let (setting, mut orders) = (setting(self.site, plan)?, self.sides.plugin.orders.clone());
        orders.special.extend(units.iter().map(|id| (id.clone(), setting.clone())));
        self.site.rebuild(&mut self.sides.plugin, orders)
    }

    /// Of the last build.
    pub fn count(&mut self) -> Result<Result<Score, Difference>> {
        let Sides { stock, plugin } = &mut self.sides;
        let code = ir::digest(&plugin.units.values().map(|unit| unit.digest).collect::<Vec<_>>());
        if let Some(score) = self.known.get(&code) {
            return Ok(Ok(score.clone()));
        }
        let mut profiles = Vec::new();
        for run in &mut self.runs {
            if let Some(fault) = run.check(plugin, stock)?.fault {
                return Ok(Err(Difference { command: run.command.to_owned(), fault }));
            }
            profiles.push(Profile::take(self.site, run, plugin)?);
        }
        let score = self.score(&profiles);
        self.known.insert(code, score.clone());
        Ok(Ok(score))
    }
}

/// That which has the plugin follow a plan.
pub fn setting(site: &Site, plan: &Plan) -> Result<Setting> {
    let file = site.exchange.0.join(format!("{:x}.plan", ir::digest(plan)));
    fs::write(&file, plan.text(|_| None))?;
    Ok(site.with_plugin.with_flag(format!(
        "{}={}",
        site.tools.table.flags.flag("plan"),
        file.display()
    )))
}

/// The ids of the units that may compile one of the functions, and those functions that any does.
pub fn units_with(
    site: &Site,
    build: &mut Build,
    symbols: &[String],
) -> Result<(Vec<String>, HashSet<String>)> {
    site.within(build, |build| {
        let (mut units, mut own) = (Vec::new(), HashSet::new());
        for unit in build.optimised_units() {
            let listing = site.tools.run(
                site.tools.command("llvm-nm").args(["--defined-only", "-j"]).arg(&unit.product),
                "",
            )?;
            let text = String::from_utf8_lossy(&listing.stdout);
            let defined: HashSet<_> =
                text.lines().filter_map(|name| name.split(".llvm.").next()).collect();
            let hot: Vec<_> = symbols
                .iter()
                .filter(|symbol| defined.contains(symbol.as_str()))
                .cloned()
                .collect();
            units.extend(
                (!hot.is_empty() || unit.kind == UnitKind::LtoLink || !listing.succeeded())
                    .then(|| unit.id.clone()),
            );
            own.extend(hot);
        }
        Ok((units, own))
    })
}
