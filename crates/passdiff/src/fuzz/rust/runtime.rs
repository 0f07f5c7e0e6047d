//! Makes a whole program of rustc's module, so that a finding needs neither rustc nor its libraries.
//!
//! All that the module takes from `core` are the ways to panic. Each gets a body that notes its
//! numbers and the line of its caller, and jumps back to `passdiff_attempt`.

use std::sync::LazyLock;

use regex::Regex;

const RUNTIME: &str = include_str!("runtime.ll");

pub fn complete(module: &str) -> String {
    static FROM_CORE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^declare (.*@"?(?:_ZN|_R|rust_eh_personality)[^(]*\((.*))"#).unwrap()
    });
    let mut text = String::new();
    for line in module.lines() {
        if let Some(parts) = FROM_CORE.captures(line) {
            text += &format!("define {} {{\nentry:\n{}}}\n", &parts[1], panic(&parts[2]));
        } else if !(line.starts_with("declare ") && line.contains("@passdiff_attempt(")) {
            text.extend([line, "\n"]);
        }
    }
    text + RUNTIME
}

/// The body for a function whose header goes on with `rest` after the opening parenthesis.
fn panic(rest: &str) -> String {
    let parameters = parameters(rest);
    let mut body = String::new();
    for (number, parameter) in parameters.iter().enumerate() {
        if parameter.starts_with("i64 noundef") {
            body += &format!("  call void @passdiff_note(i64 %{number})\n");
        } else if number + 1 == parameters.len() && parameter.contains("dereferenceable(24)") {
            // A `Location` ends with its line and its column.
            body += &format!(
                "  %at = getelementptr i8, ptr %{number}, i64 16\n  \
                 %place = load i64, ptr %at\n  call void @passdiff_note(i64 %place)\n"
            );
        }
    }
    body + "  call void @_longjmp(ptr @passdiff.landing, i32 1)\n  unreachable\n"
}

/// Attributes have commas and parentheses of their own.
fn parameters(rest: &str) -> Vec<&str> {
    let (mut found, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, character) in rest.char_indices() {
        match (character, depth) {
            ('(', _) => depth += 1,
            (',' | ')', 0) => {
                found.push(rest[start..at].trim());
                start = at + 1;
                if character == ')' {
                    break;
                }
            }
            (')', _) => depth -= 1,
            _ => {}
        }
    }
    found
}
