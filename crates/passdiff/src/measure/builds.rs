//! What the two builds have cost, in code and in compile time.

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use crate::orders::{Unit, UnitKind};
use crate::project::{Build, Sides, Site};
use crate::report::{change, count, grouped};

/// A figure without and with the plugin.
#[derive(Clone, Copy, Serialize)]
pub struct Pair<T> {
    pub stock: T,
    pub plugin: T,
}

#[derive(Serialize)]
pub struct Costs {
    /// Source files and crates.
    units: usize,
    /// The text of the programs and shared libraries, or of the objects if none is linked.
    code_bytes: Pair<u64>,
    /// The processor time of the compilers and the linker.
    compile_seconds: Pair<f64>,
}

impl Costs {
    pub fn of(site: &Site, Sides { stock, plugin }: &mut Sides) -> Result<Self> {
        let seconds = |build: &Build| build.units.values().map(|unit| unit.cpu_seconds).sum();
        Ok(Self {
            units: stock.optimised_units().filter(|unit| unit.kind != UnitKind::LtoLink).count(),
            compile_seconds: Pair { stock: seconds(stock), plugin: seconds(plugin) },
            code_bytes: Pair { stock: code_bytes(site, stock)?, plugin: code_bytes(site, plugin)? },
        })
    }
}

fn code_bytes(site: &Site, build: &mut Build) -> Result<u64> {
    site.within(build, |build| text_bytes(site, &products(build)))
}

/// The files whose size counts. The build must stand at the site.
pub fn products(build: &Build) -> Vec<PathBuf> {
    // rustc links through the wrappers too, also its build scripts.
    let is_final = |unit: &&Unit| match unit.kind {
        UnitKind::File => false,
        UnitKind::Crate => unit.product.extension().is_none_or(|it| it == "so"),
        UnitKind::Link | UnitKind::LtoLink => !unit.is_for_rustc(),
    };
    let present = || build.units.values().filter(|unit| unit.product.is_file());
    let is_linked = present().any(|unit| is_final(&unit));
    present().filter(|unit| !is_linked || is_final(unit)).map(|unit| unit.product.clone()).collect()
}

pub fn text_bytes(site: &Site, files: &[PathBuf]) -> Result<u64> {
    let table = site.tools.run(site.tools.command("llvm-size").args(files), "")?.stdout;
    let text = |line: &str| line.split_whitespace().next()?.parse::<u64>().ok();
    Ok(String::from_utf8_lossy(&table).lines().filter_map(text).sum())
}

impl fmt::Display for Pair<u64> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} -> {}", grouped(self.stock), grouped(self.plugin))?;
        if self.stock == 0 {
            Ok(())
        } else {
            write!(out, ", {}", change(self.stock as f64, self.plugin as f64))
        }
    }
}

impl fmt::Display for Costs {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Pair { stock, plugin } = self.compile_seconds;
        writeln!(out, "the build, of {}", count(self.units, "unit"))?;
        writeln!(out, "  code size     {}", self.code_bytes)?;
        write!(out, "  compile time  {stock:.2} s -> {plugin:.2} s, {}", change(stock, plugin))
    }
}
