//! A module as LLVM prints it. passdiff does not link LLVM, and the printer's layout is regular
//! enough to find functions, blocks and instructions by their lines.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// The text must come from LLVM's printer, not from a person.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Module {
    text: String,
}

/// A function with a body.
pub struct Function<'m> {
    pub name: String,
    /// The name with LLVM's escapes, which tell apart even names that are not UTF-8.
    pub symbol: &'m str,
    /// From `define` to the closing brace.
    pub text: &'m str,
}

/// What a global symbol is to the linker.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Linkage {
    Undefined,
    /// Other modules may define it too.
    Weak,
    Strong,
}

static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^define (?:[^@"]|"[^"]*")*@(?:"([^"]*)"|([^(]+))\("#).unwrap()
});
/// A block's label, before the comment that lists its predecessors.
static LABEL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^((?:"[^"]*"|[-\w.$]+):) +; preds = "#).unwrap());
/// A reference to an attribute group or to a metadata node.
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[#!][0-9]+").unwrap());

impl Module {
    /// Drops what differs between two prints of the same module: comments, and its file's name.
    pub fn from_printed(printed: &[u8]) -> Self {
        let mut text = String::with_capacity(printed.len());
        for line in String::from_utf8_lossy(printed).lines() {
            if line.starts_with(';') || line.starts_with("source_filename = ") {
                continue;
            }
            let label = if line.starts_with([' ', '!']) { None } else { LABEL.captures(line) };
            text += label.map_or(line, |parts| parts.extract::<1>().1[0]);
            text.push('\n');
        }
        Self { text }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn triple(&self) -> Option<&str> {
        self.header("target triple = ")
    }

    pub fn data_layout(&self) -> Option<&str> {
        self.header("target datalayout = ")
    }

    fn header(&self, key: &str) -> Option<&str> {
        let value = self.text.lines().find_map(|line| line.strip_prefix(key))?;
        Some(value.trim_matches('"'))
    }

    pub fn has_optnone(&self) -> bool {
        self.has_attribute(" optnone ")
    }

    /// LLVM numbers them from 0.
    pub fn has_unnamed_globals(&self) -> bool {
        self.text.contains("\n@0 = ")
            || self.text.starts_with("@0 = ")
            || self.text.contains(" @0(")
    }

    pub fn names_processor(&self) -> bool {
        self.has_attribute(r#" "target-cpu"="#)
    }

    fn has_attribute(&self, spelling: &str) -> bool {
        let mut lines = self.text.lines();
        lines.any(|line| line.starts_with("attributes #") && line.contains(spelling))
    }

    pub fn has_main(&self) -> bool {
        self.functions().any(|function| function.name == "main")
    }

    /// Whether it refers to C++ code outside itself.
    pub fn needs_cxx_library(&self) -> bool {
        let is_external =
            |line: &&str| line.starts_with("declare ") || line.contains("= external ");
        let is_cxx = |line: &str| ["@_Z", "@__cxa_", "@__gxx_"].iter().any(|s| line.contains(s));
        self.text.lines().filter(is_external).any(is_cxx)
    }

    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        DEFINITION.captures_iter(&self.text).map(|header| {
            let rest = &self.text[header.get_match().start()..];
            let symbol = header.get(1).or(header.get(2)).map_or("", |name| name.as_str());
            Function {
                name: unescape(symbol),
                symbol,
                text: rest.find("\n}\n").map_or(rest, |end| &rest[..end + 2]),
            }
        })
    }

    /// The functions, variables and aliases that it shares with other modules, or wants of them.
    pub fn symbols(&self) -> impl Iterator<Item = (&str, Linkage)> {
        static GLOBAL: LazyLock<Regex> = LazyLock::new(|| {
            let name = r#"@(?<name>"[^"]*"|[-a-zA-Z0-9_.$]+)"#;
            let function = r#"(?<kind>define|declare) (?:[^@"]|"[^"]*")*"#;
            Regex::new(&format!("^(?:{function})?{name}")).unwrap()
        });
        self.text.lines().filter(|line| line.starts_with(['@', 'd'])).filter_map(|line| {
            let parts = GLOBAL.captures(line)?;
            let (name, kind) = (parts.name("name")?, parts.name("kind"));
            let mut words = line[kind.unwrap_or(name).end()..].split_whitespace();
            let linkage = match words.find(|word| !word.starts_with(['=', '!']))? {
                "private" | "internal" | "appending" | "extern_weak" => return None,
                "external" | "available_externally" => Linkage::Undefined,
                "weak" | "weak_odr" | "linkonce" | "linkonce_odr" | "common" => Linkage::Weak,
                _ if line.starts_with("declare") => Linkage::Undefined,
                _ => Linkage::Strong,
            };
            Some((name.as_str(), linkage))
        })
    }

    /// The module with what `rewrite` makes of each function, from `define` to the closing brace.
    pub fn with_functions(&self, mut rewrite: impl FnMut(&Function) -> String) -> Self {
        let mut text = String::with_capacity(self.text.len());
        let mut copied = 0;
        for function in self.functions() {
            let start = function.text.as_ptr().addr() - self.text.as_ptr().addr();
            text.extend([&self.text[copied..start], &rewrite(&function)]);
            copied = start + function.text.len();
        }
        Self { text: text + &self.text[copied..] }
    }

    /// The functions of this module that `later` has changed or deleted.
    pub fn functions_changed_in(&self, later: &Module) -> Vec<String> {
        let later: HashMap<_, _> = later.digests().collect();
        let changed = self.digests().filter(|(name, digest)| later.get(name) != Some(digest));
        changed.map(|(name, _)| name).collect()
    }

    /// Attribute groups and metadata are numbered across the module, so a change to one function
    /// renumbers them in others. The digest covers what they say, not their numbers.
    fn digests(&self) -> impl Iterator<Item = (String, u64)> {
        let meanings: HashMap<_, _> = (self.text.lines())
            .map(|line| line.strip_prefix("attributes ").unwrap_or(line))
            .filter(|line| line.starts_with(['#', '!']))
            .filter_map(|line| line.split_once(" = "))
            .map(|(number, meaning)| (number, REFERENCE.replace_all(meaning, "")))
            .collect();
        self.functions().map(move |function| {
            let spelled_out = REFERENCE.replace_all(function.text, |reference: &Captures| {
                let meaning = meanings.get(&reference[0]);
                meaning.map_or(&reference[0], |meaning| meaning).to_owned()
            });
            (function.name, digest(&spelled_out))
        })
    }
}

impl<'m> Function<'m> {
    /// Each block's instructions, by their first lines, without the names of their results.
    pub fn blocks(&self) -> Vec<Vec<&'m str>> {
        static INSTRUCTION: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"^  (?:%(?:"[^"]*"|\S+) = )?([a-z].*)"#).unwrap());
        let instructions = |block: &'m str| {
            let found = block.lines().filter_map(|line| INSTRUCTION.captures(line));
            found.filter_map(|parts| Some(parts.get(1)?.as_str())).collect()
        };
        self.text.split("\n\n").map(instructions).collect()
    }
}

pub fn digest(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// LLVM prints a byte that is not plain ASCII as `\` and two hexadecimal digits.
pub fn unescape(name: &str) -> String {
    use regex::bytes::{Captures, Regex};
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\(\\|[0-9A-F]{2})").unwrap());
    let bytes = ESCAPE.replace_all(name.as_bytes(), |escape: &Captures| {
        [u8::from_str_radix(&String::from_utf8_lossy(&escape[1]), 16).unwrap_or(b'\\')]
    });
    String::from_utf8_lossy(&bytes).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn loader(node: u32, range: &str) -> Module {
        let text = format!(
            "define i8 @\"caf\\C3\\A9\"(ptr %p) {{\n  %v = load i8, ptr %p, !range !{node}\n  \
             br label %end\n\nend:  ; preds = %0\n  ret i8 %v\n}}\n\n!{node} = !{{{range}}}\n"
        );
        Module::from_printed(text.as_bytes())
    }

    #[test]
    fn renumbered_metadata_is_no_change_but_other_metadata_is() {
        let before = loader(0, "i8 0, i8 9");
        assert!(before.functions_changed_in(&loader(7, "i8 0, i8 9")).is_empty());
        assert_eq!(before.functions_changed_in(&loader(0, "i8 0, i8 2")), ["café"]);
    }

    #[test]
    fn symbols_are_those_that_a_linker_sees() {
        let module = Module::from_printed(
            b"@text = private constant [3 x i8] c\"@no\"\n@theirs = external global i8\n\
              @\"a b\" = dso_local global i8 0\n@other = weak alias i8, ptr @\"a b\"\n\
              define internal void @own() {\n}\ndefine linkonce_odr void @inline() {\n}\n\
              declare !dbg !1 extern_weak void @maybe()\ndeclare i8 @wanted(ptr)\n",
        );
        let expected = [
            ("theirs", Linkage::Undefined),
            ("\"a b\"", Linkage::Strong),
            ("other", Linkage::Weak),
            ("inline", Linkage::Weak),
            ("wanted", Linkage::Undefined),
        ];
        assert_eq!(module.symbols().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn only_a_label_loses_its_comment() {
        let string = "@s = constant [16 x i8] c\"a:  ; preds = %b\"\n";
        assert_eq!(Module::from_printed(string.as_bytes()).text(), string);
        let label = Module::from_printed(b"\"a: ; preds = \":  ; preds = %\"b: ; preds = \"\n");
        assert_eq!(label.text(), "\"a: ; preds = \":\n");
    }

    #[test]
    fn instructions_are_grouped_by_block() {
        let module = loader(0, "i8 0, i8 9");
        assert_eq!(
            module.functions().next().unwrap().blocks(),
            [vec!["load i8, ptr %p, !range !0", "br label %end"], vec!["ret i8 %v"]]
        );
    }
}
