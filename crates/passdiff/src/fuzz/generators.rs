//! The sources of programs.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fmt, fs};

use anyhow::{Context, Result};
use clap::ValueEnum;

use super::dice::Dice;
use super::kernels;
use crate::input::Input;
use crate::ir::Module;
use crate::tools::Toolchain;

const CSMITH_ADVICE: &str =
    "install the packages csmith and libcsmith-dev, or leave csmith out of --generators";
/// Each is given to half of the programs: ones that lack some features go deeper into the rest.
const CSMITH_SWITCHES: &[&str] =
    &["--no-bitfields", "--no-jumps", "--no-packed-struct", "--no-volatiles", "--inline-function"];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Generator {
    /// Our own C programs: counted loops, redundancies, aliasing, unions and partial copies
    Kernels,
    /// Our own C programs, with counted loops alone
    Loops,
    /// C programs from Csmith
    Csmith,
    /// IR from llvm-stress, which is verified but not run
    Stress,
}

pub struct Generators<'t> {
    tools: &'t Toolchain,
    /// Each as often as its share of the programs.
    lots: Vec<Generator>,
    csmith: Option<Csmith>,
}

struct Csmith {
    program: PathBuf,
    headers: PathBuf,
}

pub struct Program {
    /// As the generator wrote it.
    pub text: String,
    pub module: Module,
}

impl Generator {
    pub fn extension(self) -> &'static str {
        if self == Self::Stress { "ll" } else { "c" }
    }

    fn share(self) -> usize {
        match self {
            Self::Kernels | Self::Loops => 3,
            Self::Csmith => 2,
            Self::Stress => 1,
        }
    }
}

impl<'t> Generators<'t> {
    pub fn find(tools: &'t Toolchain, chosen: &[Generator]) -> Result<Self> {
        if chosen.contains(&Generator::Stress) {
            tools.require(&["llvm-stress"])?;
        }
        let lots = chosen.iter().flat_map(|&generator| vec![generator; generator.share()]);
        Ok(Self {
            tools,
            lots: lots.collect(),
            csmith: chosen.contains(&Generator::Csmith).then(Csmith::find).transpose()?,
        })
    }

    pub fn choose(&self, dice: &mut Dice) -> Generator {
        dice.pick(&self.lots)
    }

    pub fn draw(&self, generator: Generator, dice: &mut Dice) -> Result<Program> {
        let folder = tempfile::tempdir()?;
        let mut flags = Vec::new();
        let text = match generator {
            Generator::Kernels => kernels::program(dice, kernels::EVERY_FAMILY),
            Generator::Loops => kernels::program(dice, kernels::LOOPS),
            Generator::Csmith => {
                let csmith = self.csmith.as_ref().expect("a chosen generator was found");
                flags.push(format!("-I{}", csmith.headers.display()));
                self.output_of(&mut csmith.command(dice, folder.path()))?
            }
            Generator::Stress => {
                let mut stress = self.tools.command("llvm-stress");
                stress.arg(format!("--seed={}", dice.word()));
                self.output_of(stress.arg(format!("--size={}", dice.within(20..=400))))?
            }
        };
        let file = PathBuf::from("program").with_extension(generator.extension());
        fs::write(folder.path().join(&file), &text)?;
        if generator != Generator::Stress && dice.one_in(5) {
            flags.push("-g".to_owned());
        }
        let loaded = Input::file_in(folder.path(), &file).load(self.tools, &flags)?;
        let module = loaded.module;
        Ok(Program { text, module })
    }

    fn output_of(&self, generator: &mut Command) -> Result<String> {
        let output = self.tools.run(generator, "")?.into_stdout();
        Ok(String::from_utf8(output.context("the generator failed")?)?)
    }
}

impl Csmith {
    fn find() -> Result<Self> {
        let program = which::which("csmith").ok();
        let program = program.with_context(|| format!("csmith is not on PATH: {CSMITH_ADVICE}"))?;
        let include = fs::canonicalize(&program)?.with_file_name("../include");
        let below =
            fs::read_dir(&include).into_iter().flatten().flatten().map(|entry| entry.path());
        let chosen = env::var_os("CSMITH_INCLUDE").map(PathBuf::from);
        let mut folders = chosen.into_iter().chain([include]).chain(below);
        let headers =
            folders.find(|folder| folder.join("csmith.h").is_file()).with_context(|| {
                format!("csmith.h was not found: set CSMITH_INCLUDE to its folder, {CSMITH_ADVICE}")
            })?;
        let headers = fs::canonicalize(headers)?;
        Ok(Self { program, headers })
    }

    /// Csmith leaves a file in its working directory, so it gets `scratch`.
    fn command(&self, dice: &mut Dice, scratch: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(scratch).args(["--no-argc", "--concise"]);
        command.args(["--seed", &dice.word().to_string()]);
        command.args(["--max-funcs", &dice.within(2..=8).to_string()]);
        command.args(CSMITH_SWITCHES.iter().filter(|_| dice.one_in(2)));
        command
    }
}

impl fmt::Display for Generator {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.to_possible_value().expect("no generator is hidden").get_name())
    }
}
