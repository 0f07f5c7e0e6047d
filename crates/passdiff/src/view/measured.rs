//! What `passdiff measure` has counted in each function.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use encoding_rs::UTF_8;
use serde::{Deserialize, Serialize};

use super::functions::Function;
use crate::ir;

/// So many of the greatest changes are followed, however large their module.
const MOST_FOLLOWED: usize = 10;

/// The part of `measure`'s JSON report that is read.
#[derive(Serialize, Deserialize)]
pub struct Report {
    pub functions: Vec<Count>,
}

/// Instructions executed.
#[derive(Serialize, Deserialize)]
pub struct Count {
    pub symbol: String,
    pub stock: u64,
    pub plugin: u64,
    /// The difference, over the instructions of all the runs.
    pub share: f64,
}

/// By symbol. `None` without a report.
pub struct Measured(Option<HashMap<String, Count>>);

impl Measured {
    pub fn read(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else { return Ok(Self(None)) };
        let shown = path.display();
        let bytes = fs::read(path).with_context(|| format!("--measured: cannot read {shown}"))?;
        let report: Report = serde_json::from_str(&UTF_8.decode(&bytes).0).with_context(|| {
            format!("--measured: {shown} is no JSON report of passdiff measure")
        })?;
        Ok(Self(Some(report.functions.into_iter().map(|it| (it.symbol.clone(), it)).collect())))
    }

    pub fn of(&self, function: &Function) -> Option<&Count> {
        self.0.as_ref()?.get(&ir::unescape(&function.symbol))
    }

    pub fn most_changed<'f>(&self, functions: &'f [Function]) -> Vec<&'f str> {
        let change = |it: &'f Function| Some((self.of(it)?.share.abs(), it.symbol.as_str()));
        let mut changed: Vec<_> =
            functions.iter().filter_map(change).filter(|it| it.0 > 0.0).collect();
        changed.sort_by(|one, other| other.0.total_cmp(&one.0));
        changed.into_iter().take(MOST_FOLLOWED).map(|(_, symbol)| symbol).collect()
    }

    pub fn complaint(&self, functions: &[Function]) -> Option<String> {
        let is_idle = self.0.is_some() && functions.iter().all(|it| self.of(it).is_none());
        is_idle.then(|| "--measured: the report has none of these functions".to_owned())
    }
}
