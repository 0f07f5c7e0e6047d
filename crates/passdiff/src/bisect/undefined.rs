//! Asks whether the program's own undefined behaviour is the likelier cause.

use std::path::Path;

use anyhow::Result;

use super::search::Culprit;
use crate::fault::Kind;
use crate::interrupt;
use crate::orders::{Orders, Setting, UnitKind};
use crate::project::{Build, Run, Site};

/// Builds the culprit without the plugin, unoptimised, under the sanitizers and with a pattern in its
/// new variables. A program whose behaviour is defined does not notice. The step also leaves the unit's
/// IR in `input_file`.
pub fn evidence(
    site: &Site,
    run: &mut Run,
    build: &mut Build,
    culprit: &Culprit,
    input_file: &Path,
) -> Result<Option<String>> {
    let checked = Setting { is_sanitized: true, ..Setting::default() };
    let orders = match culprit.unit.kind {
        UnitKind::LtoLink => Orders::all(checked),
        kind => culprit.orders(Setting {
            is_sanitized: kind == UnitKind::File,
            input_file: Some(input_file.to_owned()),
            ..checked
        }),
    };
    // Not every project links with the sanitizers.
    if site.rebuild(build, orders).is_err() || culprit.unit.kind == UnitKind::Crate {
        return interrupt::check().map(|()| None);
    }
    let observed = run.observe(build)?;
    let is_report = |line: &&str| {
        line.contains(": runtime error: ") || line.contains("SUMMARY: AddressSanitizer")
    };
    let report = observed.stderr.lines().find(is_report);
    let tree = format!("{}/", site.compilers.tree.display());
    Ok(match (report, observed.fault) {
        (Some(report), _) => Some(format!("a sanitizer says: {}", report.replace(&tree, ""))),
        (None, Some(fault))
            if fault.kind == Kind::WrongResult
                && !observed.stderr.contains("Sanitizer")
                && !observed.stderr.contains("ASan") =>
        {
            Some(format!(
                "it differs without the plugin too, once {} is unoptimised and its variables start with a pattern",
                culprit.unit.name
            ))
        }
        _ => None,
    })
}
