//! Reads `compile_commands.json`, in its `arguments` form and its `command` form.
//!
//! Of each command only the flags that say what the source means are kept. The others write files
//! into the user's build, choose an optimisation level, or are known to another compiler only.

use std::collections::HashSet;
use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::format::Format;
use super::unit::Unit;

/// Flags whose value is either attached or the next argument.
const WITH_VALUE: &[&str] = &[
    "-D",
    "-I",
    "-U",
    "-x",
    "-idirafter",
    "-imacros",
    "-include",
    "-iquote",
    "-isysroot",
    "-isystem",
    "-target",
    "--sysroot",
];
/// Flags that are dropped together with the next argument, which may look like one to keep.
const DROPPED_WITH_VALUE: &[&str] =
    &["-o", "-MF", "-MQ", "-MT", "-Xclang", "-Xlinker", "-include-pch", "-mllvm"];
const PREFIXES: &[&str] =
    &["-ansi", "-m", "-nostdinc", "-pthread", "-std=", "-stdlib=", "--std=", "--target="];
/// What may follow `-f` or `-fno-`.
const DIALECTS: &[&str] = &[
    "PIC",
    "PIE",
    "pic",
    "pie",
    "asm",
    "blocks",
    "builtin",
    "char8_t",
    "common",
    "declspec",
    "delete-null-pointer-checks",
    "exceptions",
    "fast-math",
    "freestanding",
    "gnu89-inline",
    "math-errno",
    "ms-extensions",
    "openmp",
    "pack-struct",
    "permissive",
    "rtti",
    "short-enums",
    "short-wchar",
    "signed-char",
    "sized-deallocation",
    "strict-aliasing",
    "strict-overflow",
    "unsigned-char",
    "visibility",
    "wrapv",
];

#[derive(Deserialize)]
#[serde(expecting = "an entry with \"directory\", \"file\", and \"arguments\" or \"command\"")]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// The database's C and C++ files, each once for every way in which it is compiled.
pub fn read(path: &Path) -> Result<Vec<Unit>> {
    let text = fs::read_to_string(path)?;
    let entries: Vec<Entry> = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .context("not a compilation database")?;
    let path = path::absolute(path)?;
    let mut units = Vec::new();
    for entry in entries {
        if Format::of(&entry.file) == Some(Format::Source) {
            let context = format!("the entry for {}", entry.file.display());
            units.push(entry.into_unit(&path).context(context)?);
        }
    }
    let mut seen = HashSet::new();
    units.retain(|unit| seen.insert(unit.clone()));
    ensure!(!units.is_empty(), "it lists no C or C++ file");
    Ok(units)
}

impl Entry {
    fn into_unit(self, database: &Path) -> Result<Unit> {
        let directory = database.with_file_name("").join(&self.directory);
        let words = match (self.arguments, self.command) {
            (Some(arguments), _) => arguments,
            (None, Some(command)) => split(&command)?,
            (None, None) => bail!("it has neither \"arguments\" nor \"command\""),
        };
        let mut expanded = Vec::new();
        for word in words {
            match word.strip_prefix('@') {
                Some(file) => {
                    let text = fs::read_to_string(directory.join(file));
                    let text = text.with_context(|| format!("cannot read {word}"))?;
                    expanded.extend(split(&text.replace("\r\n", "\n"))?);
                }
                None => expanded.push(word),
            }
        }
        Ok(Unit {
            path: directory.join(self.file).components().collect(),
            flags: meaningful_flags(expanded),
            directory: Some(directory),
        })
    }
}

fn split(command: &str) -> Result<Vec<String>> {
    shlex::split(command).context("a quote in its command is not closed")
}

fn meaningful_flags(words: Vec<String>) -> Vec<String> {
    let mut flags = Vec::new();
    let mut compilers = words.iter().take_while(|word| !word.starts_with('-'));
    if compilers.any(|word| word.rsplit('/').next().is_some_and(|name| name.contains("++"))) {
        flags.push("--driver-mode=g++".to_owned());
    }
    let mut words = words.into_iter();
    while let Some(word) = words.next() {
        let starts_with_any = |text: &str, list: &[&str]| list.iter().any(|s| text.starts_with(s));
        let dialect = word.strip_prefix("-fno-").or(word.strip_prefix("-f"));
        if DROPPED_WITH_VALUE.contains(&word.as_str()) {
            if words.next().is_some_and(|value| value == "-include") {
                // CMake passes a precompiled header's source as `-Xclang -include -Xclang FILE`.
                flags.extend(words.nth(1).into_iter().flat_map(|file| ["-include".into(), file]));
            }
        } else if WITH_VALUE.contains(&word.as_str()) {
            flags.push(word);
            flags.extend(words.next());
        } else if word == "-g"
            || starts_with_any(&word, WITH_VALUE)
            || starts_with_any(&word, PREFIXES)
            || dialect.is_some_and(|dialect| starts_with_any(dialect, DIALECTS))
        {
            flags.push(word);
        }
    }
    flags
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(command: &str) -> String {
        meaningful_flags(split(command).unwrap()).join(" ")
    }

    #[test]
    fn keeps_what_the_source_means_and_drops_what_writes_files() {
        assert_eq!(
            kept("gcc -O0 -I inc -DX=1 -MD -MF -Dep.d -fno-ipa-sra -fwrapv -Werror -o a.o -c a.c"),
            "-I inc -DX=1 -fwrapv"
        );
    }

    #[test]
    fn knows_a_cxx_compiler_behind_a_launcher() {
        assert_eq!(kept("ccache /bin/g++-12 -std=c++20 a.c"), "--driver-mode=g++ -std=c++20");
    }

    #[test]
    fn includes_the_source_of_a_precompiled_header() {
        let command = "cc -Xclang -include-pch -Xclang a.pch -Xclang -include -Xclang a.h -c a.c";
        assert_eq!(kept(command), "-include a.h");
    }
}
