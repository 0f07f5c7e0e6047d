//! The sources of programs, and whose turn it is.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

use anyhow::{Context, Result};
use clap::ValueEnum;

use super::csmith::Csmith;
use super::dice::Dice;
use super::kernels::{self, Recipe};
use super::{calls, checks, formulas, machines, memory, rust};
use crate::input::Input;
use crate::ir::Module;
use crate::judge::probes;
use crate::pipeline::Pipeline;
use crate::tools::rustc::Rustc;
use crate::tools::{Toolchain, scratch};
use crate::two_files;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Generator {
    /// Our own C programs: counted loops, redundancies, aliasing, unions and partial copies
    Kernels,
    /// Our own C programs, with counted loops alone
    Loops,
    /// Integer formulas of every width, on edge values
    Integers,
    /// Floating-point formulas, on zeros, infinities, NaN and values that round
    Floats,
    /// C with overlapping accesses, memory intrinsics, volatiles, calls and globals
    Effects,
    /// C that hands memory to another thread and back
    Threads,
    /// C++ that throws, unwinds and catches
    Exceptions,
    /// C++ coroutines
    Coroutines,
    /// C with errors that AddressSanitizer or MemorySanitizer must still report
    Sanitizers,
    /// C and C++ whose safety checks fail, in loops and in straight code
    Checks,
    /// C whose loops live on fields that their buffers overlap, with rare paths and unread locals
    Memory,
    /// C of two files whose functions pass constants, ranges and structs, with and without LTO
    Calls,
    /// C state machines, with flags, invariant conditions, narrow indices and large switches
    Machines,
    /// Rust whose panics must stay
    Rust,
    /// C programs from Csmith
    Csmith,
    /// IR from llvm-stress, which is verified but not run
    Stress,
}

pub struct Generators<'t> {
    tools: &'t Toolchain,
    chosen: Vec<Generator>,
    csmith: Option<Csmith>,
    rustc: Option<Rustc>,
    /// The default generators that cannot run here, and why.
    pub left_out: Vec<(Generator, String)>,
}

pub struct Program {
    /// As the generator wrote it.
    pub text: String,
    pub extension: &'static str,
    pub module: Module,
}

impl Generator {
    fn extension(self, dice: &mut Dice) -> &'static str {
        match self {
            Self::Integers | Self::Floats | Self::Stress => "ll",
            Self::Exceptions | Self::Coroutines => "cpp",
            Self::Checks if dice.one_in(8) => "cpp",
            Self::Rust => "rs",
            _ => "c",
        }
    }

    fn share(self) -> usize {
        match self {
            Self::Kernels | Self::Loops | Self::Integers | Self::Effects => 3,
            Self::Csmith | Self::Floats | Self::Checks | Self::Memory => 2,
            _ => 1,
        }
    }
}

impl<'t> Generators<'t> {
    /// A generator that is `named` has to work. Without any, all but `loops` are taken.
    pub fn find(tools: &'t Toolchain, named: &[Generator]) -> Result<Self> {
        let mut chosen = named.to_vec();
        if named.is_empty() {
            chosen.extend(Generator::value_variants().iter().filter(|&&it| it != Generator::Loops));
        }
        if chosen.contains(&Generator::Stress) {
            tools.require(&["llvm-stress"])?;
        }
        if chosen.contains(&Generator::Calls) {
            tools.require(&["llvm-link"])?;
        }
        let mut left_out = Vec::new();
        let mut lacks = |generator: Generator, error: anyhow::Error| {
            if named.is_empty() {
                left_out.push((generator, error.to_string()));
                return Ok(());
            }
            Err(error.context(format!("--generators {generator}")))
        };
        let rustc = match chosen.contains(&Generator::Rust).then(|| Rustc::find(tools)) {
            Some(Err(error)) => lacks(Generator::Rust, error).map(|()| None)?,
            found => found.transpose()?,
        };
        if chosen.contains(&Generator::Sanitizers)
            && let Err(error) = probes::require_sanitizers(tools)
        {
            lacks(Generator::Sanitizers, error)?;
        }
        Ok(Self {
            tools,
            csmith: chosen.contains(&Generator::Csmith).then(Csmith::find).transpose()?,
            chosen,
            rustc,
            left_out,
        })
    }

    /// Turns are dealt in rounds, so that even a short run has each generator's share, and a round
    /// starts with the largest shares. A generator that is left out gives its turn to `kernels`, and
    /// so changes no other program of the seed.
    pub fn choose(&self, seed: u64, program: u64) -> Generator {
        let lots_of = |&it: &Generator| (0..it.share()).map(move |rank| (Reverse(rank), it));
        let mut lots: Vec<_> = self.chosen.iter().flat_map(lots_of).collect();
        let (round, turn) = (program / lots.len() as u64, program % lots.len() as u64);
        Dice::new(seed, !round).shuffle(&mut lots);
        lots.sort_by_key(|&(rank, _)| rank);
        let (_, generator) = lots[turn as usize];
        let is_left_out = self.left_out.iter().any(|&(absent, _)| absent == generator);
        if is_left_out { Generator::Kernels } else { generator }
    }

    pub fn draw(&self, generator: Generator, dice: &mut Dice) -> Result<Program> {
        let folder = scratch::folder()?;
        let (text, mut flags) = self.write(generator, dice, folder.path())?;
        let extension = generator.extension(dice);
        let mut file = PathBuf::from("program").with_extension(extension);
        if let (Generator::Rust, Some(rustc)) = (generator, &self.rustc) {
            file.set_extension("ll");
            fs::write(
                folder.path().join(&file),
                rust::compile(self.tools, rustc, &text, folder.path())?,
            )?;
        } else {
            fs::write(folder.path().join(&file), &text)?;
        }
        let input = Input::file_in(folder.path(), &file);
        if input.is_source() && dice.one_in(5) {
            flags.push("-g".to_owned());
        }
        if generator == Generator::Calls {
            let first = input.compile_only(self.tools, &flags)?;
            flags.push(calls::SECOND_FILE.to_owned());
            let module = two_files::join(&[first, input.compile_only(self.tools, &flags)?]);
            return Ok(Program { text, extension, module });
        }
        let mut module = input.load(self.tools, &flags)?.module;
        if generator == Generator::Coroutines {
            // Every pipeline starts with this, and other passes rely on what it marks.
            let mut opt = self.tools.opt(&Pipeline::stock("coro-early"))?;
            module = self.tools.transform(&mut opt, &module)?;
        }
        Ok(Program { text, extension, module })
    }

    /// A program's text, and the flags that clang needs for it.
    fn write(
        &self,
        generator: Generator,
        dice: &mut Dice,
        scratch: &Path,
    ) -> Result<(String, Vec<String>)> {
        let cook = |dice: &mut Dice, recipe: &Recipe| {
            (kernels::program(dice, recipe), recipe.flags.iter().map(|&flag| flag.into()).collect())
        };
        Ok(match generator {
            Generator::Kernels => cook(dice, &kernels::KERNELS),
            Generator::Loops => cook(dice, &kernels::LOOPS),
            Generator::Effects => cook(dice, &kernels::EFFECTS),
            Generator::Threads => cook(dice, &kernels::THREADS),
            Generator::Exceptions => cook(dice, &kernels::EXCEPTIONS),
            Generator::Coroutines => cook(dice, &kernels::COROUTINES),
            Generator::Sanitizers => {
                let recipe = dice.pick(&[&kernels::BAD_ADDRESSES, &kernels::UNSET_VALUES]);
                cook(dice, recipe)
            }
            Generator::Integers => (formulas::program(dice, formulas::INTEGERS), Vec::new()),
            Generator::Floats => (formulas::program(dice, formulas::REALS), Vec::new()),
            Generator::Checks => (checks::program(dice), Vec::new()),
            Generator::Memory => (memory::program(dice), Vec::new()),
            Generator::Calls => (calls::program(dice), Vec::new()),
            Generator::Machines => (machines::program(dice), Vec::new()),
            Generator::Rust => (rust::program(dice), Vec::new()),
            Generator::Csmith => {
                let csmith = self.csmith.as_ref().expect("a chosen generator was found");
                let include = format!("-I{}", csmith.headers.display());
                (self.output_of(&mut csmith.command(dice, scratch))?, vec![include])
            }
            Generator::Stress => {
                let mut stress = self.tools.command("llvm-stress");
                stress.arg(format!("--seed={}", dice.word()));
                stress.arg(format!("--size={}", dice.within(20..=400)));
                (self.output_of(&mut stress)?, Vec::new())
            }
        })
    }

    fn output_of(&self, generator: &mut Command) -> Result<String> {
        let output = self.tools.run(generator, "")?.into_stdout();
        Ok(String::from_utf8(output.context("the generator failed")?)?)
    }
}

impl fmt::Display for Generator {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.to_possible_value().expect("no generator is hidden").get_name())
    }
}

#[cfg(test)]
mod tests {
    use super::Generator::{Csmith, Kernels, Rust, Stress};
    use super::*;

    fn dealt(left_out: Vec<(Generator, String)>) -> Vec<Generator> {
        let (tools, chosen) = (&Toolchain::default(), vec![Csmith, Rust, Stress]);
        let generators = Generators { tools, chosen, csmith: None, rustc: None, left_out };
        (0..40).map(|program| generators.choose(5, program)).collect()
    }

    #[test]
    fn each_round_has_each_share() {
        for round in dealt(Vec::new()).chunks(4) {
            let count = |generator| round.iter().filter(|&&it| it == generator).count();
            assert_eq!([Csmith, Rust, Stress].map(count), [2, 1, 1]);
        }
    }

    #[test]
    fn leaving_one_out_changes_only_its_turns() {
        let expected =
            dealt(Vec::new()).into_iter().map(|it| if it == Rust { Kernels } else { it });
        assert!(expected.eq(dealt(vec![(Rust, String::new())])));
    }
}
