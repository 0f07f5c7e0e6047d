//! The kinds of file that passdiff reads. Their names tell them apart, in either case of letters,
//! but for bitcode, which link-time optimisation puts in files of any name.

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub const DATABASE: &str = "compile_commands.json";
/// How bitcode starts: bare, and in the wrapper that Apple's targets use.
const BITCODE: [[u8; 4]; 2] = [*b"BC\xC0\xDE", *b"\xDE\xC0\x17\x0B"];

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Source,
    Ir,
    Database,
}

impl Format {
    /// What the name says.
    pub fn of(path: &Path) -> Option<Self> {
        match extension(path)?.as_str() {
            _ if language(path).is_some() => Some(Self::Source),
            "ll" | "bc" => Some(Self::Ir),
            _ => path.file_name()?.eq_ignore_ascii_case(DATABASE).then_some(Self::Database),
        }
    }

    /// What the name says, or else the first bytes.
    pub fn of_file(path: &Path) -> Option<Self> {
        Self::of(path).or_else(|| is_bitcode(path).then_some(Self::Ir))
    }
}

/// The language that a name stands for, as clang's `-x` takes it.
fn language(path: &Path) -> Option<&'static str> {
    match extension(path)?.as_str() {
        "c" if path.extension()? == "c" => Some("c"),
        "c" | "cc" | "cp" | "cpp" | "cxx" | "c++" => Some("c++"),
        "i" => Some("cpp-output"),
        "ii" => Some("c++-cpp-output"),
        _ => None,
    }
}

/// The flag that names the language, where clang may not know the name's spelling. It is not
/// always given, since it would keep a C++ driver from reading a `.c` file as C++.
pub fn language_flag(path: &Path) -> Option<String> {
    let is_usual = path.extension()? == extension(path)?.as_str();
    language(path).filter(|_| !is_usual).map(|language| format!("-x{language}"))
}

/// For a file that is named like code and has no [`Format`]: what it is, and what would be read.
pub fn why_unread(path: &Path) -> Option<&'static str> {
    match extension(path)?.as_str() {
        "o" | "obj" => Some("an object file; -flto or -emit-llvm would make it bitcode"),
        "a" | "lib" | "rlib" => Some("an archive; `llvm-ar x` takes out any bitcode in it"),
        "rs" => Some("Rust; `rustc --emit=llvm-bc` makes bitcode of it"),
        "s" | "asm" => Some("assembly"),
        "ccm" | "cppm" | "cxxm" | "ixx" | "m" | "mm" | "cu" | "cl" | "hip" => {
            Some("not plain C or C++; `clang -emit-llvm` makes bitcode of it")
        }
        _ => None,
    }
}

fn extension(path: &Path) -> Option<String> {
    Some(path.extension()?.to_str()?.to_ascii_lowercase())
}

fn is_bitcode(path: &Path) -> bool {
    let mut start = [0; 4];
    // Opening a pipe would wait for its writer.
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && BITCODE.contains(&start)
}
