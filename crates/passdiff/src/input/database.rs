//! Reads `compile_commands.json`, in its `arguments` form and its `command` form.
//!
//! Of each command only the flags that say what the source means are kept. The others write files
//! into the user's build, choose an optimisation level, or are known to another compiler only.

use std::collections::HashSet;
use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::UTF_8;
use serde::Deserialize;

use super::file::Input;
use super::format::{DATABASE, Format};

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

#[derive(Default)]
pub struct Listed {
    /// The C and C++ files, each once for every way in which it is compiled.
    pub inputs: Vec<Input>,
    /// The files in other languages.
    pub others: Vec<PathBuf>,
}

pub fn read(path: &Path) -> Result<Listed> {
    read_entries(path).with_context(|| path.display().to_string())
}

/// The first entry for `file`, in a database or in that of a build folder.
pub fn look_up(database: &Path, file: &Path) -> Result<Input> {
    let database = if database.is_dir() { &database.join(DATABASE) } else { database };
    let wanted = identity(file);
    let found = read(database)?.inputs.into_iter().find(|input| identity(&input.path) == wanted);
    found.with_context(|| format!("{} does not list {}", database.display(), file.display()))
}

/// What all the paths of one file have in common.
pub fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

fn read_entries(path: &Path) -> Result<Listed> {
    let entries: Vec<Entry> =
        serde_json::from_str(&read_text(path)?).context("not a compilation database")?;
    let folder = path::absolute(path)?.with_file_name("");
    let mut listed = Listed::default();
    let mut seen = HashSet::new();
    for entry in entries {
        let directory = folder.join(&entry.directory);
        let file: PathBuf = directory.join(&entry.file).components().collect();
        let words = entry.words(&directory);
        let words = words.with_context(|| format!("the entry for {}", entry.file.display()))?;
        let flags = meaningful_flags(words);
        let is_source = match language(&flags) {
            Some(name) => ["c", "c++", "cpp-output", "c++-cpp-output"].contains(&name),
            None => Format::of(&file) == Some(Format::Source),
        };
        if !is_source {
            listed.others.push(file);
        } else if seen.insert((identity(&file), flags.clone())) {
            listed.inputs.push(Input::new(file, Format::Source).with_flags(flags, directory));
        }
    }
    ensure!(!listed.inputs.is_empty(), "it lists no C or C++ file");
    Ok(listed)
}

impl Entry {
    /// Its command, with the response files read.
    fn words(&self, directory: &Path) -> Result<Vec<String>> {
        let words = match (&self.arguments, &self.command) {
            (Some(arguments), _) => arguments.clone(),
            (None, Some(command)) => split(command)?,
            (None, None) => bail!("it has neither \"arguments\" nor \"command\""),
        };
        let mut expanded = Vec::new();
        for word in words {
            match word.strip_prefix('@') {
                Some(file) => {
                    let text = read_text(&directory.join(file));
                    let text = text.with_context(|| format!("cannot read {word}"))?;
                    expanded.extend(split(&text.replace("\r\n", "\n").replace('\r', "\n"))?);
                }
                None => expanded.push(word),
            }
        }
        Ok(expanded)
    }
}

/// UTF-8, or what a byte order mark says.
fn read_text(path: &Path) -> Result<String> {
    let bytes = fs::read(path)?;
    let (text, _, is_malformed) = UTF_8.decode(&bytes);
    ensure!(!is_malformed && !text.contains('\0'), "it is not text in UTF-8: save it as that");
    Ok(text.into_owned())
}

/// What the last `-x` says.
fn language(flags: &[String]) -> Option<&str> {
    let position = flags.iter().rposition(|flag| flag.starts_with("-x"))?;
    let name = match &flags[position][2..] {
        "" => flags.get(position + 1)?,
        attached => attached,
    };
    (name != "none").then_some(name)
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
