//! `passdiff doctor`: which compilers on this machine can load the plugin, and what to type.

use std::env;
use std::fmt::Write as _;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::report::{Outcome, printable};
use crate::table::Flags;
use crate::tools::host::Host;
use crate::tools::version::{self, LLVM_MAJOR};
use crate::tools::{Toolchain, plugin};
use crate::{flags, interrupt};

/// One program, examined.
struct Checkup {
    host: Host,
    program: PathBuf,
    /// Its name if a shell would find it by that, or else its path.
    command: String,
    version: Option<String>,
    problem: Option<String>,
}

pub fn run() -> Result<Outcome> {
    let plugin = plugin::require_ours()?;
    let tools = Toolchain::without_llvm();
    let checkups: Vec<_> =
        Host::ALL.into_iter().flat_map(|host| examine_all(host, &plugin, &tools)).collect();
    interrupt::check()?;

    let mut text = format!("{} needs LLVM {LLVM_MAJOR}.\n\n", plugin.display());
    write_table(&mut text, &checkups)?;
    for host in Host::ALL {
        writeln!(text, "\n{}", advice(host, &checkups, &plugin))?;
    }
    writeln!(text, "\n{}", advice_on_caches())?;
    io::stdout().write_all(printable(&text).as_bytes()).context("cannot write the report")?;

    let can_compile = [Host::Clang, Host::Opt].iter().any(|&it| working(it, &checkups).is_some());
    Ok(if can_compile { Outcome::Agreed } else { Outcome::Findings })
}

/// Those on `PATH`, and if none of them will do, the one in the LLVM that passdiff itself uses.
fn examine_all(host: Host, plugin: &Path, tools: &Toolchain) -> Vec<Checkup> {
    let examine = |program| Checkup::new(host, program, plugin, tools);
    let mut checkups: Vec<_> = host.on_path().into_iter().map(examine).collect();
    if working(host, &checkups).is_none()
        && let Ok(program) = tools.find_llvm().map(|bindir| bindir.join(host.name()))
        && program.is_file()
        && checkups.iter().all(|checkup| checkup.program != program)
    {
        checkups.push(examine(program));
    }
    checkups
}

impl Checkup {
    fn new(host: Host, program: PathBuf, plugin: &Path, tools: &Toolchain) -> Self {
        let version = host.llvm_version(&program, tools);
        let problem = match &version {
            None => Some("does not say which LLVM it has".to_owned()),
            Some(version) if !version::is_ours(version) => Some("wrong version".to_owned()),
            Some(_) => host
                .try_plugin(&program, plugin, tools)
                .err()
                .map(|error| format!("cannot load the plugin: {error:#}")),
        };
        let name = Path::new(program.file_name().unwrap_or_default());
        let is_on_path = which::which(name).is_ok_and(|found| found == program);
        let command = if is_on_path { name } else { &program }.to_string_lossy();
        let command = flags::quoted_if_needed(&command).into_owned();
        Self { host, program, command, version, problem }
    }
}

fn working(host: Host, checkups: &[Checkup]) -> Option<&Checkup> {
    checkups.iter().find(|checkup| checkup.host == host && checkup.problem.is_none())
}

fn write_table(text: &mut String, checkups: &[Checkup]) -> Result<()> {
    let path = |checkup: &Checkup| checkup.program.display().to_string();
    let width = checkups.iter().map(|checkup| path(checkup).chars().count()).max().unwrap_or(0);
    writeln!(text, "{:width$}  LLVM     Verdict", "Program")?;
    for checkup in checkups {
        let version = checkup.version.as_deref().unwrap_or("?");
        let verdict = checkup.problem.as_deref().unwrap_or("ok");
        writeln!(text, "{:width$}  {version:7}  {verdict}", path(checkup))?;
    }
    Ok(())
}

/// The line to type, or else how to get a host that works.
fn advice(host: Host, checkups: &[Checkup], plugin: &Path) -> String {
    let name = host.name();
    let Some(Checkup { command, program, .. }) = working(host, checkups) else {
        return format!("No {name} here can load the plugin. {}", remedy(host, checkups));
    };
    let flags = match flags::for_host(host, plugin) {
        Ok(flags) => flags,
        Err(error) => return format!("For {name}: {error}."),
    };
    let line = match host {
        Host::Clang => format!("{command} -O2 {flags} -c file.c"),
        Host::Opt => format!("{command} -O2 {flags} file.bc -o out.bc"),
        Host::Lld => {
            let clang = working(Host::Clang, checkups).map_or("clang", |clang| &clang.command);
            let linker = program.to_string_lossy();
            let linker = flags::quoted_if_needed(&linker);
            format!("{clang} -O2 -flto --ld-path={linker} {flags} file.o")
        }
        Host::Rustc => format!("RUSTC_BOOTSTRAP=1 {command} -O {flags} file.rs"),
    };
    format!("For {name}, type:\n    {line}")
}

fn advice_on_caches() -> String {
    let variable = Flags::default().variable;
    let state = match env::var_os(&variable).filter(|value| !value.is_empty()) {
        Some(value) => {
            format!("{variable} is set to '{}', and no cache knows that.", value.display())
        }
        None => format!("The flags change with the plugin, but no cache knows of {variable}."),
    };
    format!(
        "{state}\nWhile it is set, build in a clean folder, with CCACHE_DISABLE=1, without \
         --thinlto-cache-dir,\nand with a CARGO_TARGET_DIR of its own."
    )
}

fn remedy(host: Host, checkups: &[Checkup]) -> String {
    let mut remedy = match host {
        Host::Clang => format!("Install the package clang-{LLVM_MAJOR}"),
        Host::Opt => format!("Install the package llvm-{LLVM_MAJOR}"),
        Host::Lld => format!("Install the package lld-{LLVM_MAJOR}"),
        Host::Rustc => format!("Install a Rust that has LLVM {LLVM_MAJOR}"),
    };
    let other = (checkups.iter().filter(|checkup| checkup.host == host))
        .filter_map(|checkup| checkup.version.as_deref().map(version::major_of))
        .find(|&major| major != LLVM_MAJOR && version::is_supported(major));
    if let Some(major) = other {
        remedy +=
            &format!(",\nor build the plugin for the one you have: scripts/install --llvm {major}");
    }
    remedy + "."
}
