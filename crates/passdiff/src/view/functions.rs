//! The functions that the page lists, and the names under which people know them.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use rustc_demangle::try_demangle;

use super::study::Study;
use crate::ir::{self, Module};
use crate::tools::Toolchain;
use crate::tools::symbols::demangle;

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

/// The functions that some pipeline has added to the module. With `names`, only those made of a `shown` one.
pub fn created(
    tools: &Toolchain,
    shown: &[Function],
    names: &[String],
    studies: &[Study],
) -> Result<Vec<Function>> {
    let is_wanted =
        |symbol: &&str| names.is_empty() || shown.iter().any(|it| is_derived(symbol, &it.symbol));
    let symbols = studies.iter().flat_map(|study| &study.sides).flat_map(|side| side.created());
    let created: BTreeSet<_> = symbols.filter(is_wanted).collect();
    titled(tools, created.into_iter().collect())
}

impl Function {
    /// It answers to its name without what people leave out too: a result's type, parameters,
    /// generic arguments, ABI tags and Rust's hash.
    fn answers_to(&self, name: &str) -> bool {
        let is_whole_name = |(start, _)| {
            let (before, after) = (&self.title[..start], &self.title[start + name.len()..]);
            let is_outermost =
                before.matches(['<', '(']).count() == before.matches(['>', ')']).count();
            (before.is_empty() || (before.ends_with(' ') && is_outermost))
                && (after.is_empty()
                    || ["(", "<", "::<", "["].iter().any(|it| after.starts_with(it)))
        };
        self.symbol == name
            || is_derived(name, &self.symbol)
            || legible(&self.symbol) == name
            || self.title.match_indices(name).any(is_whole_name)
            || try_demangle(&self.symbol).is_ok_and(|with_hash| with_hash.to_string() == name)
    }
}

fn titled(tools: &Toolchain, symbols: Vec<&str>) -> Result<Vec<Function>> {
    let names: Vec<_> = symbols.iter().map(|symbol| legible(symbol)).collect();
    let demangled = demangle(tools, &names.iter().map(String::as_str).collect::<Vec<_>>())?;
    let functions = symbols.iter().zip(&names).map(|(&symbol, name)| Function {
        symbol: symbol.to_owned(),
        title: demangled.get(name.as_str()).unwrap_or(name).clone(),
    });
    Ok(functions.collect())
}

/// A pass names a copy or a part of a function as in `f.resume`.
fn is_derived(symbol: &str, original: &str) -> bool {
    symbol.strip_prefix(original).is_some_and(|rest| rest.starts_with('.'))
}

/// Escapes stay where they stand for something that cannot be shown.
fn legible(symbol: &str) -> String {
    let name = ir::unescape(symbol);
    let is_illegible = |c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER;
    if name.contains(is_illegible) { symbol.to_owned() } else { name }
}
