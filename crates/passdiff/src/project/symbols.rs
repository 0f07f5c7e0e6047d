//! Names for people.

use anyhow::Result;

use crate::tools::Toolchain;

/// Each symbol as its language writes it, in the same order.
pub fn demangle<'s>(
    tools: &Toolchain,
    symbols: impl IntoIterator<Item = &'s str>,
) -> Result<Vec<String>> {
    let lines: String = symbols.into_iter().map(|symbol| format!("{symbol}\n")).collect();
    let names = tools.run(&mut tools.command("llvm-cxxfilt"), &lines)?.into_stdout()?;
    Ok(String::from_utf8_lossy(&names).lines().map(String::from).collect())
}
