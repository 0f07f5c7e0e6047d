//! Leads from the functions that changed most to the viewer. The copy of the project is gone once `measure`
//! ends, so their units are saved as unoptimised IR, beside the counts of all functions.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::functions::Function;
use crate::options::{CommonOptions, DEFAULT_PIPELINE};
use crate::orders::{Unit, UnitKind};
use crate::project::{Build, Site, finding};
use crate::tools::rustc;
use crate::view::measured::Report;
use crate::{ir, report};

const COUNTS: &str = "counts.json";

/// Gives each function whose unit is found the command that shows it.
pub fn offer(
    site: &Site,
    build: &mut Build,
    functions: &mut [Function],
    counts: &Report,
    common: &CommonOptions,
) -> Result<()> {
    let digest = ir::digest(&(&site.compilers.original, &site.options.build)) as u32;
    let folder = Path::new(".")
        .join(common.findings.join(format!("measured-{digest:08x}")))
        .components()
        .collect::<PathBuf>();
    site.within(build, |build| {
        let units = definitions(site, build, functions)?;
        let mut commands = HashMap::new();
        for function in functions {
            let Some(unit) = units.get(&function.symbol) else { continue };
            if !commands.contains_key(&unit.id) {
                commands.insert(&unit.id, save(site, unit, &folder, common)?);
            }
            function.view = commands[&unit.id].clone();
        }
        if commands.values().any(Option::is_some) {
            let file = folder.join(COUNTS);
            fs::write(&file, serde_json::to_vec(counts)?)
                .with_context(|| format!("cannot write {}", file.display()))?;
        }
        Ok(())
    })
}

/// The unit that defines each of the functions. A program also holds the code of its libraries, which are
/// built before it, so the first unit counts.
fn definitions<'b>(
    site: &Site,
    build: &'b Build,
    functions: &[Function],
) -> Result<HashMap<String, &'b Unit>> {
    let mut wanted: BTreeSet<_> = functions.iter().map(|it| it.symbol.as_str()).collect();
    let units =
        build.units.values().filter(|unit| matches!(unit.kind, UnitKind::File | UnitKind::Crate));
    let mut found = HashMap::new();
    for unit in units.filter(|unit| unit.level != "O0") {
        if wanted.is_empty() {
            break;
        }
        let mut nm = site.tools.command("llvm-nm");
        let symbols =
            site.tools.run(nm.args(["--defined-only", "-j"]).arg(&unit.product), "")?.stdout;
        for symbol in String::from_utf8_lossy(&symbols).lines() {
            let symbol = symbol.split(".llvm.").next().unwrap_or(symbol);
            found.extend(wanted.take(symbol).map(|it| (it.to_owned(), unit)));
        }
    }
    Ok(found)
}

/// The command that shows the unit. `None` if it cannot be compiled again, as when the build has removed
/// its source.
fn save(site: &Site, unit: &Unit, folder: &Path, common: &CommonOptions) -> Result<Option<String>> {
    let scratch = site.new_folder()?;
    let compiled = scratch.path().join("unit.bc");
    if !site.tools.run(&mut front_end(site, unit, &compiled)?, "")?.succeeded() {
        return Ok(None);
    }
    let source = Path::new(&unit.name);
    let name = source.with_extension("bc");
    let own_folder = folder.join(format!("{:08x}", ir::digest(&unit.id) as u32));
    let file = own_folder.join(name.file_name().unwrap_or_default());
    fs::create_dir_all(&own_folder)
        .and_then(|()| fs::copy(&compiled, &file))
        .with_context(|| format!("cannot write to {}", folder.display()))?;

    let shown = |path: &Path| path.display().to_string();
    // A unit outside the project, such as a crate from a registry, is named by its whole path.
    let sources =
        if source.is_absolute() { source.with_file_name("") } else { site.options.folder.clone() };
    let mut words = vec![shown(&file), "--measured".to_owned(), shown(&folder.join(COUNTS))];
    words.push(format!("--source={}", shown(&sources)));
    let pipeline = format!("default<{}>", unit.level);
    if pipeline != DEFAULT_PIPELINE && ["O1", "O3", "Os", "Oz"].contains(&unit.level.as_str()) {
        words.extend(["--pass".to_owned(), pipeline]);
    }
    words.extend(report::common_flags(common, true));
    finding::command_line("view", &words).map(Some)
}

/// The unit's own command, but for what it writes. Its places are in the user's folder, and not in the copy.
fn front_end(site: &Site, unit: &Unit, output: &Path) -> Result<Command> {
    let compilers = &site.compilers;
    let moved = format!("{}={}", compilers.tree.display(), compilers.original.display());
    let mut command;
    if unit.kind == UnitKind::File {
        command = site.command(&compilers.clang)?;
        command.args(&unit.arguments).args(["-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes"]);
        command.args(["-gline-tables-only", "-fno-discard-value-names", "-fno-lto"]);
        command.arg(format!("-fdebug-prefix-map={moved}")).arg("-o").arg(output);
    } else {
        command = Command::new(compilers.rustc.as_ref().context("there is no rustc on PATH")?);
        // Cargo's job server has ended.
        command.envs(unit.environment.iter().cloned()).env_remove("CARGO_MAKEFLAGS");
        command.args(without_outputs(&unit.arguments)).args(rustc::FRONT_END_ONLY);
        command.arg("-Cdebuginfo=line-tables-only").arg(format!("--remap-path-prefix={moved}"));
        command.arg(format!("--emit=llvm-bc={}", output.display()));
        command.arg("--out-dir").arg(output.with_file_name(""));
    }
    command.current_dir(&unit.directory);
    Ok(command)
}

/// rustc's arguments, without those that say what it writes and where.
fn without_outputs(arguments: &[String]) -> Vec<&String> {
    const OUTPUTS: [&str; 3] = ["--emit", "--out-dir", "-o"];
    let is_value = |at: usize| at > 0 && OUTPUTS.contains(&arguments[at - 1].as_str());
    let is_flag = |word: &str| OUTPUTS.contains(&word.split('=').next().unwrap_or_default());
    arguments
        .iter()
        .enumerate()
        .filter(|&(at, word)| !is_value(at) && !is_flag(word))
        .map(|(_, word)| word)
        .collect()
}
