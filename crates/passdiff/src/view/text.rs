//! Takes printed IR apart. It runs on millions of lines, so it scans them by hand.

use std::iter;
use std::sync::LazyLock;

use regex::Regex;

/// A function's header, each label and instruction, and its closing brace, without comments and debug
/// records. An instruction that LLVM prints on several lines, such as a `switch`, is one statement.
pub fn statements(function: &str) -> impl Iterator<Item = &str> {
    let mut rest = function;
    let next = move || {
        let mut end = 0;
        for line in rest.split_inclusive('\n') {
            let goes_on =
                line.starts_with("   ") && !describes_a_variable(line) || line.starts_with("  ]");
            if end > 0 && !goes_on {
                break;
            }
            end += line.len();
        }
        let statement;
        (statement, rest) = rest.split_at(end);
        let comment = statement.contains(';').then(|| find(statement, ";")).flatten();
        (end > 0).then(|| statement[..comment.unwrap_or(end)].trim_end())
    };
    iter::from_fn(next).filter(|it| !it.is_empty() && !describes_a_variable(it))
}

/// A debug record, or the call that LLVM 18 has in its place.
fn describes_a_variable(line: &str) -> bool {
    let line = line.trim_start().trim_start_matches("tail ");
    line.starts_with("#dbg_") || line.starts_with("call void @llvm.dbg.")
}

/// Where a pattern first stands outside any string.
fn find(text: &str, pattern: &str) -> Option<usize> {
    let mut is_quoted = false;
    let (bytes, pattern) = (text.as_bytes(), pattern.as_bytes());
    (0..bytes.len()).find(|&at| {
        is_quoted ^= bytes[at] == b'"';
        !is_quoted && bytes[at] == pattern[0] && bytes[at..].starts_with(pattern)
    })
}

/// A header or an instruction with its attributes and metadata in words. The printer gives numbers for
/// them, which differ from one run to another.
pub fn spelled_out(statement: &str, attributes: &str, metadata: &str) -> String {
    let header = statement.strip_suffix(" {");
    let end = find(statement, if header.is_some() { " !" } else { ", !" });
    let mut rest = end.map_or(header.unwrap_or(statement), |end| &statement[..end]);
    let mut text = String::with_capacity(statement.len());
    for (start, words) in [("metadata !", "metadata !…"), (" #", attributes)] {
        while let Some(at) = rest.contains(start).then(|| find(rest, start)).flatten() {
            let after = &rest[at + start.len()..];
            let past = after.trim_start_matches(|it: char| it.is_ascii_digit() || it == '-');
            text.extend([&rest[..at], if past.len() < after.len() { words } else { start }]);
            rest = past;
        }
    }
    text.extend([rest, metadata, if header.is_some() { " {" } else { "" }]);
    text
}

/// Takes the folders out of each place such as `(lambda at /home/me/a.cpp:7:2)`, which clang writes into the
/// names of types and LLVM into remarks. They are no part of a page that gets shared.
pub fn without_folders(text: String) -> String {
    static FOLDERS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:( at )[^:]*|[^\s(']*)/([^/:]+:[0-9])").unwrap());
    if text.contains('/') { FOLDERS.replace_all(&text, "$1$2").into_owned() } else { text }
}

pub fn is_instruction(statement: &str) -> bool {
    statement.starts_with(' ')
}

/// The name of the block that starts here.
pub fn label(statement: &str) -> Option<&str> {
    statement.strip_suffix(':')
}

/// The name of an instruction's result, if it has one, and the rest from its opcode on.
pub fn definition(instruction: &str) -> (Option<&str>, &str) {
    let text = instruction.trim_start();
    let name = text.strip_prefix('%').map(name_at);
    (name, name.and_then(|name| text.get("% = ".len() + name.len()..)).unwrap_or(text))
}

fn name_at(text: &str) -> &str {
    let length = match text.strip_prefix('"') {
        Some(quoted) => quoted.find('"').map(|end| end + 2),
        None => text.bytes().position(|it| !it.is_ascii_alphanumeric() && !b"-$._".contains(&it)),
    };
    &text[..length.unwrap_or(text.len())]
}

/// Each local name, after the text that leads up to it. The last name is empty.
pub fn names(statement: &str) -> impl Iterator<Item = (&str, &str)> {
    let own = label(statement).map(|name| (":", name));
    let mut rest = Some(if own.is_some() { "" } else { statement });
    own.into_iter().chain(iter::from_fn(move || {
        let text = rest.take()?;
        let Some(at) = find(text, "%") else { return Some((text, "")) };
        let name = name_at(&text[at + 1..]);
        rest = Some(&text[at + 1 + name.len()..]);
        Some((&text[..at], name))
    }))
}

/// The names of a header's arguments.
pub fn arguments(header: &str) -> impl Iterator<Item = &str> {
    // The name of a type follows a parenthesis or a comma, and that of an argument its type.
    let follows_a_type = |before: &str| before.ends_with(' ') && !before.ends_with(", ");
    names(header)
        .filter(move |(before, name)| !name.is_empty() && follows_a_type(before))
        .map(|(_, name)| name)
}

/// The names of the blocks to which an instruction may lead.
pub fn targets(terminator: &str) -> impl Iterator<Item = &str> {
    names(terminator).filter(|(before, _)| before.ends_with("label ")).map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statements_are_whole_instructions_and_nothing_for_debuggers() {
        let function = r#"; Function Attrs: cold
define void @f(i8 %x) {
"a;b":
    #dbg_value(i8 %x, !1, !DIExpression(), !2)
  tail call void @llvm.dbg.value(metadata i8 %x, metadata !1, metadata !DIExpression()), !dbg !2
  switch i8 %x, label %"a;b" [
    i8 0, label %"label %c"
  ], !dbg !2

dead:       ; No predecessors!
  fence acquire
    #dbg_value(i8 %x, !1, !DIExpression(), !2)
  ret void
}
"#;
        let lines: Vec<_> = statements(function).collect();
        let labels: Vec<_> = lines.iter().map(|it| label(it)).collect();
        assert_eq!(labels, [None, Some(r#""a;b""#), None, Some("dead"), None, None, None]);
        assert!(targets(lines[2]).eq([r#""a;b""#, r#""label %c""#]));
        assert_eq!(lines[4], "  fence acquire");
    }

    #[test]
    fn a_place_loses_its_folders() {
        for (text, expected) in [
            ("Box<(lambda at /home/my (own) dir/a.cpp:3:25)>", "Box<(lambda at a.cpp:3:25)>"),
            ("by a store (src/a.c:4), at 1/2 the cost", "by a store (a.c:4), at 1/2 the cost"),
        ] {
            assert_eq!(without_folders(text.to_owned()), expected);
        }
    }

    #[test]
    fn numbers_give_way_to_words_outside_strings() {
        let call = r#"  call void @"f #1, !x"(metadata !7, metadata !"a") #-1 [ "b"() ], !dbg !3, !prof !4"#;
        assert_eq!(
            spelled_out(call, " cold", ", !prof !{1}"),
            r#"  call void @"f #1, !x"(metadata !…, metadata !"a") cold [ "b"() ], !prof !{1}"#
        );
        let header = "define void @f() #0 personality ptr @p !dbg !5 {";
        assert_eq!(spelled_out(header, " cold", ""), "define void @f() cold personality ptr @p {");
    }
}
