//! A plugin's flags. They come from its environment variable and then from the host's command line,
//! and a later one overrides an earlier one. Those for skipping add up.

use std::env;

use passes_ir::host;

use crate::plan::{Order, Plan, source_symbol};
use crate::plugin::Plugin;

/// The end of each flag's name, what it takes, and its help.
const FLAGS: [(&str, &str, &str); 7] = [
    ("passes", "pass,...|none", "The plugin's passes that enter default pipelines"),
    ("skip", "pass[@function],...", "Leave these passes out of default pipelines"),
    ("plan", "file", "Treat each function as this plan says"),
    ("debug", "pass,...", "Trace the decisions of these passes"),
    ("stats", "", "Count what the plugin's passes did"),
    ("verify", "", "Check the IR and analyses after the plugin's passes"),
    ("rewrite-limit", "N", "Stop the plugin's passes after N single rewrites"),
];

#[derive(Default)]
pub struct Flags {
    /// The passes that enter default pipelines, unless all do.
    passes: Option<Vec<&'static str>>,
    /// Those that stay out all the same, for one function or for all.
    skipped: Vec<(&'static str, Option<String>)>,
    plan: Option<Plan>,
    /// The passes that trace their decisions.
    pub debug: Vec<&'static str>,
    pub stats: bool,
    pub verify: bool,
    pub rewrite_limit: Option<u64>,
}

/// Tells the host's parser of the flags of the plugin in `file`.
pub fn register(plugin: &Plugin, file: &str) -> Result<(), String> {
    let register = |(ending, value, help)| {
        let name = format!("{}-{ending}", plugin.flag_prefix);
        let flag = host::Flag::register(name.clone(), value, help).map_err(|owner| {
            format!(
                "{file} cannot be loaded: its flag -{name} belongs to {owner}, which is loaded \
                 already. If that is another copy of the plugin, load only one of them"
            )
        });
        Ok((ending, flag?))
    };
    let flags = FLAGS.into_iter().map(register).collect::<Result<_, String>>()?;
    plugin.registered_flags.get_or_init(|| flags);
    Ok(())
}

impl Flags {
    /// The plugin's flags in this process. A wrong one ends it.
    pub fn of(plugin: &Plugin) -> &Self {
        plugin
            .flags
            .get_or_init(|| Self::read(plugin).unwrap_or_else(|why| host::fatal_error(&why)))
    }

    /// Whether a pass enters default pipelines.
    pub fn enables(&self, pass: &str) -> bool {
        self.passes.as_ref().is_none_or(|passes| passes.contains(&pass))
            && !self.skipped.iter().any(|(name, function)| *name == pass && function.is_none())
    }

    pub fn tells_functions_apart(&self) -> bool {
        self.plan.is_some() || !self.skipped.is_empty()
    }

    /// How a pass of a default pipeline is to treat a function, or with `None` the module.
    pub fn order(&self, pass: &str, function: Option<&str>) -> Order<'_> {
        let is_it = |(name, only): &(_, Option<String>)| {
            *name == pass && only.as_deref() == function.map(source_symbol)
        };
        match &self.plan {
            _ if self.skipped.iter().any(is_it) => Order::Skip,
            Some(plan) => plan.order(pass, function),
            None => Order::Run(""),
        }
    }

    fn read(plugin: &Plugin) -> Result<Self, String> {
        let (mut flags, variable) = (Self::default(), plugin.flag_variable());
        let text = env::var_os(&variable).unwrap_or_default();
        let words = shlex::split(&text.to_string_lossy());
        for word in &words.ok_or_else(|| format!("{variable}: a quote is not closed"))? {
            flags.apply_word(plugin, word).map_err(|problem| format!("{variable}: {problem}"))?;
        }
        for (ending, flag) in plugin.registered_flags.get().into_iter().flatten() {
            flag.values()
                .iter()
                .try_for_each(|value| flags.apply(plugin, ending, value).map(drop))?;
        }
        Ok(flags)
    }

    fn apply_word(&mut self, plugin: &Plugin, word: &str) -> Result<(), String> {
        let (flag, value) = word.split_once('=').unwrap_or((word, ""));
        let prefix = plugin.flag_prefix;
        // LLVM takes one dash or two.
        let name = flag.strip_prefix("--").or(flag.strip_prefix('-'));
        let ending = name.and_then(|name| name.strip_prefix(prefix)?.strip_prefix('-'));
        if self.apply(plugin, ending.unwrap_or_default(), value)? {
            return Ok(());
        }
        Err(format!(
            "unknown flag '{word}'; the flags are -{prefix}-passes=PASS,..., \
             -{prefix}-skip=PASS[@FUNCTION],..., -{prefix}-plan=FILE, -{prefix}-debug=PASS,..., \
             -{prefix}-stats, -{prefix}-verify and -{prefix}-rewrite-limit=N"
        ))
    }

    /// Returns whether there is such a flag.
    fn apply(&mut self, plugin: &Plugin, ending: &str, value: &str) -> Result<bool, String> {
        let flag = format!("-{}-{ending}", plugin.flag_prefix);
        match (ending, value) {
            ("passes", "none") => self.passes = Some(Vec::new()),
            ("passes", names) => self.passes = Some(pass_list(plugin, &flag, names)?),
            ("skip", entries) => {
                for entry in entries.split(',') {
                    let (name, function) = entry.split_once('@').unzip();
                    let pass = pass_list(plugin, &flag, name.unwrap_or(entry))?[0];
                    let is_for_modules =
                        plugin.transformations().any(|it| it.name == pass && it.is_for_modules());
                    if is_for_modules && function.is_some() {
                        return Err(format!(
                            "{flag}: {pass} runs on modules, and cannot skip a function"
                        ));
                    }
                    self.skipped.push((pass, function.map(String::from)));
                }
            }
            ("plan", file) => self.plan = Some(Plan::read(plugin, file)?),
            ("debug", names) => self.debug = pass_list(plugin, &flag, names)?,
            ("stats", "") => self.stats = true,
            ("verify", "") => self.verify = true,
            ("rewrite-limit", count) => {
                let limit =
                    count.parse().map_err(|_| format!("{flag} takes a count, not '{count}'"));
                self.rewrite_limit = Some(limit?);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

fn pass_list(plugin: &Plugin, flag: &str, names: &str) -> Result<Vec<&'static str>, String> {
    let known: Vec<_> = plugin.transformations().map(|pass| pass.name).collect();
    let find = |name| {
        let found = known.iter().copied().find(|&it| it == name);
        found.ok_or_else(|| {
            format!("{flag}: unknown pass '{name}'; the passes are {}", known.join(", "))
        })
    };
    names.split(',').map(find).collect()
}
