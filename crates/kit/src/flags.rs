//! A plugin's flags. They come from its environment variable and then from the host's command line,
//! and a later one overrides an earlier one.

use std::env;

use passes_ir::host;

use crate::plugin::Plugin;

/// The end of each flag's name, what it takes, and its help.
const FLAGS: [(&str, &str, &str); 5] = [
    ("passes", "pass,...|none", "The plugin's passes that enter default pipelines"),
    ("debug", "pass,...", "Trace the decisions of these passes"),
    ("stats", "", "Count what the plugin's passes did"),
    ("verify", "", "Check the IR and analyses after the plugin's passes"),
    ("rewrite-limit", "N", "Stop the plugin's passes after N single rewrites"),
];

#[derive(Default)]
pub struct Flags {
    /// The passes that enter default pipelines, unless all do.
    pub passes: Option<Vec<&'static str>>,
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

    fn read(plugin: &Plugin) -> Result<Self, String> {
        let (mut flags, variable) = (Self::default(), plugin.flag_variable());
        for word in env::var_os(&variable).unwrap_or_default().to_string_lossy().split_whitespace()
        {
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
             -{prefix}-debug=PASS,..., -{prefix}-stats, -{prefix}-verify and -{prefix}-rewrite-limit=N"
        ))
    }

    /// Returns whether there is such a flag.
    fn apply(&mut self, plugin: &Plugin, ending: &str, value: &str) -> Result<bool, String> {
        let flag = format!("-{}-{ending}", plugin.flag_prefix);
        match (ending, value) {
            ("passes", "none") => self.passes = Some(Vec::new()),
            ("passes", names) => self.passes = Some(pass_list(plugin, &flag, names)?),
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
