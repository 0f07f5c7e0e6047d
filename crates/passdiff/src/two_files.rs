//! A program of two files as one module: the first, with the second as a string in its metadata.
//!
//! Passes carry that string along and see nothing of it, and a build links the two. So whatever works
//! on one module, such as a finding or its reduction, works on such a program too.

use std::io::Write;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use crate::ir::{self, Module};
use crate::pipeline::Pipeline;
use crate::tools::Toolchain;

const LIST: &str = "!passdiff.second_file = ";
/// What stands between a node's number and the string.
const NODE: &str = " = !{!\"passdiff.second_file\", !\"";
/// Higher than that of any other node.
const NUMBER: u32 = 999_999;

pub fn join([first, second]: &[Module; 2]) -> Module {
    let escaped = second.text().replace('\\', "\\5C").replace('"', "\\22").replace('\n', "\\0A");
    let text = format!("{}{LIST}!{{!{NUMBER}}}\n!{NUMBER}{NODE}{escaped}\"}}\n", first.text());
    Module::from_printed(text.as_bytes())
}

pub fn has_second(module: &Module) -> bool {
    module.text().contains(NODE)
}

/// `None` for a module of one file.
pub fn split(module: &Module) -> Option<[Module; 2]> {
    let escaped = module.text().split_once(NODE)?.1.split_once('"')?.0;
    let is_own = |line: &&str| !line.starts_with(LIST) && !line.contains(NODE);
    let first: String = module.text().split_inclusive('\n').filter(is_own).collect();
    Some([first, ir::unescape(escaped)].map(|text| Module::from_printed(text.as_bytes())))
}

/// The program with what `change` makes of each of its files, be they one or two.
pub fn map(module: &Module, change: impl Fn(&Module) -> Result<Module>) -> Result<Module> {
    match split(module) {
        Some([first, second]) => Ok(join(&[change(&first)?, change(&second)?])),
        None => change(module),
    }
}

/// What LTO starts from: one module, in which all but `main` is internal.
pub fn link(tools: &Toolchain, module: &Module) -> Result<Module> {
    let [first, second] = split(module).context("the program has only one file")?;
    let mut file = NamedTempFile::new().context("cannot make a temporary file")?;
    file.write_all(second.text().as_bytes()).context("cannot write a temporary file")?;
    let linked = tools.transform(tools.command("llvm-link").arg(file.path()), &first)?;
    let mut opt = tools.opt(&Pipeline::stock("internalize"))?;
    tools.transform(opt.arg("-internalize-public-api-list=main"), &linked)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joined_files_come_apart_unchanged() {
        let texts = ["@a = global i8 0\n", "@s = constant [2 x i8] c\"\\0A\\\\\"\n"];
        let files = texts.map(|text| Module::from_printed(text.as_bytes()));
        assert_eq!(split(&files[0]), None);
        assert_eq!(split(&join(&files)), Some(files));
    }
}
