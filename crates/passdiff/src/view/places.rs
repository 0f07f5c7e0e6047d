//! Makes IR without debug information its own source: each instruction gets its line of the module's text as
//! its location. LLVM's `debugify` does the like, but passes over inline functions.

use std::fmt::Write;

use super::following::Following;
use super::text;
use crate::ir::Module;

/// The name of the file that those locations are in.
pub const LISTING: &str = "input IR";

/// `None` if the module has debug information.
///
/// In a large module, the functions that are not followed get only the locations that are needed: those of
/// terminators, which tell the copies of a loop, and those of calls, on which the verifier insists.
pub fn in_itself(module: &Module, following: &Following) -> Option<Module> {
    if module.text().contains("!DISubprogram(") {
        return None;
    }
    // The printer numbers nodes from 0 without gaps, so those from here on are free.
    let file = module.text().matches("\n!").count();
    let (unit, mut scope) = (file + 1, file + 2);
    let mut nodes = format!(
        "!{file} = !DIFile(filename: \"{LISTING}\", directory: \"\")\n!llvm.dbg.cu = !{{!{unit}}}\n\
         !{unit} = distinct !DICompileUnit(language: DW_LANG_C, file: !{file}, emissionKind: LineTablesOnly)\n"
    );
    // Without this flag, opt drops all debug information as it reads the module.
    if !module.text().contains("!\"Debug Info Version\"") {
        _ = writeln!(nodes, "!llvm.module.flags = !{{!{scope}}}");
        _ = writeln!(nodes, "!{scope} = !{{i32 2, !\"Debug Info Version\", i32 3}}");
    }
    let (mut counted, mut line) = (0, 1);
    let mut line_of = |statement: &str| {
        let start = statement.as_ptr().addr() - module.text().as_ptr().addr();
        line += module.text()[counted..start].matches('\n').count();
        counted = start;
        line
    };
    let placed = module.with_functions(|function| {
        scope += 1;
        let mut placed = String::new();
        let is_sparse = following.is_by_budget && !following.includes(function.symbol);
        let mut statements = text::statements(function.text).peekable();
        while let Some(statement) = statements.next() {
            let is_terminator = statements.peek().is_some_and(|next| !text::is_instruction(next));
            let is_due = !is_sparse || is_terminator || statement.contains("call ");
            let line = line_of(statement);
            _ = match statement.strip_suffix('{') {
                Some(header) => {
                    _ = writeln!(
                        nodes,
                        "!{scope} = distinct !DISubprogram(file: !{file}, line: {line}, \
                         type: !DISubroutineType(types: !{{}}), spFlags: DISPFlagDefinition, unit: !{unit})"
                    );
                    write!(placed, "{header}!dbg !{scope} {{")
                }
                None if is_due && text::is_instruction(statement) => {
                    write!(placed, "\n{statement}, !dbg !DILocation(line: {line}, scope: !{scope})")
                }
                None => write!(placed, "\n{statement}"),
            };
        }
        placed
    });
    Some(Module::from_printed([placed.text(), &nodes].concat().as_bytes()))
}
