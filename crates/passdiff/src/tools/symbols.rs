//! Symbols as their languages write them.

use std::collections::HashMap;

use anyhow::Result;
use rustc_demangle::try_demangle;

use super::toolchain::Toolchain;

/// The names of those that are mangled.
pub fn demangle<'s>(tools: &Toolchain, symbols: &[&'s str]) -> Result<HashMap<&'s str, String>> {
    // Rust's older mangling passes for C++'s, which would leave the hash and the escapes in it.
    let of_rust = |&symbol| Some((symbol, format!("{:#}", try_demangle(symbol).ok()?)));
    let mut titles: HashMap<_, _> =
        symbols.iter().filter(|symbol| symbol.starts_with('_')).filter_map(of_rust).collect();
    let is_mangled = |symbol: &&str| symbol.starts_with("_Z") && !titles.contains_key(symbol);
    let mangled: Vec<_> = symbols.iter().copied().filter(is_mangled).collect();
    if mangled.is_empty() {
        return Ok(titles);
    }
    tools.require(&["llvm-cxxfilt"])?;
    let names =
        tools.run(&mut tools.command("llvm-cxxfilt"), &mangled.join("\n"))?.into_stdout()?;
    let names = String::from_utf8_lossy(&names);
    titles.extend(mangled.into_iter().zip(names.lines().map(str::to_owned)));
    Ok(titles)
}
