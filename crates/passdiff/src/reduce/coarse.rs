//! Cuts that remove much of a module in few tries, and tend to leave a program that still runs:
//! functions become stubs that return zero, and LLVM's own passes sweep up.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use crate::interrupt;
use crate::ir::{Function, Module};
use crate::pipeline::Pipeline;
use crate::tools::Toolchain;

/// Each is tried on its own, since any of them may also remove what the fault needs.
const SWEEPS: &[&str] = &[
    "globaldce,strip-dead-prototypes",
    "function(sroa)",
    "function(simplifycfg)",
    "function(instsimplify)",
    "function(adce)",
    "deadargelim",
];
/// A function of this many lines or fewer is no longer than its stub.
const STUB_LINES: usize = 4;

/// Offers ever smaller modules to `accepts`, going on from each that it accepts.
pub fn cut(
    tools: &Toolchain,
    mut module: Module,
    accepts: impl Fn(&Module) -> Result<bool>,
) -> Result<()> {
    let attempt = |module: &mut Module, start: &Module, passes: &str| -> Result<()> {
        // A pass that fails on a half-reduced module only costs this one try.
        let swept = tools.transform(&mut tools.opt(&Pipeline::stock(passes))?, start);
        interrupt::check()?;
        if let Ok(candidate) = swept
            && lines(&candidate) < lines(module)
            && accepts(&candidate)?
        {
            *module = candidate;
        }
        Ok(())
    };
    let mut functions: Vec<_> = module.functions().map(|f| (f.text.len(), f.name)).collect();
    functions.sort();
    let mut groups = vec![&functions[..]];
    // Halving finds the few functions that matter among thousands.
    while let Some(group) = groups.pop() {
        let names: Vec<_> = group.iter().map(|(_, name)| name.as_str()).collect();
        let (before, stubbed) = (lines(&module), with_stubs(&module, &names));
        if stubbed == module {
            continue;
        }
        attempt(&mut module, &stubbed, "verify")?;
        if lines(&module) == before && group.len() > 1 {
            groups.extend(<[_; 2]>::from(group.split_at(group.len() / 2)));
        }
    }
    for passes in SWEEPS {
        let start = module.clone();
        attempt(&mut module, &start, passes)?;
    }
    Ok(())
}

fn lines(module: &Module) -> usize {
    module.text().lines().count()
}

fn with_stubs(module: &Module, names: &[&str]) -> Module {
    let mut text = String::new();
    let mut rest = module.text();
    for function in module.functions().filter(|function| names.contains(&function.name.as_str())) {
        if let (Some(stub), Some((before, after))) =
            (stub(&function), rest.split_once(function.text))
        {
            text.extend([before, &stub]);
            rest = after;
        }
    }
    Module::from_printed((text + rest).as_bytes())
}

/// A function that never returns has none: only a `ret` spells the bare return type.
fn stub(function: &Function) -> Option<String> {
    static RETURN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^  ret (void|<?\{.*?\}>? |\[.*?\] |<.*?> |\S+ )").unwrap()
    });
    let header = function.text.lines().next()?;
    let result = match &RETURN.captures(function.text)?[1] {
        "void" => "void".to_owned(),
        result_type => format!("{result_type}zeroinitializer"),
    };
    (function.text.lines().count() > STUB_LINES).then(|| format!("{header}\n  ret {result}\n}}"))
}
