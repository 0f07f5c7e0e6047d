//! A folder to run passdiff in, and the plugins to run it with.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

pub const PASSDIFF: &str = env!("CARGO_BIN_EXE_passdiff");
pub const LLVM_MAJOR: &str = env!("PASSES_LLVM_MAJOR");
pub const LLVM_BIN: &str = env!("PASSES_LLVM_BINDIR");
/// The arguments that load the plugin of `tests/careless`, without alive-tv.
pub const CARELESS: &str = "--plugin libcareless.so --alive-seconds 0";

pub struct Sandbox(TempDir);

/// A finished run of passdiff.
pub struct Run {
    pub status: i32,
    /// Standard output, then standard error.
    pub text: String,
    /// Null if it wrote no report.
    pub json: Value,
}

impl Sandbox {
    /// Holds the fixtures and the plugins. Its name tries every test on spaces and accents.
    pub fn new() -> Self {
        let sandbox = Self(TempDir::with_prefix("passdiff café ").unwrap());
        for entry in fs::read_dir(fixtures()).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), sandbox.0.path().join(entry.file_name())).unwrap();
        }
        for name in ["libpasses.so", "libsame_arms.so", "libcareless.so"] {
            let plugin = Path::new(PASSDIFF).with_file_name(name);
            assert!(plugin.exists(), "there is no {}: run `cargo build` first", plugin.display());
            std::os::unix::fs::symlink(plugin, sandbox.path(name)).unwrap();
        }
        std::os::unix::fs::symlink(&*FLAWED, sandbox.path("flawed.so")).unwrap();
        fs::create_dir(sandbox.path("tmp")).unwrap();
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.0.path()).env("TMPDIR", self.path("tmp"));
        command
    }

    /// passdiff with these arguments, split as a shell would, and a JSON report.
    pub fn passdiff(&self, arguments: &str) -> Command {
        let mut command = self.command(PASSDIFF);
        command.args(shlex::split(arguments).unwrap());
        if !arguments.contains("--json") {
            command.args(["--json", "report.json"]);
        }
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.finish(self.passdiff(arguments).output().unwrap())
    }

    /// Runs a command that passdiff has printed.
    pub fn shell(&self, line: &Value) -> Run {
        let line = format!("{} --json report.json", line.as_str().unwrap());
        self.finish(self.command("sh").args(["-c", &line]).output().unwrap())
    }

    pub fn finish(&self, output: Output) -> Run {
        let report = fs::read(self.path("report.json"));
        let _ = fs::remove_file(self.path("report.json"));
        Run {
            status: output.status.code().expect("passdiff is not killed"),
            text: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
            json: report.map_or(Value::Null, |json| serde_json::from_slice(&json).unwrap()),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn expect(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.text.contains(words), "no {words:?} in:\n{}", self.text);
        self
    }

    /// The closing line starts with `verdict`, and nothing else passes for a clean result.
    #[track_caller]
    pub fn closes_with(self, verdict: &str) -> Self {
        assert_eq!(self.text.contains("no findings"), verdict == "no findings", "{}", self.text);
        self.says(&format!("\n{verdict};"))
    }

    #[track_caller]
    pub fn only_finding(&self) -> &Value {
        assert_eq!(self.json["findings"].as_array().map(Vec::len), Some(1), "{}", self.text);
        &self.json["findings"][0]
    }
}

/// The arguments that test the pass of `fixtures/flawed.cpp`, without alive-tv.
pub fn flawed(flaw: &str) -> String {
    format!("--plugin flawed.so --pass 'flawed<{flaw}>' --alive-seconds 0")
}

pub fn rustc_has_this_llvm() -> bool {
    let version = Command::new("rustc").arg("-vV").output().unwrap().stdout;
    String::from_utf8_lossy(&version).contains(&format!("LLVM version: {LLVM_MAJOR}."))
}

pub fn llvm(tool: &str) -> PathBuf {
    Path::new(LLVM_BIN).join(tool)
}

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passdiff/fixtures")
}

/// Compiled once for each version of its source and of LLVM.
static FLAWED: LazyLock<PathBuf> = LazyLock::new(|| {
    let source = fixtures().join("flawed.cpp");
    let flags = Command::new(llvm("llvm-config")).arg("--cxxflags").output().unwrap().stdout;
    let flags = String::from_utf8(flags).unwrap();
    let mut hasher = DefaultHasher::new();
    (fs::read(&source).unwrap(), &flags).hash(&mut hasher);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let plugin = folder.join(format!("flawed-{:x}.so", hasher.finish()));
    if !plugin.exists() {
        let draft = plugin.with_extension(std::process::id().to_string());
        // As the bridge is: an old clang may not read the C++ library that comes with it.
        let mut compiler = Command::new("c++");
        compiler.args(flags.split_whitespace()).args(["-shared", "-fPIC", "-fno-rtti", "-o"]);
        assert!(compiler.arg(&draft).arg(source).status().unwrap().success());
        fs::rename(draft, &plugin).unwrap();
    }
    plugin
});
