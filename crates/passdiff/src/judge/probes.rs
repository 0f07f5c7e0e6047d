//! Builds a module so that it shows the behaviour which a plain run would not: its volatile
//! accesses, and what a sanitizer says of it. A program asks for each by defining a function.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex::Regex;

use crate::ir::Module;
use crate::tools::Toolchain;
use crate::tools::program::Program;
use crate::tools::version::LLVM_MAJOR;
use crate::two_files;

/// `void (int is_store)`, which is then called before each volatile load and store.
const ON_VOLATILE: &str = "passdiff_on_volatile";
/// The program is then built with the sanitizer that it was compiled for, and errs on purpose.
const WANTS_SANITIZER: &str = "passdiff_wants_sanitizer";

/// As [`Program::build`], with the probes that the module asks for.
pub fn build(
    tools: &Toolchain,
    module: &Module,
    flags: &[&str],
) -> Result<Result<Program, String>> {
    let mut flags = flags.to_vec();
    // The back end of `-O0` has computed wrong values after an exception. That of `-O1` can be had
    // alone only if the module needs no passes.
    let needs_passes =
        !flags.is_empty() || wants_sanitizer(module) || module.text().contains(" @llvm.coro.id(");
    if module.text().contains(" = landingpad ") {
        // A function that is only `unreachable` would have no bytes, and ld.lld would then drop the unwind
        // table of the next one.
        flags.extend(["-mllvm", "-trap-unreachable"]);
        if !needs_passes {
            flags.extend(["-O1", "-Xclang", "-disable-llvm-passes"]);
        }
    }
    if module.text().contains("@pthread_create(") {
        flags.push("-pthread");
    }
    if wants_sanitizer(module) {
        let is_address = module.text().contains(" sanitize_address ");
        flags.push(if is_address { "-fsanitize=address" } else { "-fsanitize=memory" });
    }
    let traced = defines(module, ON_VOLATILE).then(|| with_volatiles_traced(module));
    Program::build(tools, traced.as_ref().unwrap_or(module), &flags)
}

/// Fails unless clang has the libraries of both sanitizers.
pub fn require_sanitizers(tools: &Toolchain) -> Result<()> {
    for sanitizer in ["-fsanitize=address", "-fsanitize=memory"] {
        let mut clang = tools.command("clang");
        let plan = tools.run(clang.args(["-###", sanitizer, "-xc", "-"]), "")?;
        let mut libraries = plan.stderr.split('"').filter(|word| word.ends_with(".a"));
        ensure!(
            plan.succeeded() && libraries.all(|library| Path::new(library).is_file()),
            "clang lacks {sanitizer}: install the package libclang-rt-{LLVM_MAJOR}-dev"
        );
    }
    Ok(())
}

pub fn wants_sanitizer(module: &Module) -> bool {
    defines(module, WANTS_SANITIZER)
}

/// Whether clang alone would build another program than [`build`] does.
pub fn are_wanted_by(module: &Module) -> bool {
    wants_sanitizer(module) || defines(module, ON_VOLATILE) || two_files::has_second(module)
}

fn defines(module: &Module, name: &str) -> bool {
    module.text().contains(name) && module.functions().any(|function| function.name == name)
}

fn with_volatiles_traced(module: &Module) -> Module {
    static ACCESS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^  (\S+ = load|store) volatile ").unwrap());
    module.with_functions(|function| {
        let mut text = String::new();
        for line in function.text.split_inclusive('\n') {
            if function.name != ON_VOLATILE && line.contains(" volatile ") && ACCESS.is_match(line)
            {
                let is_store = u8::from(line.starts_with("  store"));
                text += &format!("  call void @{ON_VOLATILE}(i32 {is_store})\n");
            }
            text += line;
        }
        text
    })
}
