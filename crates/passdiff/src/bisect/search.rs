//! Narrows a run that differs down to one unit, and within that to one rewrite or one run of a pass.

use anyhow::{Context, Result, ensure};

use crate::bisection::{EVERY_PASS, Location, PassRun, Rewrite, first_failing};
use crate::orders::{Orders, Setting, Unit, UnitKind};
use crate::project::{Build, Run, Site};
use crate::report::{self, Reporter};

pub struct Search<'s, 'r> {
    pub site: &'s Site<'r>,
    pub reporter: &'s Reporter<'r>,
    pub run: &'s mut Run<'r>,
    /// At first the plugin's. Each step changes it.
    pub build: &'s mut Build,
    /// How many it has taken.
    pub steps: u32,
}

/// The unit that makes the run differ, and orders under which nothing else does.
pub struct Culprit {
    pub unit: Unit,
    others: Orders,
}

impl Culprit {
    pub fn orders(&self, setting: Setting) -> Orders {
        let mut orders = self.others.clone();
        orders.special.insert(self.unit.id.clone(), setting);
        orders
    }
}

impl Search<'_, '_> {
    /// Whether the run differs under these orders.
    fn fails(&mut self, orders: Orders, what: &str) -> Result<bool> {
        self.steps += 1;
        self.reporter.step(&format!("step {}: {what}", self.steps));
        self.site.rebuild(self.build, orders)?;
        Ok(self.run.observe(self.build)?.fault.is_some())
    }

    /// Gives the plugin to ever more of the units whose code it changes, in the order of the build.
    /// Those before the culprit keep it, since a fault may need two units.
    pub fn find_unit(&mut self, stock: &Build) -> Result<Culprit> {
        let differs = |unit: &&Unit| {
            unit.kind != UnitKind::File
                || stock.units.get(&unit.id).is_some_and(|it| it.digest != unit.digest)
        };
        let mut suspects: Vec<_> = self.build.optimised_units().filter(differs).cloned().collect();
        suspects.sort_by_key(|unit| unit.kind == UnitKind::LtoLink);
        ensure!(
            !suspects.is_empty(),
            "the plugin changes no object, so the builds differ for another reason, such as a date in them"
        );
        let usual = self.build.orders.usual.clone();
        let first = |count: u32| {
            let without =
                suspects[count as usize..].iter().map(|unit| (unit.id.clone(), Setting::default()));
            Orders { usual: usual.clone(), special: without.collect() }
        };
        let all = suspects.len();
        let count = first_failing(0, all as u32, |count| {
            self.fails(first(count), &format!("the plugin in {count} of {all} units"))
        })?;
        // The search has taken this for granted.
        let is_stock_right = count > 1 || !self.fails(first(0), "the plugin in no unit")?;
        if !is_stock_right && self.build.is_incremental {
            // The build may have kept a file that a wrong program of its own generated.
            *self.build = self.site.build(Orders::all(usual))?;
            self.build.is_incremental = false;
            return self.find_unit(stock);
        }
        ensure!(
            is_stock_right,
            "a second build without the plugin differs from the first, perhaps by a date in it"
        );
        Ok(Culprit { unit: suspects[count as usize - 1].clone(), others: first(count) })
    }

    pub fn locate(&mut self, culprit: &Culprit) -> Result<Location> {
        if let Some(rewrite) = self.find_rewrite(culprit)? {
            let (pass, function) = (Some(rewrite.pass.clone()), rewrite.function.clone());
            return Ok(Location { pass, function, rewrite: Some(rewrite) });
        }
        let (pass, function) =
            self.find_pass_run(culprit)?.map(|run| (run.name, run.function)).unzip();
        Ok(Location { pass, function: function.flatten(), rewrite: None })
    }

    /// What the culprit's compiler has printed in the last step.
    fn log(&self, culprit: &Culprit) -> Result<&str> {
        Ok(&self
            .build
            .units
            .get(&culprit.unit.id)
            .context("the build no longer compiles the unit")?
            .log)
    }

    /// Finds nothing unless the plugin honours a rewrite limit, and the run is right without any rewrite.
    fn find_rewrite(&mut self, culprit: &Culprit) -> Result<Option<Rewrite>> {
        let (site, flags) = (self.site, &self.site.tools.table.flags);
        let statistics = flags.statistics(&culprit.unit.log);
        let counted = statistics
            .iter()
            .filter(|it| it.what == "rewrites")
            .map(|it| it.count as u32)
            .sum::<u32>();
        // Whether the run fails at a limit, and the rewrite at which that has stopped the plugin.
        let mut stop_after = |count: u32| -> Result<(bool, Option<Rewrite>)> {
            let limited =
                site.with_plugin.with_flag(format!("{}={count}", flags.flag("rewrite-limit")));
            let fails = self.fails(
                culprit.orders(limited),
                &format!("{} in {}", report::count(count as usize, "rewrite"), culprit.unit.name),
            )?;
            Ok((fails, Rewrite::last_in(self.log(culprit)?, flags)))
        };
        // One more than there are is known to fail. Without statistics, the limit doubles until it does.
        let (mut good, mut bad, mut last) = (0, counted + 1, None);
        while counted == 0 && last.is_none() {
            match stop_after(bad)? {
                (_, None) => return Ok(None),
                (true, rewrite) => last = rewrite,
                (false, _) => (good, bad) = (bad, 2 * bad),
            }
        }
        let number = first_failing(good, bad, |count| {
            let (fails, rewrite) = stop_after(count)?;
            last = if fails { rewrite } else { last.take() };
            Ok(fails)
        })?;
        let needs_a_rewrite = number > 1 || !stop_after(0)?.0;
        Ok(last.filter(|_| needs_a_rewrite))
    }

    fn find_pass_run(&mut self, culprit: &Culprit) -> Result<Option<PassRun>> {
        let site = self.site;
        let fails_after = |search: &mut Self, count| {
            let limited = Setting { pass_limit: Some(count), ..site.with_plugin.clone() };
            let what = if count == EVERY_PASS { "all".to_owned() } else { count.to_string() };
            search.fails(
                culprit.orders(limited),
                &format!("{what} runs of passes in {}", culprit.unit.name),
            )
        };
        if !fails_after(self, EVERY_PASS)? {
            return Ok(None);
        }
        let mut runs: Vec<_> = self.log(culprit)?.lines().filter_map(PassRun::parse).collect();
        let number = first_failing(0, runs.len() as u32, |count| fails_after(self, count))?;
        let needs_a_pass = number > 1 || number == 1 && !fails_after(self, 0)?;
        Ok(needs_a_pass.then(|| runs.swap_remove(number as usize - 1)))
    }
}
