//! A finding about a run of a project, with the commands that repeat it and take it further.

use std::env;
use std::path::Path;

use anyhow::Result;

use super::site::Site;
use crate::fault::{Blame, Fault};
use crate::ir;
use crate::options::CommonOptions;
use crate::report::{self, Finding};

/// It leads on to `bisect`.
pub fn of_run(site: &Site, run: &str, fault: &Fault, common: &CommonOptions) -> Result<Finding> {
    new(site, run, &fault.kind.to_string(), &fault.summary, common)
}

/// For a run that is right, but has gone beyond `--max-slowdown`.
pub fn of_slowdown(
    site: &Site,
    run: &str,
    summary: &str,
    limit: f64,
    common: &CommonOptions,
) -> Result<Finding> {
    let finding = new(site, run, "slower", summary, common)?;
    let repeat = format!("{} --max-slowdown {limit}", finding.repeat);
    Ok(Finding { repeat, reduce: String::new(), ..finding })
}

fn new(
    site: &Site,
    run: &str,
    kind: &str,
    summary: &str,
    common: &CommonOptions,
) -> Result<Finding> {
    let options = site.options;
    let digest = ir::digest(&(&site.compilers.original, &options.build, run, summary)) as u32;
    let mut words =
        vec!["--build".to_owned(), options.build.clone(), "--run".to_owned(), run.to_owned()];
    words.extend(options.status_only.then(|| "--status-only".to_owned()));
    words.extend(report::common_flags(common, true));
    words.push(
        Path::new(".")
            .join(&options.folder)
            .components()
            .collect::<std::path::PathBuf>()
            .display()
            .to_string(),
    );
    Ok(Finding {
        kind: kind.to_owned(),
        blame: Blame::Plugin,
        input: run.to_owned(),
        pipeline: "build".to_owned(),
        function: None,
        summary: summary.to_owned(),
        folder: common.findings.join(format!("{kind}-{digest:08x}")).display().to_string(),
        repeat: with_plugin_flags(site, command_line("measure", &words)?)?,
        reduce: with_plugin_flags(site, command_line("bisect", &words)?)?,
    })
}

/// A shell command that runs passdiff.
pub fn command_line(subcommand: &str, arguments: &[String]) -> Result<String> {
    let passdiff = env::args_os().next().unwrap_or_default().display().to_string();
    let words = [passdiff.as_str(), subcommand].into_iter();
    Ok(shlex::try_join(words.chain(arguments.iter().map(String::as_str)))?)
}

/// The same command, with the plugin's flags as they are now.
fn with_plugin_flags(site: &Site, line: String) -> Result<String> {
    let flags = &site.with_plugin.plugin_flags;
    Ok(if flags.is_empty() { line } else { format!("{} {line}", assignment(site, flags)?) })
}

/// The shell's words for giving the plugin these flags.
pub fn assignment(site: &Site, flags: &[String]) -> Result<String> {
    let value = shlex::try_join(flags.iter().map(String::as_str))?;
    Ok(format!("{}={}", site.compilers.flag_variable, shlex::try_quote(&value)?))
}
