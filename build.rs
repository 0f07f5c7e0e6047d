//! Finds LLVM, writes the bridge's C header from its Rust declarations, and compiles the bridge.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};

const VERSIONS: RangeInclusive<u32> = 18..=22;
const BRIDGE: &str = "src/llvm/bridge";
const DECLARATIONS: &str = "src/llvm/ffi";

fn main() {
    for input in [BRIDGE, DECLARATIONS] {
        println!("cargo::rerun-if-changed={input}");
    }
    println!("cargo::rerun-if-env-changed=LLVM_CONFIG");

    let major = chosen_version();
    let llvm = LlvmConfig::find(major).unwrap_or_else(|problem| {
        fail(&format!(
            "{problem}\n\
             Install LLVM {major} with its headers: run scripts/setup --llvm {major}, or\n\
             \x20   apt-get install llvm-{major}-dev\n\
             or set LLVM_CONFIG to the llvm-config of your own LLVM {major}.\n\
             For another version, build with --no-default-features --features llvmN."
        ))
    });
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    write_header(&out_dir);
    // Clippy and trybuild link nothing, and the bridge takes longer than all the rest.
    if !cfg!(clippy) && env::var_os("CARGO_CFG_TRYBUILD").is_none() {
        compile_bridge(&llvm, major, &out_dir);
    }
    arrange_linking(&llvm, &out_dir);

    println!("cargo::rustc-env=PASSES_LLVM_MAJOR={major}");
    println!("cargo::rustc-env=PASSES_LLVM_BINDIR={}", llvm.get("--bindir"));
}

fn fail(problem: &str) -> ! {
    eprintln!("{problem}");
    process::exit(1)
}

fn chosen_version() -> u32 {
    let is_chosen = |major: &u32| env::var_os(format!("CARGO_FEATURE_LLVM{major}")).is_some();
    match VERSIONS.filter(is_chosen).collect::<Vec<_>>()[..] {
        [major] => major,
        _ => fail(
            "Choose exactly one of the features llvm18 to llvm22, as in\n\
             \x20   cargo build --release --no-default-features --features llvm18",
        ),
    }
}

/// An `llvm-config` of the right version, whose headers are installed.
struct LlvmConfig(PathBuf);

impl LlvmConfig {
    fn find(major: u32) -> Result<Self, String> {
        if let Some(chosen) = env::var_os("LLVM_CONFIG") {
            return Self::check(chosen.into(), major).map_err(|why| format!("LLVM_CONFIG: {why}."));
        }
        let path = env::var_os("PATH").unwrap_or_default();
        let mut problem = format!("There is no llvm-config of LLVM {major} on PATH.");
        for name in [&format!("llvm-config-{major}"), "llvm-config"] {
            let candidates = env::split_paths(&path).map(|folder| folder.join(name));
            for candidate in candidates.filter(|candidate| candidate.is_file()) {
                match Self::check(candidate, major) {
                    Ok(found) => return Ok(found),
                    Err(why) => problem += &format!("\n    {why}"),
                }
            }
        }
        Err(problem)
    }

    fn check(program: PathBuf, major: u32) -> Result<Self, String> {
        let shown = program.display().to_string();
        let config = Self(program);
        let version = config.ask("--version").ok_or(format!("{shown} does not run"))?;
        if !version.starts_with(&format!("{major}.")) {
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
        .with_define("feature", "llvm22", "FEATURE_LLVM22")
        .with_src(Path::new(DECLARATIONS).join("mod.rs"))
        .with_namespace("passes")
        .include_item("PluginInfo")
        .with_sys_include("llvm-c/Target.h")
        .with_pragma_once(true)
        .generate()
        .expect("the bridge's declarations parse")
        .write_to_file(out_dir.join("ffi.h"));
}

/// Reading LLVM's headers is most of the compiler's work, so all files share one reading.
fn write_one_unit(out_dir: &Path) -> PathBuf {
    let mut includes: Vec<String> = fs::read_dir(BRIDGE)
        .expect("the bridge's folder is readable")
        .map(|entry| entry.expect("the bridge's folder is readable").file_name())
        .filter(|name| Path::new(name).extension().is_some_and(|extension| extension == "cpp"))
        .map(|name| format!("#include {name:?}\n"))
        .collect();
    includes.sort();
    let unit = out_dir.join("unit.cpp");
    fs::write(&unit, includes.concat()).expect("the output folder is writable");
    unit
}

fn compile_bridge(llvm: &LlvmConfig, major: u32, out_dir: &Path) {
    let mut build = cc::Build::new();
    build.cpp(true).debug(false).include(out_dir).include(BRIDGE).file(write_one_unit(out_dir));
    build.define(&format!("FEATURE_LLVM{major}"), None);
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

/// The plugin takes LLVM's symbols from its host. Were it to bring a library of its own, another
/// version's host would crash on loading both. So two linker scripts pose as libraries.
fn arrange_linking(llvm: &LlvmConfig, out_dir: &Path) {
    let write = |name, script: &str| {
        fs::write(out_dir.join(name), script).expect("the output folder is writable")
    };
    // The crate llvm-plugin asks for this one.
    write("libLLVM.so", "/* Nothing. */\n");
    // The unit tests have no host.
    let libraries = llvm.ask("--libfiles").unwrap_or_default();
    write("libhost.so", &format!("INPUT(\"{libraries}\")\n"));
    println!("cargo::rustc-link-search=native={}", out_dir.display());
    // In another version's host, the check on loading must come before a missing function matters.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,lazy");
}
