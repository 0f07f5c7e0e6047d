//! Gives names to numbered values and blocks: `%7` becomes `%_7`, and stays so whatever a pass
//! removes before it. A plain number after the pass is then a value that the pass has made.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::ir::{Function, Module};

pub fn name_numbered_values(module: &Module) -> Module {
    /// A string, which is matched only to be passed over; or a use, definition or label.
    static NUMBERED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?m)"[^"]*"|%[0-9]+|^[0-9]+:"#).unwrap());
    let prefix = unused_prefix(module);
    let labelled = module.with_functions(with_entry_label);
    let named = NUMBERED.replace_all(labelled.text(), |found: &Captures| match &found[0] {
        string if string.starts_with('"') => string.to_owned(),
        value if value.starts_with('%') => format!("%{prefix}{}", &value[1..]),
        label => format!("{prefix}{label}"),
    });
    Module::from_printed(named.as_bytes())
}

/// More underscores than any name of underscores and digits has.
fn unused_prefix(module: &Module) -> String {
    static TAKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)(?:%|^)(_+)[0-9]").unwrap());
    let longest = TAKEN.captures_iter(module.text()).map(|name| name[1].len()).max();
    "_".repeat(longest.unwrap_or(0) + 1)
}

/// An unnamed entry block is printed without its label, which is the number after the arguments'.
fn with_entry_label(function: &Function) -> String {
    /// Strings and literal structs are matched only to be passed over.
    static ARGUMENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""[^"]*"|\{.*?\}| %[0-9]+[,)]"#).unwrap());
    match function.text.split_once('\n') {
        Some((header, body)) if body.starts_with(' ') => {
            let arguments = ARGUMENT.find_iter(header).filter(|it| it.as_str().starts_with(' '));
            format!("{header}\n{}:\n{body}", arguments.count())
        }
        _ => function.text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_become_names_that_nothing_else_has() {
        let numbered = r#"define i8 @f(i8 %0, i8 %_1) {
  call void asm "mov %0", ""()
  br label %2
2:
  %3 = phi i8 [ %0, %1 ]
}
"#;
        let named = r#"define i8 @f(i8 %__0, i8 %_1) {
__1:
  call void asm "mov %0", ""()
  br label %__2
__2:
  %__3 = phi i8 [ %__0, %__1 ]
}
"#;
        assert_eq!(name_numbered_values(&Module::from_printed(numbered.as_bytes())).text(), named);
    }
}
