//! A plan, and the changes that can be made to a function's line. `docs/usage.md` has the format.

use std::collections::BTreeMap;
use std::fmt;

use crate::table::Table;

/// How each pass treats a function: in which of its modes, or with `None` not at all.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Line(Vec<(String, Option<String>)>);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Plan {
    pub others: Line,
    /// By symbol.
    pub functions: BTreeMap<String, Line>,
}

pub enum Change {
    /// Turns every pass on if all are off, and otherwise off.
    All,
    /// Turns the pass with this index off or on.
    Toggle(usize),
    Mode(usize, String),
}

impl Change {
    pub fn all_of(table: &Table) -> Vec<Self> {
        let passes = || table.passes.iter().enumerate().filter(|(_, pass)| !pass.is_for_modules);
        let modes = passes().flat_map(|(index, pass)| {
            pass.modes().skip(1).map(move |mode| Self::Mode(index, mode.to_owned()))
        });
        [Self::All]
            .into_iter()
            .chain(passes().map(|(index, _)| Self::Toggle(index)))
            .chain(modes)
            .collect()
    }
}

impl Line {
    /// The plugin as it is.
    pub fn usual(table: &Table) -> Self {
        Self(table.passes.iter().map(|pass| (pass.name.clone(), Some(pass.name.clone()))).collect())
    }

    pub fn changed(&self, change: &Change) -> Self {
        let mut passes = self.0.clone();
        let are_off = passes.iter().all(|(_, mode)| mode.is_none());
        for (own, (name, mode)) in passes.iter_mut().enumerate() {
            match change {
                Change::All => *mode = are_off.then(|| name.clone()),
                Change::Toggle(index) if *index == own => {
                    *mode = mode.is_none().then(|| name.clone())
                }
                Change::Mode(index, new) if *index == own => *mode = Some(new.clone()),
                _ => {}
            }
        }
        Self(passes)
    }
}

impl Plan {
    pub fn all(line: Line) -> Self {
        Self { others: line, functions: BTreeMap::new() }
    }

    pub fn line(&self, symbol: &str) -> &Line {
        self.functions.get(symbol).unwrap_or(&self.others)
    }

    pub fn set(&mut self, symbol: &str, line: Line) {
        match line == self.others {
            true => self.functions.remove(symbol),
            false => self.functions.insert(symbol.to_owned(), line),
        };
    }

    /// `comment` may have something to say of each function.
    pub fn text(&self, comment: impl Fn(&str) -> Option<String>) -> String {
        let line = |(symbol, line): (&String, &Line)| {
            format!(
                "{}{symbol}:{line}\n",
                comment(symbol).map(|it| format!("\n# {it}\n")).unwrap_or_default()
            )
        };
        format!("*:{}\n", self.others) + &self.functions.iter().map(line).collect::<String>()
    }
}

/// Each setting that is not the usual one, after a space.
impl fmt::Display for Line {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|(name, mode)| match mode {
            None => write!(out, " -{name}"),
            Some(mode) if mode != name => write!(out, " {mode}"),
            Some(_) => Ok(()),
        })
    }
}
