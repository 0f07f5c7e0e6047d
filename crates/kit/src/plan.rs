//! A plan: how each pass is to treat each function in default pipelines. `docs/usage.md` has the format.

use std::collections::HashMap;
use std::fs;

use crate::Parameters;
use crate::log::print;
use crate::parameters::split_spelling;
use crate::plugin::Plugin;

/// The line for the functions that have none of their own.
const OTHERS: &str = "*";

/// What a plan says of one pass on one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order<'p> {
    Skip,
    /// With these parameters, besides those of its place.
    Run(&'p str),
}

/// For each function the passes that its line names, each with its parameters unless it is off.
#[derive(Default)]
pub struct Plan(HashMap<String, Vec<(&'static str, Option<String>)>>);

impl Plan {
    pub fn read(plugin: &Plugin, file: &str) -> Result<Self, String> {
        let bytes = fs::read(file).map_err(|why| format!("cannot read the plan {file}: {why}"))?;
        let text = String::from_utf8_lossy(&bytes);
        if text.contains('\0') {
            return Err(format!("the plan {file} is no text in UTF-8"));
        }
        let mut plan = Self::default();
        for (number, line) in
            (1..).zip(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").split(['\n', '\r']))
        {
            let place = format!("{file}:{number}");
            plan.add(plugin, line, &place).map_err(|why| format!("{place}: {why}"))?;
        }
        Ok(plan)
    }

    fn add(&mut self, plugin: &Plugin, line: &str, place: &str) -> Result<(), String> {
        let line = line.split('#').next().unwrap_or_default().trim();
        if line.is_empty() {
            return Ok(());
        }
        let (function, words) = line.rsplit_once(':').ok_or("expected `FUNCTION: SETTING ...`")?;
        let read = |word: &str| {
            let setting = read_setting(plugin, word);
            // The plan may be older than the plugin.
            if setting.is_none() {
                print(&format!(
                    "warning: {place}: the plugin has no '{word}', so that is ignored\n"
                ));
            }
            setting
        };
        let settings = words.split_whitespace().filter_map(read).collect();
        match self.0.insert(function.trim().to_owned(), settings) {
            Some(_) => Err(format!("{function} has a line already")),
            None => Ok(()),
        }
    }

    /// `function` is `None` for a module pass.
    pub fn order(&self, pass: &str, function: Option<&str>) -> Order<'_> {
        let line = function.and_then(|name| self.0.get(source_symbol(name))).or(self.0.get(OTHERS));
        match line.into_iter().flatten().rfind(|(name, _)| *name == pass) {
            Some((_, None)) => Order::Skip,
            Some((_, Some(parameters))) => Order::Run(parameters),
            None => Order::Run(""),
        }
    }
}

/// `-PASS`, `PASS` or `PASS<parameters>`.
fn read_setting(plugin: &Plugin, word: &str) -> Option<(&'static str, Option<String>)> {
    let find = |name| plugin.transformations().find(|pass| pass.name == name);
    if let Some(name) = word.strip_prefix('-') {
        return Some((find(name)?.name, None));
    }
    let (name, parameters) = split_spelling(word)?;
    let pass = find(name)?;
    Parameters::read(pass, parameters)
        .1
        .is_empty()
        .then(|| (pass.name, Some(parameters.to_owned())))
}

/// Without the number that ThinLTO appends to the name of a local function.
pub fn source_symbol(name: &str) -> &str {
    name.split_once(".llvm.").map_or(name, |(own, _)| own)
}
