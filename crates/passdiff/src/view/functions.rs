//! The functions that the page lists, and the names under which people know them.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Result, ensure};

use super::study::Study;
use crate::ir::{self, Module};
use crate::tools::Toolchain;

pub struct Function {
    /// The name as LLVM prints it, without `@` and quotes.
    pub symbol: String,
    /// The name demangled, or with its escapes undone.
    pub title: String,
}

/// The functions that answer to one of `names`, or all if there are no names.
pub fn chosen(tools: &Toolchain, module: &Module, names: &[String]) -> Result<Vec<Function>> {
    let mut functions = titled(tools, module.functions().map(|it| it.symbol).collect())?;
    ensure!(!functions.is_empty(), "it defines no function, so there is nothing to show");
    for name in names {
        let is_defined = functions.iter().any(|function| function.answers_to(name));
        ensure!(is_defined, "--function: it defines no function '{name}'");
    }
    functions.retain(|it| names.is_empty() || names.iter().any(|name| it.answers_to(name)));
    Ok(functions)
}

/// The functions that some pipeline added to the `known` ones.
pub fn created(tools: &Toolchain, known: &[Function], studies: &[Study]) -> Result<Vec<Function>> {
    let known: HashSet<_> = known.iter().map(|function| function.symbol.as_str()).collect();
    let results = studies.iter().flat_map(|study| &study.runs).flat_map(|run| &run.result);
    let symbols = results.flat_map(|result| result.listings.keys()).map(String::as_str);
    let created: BTreeSet<_> = symbols.filter(|symbol| !known.contains(symbol)).collect();
    titled(tools, created.into_iter().collect())
}

impl Function {
    /// A C++ function answers to its name without the parameters too.
    fn answers_to(&self, name: &str) -> bool {
        let rest = self.title.strip_prefix(name);
        self.symbol == name || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('('))
    }
}

fn titled(tools: &Toolchain, symbols: Vec<&str>) -> Result<Vec<Function>> {
    let mut demangled = demangle(tools, &symbols)?;
    let functions = symbols.iter().map(|&symbol| Function {
        symbol: symbol.to_owned(),
        title: demangled.remove(symbol).unwrap_or_else(|| legible(symbol)),
    });
    Ok(functions.collect())
}

fn demangle<'s>(tools: &Toolchain, symbols: &[&'s str]) -> Result<HashMap<&'s str, String>> {
    let is_mangled = |symbol: &&str| symbol.starts_with("_Z") || symbol.starts_with("_R");
    let mangled: Vec<_> = symbols.iter().copied().filter(is_mangled).collect();
    if mangled.is_empty() {
        return Ok(HashMap::new());
    }
    tools.require(&["llvm-cxxfilt"])?;
    let names =
        tools.run(&mut tools.command("llvm-cxxfilt"), &mangled.join("\n"))?.into_stdout()?;
    let names = String::from_utf8_lossy(&names);
    Ok(mangled.into_iter().zip(names.lines().map(str::to_owned)).collect())
}

/// Escapes stay where they stand for something that cannot be shown.
fn legible(symbol: &str) -> String {
    let name = ir::unescape(symbol);
    let is_illegible = |c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER;
    if name.contains(is_illegible) { symbol.to_owned() } else { name }
}
