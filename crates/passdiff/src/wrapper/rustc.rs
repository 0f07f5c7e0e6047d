//! Stands in for rustc. Each crate is a unit, but for those that run only while building.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::call::{Wrapper, hand_over};
use crate::orders::{Setting, Unit, UnitKind};
use crate::tools::rustc::FRONT_END_ONLY;

/// A link to the plugin beside the wrappers, where the loader finds it. rustc would split a path at
/// its spaces.
pub const PLUGIN: &str = "passdiff-plugin.so";

pub fn run(wrapper: &Wrapper, words: &[String]) -> Result<i32> {
    let mut command =
        Command::new(wrapper.compilers.rustc.as_ref().context("there is no rustc on PATH")?);
    let words: Vec<_> = words.iter().filter(|word| !wrapper.loads_plugin(word)).cloned().collect();
    command.args(&words);
    let Some(mut unit) = unit_of(wrapper, &words).transpose()? else {
        return hand_over(&mut command);
    };
    let setting = wrapper.orders.of(&unit.id);
    if let Some(file) = &setting.input_file {
        let emit = format!("--emit=llvm-ir={}", file.display());
        Command::new(command.get_program()).args(&words).args(FRONT_END_ONLY).arg(emit).output()?;
    }
    let users = env::var_os("LD_LIBRARY_PATH").filter(|path| !path.is_empty());
    let folders = users.iter().flat_map(env::split_paths).chain([wrapper.exchange.wrappers()]);
    command.env("LD_LIBRARY_PATH", env::join_paths(folders)?);
    command.env("RUSTC_BOOTSTRAP", "1").args(flags(wrapper, setting, &unit));
    match wrapper.run(&mut command, setting, &mut unit)? {
        0 => wrapper.record(unit).map(|()| 0),
        failure => Ok(failure),
    }
}

fn unit_of(wrapper: &Wrapper, words: &[String]) -> Option<Result<Unit>> {
    let source =
        Path::new(words.iter().find(|word| word.ends_with(".rs") && !word.starts_with('-'))?);
    let name = value(words, "--crate-name").or(source.file_stem()?.to_str())?;
    let crate_type = value(words, "--crate-type").unwrap_or("bin");
    let makes_code = value(words, "--emit").is_none_or(|kinds| kinds.contains("link"))
        && value(words, "--print").is_none();
    if !makes_code || crate_type == "proc-macro" || name.starts_with("build_script_") {
        return None;
    }
    let stem = format!("{name}{}", codegen_option(words, "extra-filename").unwrap_or_default());
    let file = match crate_type {
        "bin" => stem,
        "lib" | "rlib" => format!("lib{stem}.rlib"),
        "staticlib" => format!("lib{stem}.a"),
        _ => format!("lib{stem}.so"),
    };
    let in_folder = Path::new(value(words, "--out-dir").unwrap_or_default()).join(file);
    let output = value(words, "-o").map_or(in_folder, PathBuf::from);
    let level =
        codegen_option(words, "opt-level").or(words.contains(&"-O".to_owned()).then_some("3"));
    let level = format!("O{}", level.unwrap_or("0"));
    let text =
        |(name, value): (OsString, OsString)| name.into_string().ok().zip(value.into_string().ok());
    let environment = env::vars_os().filter_map(text).collect();
    Some(wrapper.unit(UnitKind::Crate, source, &output, words.to_vec()).map(|unit| Unit {
        level,
        environment,
        ..unit
    }))
}

fn flags(wrapper: &Wrapper, setting: &Setting, unit: &Unit) -> Vec<String> {
    let mut flags = Vec::new();
    // Lines are for reports.
    if codegen_option(&unit.arguments, "debuginfo").is_none_or(|level| level == "0")
        && !unit.arguments.contains(&"-g".to_owned())
    {
        flags.push("-Cdebuginfo=line-tables-only".to_owned());
    }
    flags.push("-Cstrip=none".to_owned());
    if setting.loads_plugin {
        flags.push(format!("-Zllvm-plugins={PLUGIN}"));
    }
    flags.extend(setting.pass_limit.map(|limit| format!("-Cllvm-args=-opt-bisect-limit={limit}")));
    if setting.is_counted() {
        flags.push("-Zno-parallel-backend".to_owned());
    }
    if let Some(passes) = &setting.remarks {
        flags.push(format!("-Cremark={}", passes.replace('|', " ")));
        flags.push(format!("-Zremark-dir={}", wrapper.remarks_of(unit)));
    }
    flags
}

/// Of `--name value` or `--name=value`, the first time that it is given.
fn value<'w>(words: &'w [String], name: &str) -> Option<&'w str> {
    let mut rest = words.iter().skip_while(|word| word.split('=').next() != Some(name));
    let first = rest.next()?;
    first.split_once('=').map(|(_, value)| value).or_else(|| rest.next().map(String::as_str))
}

/// Of `-C name=value` or `-Cname=value`, the last time that it is given.
fn codegen_option<'w>(words: &'w [String], name: &str) -> Option<&'w str> {
    words
        .iter()
        .rev()
        .find_map(|word| word.trim_start_matches("-C").strip_prefix(name)?.strip_prefix('='))
}
