//! Finds LLVM, writes the bridge's C header from its Rust declarations, and compiles the bridge.

use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};

const LLVM_MAJOR: &str = "22";
const BRIDGE: &str = "src/llvm/bridge";
const DECLARATIONS: &str = "src/llvm/ffi.rs";

fn main() {
    for input in [BRIDGE, DECLARATIONS] {
        println!("cargo::rerun-if-changed={input}");
    }
    println!("cargo::rerun-if-env-changed=LLVM_CONFIG");

    let llvm = LlvmConfig::find().unwrap_or_else(|problem| {
        eprintln!(
            "{problem}\n\
             Install LLVM {LLVM_MAJOR} with its headers: run scripts/setup, or\n\
             \x20   apt-get install llvm-{LLVM_MAJOR}-dev\n\
             or set LLVM_CONFIG to the llvm-config of your own LLVM {LLVM_MAJOR}."
        );
        process::exit(1)
    });
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    write_header(&out_dir);
    compile_bridge(&llvm, &out_dir);

    println!("cargo::rustc-env=PASSES_LLVM_BINDIR={}", llvm.get("--bindir"));
    // Only the unit tests link LLVM. The plugin takes LLVM's symbols from its host.
    println!("cargo::rustc-link-search=native={}", llvm.get("--libdir"));
}

/// An `llvm-config` of the right version, whose headers are installed.
struct LlvmConfig(PathBuf);

impl LlvmConfig {
    fn find() -> Result<Self, String> {
        if let Some(chosen) = env::var_os("LLVM_CONFIG") {
            return Self::check(chosen.into()).map_err(|why| format!("LLVM_CONFIG: {why}."));
        }
        let path = env::var_os("PATH").unwrap_or_default();
        let mut problem = format!("There is no llvm-config of LLVM {LLVM_MAJOR} on PATH.");
        for name in [&format!("llvm-config-{LLVM_MAJOR}"), "llvm-config"] {
            let candidates = env::split_paths(&path).map(|folder| folder.join(name));
            for candidate in candidates.filter(|candidate| candidate.is_file()) {
                match Self::check(candidate) {
                    Ok(found) => return Ok(found),
                    Err(why) => problem += &format!("\n    {why}"),
                }
            }
        }
        Err(problem)
    }

    fn check(program: PathBuf) -> Result<Self, String> {
        let shown = program.display().to_string();
        let config = Self(program);
        let version = config.ask("--version").ok_or(format!("{shown} does not run"))?;
        if version.split('.').next() != Some(LLVM_MAJOR) {
            return Err(format!("{shown} is LLVM {version}"));
        }
        if !Path::new(&config.get("--includedir")).join("llvm/IR/Value.h").exists() {
            return Err(format!("{shown} has no headers"));
        }
        Ok(config)
    }

    fn ask(&self, question: &str) -> Option<String> {
        let output = Command::new(&self.0).arg(question).output().ok()?;
        let answer = String::from_utf8_lossy(&output.stdout).trim().to_owned();
        output.status.success().then_some(answer)
    }

    fn get(&self, question: &str) -> String {
        self.ask(question).unwrap_or_else(|| panic!("llvm-config {question} failed"))
    }
}

/// With one source for both languages, the C++ compiler checks every signature and constant.
fn write_header(out_dir: &Path) {
    cbindgen::Builder::new()
        .with_config(cbindgen::Config { usize_is_size_t: true, ..Default::default() })
        .with_src(DECLARATIONS)
        .with_namespace("passes")
        .include_item("PluginInfo")
        .with_sys_include("llvm-c/Target.h")
        .with_pragma_once(true)
        .generate()
        .expect("the bridge's declarations parse")
        .write_to_file(out_dir.join("ffi.h"));
}

fn compile_bridge(llvm: &LlvmConfig, out_dir: &Path) {
    let mut sources: Vec<PathBuf> = fs::read_dir(BRIDGE)
        .expect("the bridge's folder is readable")
        .map(|entry| entry.expect("the bridge's folder is readable").path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "cpp"))
        .collect();
    sources.sort();

    let mut build = cc::Build::new();
    build.cpp(true).debug(false).include(out_dir).files(sources);
    // As system headers, LLVM's own stay out of our warnings.
    build.flag("-isystem").flag(llvm.get("--includedir"));
    for flag in llvm.get("--cxxflags").split_whitespace() {
        if ["-D", "-f", "-std"].iter().any(|kind| flag.starts_with(kind)) {
            build.flag(flag);
        }
    }
    if llvm.get("--assertion-mode") == "OFF" {
        build.define("NDEBUG", None);
    }
    // rustc's LLVM has no RTTI, and a bridge that needed it would not load there.
    build.flag("-fno-rtti").flag("-Werror=missing-declarations").compile("bridge");
}
