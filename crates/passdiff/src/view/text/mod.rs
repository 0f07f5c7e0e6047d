//! Printed IR as listings that can be compared line by line.
//!
//! LLVM's printer renumbers values, metadata and attribute groups after any change, and a remark
//! knows only a debug location. `names` and `legend` undo the first, and `places` turns the second
//! into a line of a listing.

mod legend;
mod names;
pub mod places;
mod statements;

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::ir::{Function, Module};
pub use legend::Legend;
pub use names::name_numbered_values;
use places::{Place, Places};
use statements::statements;

/// Each function's lines, by its symbol.
pub type Listings = HashMap<String, Vec<Line>>;

/// A function's header, a label, an instruction or the closing brace. An instruction that LLVM
/// prints on several lines, such as a `switch`, is one `Line`.
pub struct Line {
    pub text: String,
    pub place: Option<Place>,
}

/// The listings have no debug information, and number metadata and attributes as `legend` does.
pub fn listings(module: &Module, legend: &Legend) -> Listings {
    let (places, renumbering) = (Places::of(module), legend.renumbering(module));
    let line = |statement: String| {
        let (text, place) = places.detach(&statement);
        Line { text: renumbering.apply(&text), place }
    };
    let listing = |function: Function| {
        (function.symbol.to_owned(), statements(&function).into_iter().map(line).collect())
    };
    module.functions().map(listing).collect()
}

/// Gives `listings` the places of `module`, which differs from theirs only in debug information.
pub fn copy_places(module: &Module, listings: &mut Listings) {
    let places = Places::of(module);
    for function in module.functions() {
        let lines = listings.get_mut(function.symbol).into_iter().flatten();
        for (line, statement) in lines.zip(statements(&function)) {
            line.place = places.detach(&statement).1;
        }
    }
}

/// Names, numbers, keywords, strings, runs of spaces and single marks: all of `text`, in order.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"[%@!#]?(?:"[^"]*"|[-[:word:].$]+)|\s+|."#).unwrap());
    TOKEN.find_iter(text).map(|token| token.as_str())
}

impl Line {
    /// The name of the block that starts here.
    pub fn label(&self) -> Option<&str> {
        self.text.strip_suffix(':')
    }

    /// The name of the value that is defined here.
    pub fn result(&self) -> Option<&str> {
        tokens(self.text.trim_start()).next().filter(|token| token.starts_with('%'))
    }

    /// The names of the blocks to which this instruction may lead.
    pub fn targets(&self) -> Vec<&str> {
        let words: Vec<_> = tokens(&self.text).filter(|token| !token.trim().is_empty()).collect();
        let labels = words.windows(2).filter(|pair| pair[0] == "label");
        labels.filter_map(|pair| pair[1].strip_prefix('%')).collect()
    }

    pub fn is_instruction(&self) -> bool {
        self.text.starts_with(' ')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listing_has_whole_instructions_and_nothing_for_debuggers() {
        let module = Module::from_printed(
            br#"define void @f(i8 %x) {
"a;b":
    #dbg_value(i8 %x, !1, !DIExpression(), !2)
  tail call void @llvm.dbg.value(metadata i8 %x, metadata !1, metadata !DIExpression()), !dbg !2
  switch i8 %x, label %"a;b" [
    i8 0, label %"label %c"
  ], !dbg !2

dead:       ; No predecessors!
  ret void
}
"#,
        );
        let lines = &listings(&module, &Legend::of(&module))["f"];
        let labels: Vec<_> = lines.iter().map(Line::label).collect();
        assert_eq!(labels, [None, Some(r#""a;b""#), None, Some("dead"), None, None]);
        assert_eq!(lines[2].targets(), [r#""a;b""#, r#""label %c""#]);
        assert!(lines[2].text.ends_with(']'));
    }
}
