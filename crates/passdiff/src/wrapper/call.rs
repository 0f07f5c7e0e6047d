//! Runs the real compiler for one unit, and records that.

use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::ir;
use crate::orders::{Compilers, Exchange, Orders, Setting, Unit, UnitKind};
use crate::tools::process;

pub struct Wrapper {
    pub exchange: Exchange,
    pub compilers: Compilers,
    pub orders: Orders,
    directory: PathBuf,
}

impl Wrapper {
    pub fn new(exchange: Exchange) -> Result<Self> {
        let (compilers, orders) = exchange.orders()?;
        Ok(Self { exchange, compilers, orders, directory: env::current_dir()? })
    }

    /// An absolute path without `.` and `..`.
    pub fn resolve(&self, path: impl AsRef<Path>) -> PathBuf {
        let mut resolved = PathBuf::new();
        for part in self.directory.join(path).components() {
            if part == Component::ParentDir { _ = resolved.pop() } else { resolved.push(part) }
        }
        resolved
    }

    /// A unit that has yet to run. `source` is what it is named after.
    pub fn unit(
        &self,
        kind: UnitKind,
        source: &Path,
        output: &Path,
        arguments: Vec<String>,
    ) -> Result<Unit> {
        let output = self.resolve(output);
        let real = fs::canonicalize(output.with_file_name("")).unwrap_or(output.clone());
        let (site, is_in_copy) = (self.exchange.site(), real.starts_with(&self.exchange.0));
        ensure!(
            is_in_copy || !output.starts_with(site) && !real.starts_with(&self.compilers.original),
            "the build would write to {}, outside the copy: give passdiff a folder that holds all that the build makes",
            real.display()
        );
        let name = self.compilers.shown(&self.resolve(source));
        Ok(Unit {
            id: format!("{name} -> {}", self.compilers.shown(&output)),
            name,
            kind,
            level: "O0".to_owned(),
            directory: self.directory.clone(),
            arguments,
            environment: Vec::new(),
            product: output.clone(),
            outputs: vec![output],
            digest: None,
            cpu_seconds: 0.0,
            log: String::new(),
        })
    }

    /// Whether an argument loads the plugin. A build that does so itself would leave no other side.
    pub fn loads_plugin(&self, argument: &str) -> bool {
        argument.split_once('=').is_some_and(|(flag, file)| {
            ["-fpass-plugin", "-fplugin", "load-pass-plugin", "llvm-plugins"]
                .iter()
                .any(|it| flag.ends_with(it))
                && Path::new(file).file_name() == self.compilers.plugin.file_name()
        })
    }

    /// A place for the remarks of a unit.
    pub fn remarks_of(&self, unit: &Unit) -> String {
        self.exchange.remarks().join(format!("{:x}", ir::digest(&unit.id))).display().to_string()
    }

    /// Returns the compiler's exit status. What was printed for passdiff's sake goes into the unit's
    /// log, and the rest goes on to the build at once, since Cargo waits for some of it.
    pub fn run(&self, command: &mut Command, setting: &Setting, unit: &mut Unit) -> Result<i32> {
        let flags = shlex::try_join(setting.plugin_flags.iter().map(String::as_str))?;
        command.env(&self.compilers.flag_variable, flags).stderr(Stdio::piped());
        let started = process::cpu_time_of_children();
        let mut child = command
            .spawn()
            .with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let prefix = &self.compilers.flag_prefix;
        let ours = [
            "BISECT: ".to_owned(),
            format!("{prefix}-stats: "),
            format!("{prefix}-rewrite-limit: "),
        ];
        for line in BufReader::new(child.stderr.take().expect("it is piped")).split(b'\n') {
            let line = [&line?[..], b"\n"].concat();
            match ours.iter().any(|mark| line.starts_with(mark.as_bytes())) {
                true => unit.log += &String::from_utf8_lossy(&line),
                false => _ = io::stderr().write_all(&line),
            }
        }
        let status = child.wait()?;
        unit.cpu_seconds = (process::cpu_time_of_children() - started).as_secs_f64();
        Ok(status.code().unwrap_or(128 + status.signal().unwrap_or_default()))
    }

    pub fn record(&self, mut unit: Unit) -> Result<()> {
        unit.digest = digest_of(&unit.product);
        self.exchange.record(&unit)
    }
}

/// `None` for anything but a readable, regular file.
pub fn digest_of(file: &Path) -> Option<u64> {
    file.is_file().then(|| fs::read(file).ok().map(|bytes| ir::digest(&bytes)))?
}

/// Becomes the compiler, for a command that makes no code of the project's.
pub fn hand_over(command: &mut Command) -> Result<i32> {
    Err(command.exec()).with_context(|| format!("cannot run {}", command.get_program().display()))
}
