//! Runs one child within limits on time, memory and output. Every child goes through here.
//!
//! A child gets a process group of its own, which is killed as a whole, and a temporary folder of
//! its own, which is removed. Time and memory are read from `/proc`. That tells a hang from a busy
//! machine, and it works on sanitized programs, which no limit on address space lets start.

use std::fmt;
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use rustix::process::{self as system, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};

use super::scratch;
use crate::interrupt;

pub const MEGABYTE: u64 = 1 << 20;
const POLL: Duration = Duration::from_millis(20);

#[derive(Clone, Copy)]
pub struct Limits {
    /// Time spent running, or asleep. Waiting for a processor does not count.
    pub time: Duration,
    /// Resident bytes of the child and its descendants.
    pub memory: u64,
    /// Bytes in standard output, standard error or any one file.
    pub output: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Killed(i32),
    OutOfTime,
    OutOfMemory,
    TooMuchOutput,
}

pub struct Finished {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: String,
    pub elapsed: Duration,
}

/// Fails only if the child cannot be started, or on Ctrl-C.
pub fn run(command: &mut Command, stdin: &str, limits: Limits) -> Result<Finished> {
    interrupt::check()?;
    let scratch = scratch::folder()?;
    let [input, output, errors] = ["in", "out", "err"].map(|name| scratch.path().join(name));
    fs::write(&input, stdin).context("cannot write a temporary file")?;
    let started = Instant::now();
    let mut child = command
        .stdin(File::open(&input)?)
        .stdout(File::create(&output)?)
        .stderr(File::create(&errors)?)
        .env("TMPDIR", scratch.path())
        .process_group(0)
        .spawn()
        .with_context(|| format!("cannot run {}", command.get_program().display()))?;
    set_kernel_limits(&child, limits);
    let exceeded = supervise(&child, [&output, &errors], limits);
    let status = child.wait()?;
    let elapsed = started.elapsed();
    interrupt::check()?;

    let (stdout, stderr) =
        (read_at_most(&output, limits.output)?, read_at_most(&errors, limits.output)?);
    let is_flood = stdout.len().max(stderr.len()) as u64 >= limits.output
        || status.signal() == Some(Signal::XFSZ.as_raw());
    let ending = match (exceeded, status.code()) {
        _ if is_flood => Ending::TooMuchOutput,
        (Some(exceeded), _) => exceeded,
        (None, Some(code)) => Ending::Exited(code),
        (None, None) => Ending::Killed(status.signal().unwrap_or_default()),
    };
    Ok(Finished { ending, stdout, stderr: String::from_utf8_lossy(&stderr).into_owned(), elapsed })
}

/// Of all that have ended and been waited for, with their descendants.
pub fn cpu_time_of_children() -> Duration {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).expect("the request is valid");
    Duration::from_micros((usage.user_time() + usage.system_time()).num_microseconds() as u64)
}

fn read_at_most(file: &Path, bytes: u64) -> Result<Vec<u8>> {
    let mut contents = Vec::new();
    File::open(file)?.take(bytes).read_to_end(&mut contents)?;
    Ok(contents)
}

/// The limit on processor time is a backstop, for when passdiff itself is killed outright.
fn set_kernel_limits(child: &Child, limits: Limits) {
    for (resource, most) in [
        (Resource::Fsize, limits.output),
        (Resource::Core, 0),
        (Resource::Cpu, 2 * limits.time.as_secs() + 10),
    ] {
        let limit = Rlimit { current: Some(most), maximum: Some(most) };
        // This fails only if the child is gone, or a tighter limit is in force.
        let _ = system::prlimit(Some(Pid::from_child(child)), resource, limit);
    }
}

/// Waits until the child ends, exceeds a limit or is interrupted, and then ends its whole group.
/// The child is not reaped here, so that its number cannot pass to a stranger in the meantime.
///
/// It watches the `streams` too, for a grandchild may have started before the kernel's limit was set.
fn supervise(child: &Child, streams: [&Path; 2], limits: Limits) -> Option<Ending> {
    let pid = Pid::from_child(child);
    let (alive, ended) = mpsc::channel::<()>();
    thread::spawn(move || {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let _ = rustix::io::retry_on_intr(|| system::waitid(WaitId::Pid(pid), options));
        drop(alive);
    });
    let mut asleep = Duration::ZERO;
    let mut exceeded = None;
    while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
        let usage = Usage::of(child.id()).unwrap_or_default();
        if !usage.is_runnable {
            asleep += POLL;
        }
        if usage.processor_time.max(asleep) > limits.time {
            exceeded = Some(Ending::OutOfTime);
        } else if usage.resident_bytes > limits.memory {
            exceeded = Some(Ending::OutOfMemory);
        } else if streams
            .iter()
            .any(|file| file.metadata().is_ok_and(|it| it.len() > limits.output))
        {
            exceeded = Some(Ending::TooMuchOutput);
        }
        if exceeded.is_some() || interrupt::requested() {
            // Below llvm-reduce runs another passdiff, which must first end its own children.
            let _ = system::kill_process_group(pid, Signal::TERM);
            if usage.has_children {
                thread::sleep(10 * POLL);
            }
            break;
        }
    }
    let _ = system::kill_process_group(pid, Signal::KILL);
    exceeded
}

#[derive(Default)]
struct Usage {
    is_runnable: bool,
    has_children: bool,
    processor_time: Duration,
    /// Descendants included.
    resident_bytes: u64,
}

impl Usage {
    fn of(pid: u32) -> Option<Self> {
        let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // Fields are numbered as in proc_pid_stat(5). The second, a name, may hold spaces.
        let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let (ticks, pages) = (field(14)? + field(15)?, field(24)?);

        let children = fs::read_to_string(format!("/proc/{pid}/task/{pid}/children"));
        let children = children.unwrap_or_default();
        let below = children.split(' ').filter_map(|child| Self::of(child.parse().ok()?));
        let below: u64 = below.map(|usage| usage.resident_bytes).sum();
        Some(Self {
            is_runnable: fields[0] == "R",
            has_children: !children.is_empty(),
            processor_time: Duration::from_millis(
                1000 * ticks / rustix::param::clock_ticks_per_second(),
            ),
            resident_bytes: pages * rustix::param::page_size() as u64 + below,
        })
    }
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }

    /// The line that best says why a tool failed.
    pub fn complaint(&self) -> String {
        let marks = [
            "undefined reference",
            "multiple definition",
            "cannot find -l",
            "error:",
            "ERROR:",
            "Assertion ",
            "panicked",
        ];
        let mut lines = self.stderr.lines();
        let marked = lines.clone().find(|line| marks.iter().any(|mark| line.contains(mark)));
        let line = match self.ending {
            Ending::Exited(_) => marked.or(lines.next()),
            Ending::Killed(_) => marked,
            _ => None,
        };
        line.map_or_else(|| self.ending.to_string(), |line| line.trim().to_owned())
    }

    /// The output of a tool that has to succeed.
    pub fn into_stdout(self) -> Result<Vec<u8>> {
        if !self.succeeded() {
            bail!(self.complaint());
        }
        Ok(self.stdout)
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Exited(code) => write!(out, "exits with status {code}"),
            Self::Killed(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => write!(out, "dies of {name}"),
                None => write!(out, "dies of signal {signal}"),
            },
            Self::OutOfTime => out.write_str("exceeds the time limit"),
            Self::OutOfMemory => out.write_str("exceeds the memory limit"),
            Self::TooMuchOutput => out.write_str("exceeds the output limit"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMITS: Limits =
        Limits { time: Duration::from_secs(60), memory: 32 << 20, output: 1 << 20 };

    fn shell(script: &str, limits: Limits) -> Finished {
        run(Command::new("sh").args(["-c", script]), "input", limits).unwrap()
    }

    #[test]
    fn keeps_streams_and_status() {
        let finished = shell("cat; echo oops >&2; exit 3", LIMITS);
        assert_eq!(finished.ending, Ending::Exited(3));
        assert_eq!(finished.stdout, b"input");
        assert_eq!(finished.complaint(), "oops");
    }

    #[test]
    fn ends_a_child_that_spins_or_sleeps() {
        let time = Duration::from_millis(100);
        for script in ["while :; do :; done", "sleep 600"] {
            assert_eq!(shell(script, Limits { time, ..LIMITS }).ending, Ending::OutOfTime);
        }
    }

    #[test]
    fn ends_a_child_that_floods_its_output() {
        assert_eq!(shell("yes", LIMITS).ending, Ending::TooMuchOutput);
    }

    #[test]
    fn ends_a_child_that_hoards_memory() {
        let script = "hoard=$(head -c 100000000 /dev/zero | tr '\\0' x); sleep 5";
        assert_eq!(shell(script, LIMITS).ending, Ending::OutOfMemory);
    }
}
