//! A failure as the user meets it: a folder with the module, and the commands that work on it.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::{env, fmt};

use anyhow::{Context, Result};
use serde::Serialize;

use crate::fault::{Blame, Failure};
use crate::ir;
use crate::options::{CommonOptions, DEFAULT_FINDINGS, DEFAULT_MEMORY};
use crate::tools::Toolchain;

const MODULE: &str = "input.ll";

#[derive(Clone, Serialize)]
pub struct Finding {
    /// A fault's kind, or `slower`.
    pub kind: String,
    pub blame: Blame,
    pub input: String,
    pub pipeline: String,
    pub function: Option<String>,
    pub summary: String,
    pub folder: String,
    /// Shell commands, good in the directory in which passdiff ran.
    pub repeat: String,
    pub reduce: String,
}

impl Finding {
    pub fn new(input: &str, failure: &Failure, options: &CommonOptions, tools: &Toolchain) -> Self {
        let Failure { module, pipeline, fault } = failure;
        let digest = ir::digest(&(module, pipeline)) as u32;
        let folder = options.findings.join(format!("{}-{digest:08x}", fault.kind));
        let folder = folder.display().to_string();

        let passdiff = env::args_os().next().unwrap_or_default().display().to_string();
        let dot = if folder.starts_with('-') { "./" } else { "" };
        let file = format!("{dot}{folder}/{MODULE}");
        let flags = flags_to_repeat(failure, options, tools);
        let command = |subcommand| {
            let head = [passdiff.as_str(), subcommand, &file];
            shell_line(head.into_iter().chain(flags.iter().map(String::as_str)))
        };
        Self {
            kind: fault.kind.to_string(),
            blame: failure.blame(),
            input: input.to_owned(),
            pipeline: pipeline.text.clone(),
            function: fault.function.clone(),
            summary: fault.summary.clone(),
            repeat: command("compare"),
            reduce: command("reduce"),
            folder,
        }
    }

    pub fn save(&self, failure: &Failure) -> Result<()> {
        self.attach(MODULE, failure.module.text())?;
        self.attach("finding.txt", &format!("{self}\n\n{}\n", failure.fault.evidence))
    }

    /// Puts a file into the finding's folder, unless an earlier run has done so.
    pub fn attach(&self, name: &str, text: &str) -> Result<()> {
        write_new(&Path::new(&self.folder).join(name), text).map(drop)
    }

    pub fn fails_the_run(&self, options: &CommonOptions) -> bool {
        self.blame == Blame::Plugin || !options.allow_builtin_faults
    }

    pub fn headline(&self) -> String {
        let owner = match self.blame {
            Blame::Plugin => "the plugin's",
            Blame::Builtin => "LLVM's own",
        };
        let function = self.function.as_ref().map(|name| format!(", @{name}")).unwrap_or_default();
        format!("{} from {owner} {} on {}{function}", self.kind, self.pipeline, self.input)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { summary, repeat, reduce, .. } = self;
        write!(out, "FINDING {}\n  {summary}\n  repeat: {repeat}", self.headline())?;
        if reduce.is_empty() { Ok(()) } else { write!(out, "\n  reduce: {reduce}") }
    }
}

fn flags_to_repeat(failure: &Failure, options: &CommonOptions, tools: &Toolchain) -> Vec<String> {
    let mut flags = vec!["--pass".to_owned(), failure.pipeline.text.clone()];
    flags.extend(common_flags(options, failure.pipeline.loads_plugin));
    if !tools.link_flags.is_empty() {
        flags.extend([
            "--ldflags".to_owned(),
            shell_line(tools.link_flags.iter().map(String::as_str)),
        ]);
    }
    if !failure.pipeline.loads_plugin {
        flags.push("--no-plugin".to_owned());
    }
    flags
}

/// The common options that a command needs to behave as this one does.
pub fn common_flags(options: &CommonOptions, loads_plugin: bool) -> Vec<String> {
    let mut flags = Vec::new();
    let mut add = |flag: &str, value: String| flags.extend([flag.to_owned(), value]);
    if let Some(plugin) = options.plugin.as_ref().filter(|_| loads_plugin) {
        add("--plugin", plugin.display().to_string());
    }
    if let Some(timeout) = options.timeout {
        add("--timeout", timeout.as_secs_f64().to_string());
    }
    if options.memory != DEFAULT_MEMORY {
        add("--memory", options.memory.to_string());
    }
    if options.findings != Path::new(DEFAULT_FINDINGS) {
        add("--findings", Path::new(".").join(&options.findings).display().to_string());
    }
    flags
}

fn shell_line<'w>(words: impl IntoIterator<Item = &'w str>) -> String {
    shlex::try_join(words).expect("arguments hold no NUL")
}

/// Writes a file and says so, or leaves alone the one that is there.
pub fn write_new(path: &Path, text: &str) -> Result<bool> {
    let context = || format!("cannot write {}", path.display());
    fs::create_dir_all(path.with_file_name("")).with_context(context)?;
    match File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes())) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        written => written.map(|()| true).with_context(context),
    }
}
