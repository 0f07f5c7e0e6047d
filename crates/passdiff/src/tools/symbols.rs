//! Symbols as their languages write them.

use std::collections::HashMap;

use anyhow::Result;
use rustc_demangle::try_demangle;

use super::toolchain::Toolchain;

/// So many fit on a command line.
const SYMBOLS_AT_ONCE: usize = 400;

/// The names of those that are mangled.
pub fn demangle<'s>(tools: &Toolchain, symbols: &[&'s str]) -> Result<HashMap<&'s str, String>> {
    // Rust's older mangling passes for C++'s, which would leave the hash and the escapes in it.
    let of_rust = |&symbol| Some((symbol, format!("{:#}", try_demangle(symbol).ok()?)));
    let mut titles: HashMap<_, _> =
        symbols.iter().filter(|symbol| symbol.starts_with('_')).filter_map(of_rust).collect();
    let is_mangled = |symbol: &&str| {
        symbol.starts_with("_Z")
            && !symbol.contains(char::is_control)
            && !titles.contains_key(symbol)
    };
    let mangled: Vec<_> = symbols.iter().copied().filter(is_mangled).collect();
    if mangled.is_empty() {
        return Ok(titles);
    }
    tools.require(&["llvm-cxxfilt"])?;
    // On its standard input, it would end a symbol at the first letter that is not ASCII.
    for batch in mangled.chunks(SYMBOLS_AT_ONCE) {
        let names = tools.run(tools.command("llvm-cxxfilt").args(batch), "")?.into_stdout()?;
        let names = String::from_utf8_lossy(&names);
        titles.extend(batch.iter().copied().zip(names.lines().map(str::to_owned)));
    }
    Ok(titles)
}
