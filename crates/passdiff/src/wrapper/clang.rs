//! Stands in for a C or C++ compiler. Each source file becomes a unit of its own, and so does the link.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::arguments::{self, Arguments};
use super::cache::Entry;
use super::call::{Wrapper, hand_over};
use crate::ir;
use crate::orders::{Setting, Unit, UnitKind};

/// The folders in which build systems try the compiler out, and the stems of the files.
const PROBES: [&str; 9] = [
    "CMakeScratch",
    "CMakeTmp",
    "CompilerIdC",
    "CompilerIdCXX",
    "_CMakeLTOTest-C",
    "_CMakeLTOTest-CXX",
    "meson-private",
    "conftest",
    "flag_check",
];
/// A profile needs the symbols.
const STRIPPING: [&str; 3] = ["-s", "-Wl,-s", "-Wl,--strip-all"];
const SANITIZERS: [&str; 2] = ["-fsanitize=address,undefined", "-fno-sanitize=function,vptr"];

struct Clang<'w> {
    wrapper: &'w Wrapper,
    is_for_cxx: bool,
    arguments: Arguments,
}

pub fn run(wrapper: &Wrapper, is_for_cxx: bool, words: &[String]) -> Result<i32> {
    let own = words
        .iter()
        .flat_map(|word| arguments::expand(word))
        .filter(|word| !wrapper.loads_plugin(word) && !STRIPPING.contains(&word.as_str()));
    let clang = Clang { wrapper, is_for_cxx, arguments: Arguments::read(own) };
    let arguments = &clang.arguments;
    let output =
        wrapper.compilers.shown(&wrapper.resolve(arguments.value("-o").unwrap_or_default()));
    if !arguments.makes_code() || output.split(['/', '.']).any(|part| PROBES.contains(&part)) {
        return hand_over(clang.command().args(words));
    }
    if arguments.asks_for_lto() {
        fs::write(wrapper.exchange.lto_mark(), "")?;
    }
    for source in arguments.sources() {
        match clang.compile(source)? {
            0 => {}
            failure => return Ok(failure),
        }
    }
    match arguments.links() {
        true => clang.link(),
        false if arguments.has_other_files() => {
            hand_over(clang.command().args(arguments.for_rest(|_| None)))
        }
        false => Ok(0),
    }
}

impl Clang<'_> {
    fn command(&self) -> Command {
        let mut command = Command::new(&self.wrapper.compilers.clang);
        command.args(self.is_for_cxx.then_some("--driver-mode=g++"));
        command
    }

    /// The file that the build expects of a source.
    fn output_of(&self, source: &str) -> PathBuf {
        let extension = if self.arguments.has("-S") { "s" } else { "o" };
        match self.arguments.value("-o") {
            Some(output) => output.into(),
            None if self.arguments.links() => "a.out".into(),
            None => {
                Path::new(source).with_extension(extension).file_name().unwrap_or_default().into()
            }
        }
    }

    /// Where the object of a source lies that is compiled and linked by one command.
    fn passing_object(&self, source: &str) -> String {
        let paths = [Path::new(source), &self.output_of(source)].map(|it| self.wrapper.resolve(it));
        let stem = paths[0].file_stem().unwrap_or_default().display();
        let name = format!("{stem}-{:x}.o", ir::digest(&paths));
        self.wrapper.exchange.objects().join(name).display().to_string()
    }

    fn compile(&self, source: &str) -> Result<i32> {
        let Self { wrapper, arguments, .. } = self;
        let (output, mut words) = (self.output_of(source), arguments.for_source(source));
        words.extend(self.is_for_cxx.then(|| "--driver-mode=g++".to_owned()));
        words.push("-Qunused-arguments".to_owned());
        let mut unit = wrapper.unit(UnitKind::File, source.as_ref(), &output, words)?;
        unit.level = arguments.level().unwrap_or("O0").to_owned();
        let mut command = Command::new(&wrapper.compilers.clang);
        command.args(&unit.arguments);
        if arguments.links() {
            unit.product = self.passing_object(source).into();
            command.args(["-c", "-o"]).arg(&unit.product);
        } else {
            command.arg("-o").arg(&output);
        }
        let setting = wrapper.orders.of(&unit.id);
        command.args(self.compiling_flags(setting, &unit));
        if let Some(file) = &setting.input_file {
            let front_end = ["-S", "-emit-llvm", "-g0", "-Xclang", "-disable-llvm-passes", "-o"];
            Command::new(&wrapper.compilers.clang)
                .args(&unit.arguments)
                .args(front_end)
                .arg(file)
                .output()?;
        }

        let writes_dependencies = arguments.has("-MD") || arguments.has("-MMD");
        let dependencies = arguments
            .value("-MF")
            .map(PathBuf::from)
            .or(writes_dependencies.then(|| unit.product.with_extension("d")));
        let entry = Entry::new(wrapper, &unit, setting, source.as_ref(), dependencies);
        if !entry.as_ref().is_some_and(|entry| entry.restore(&mut unit)) {
            entry.iter().for_each(|entry| entry.watch(&mut command));
            match wrapper.run(&mut command, setting, &mut unit)? {
                0 => entry.map_or(Ok(()), |entry| entry.keep(&unit))?,
                failure => return Ok(failure),
            }
        }
        wrapper.record(unit).map(|()| 0)
    }

    fn compiling_flags(&self, setting: &Setting, unit: &Unit) -> Vec<String> {
        // Lines are for reports, and change no code. Not every valgrind reads clang's DWARF 5.
        let mut flags = vec!["-fdebug-default-version=4".to_owned()];
        if !self.arguments.asks_for_lines() {
            flags.push("-gline-tables-only".to_owned());
        }
        if setting.loads_plugin {
            flags.push(format!("-fpass-plugin={}", self.wrapper.compilers.plugin.display()));
        }
        if let Some(limit) = setting.pass_limit {
            flags.extend(["-mllvm".to_owned(), format!("-opt-bisect-limit={limit}")]);
        }
        if let Some(passes) = &setting.remarks {
            flags.push(format!("-foptimization-record-file={}", self.wrapper.remarks_of(unit)));
            flags.push(format!("-foptimization-record-passes={passes}"));
        }
        if setting.is_sanitized {
            let unoptimised = ["-O0", "-w", "-U_FORTIFY_SOURCE", "-ftrivial-auto-var-init=pattern"];
            flags.extend(unoptimised.into_iter().chain(SANITIZERS).map(String::from));
        }
        flags
    }

    fn link(&self) -> Result<i32> {
        let Self { wrapper, arguments, .. } = self;
        // ld.lld optimises any bitcode that it is given, unasked.
        let is_lto = arguments.asks_for_lto() || wrapper.exchange.lto_mark().exists();
        let kind = if is_lto { UnitKind::LtoLink } else { UnitKind::Link };
        let mut words = arguments.for_rest(|source| Some(self.passing_object(source)));
        words.extend(self.is_for_cxx.then(|| "--driver-mode=g++".to_owned()));
        words.push("-Qunused-arguments".to_owned());
        words.extend(is_lto.then(|| "-fuse-ld=lld".to_owned()));
        let output = self.output_of("");
        let mut unit = wrapper.unit(kind, &output, &output, words)?;
        let setting = wrapper.orders.of(&unit.id);

        let mut command = Command::new(&wrapper.compilers.clang);
        command.args(&unit.arguments);
        if wrapper.orders.has_sanitizers() {
            command.args(SANITIZERS);
        }
        if is_lto {
            unit.level = arguments.level().unwrap_or("O2").to_owned();
            command.args(self.lto_flags(setting, &unit).iter().flat_map(|flag| ["-Xlinker", flag]));
        }
        match wrapper.run(&mut command, setting, &mut unit)? {
            0 => wrapper.record(unit).map(|()| 0),
            failure => Ok(failure),
        }
    }

    fn lto_flags(&self, setting: &Setting, unit: &Unit) -> Vec<String> {
        let mut flags = vec!["--thinlto-cache-dir=".to_owned()];
        if setting.loads_plugin {
            flags.push(format!("--load-pass-plugin={}", self.wrapper.compilers.plugin.display()));
        }
        flags.extend(setting.pass_limit.map(|limit| format!("--mllvm=-opt-bisect-limit={limit}")));
        if setting.is_counted() {
            flags.push("--thinlto-jobs=1".to_owned());
        }
        if let Some(passes) = &setting.remarks {
            flags.extend(["--opt-remarks-filename".to_owned(), self.wrapper.remarks_of(unit)]);
            flags.extend(["--opt-remarks-passes".to_owned(), passes.clone()]);
        }
        flags
    }
}
