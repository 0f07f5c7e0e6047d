//! Reads and writes debug locations.
//!
//! Before a pass runs, the module's own locations give way to ones whose file is the function's
//! symbol and whose line is the instruction's line in its listing. Remarks and the instructions
//! that the pass leaves then point at the IR that it was given, with or without `-g`. LLVM's
//! `debugify` does the like, but passes over inline functions.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use regex::Regex;

use super::statements::statements;
use crate::ir::{self, Module};
use crate::pipeline::Pipeline;
use crate::tools::Toolchain;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub file: Arc<Path>,
    /// From 1.
    pub line: usize,
}

/// The place of each location and subprogram of a module, by its reference.
pub struct Places<'m>(HashMap<&'m str, Place>);

impl<'m> Places<'m> {
    pub fn of(module: &'m Module) -> Self {
        let nodes: HashMap<_, _> = (module.text().lines())
            .filter(|line| line.starts_with('!'))
            .filter_map(|line| line.split_once(" = "))
            .collect();
        let files: HashMap<_, _> =
            nodes.iter().filter_map(|(&reference, node)| Some((reference, path(node)?))).collect();
        let place = |node: &str| {
            let file =
                field(node, "file").or_else(|| field(nodes.get(field(node, "scope")?)?, "file"));
            let line = field(node, "line")?.parse().ok().filter(|&line| line > 0)?;
            Some(Place { file: Arc::clone(files.get(file?)?), line })
        };
        Self(
            nodes.iter().filter_map(|(&reference, node)| Some((reference, place(node)?))).collect(),
        )
    }

    /// A statement without its location, and the place at which that points.
    pub fn detach(&self, statement: &str) -> (String, Option<Place>) {
        /// An attachment; or a string, which is matched only to be passed over.
        static LOCATION: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#""[^"]*"|,? !dbg ![0-9]+"#).unwrap());
        let Some(found) = LOCATION.find_iter(statement).find(|it| !it.as_str().starts_with('"'))
        else {
            return (statement.to_owned(), None);
        };
        let place = found.as_str().rsplit(' ').next().and_then(|reference| self.0.get(reference));
        ([&statement[..found.start()], &statement[found.end()..]].concat(), place.cloned())
    }
}

/// The value of a field that is a number or a reference, such as `line: 7`.
fn field<'n>(node: &'n str, name: &str) -> Option<&'n str> {
    let mut fields = node.split(['(', ',', ')']);
    fields.find_map(|field| field.trim_start().strip_prefix(name)?.strip_prefix(": "))
}

fn path(node: &str) -> Option<Arc<Path>> {
    let (name, rest) = node.strip_prefix("!DIFile(filename: \"")?.split_once('"')?;
    let (directory, _) = rest.strip_prefix(", directory: \"")?.split_once('"')?;
    Some(Path::new(&ir::unescape(directory)).join(ir::unescape(name)).into())
}

/// The module without debug information.
pub fn strip(tools: &Toolchain, module: &Module) -> Result<Module> {
    if !module.text().contains("!DI") {
        return Ok(module.clone());
    }
    tools.transform(tools.opt(&Pipeline::stock("verify"))?.arg("-strip-debug"), module)
}

/// Gives each instruction of a stripped module its own line in its listing as its location.
pub fn point_at_listings(module: &Module) -> Module {
    // The printer numbers nodes from 0 without gaps, so those from here on are free.
    let unit = module.text().matches("\n!").count();
    let mut nodes = format!(
        "!llvm.dbg.cu = !{{!{unit}}}\n!{unit} = distinct !DICompileUnit(language: DW_LANG_C, \
         file: !DIFile(filename: \"listings\", directory: \"\"), emissionKind: LineTablesOnly)\n"
    );
    let mut scope = unit + 1;
    // Without this flag, opt drops all debug information as it reads the module.
    if !module.text().contains("!\"Debug Info Version\"") {
        _ = writeln!(nodes, "!llvm.module.flags = !{{!{scope}}}");
        _ = writeln!(nodes, "!{scope} = !{{i32 2, !\"Debug Info Version\", i32 3}}");
    }
    let located = module.with_functions(|function| {
        scope += 1;
        let file = function.symbol.replace('\\', r"\\");
        _ = writeln!(
            nodes,
            "!{scope} = distinct !DISubprogram(file: !DIFile(filename: \"{file}\", directory: \"\"), \
             line: 1, type: !DISubroutineType(types: !{{}}), spFlags: DISPFlagDefinition, \
             unit: !{unit})"
        );
        let lines = statements(function).into_iter().zip(1..);
        lines.map(|(text, line)| locate(text, line, scope)).collect::<Vec<_>>().join("\n")
    });
    Module::from_printed([located.text(), &nodes].concat().as_bytes())
}

fn locate(statement: String, line: usize, scope: usize) -> String {
    match statement.strip_suffix('{') {
        Some(header) => format!("{header}!dbg !{scope} {{"),
        None if statement.starts_with(' ') => {
            format!("{statement}, !dbg !DILocation(line: {line}, scope: !{scope})")
        }
        None => statement,
    }
}
