//! Splits a printed function into whole statements, without comments and debug records.

use crate::ir::Function;

/// Its header, each label and instruction, and its closing brace.
pub fn statements(function: &Function) -> Vec<String> {
    let mut statements: Vec<String> = Vec::new();
    for line in function.text.lines().map(without_comment) {
        let goes_on = line.starts_with("   ") || line.starts_with("  ]");
        match statements.last_mut() {
            _ if line.is_empty() || describes_a_variable(line) => {}
            Some(statement) if goes_on => statement.extend(["\n", line]),
            _ => statements.push(line.to_owned()),
        }
    }
    statements
}

fn without_comment(line: &str) -> &str {
    let is_outside_strings = |&at: &usize| line[..at].matches('"').count().is_multiple_of(2);
    let comment = line.match_indices(';').map(|(at, _)| at).find(is_outside_strings);
    line[..comment.unwrap_or(line.len())].trim_end()
}

/// A debug record, or the call that LLVM 18 has in its place.
fn describes_a_variable(line: &str) -> bool {
    let line = line.trim_start().trim_start_matches("tail ");
    line.starts_with("#dbg_") || line.starts_with("call void @llvm.dbg.")
}
