//! Chooses the modules that make a program of each `main`, and links them.
//!
//! A database does not say what is linked with what, and a folder says less. So a `main` draws in
//! the modules that define what it lacks, as a linker does from an archive. Where several do, it
//! takes the nearest that defines nothing a second time.

use std::collections::HashSet;
use std::io::Write;
use std::path;

use anyhow::{Context, Result};
use tempfile::{NamedTempFile, TempPath};

use super::file::Input;
use crate::ir::{Linkage, Module};
use crate::tools::Toolchain;

/// An input's module, which waits on disk, and what a linker would see of it.
pub struct Object<'i> {
    pub input: &'i Input,
    file: TempPath,
    triple: Option<String>,
    /// Weak definitions too.
    defined: HashSet<String>,
    /// What no other module of its program may define.
    strong: HashSet<String>,
    needed: Vec<String>,
}

/// The first of its objects has the `main`.
pub struct Program<'o> {
    pub objects: Vec<&'o Object<'o>>,
}

impl<'i> Object<'i> {
    pub fn new(input: &'i Input, module: &Module) -> Result<Self> {
        let mut file = NamedTempFile::new().context("cannot make a temporary file")?;
        file.write_all(module.text().as_bytes()).context("cannot write a temporary file")?;
        let symbols: Vec<_> = module.symbols().collect();
        let with = |wanted: &'static [Linkage]| {
            let found = symbols.iter().filter(move |(_, linkage)| wanted.contains(linkage));
            found.map(|&(name, _)| name.to_owned())
        };
        Ok(Self {
            input,
            file: file.into_temp_path(),
            triple: module.triple().map(str::to_owned),
            defined: with(&[Linkage::Strong, Linkage::Weak]).collect(),
            strong: with(&[Linkage::Strong]).collect(),
            needed: with(&[Linkage::Undefined]).collect(),
        })
    }

    pub fn has_main(&self) -> bool {
        self.strong.contains("main")
    }

    /// Grows with the folders that the two share, and is greater for two sources or two of IR.
    fn nearness(&self, other: &Self) -> (usize, bool) {
        let [mine, theirs] =
            [self, other].map(|it| path::absolute(&it.input.path).unwrap_or_default());
        let shared = mine.components().zip(theirs.components()).take_while(|(a, b)| a == b);
        (shared.count(), self.input.is_source() == other.input.is_source())
    }
}

impl<'o> Program<'o> {
    /// `main` with what it needs of the `library`.
    pub fn around(main: &'o Object<'o>, library: &[&'o Object<'o>]) -> Self {
        let mut program = Self { objects: Vec::new() };
        program.add(main, library);
        program
    }

    /// Adds those `files` too that nothing refers to, for they may have constructors or override
    /// weak definitions. Returns a note on each that does not fit.
    pub fn extend(&mut self, files: &[&'o Object<'o>], library: &[&'o Object<'o>]) -> Vec<String> {
        let mut notes = Vec::new();
        for &file in files {
            if !self.holds(file.input) {
                match self.obstacle(file) {
                    Some(why) => notes.push(format!("linked without {}: {why}", file.input.name)),
                    None => self.add(file, library),
                }
            }
        }
        notes
    }

    pub fn holds(&self, input: &Input) -> bool {
        self.objects.iter().any(|object| object.input.path == input.path)
    }

    fn add(&mut self, object: &'o Object<'o>, library: &[&'o Object<'o>]) {
        let mut next = self.objects.len();
        self.objects.push(object);
        while let Some(&user) = self.objects.get(next) {
            next += 1;
            for symbol in &user.needed {
                if !self.objects.iter().any(|it| it.defined.contains(symbol)) {
                    // Of equals, `max_by_key` takes the last.
                    let offers = library.iter().rev().filter(|it| it.defined.contains(symbol));
                    let fitting = offers.filter(|it| self.obstacle(it).is_none());
                    let best =
                        fitting.max_by_key(|it| (it.strong.contains(symbol), it.nearness(user)));
                    self.objects.extend(best);
                }
            }
        }
    }

    fn obstacle(&self, newcomer: &Object) -> Option<String> {
        if newcomer.triple != self.objects[0].triple {
            return Some("it is for another target".to_owned());
        }
        self.objects.iter().find_map(|member| {
            let symbol = member.strong.intersection(&newcomer.strong).min()?;
            Some(format!("'{symbol}' is multiply defined, there and in {}", member.input.name))
        })
    }

    /// One module, or llvm-link's complaint.
    pub fn link(&self, tools: &Toolchain) -> Result<Result<Module, String>> {
        tools.require(&["llvm-link"])?;
        let files = self.objects.iter().map(|object| &object.file);
        let linked = tools.run(tools.command("llvm-link").arg("-S").args(files), "")?;
        if linked.succeeded() {
            return Ok(Ok(Module::from_printed(&linked.stdout)));
        }
        let named = |complaint: String, object: &&Object| {
            complaint.replace(&*object.file.to_string_lossy(), &object.input.name)
        };
        Ok(Err(self.objects.iter().fold(linked.complaint(), named)))
    }
}
