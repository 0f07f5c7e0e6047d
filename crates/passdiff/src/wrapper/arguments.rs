//! Reads a command line of clang's.

use std::fs;
use std::path::Path;

/// The options whose value is the next argument.
const TAKE_A_VALUE: &[&str] = &[
    "-o",
    "-x",
    "-D",
    "-U",
    "-I",
    "-L",
    "-l",
    "-T",
    "-u",
    "-z",
    "-MF",
    "-MT",
    "-MQ",
    "-MJ",
    "-include",
    "-imacros",
    "-include-pch",
    "-isystem",
    "-iquote",
    "-idirafter",
    "-isysroot",
    "--sysroot",
    "-target",
    "-mllvm",
    "-Xclang",
    "-Xlinker",
    "-Xassembler",
    "-Xpreprocessor",
    "--param",
];
const SOURCE_EXTENSIONS: &[&str] =
    &["c", "C", "cc", "cp", "cpp", "CPP", "cxx", "c++", "i", "ii", "ll", "bc"];
/// With one of these, clang makes no code.
const MAKE_NO_CODE: &[&str] = &["-E", "-M", "-MM", "-fsyntax-only", "-###", "--version", "--help"];

pub struct Arguments(Vec<Argument>);

#[derive(PartialEq)]
enum Argument {
    /// An option, with its value if that stands apart.
    Option(String, Option<String>),
    /// A file to compile, with the language that `-x` has given it.
    Source(String, Option<String>),
    /// An object, a library, a header or assembly code.
    OtherFile(String),
}

impl Arguments {
    pub fn read(words: impl Iterator<Item = String>) -> Self {
        let (mut words, mut all, mut language) = (words, Vec::new(), None);
        while let Some(word) = words.next() {
            let (word, value) = match word.split_at_checked(2) {
                _ if TAKE_A_VALUE.contains(&word.as_str()) => (word, words.next()),
                Some((flag @ ("-o" | "-x"), value)) => (flag.to_owned(), Some(value.to_owned())),
                _ => (word, None),
            };
            if word == "-x" {
                language = value.clone().filter(|it| it != "none");
            }
            let is_source = match language.as_deref() {
                Some(language) => ["c", "c++", "ir"].contains(&language),
                None => Path::new(&word)
                    .extension()
                    .is_some_and(|it| SOURCE_EXTENSIONS.iter().any(|own| it == *own)),
            };
            all.push(match word.starts_with('-') && word != "-" {
                true => Argument::Option(word, value),
                false if is_source => Argument::Source(word, language.clone()),
                false => Argument::OtherFile(word),
            });
        }
        Self(all)
    }

    fn options(&self) -> impl DoubleEndedIterator<Item = (&str, Option<&str>)> {
        self.0.iter().filter_map(|argument| match argument {
            Argument::Option(name, value) => Some((name.as_str(), value.as_deref())),
            _ => None,
        })
    }

    pub fn has(&self, option: &str) -> bool {
        self.options().any(|(name, _)| name == option)
    }

    /// The last option that begins so.
    fn last(&self, beginning: &str) -> Option<&str> {
        self.options().map(|(name, _)| name).rfind(|name| name.starts_with(beginning))
    }

    pub fn value(&self, option: &str) -> Option<&str> {
        self.options().rfind(|(name, _)| *name == option)?.1
    }

    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|argument| match argument {
            Argument::Source(file, _) => Some(file.as_str()),
            _ => None,
        })
    }

    pub fn has_other_files(&self) -> bool {
        self.0.iter().any(|argument| matches!(argument, Argument::OtherFile(_)))
    }

    pub fn makes_code(&self) -> bool {
        (self.sources().next().is_some() || self.has_other_files())
            && !MAKE_NO_CODE.iter().any(|option| self.has(option))
    }

    pub fn links(&self) -> bool {
        !self.has("-c") && !self.has("-S")
    }

    pub fn asks_for_lto(&self) -> bool {
        self.options()
            .map(|(name, _)| name)
            .rfind(|it| it.starts_with("-flto") || *it == "-fno-lto")
            .is_some_and(|it| it != "-fno-lto")
    }

    pub fn asks_for_lines(&self) -> bool {
        let is_level =
            |it: &&str| ["-g", "-g0", "-g1", "-g2", "-g3", "-ggdb", "-ggdb3"].contains(it);
        self.options().map(|(name, _)| name).rfind(is_level).is_some_and(|it| it != "-g0")
    }

    /// As a default pipeline names it.
    pub fn level(&self) -> Option<&'static str> {
        Some(match self.last("-O")? {
            "-O0" => "O0",
            "-O" | "-O1" | "-Og" => "O1",
            "-O2" => "O2",
            "-Os" => "Os",
            "-Oz" => "Oz",
            _ => "O3",
        })
    }

    /// Those for compiling one of the sources alone, without `-o`.
    pub fn for_source(&self, source: &str) -> Vec<String> {
        self.words(|argument| match argument {
            Argument::Option(name, _) if name == "-o" || name == "-x" => Some(Vec::new()),
            Argument::Option(..) => None,
            Argument::Source(file, Some(language)) if file == source => {
                Some(vec!["-x".to_owned(), language.clone(), file.clone()])
            }
            Argument::Source(file, None) if file == source => None,
            _ => Some(Vec::new()),
        })
    }

    /// Those for what is left once the sources are compiled, with an object, if any, for each.
    pub fn for_rest(&self, object_of: impl Fn(&str) -> Option<String>) -> Vec<String> {
        self.words(|argument| match argument {
            Argument::Source(file, None) => Some(Vec::from_iter(object_of(file))),
            Argument::Source(file, Some(_)) => {
                Some(["-xnone".to_owned()].into_iter().chain(object_of(file)).collect())
            }
            _ => None,
        })
    }

    /// Each argument as it was, unless `replacement` has other words for it.
    fn words(&self, replacement: impl Fn(&Argument) -> Option<Vec<String>>) -> Vec<String> {
        let spell = |argument: &Argument| match argument {
            Argument::Option(name, value) => [name].into_iter().chain(value).cloned().collect(),
            Argument::Source(file, _) | Argument::OtherFile(file) => vec![file.clone()],
        };
        self.0.iter().flat_map(|it| replacement(it).unwrap_or_else(|| spell(it))).collect()
    }
}

/// The words of a response file, or else the word itself.
pub fn expand(word: &str) -> Vec<String> {
    let text = word.strip_prefix('@').and_then(|file| fs::read_to_string(file).ok());
    text.and_then(|text| shlex::split(&text)).unwrap_or_else(|| vec![word.to_owned()])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Arguments {
        Arguments::read(line.split(' ').map(String::from))
    }

    #[test]
    fn a_value_is_no_source() {
        let arguments = read("-MT a.c -include b.c -O1 -c c.c -O -od.o");
        assert_eq!(Vec::from_iter(arguments.sources()), ["c.c"]);
        assert_eq!((arguments.value("-o"), arguments.level()), (Some("d.o"), Some("O1")));
    }

    #[test]
    fn a_command_that_compiles_and_links_is_taken_apart() {
        let arguments = read("-O2 a.c lib.a -x c++ b.txt -o program -lm");
        assert_eq!(arguments.for_source("b.txt").join(" "), "-O2 -x c++ b.txt -lm");
        let link = arguments.for_rest(|source| Some(format!("{source}.o")));
        assert_eq!(link.join(" "), "-O2 a.c.o lib.a -x c++ -xnone b.txt.o -o program -lm");
    }

    #[test]
    fn questions_make_no_code() {
        assert!(!read("-dumpversion").makes_code() && !read("-E a.c").makes_code());
        assert!(read("a.o").makes_code() && !read("-flto=thin -fno-lto a.o").asks_for_lto());
    }
}
