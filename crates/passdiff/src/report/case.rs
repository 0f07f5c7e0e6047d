//! The account of the work on one input.

use std::collections::HashSet;
use std::time::Instant;

use anyhow::Result;
use serde::Serialize;

/// One input or generated program.
#[derive(Serialize)]
pub struct Case {
    pub name: String,
    pub seconds: f64,
    /// What could not be checked, and why.
    pub notes: Vec<String>,
    /// Why it could not be tested at all.
    pub error: Option<String>,
}

impl Case {
    /// Does the work of a case, which may add notes. If it fails, only this case fails.
    pub fn attempt<T>(
        name: &str,
        work: impl FnOnce(&mut Vec<String>) -> Result<T>,
    ) -> (Self, Option<T>) {
        let started = Instant::now();
        let mut notes = Vec::new();
        let result = work(&mut notes);
        let mut seen = HashSet::new();
        notes.retain(|note| seen.insert(note.clone()));
        let case = Self {
            name: name.to_owned(),
            seconds: started.elapsed().as_secs_f64(),
            notes,
            error: result.as_ref().err().map(|error| format!("{error:#}")),
        };
        (case, result.ok())
    }
}
