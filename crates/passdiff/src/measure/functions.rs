//! The functions that have gained and lost most.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::Result;
use serde::Serialize;

use super::remarks::{self, Remark};
use crate::project::{Profile, Site};
use crate::report::{count, grouped};
use crate::tools::symbols;
use crate::view::measured::{Count, Report};

/// Of the gains, and of the losses.
const MOST_LISTED: usize = 5;
const MOST_REMARKS_SHOWN: usize = 3;
/// A smaller share of all the instructions is not worth a line.
const LEAST_SHARE: f64 = 0.0001;

#[derive(Serialize)]
pub struct Function {
    pub symbol: String,
    name: String,
    /// Its hottest line.
    file: Option<String>,
    line: Option<u32>,
    pub stock: u64,
    pub plugin: u64,
    /// The difference, over the instructions of all the runs.
    share: f64,
    /// The pass without which most of a loss is gone.
    pub blame: Option<String>,
    /// Those that were applied come first, and the nearest to the hottest line.
    remarks: Vec<Remark>,
    /// The command that writes a page of its unit.
    pub view: Option<String>,
}

/// Of every function that has run on either side.
pub fn all_counts(stock: &Profile, plugin: &Profile) -> Report {
    let total = stock.total() as f64;
    let symbols: BTreeSet<_> =
        stock.0.keys().chain(plugin.0.keys()).filter(|&it| it != "???").collect();
    let count = |symbol: &String| {
        let (stock, plugin) = (stock.of(symbol), plugin.of(symbol));
        Count {
            symbol: symbol.clone(),
            stock,
            plugin,
            share: (plugin as f64 - stock as f64) / total,
        }
    };
    Report { functions: symbols.into_iter().map(count).collect() }
}

/// The greatest gain comes first, and the greatest loss last.
pub fn most_changed(
    site: &Site,
    counts: &Report,
    stock: &Profile,
    plugin: &Profile,
) -> Result<Vec<Function>> {
    let mut changed: Vec<_> =
        counts.functions.iter().filter(|it| it.share.abs() >= LEAST_SHARE).collect();
    changed.sort_by(|one, other| one.share.total_cmp(&other.share));
    let (gains, losses) = changed.split_at(changed.partition_point(|it| it.share < 0.0));
    let listed = [
        &gains[..gains.len().min(MOST_LISTED)],
        &losses[losses.len().saturating_sub(MOST_LISTED)..],
    ]
    .concat();

    let symbols: Vec<_> = listed.iter().map(|it| it.symbol.as_str()).collect();
    let names = symbols::demangle(site.tools, &symbols)?;
    let mut remarks = remarks::read(&site.exchange.remarks(), &symbols)?;
    let describe = |count: &&Count| {
        let symbol = count.symbol.as_str();
        let name = names.get(symbol).map_or(symbol, String::as_str).to_owned();
        let hottest = [plugin, stock].into_iter().find_map(|side| side.0.get(symbol)?.line.clone());
        let (file, line) = hottest.map(|it| (it.file, it.number)).unzip();
        let mut remarks = remarks.remove(symbol).unwrap_or_default();
        for remark in &mut remarks {
            remark.file = remark.file.take().map(|file| site.compilers.shown(file.as_ref()));
        }
        remarks.sort_by_key(|it| {
            (!it.is_applied, it.line.zip(line).map_or(u32::MAX, |(a, b)| a.abs_diff(b)))
        });
        let &&Count { stock, plugin, share, .. } = count;
        Function {
            symbol: symbol.to_owned(),
            name,
            file,
            line,
            stock,
            plugin,
            share,
            blame: None,
            remarks,
            view: None,
        }
    };
    Ok(listed.iter().map(describe).collect())
}

fn place(file: &Option<String>, line: Option<u32>) -> Option<String> {
    Some(format!("{}:{}", file.as_ref()?, line?))
}

impl fmt::Display for Function {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let at = place(&self.file, self.line).map(|it| format!(" at {it}")).unwrap_or_default();
        let (stock, plugin) = (grouped(self.stock), grouped(self.plugin));
        write!(out, "  {:+6.2}%  {}{at}: {stock} -> {plugin}", 100.0 * self.share, self.name)?;
        if let Some(pass) = &self.blame {
            write!(out, ", because of {pass}")?;
        }
        for remark in self.remarks.iter().take(MOST_REMARKS_SHOWN) {
            let at =
                place(&remark.file, remark.line).map(|it| format!("{it}: ")).unwrap_or_default();
            write!(out, "\n             {at}{}: {}", remark.pass, remark.message)?;
        }
        match self.remarks.len().saturating_sub(MOST_REMARKS_SHOWN) {
            0 => Ok(()),
            rest => write!(out, "\n             and {}", count(rest, "more remark")),
        }
    }
}
