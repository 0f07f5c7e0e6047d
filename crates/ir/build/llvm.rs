//! Chooses the version of LLVM, and finds its `llvm-config`. passdiff's build script shares this.

use std::env;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{self, Command};

/// The supported major versions. `scripts/setup` reads this line.
pub const VERSIONS: RangeInclusive<u32> = 18..=22;

/// An LLVM of a supported version, whose headers are installed.
pub struct Llvm {
    pub major: u32,
    config: PathBuf,
}

impl Llvm {
    /// The one that a feature asks for, or else that of `LLVM_CONFIG`, or else the newest version.
    /// If there is none, the build ends with advice.
    pub fn find() -> Self {
        println!("cargo::rerun-if-env-changed=LLVM_CONFIG");
        let wanted = version_of_feature();
        let major = wanted.unwrap_or(*VERSIONS.end());
        let found = match env::var_os("LLVM_CONFIG") {
            Some(config) => {
                Self::check(config.into(), wanted).map_err(|why| format!("LLVM_CONFIG: {why}."))
            }
            None => Self::search_path(major),
        };
        found.unwrap_or_else(|problem| {
            fail(&format!(
                "{problem}\n\
                 Install LLVM {major} with its headers, as in\n\
                 \x20   apt-get install llvm-{major}-dev\n\
                 or set LLVM_CONFIG to the llvm-config of your own LLVM, of version {} to {}.",
                VERSIONS.start(),
                VERSIONS.end()
            ))
        })
    }

    fn search_path(major: u32) -> Result<Self, String> {
        let path = env::var_os("PATH").unwrap_or_default();
        let mut problem = format!("There is no llvm-config of LLVM {major} on PATH.");
        for name in [&format!("llvm-config-{major}"), "llvm-config"] {
            let candidates = env::split_paths(&path).map(|folder| folder.join(name));
            for candidate in candidates.filter(|candidate| candidate.is_file()) {
                match Self::check(candidate, Some(major)) {
                    Ok(found) => return Ok(found),
                    Err(why) => problem += &format!("\n    {why}"),
                }
            }
        }
        Err(problem)
    }

    fn check(config: PathBuf, wanted: Option<u32>) -> Result<Self, String> {
        let shown = config.display().to_string();
        let version = ask(&config, "--version").ok_or(format!("{shown} does not run"))?;
        let major = version.split('.').next().and_then(|major| major.parse().ok());
        let is_suitable =
            |major: &u32| VERSIONS.contains(major) && wanted.is_none_or(|it| it == *major);
        let major = major.filter(is_suitable).ok_or(format!("{shown} is LLVM {version}"))?;
        let llvm = Self { major, config };
        if !Path::new(&llvm.get("--includedir")).join("llvm/IR/Value.h").exists() {
            return Err(format!("{shown} has no headers"));
        }
        Ok(llvm)
    }

    pub fn ask(&self, question: &str) -> Option<String> {
        ask(&self.config, question)
    }

    /// What C++ needs that includes its headers, and is loaded into one of its hosts.
    pub fn compiler_flags(&self) -> Vec<String> {
        // As system headers, LLVM's own stay out of our warnings. rustc's LLVM has no RTTI, and code that
        // needed it would not load there.
        let mut flags = vec!["-isystem".to_owned(), self.get("--includedir")];
        let is_needed = |flag: &&str| ["-D", "-f", "-std"].iter().any(|it| flag.starts_with(it));
        flags.extend(self.get("--cxxflags").split_whitespace().filter(is_needed).map(String::from));
        flags.extend((self.get("--assertion-mode") == "OFF").then(|| "-DNDEBUG".to_owned()));
        flags.push("-fno-rtti".to_owned());
        flags
    }

    pub fn get(&self, question: &str) -> String {
        self.ask(question).unwrap_or_else(|| panic!("llvm-config {question} failed"))
    }
}

fn ask(config: &Path, question: &str) -> Option<String> {
    let output = Command::new(config).arg(question).output().ok()?;
    let answer = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    output.status.success().then_some(answer)
}

fn version_of_feature() -> Option<u32> {
    let is_chosen = |major: &u32| env::var_os(format!("CARGO_FEATURE_LLVM{major}")).is_some();
    match VERSIONS.filter(is_chosen).collect::<Vec<_>>()[..] {
        [] => None,
        [major] => Some(major),
        [one, other, ..] => {
            fail(&format!("The features llvm{one} and llvm{other} exclude each other."))
        }
    }
}

fn fail(problem: &str) -> ! {
    eprintln!("{problem}");
    process::exit(1)
}
