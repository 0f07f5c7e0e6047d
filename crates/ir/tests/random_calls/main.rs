//! Makes random calls on the public interface, over the lit tests' inputs. A call may panic with a
//! message that names the misuse. A run ends in a verifier's message, or in valid IR with true
//! analyses, and never in a signal.
//!
//! `SEEDS=first..end` chooses the runs, and `TRACE=1` prints each call before it is made.

mod function;
mod module;
mod picker;

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::{env, fs};

use passes_ir::host::Outcome;
use passes_ir::testing::Parsed;
use picker::Dice;

passes_ir::link_llvm!();

/// What Rust and the layer say when something has gone wrong that no check has named.
const UNNAMED: [&str; 8] = [
    "LLVM gave no",
    "called `",
    "index out of bounds",
    "out of range",
    "attempt to ",
    "assertion",
    "internal error",
    "already borrowed",
];

/// The dice of one run, and how often each call has returned and panicked in all runs.
pub struct Trial<'t> {
    /// The source of all the run's random choices.
    pub dice: Dice,
    tally: &'t mut BTreeMap<&'static str, [u32; 2]>,
    unnamed: Vec<String>,
}

impl Trial<'_> {
    /// A pass may catch a panic and go on, so this does.
    pub fn call(&mut self, name: &'static str, call: impl FnOnce(&mut Self) -> Option<()>) {
        if env::var_os("TRACE").is_some() {
            eprintln!("  {name}");
        }
        let ending = panic::catch_unwind(AssertUnwindSafe(|| call(self)));
        let counts = self.tally.entry(name).or_default();
        match ending {
            Ok(made) => counts[0] += u32::from(made.is_some()),
            Err(cause) => {
                counts[1] += 1;
                let message = cause.downcast_ref::<String>().map(String::as_str);
                let message = message.or(cause.downcast_ref::<&str>().copied()).unwrap();
                if UNNAMED.iter().any(|words| message.contains(words)) {
                    self.unnamed.push(format!("{name} panicked with: {message}"));
                }
            }
        }
    }
}

/// Each valid input with the names of its functions, in a fixed order.
fn inputs() -> Vec<(String, String, Vec<String>)> {
    let files = walkdir::WalkDir::new("../../lit-tests").sort_by_file_name().into_iter();
    let paths = files.map(|entry| entry.unwrap().into_path());
    let read = |path: std::path::PathBuf| {
        let (text, mut functions) = (fs::read_to_string(&path).ok()?, Vec::new());
        Parsed::new(&text).ok()?.run_on_module(|module| {
            let defined = module.functions().into_iter().filter(|it| !it.is_declaration());
            functions.extend(defined.map(|it| it.name()).filter(|name| !name.is_empty()));
        });
        (!functions.is_empty()).then(|| (path.display().to_string(), text, functions))
    };
    paths.filter(|path| path.extension().is_some_and(|it| it == "ll")).filter_map(read).collect()
}

#[test]
fn random_calls_never_crash_or_leave_a_stale_analysis() {
    let seeds = env::var("SEEDS").unwrap_or("0..6000".to_owned());
    let (first, end) = seeds.split_once("..").expect("SEEDS is first..end");
    let seeds = first.parse::<u64>().unwrap()..end.parse().unwrap();
    let (inputs, mut tally, mut faults, mut valid) =
        (inputs(), BTreeMap::<_, [u32; 2]>::new(), Vec::new(), 0);
    assert!(inputs.len() > 100, "only {} inputs were found", inputs.len());

    panic::set_hook(Box::new(|_| ()));
    // A long run goes on until each kind of call has succeeded, since few inputs suit some.
    let is_long = seeds.clone().count() >= 6000;
    for seed in seeds.start..seeds.end + 100_000 * u64::from(is_long) {
        if seed >= seeds.end && tally.values().all(|[returned, _]| *returned > 0) {
            break;
        }
        let mut trial = Trial { dice: Dice::new(seed), tally: &mut tally, unnamed: Vec::new() };
        let (path, text, functions) = trial.dice.among(&inputs.iter().collect::<Vec<_>>()).unwrap();
        let function = &functions[trial.dice.below(functions.len())];
        if env::var_os("TRACE").is_some() {
            eprintln!("seed {seed}: @{function} of {path}");
        }
        let mut parsed = Parsed::new(text).unwrap();
        let outcome = match trial.dice.below(5) {
            0 => parsed.run_on_module(|module| module::run(module, &mut trial)),
            _ => parsed.run_on(function, |subject| function::run(subject, &mut trial)),
        };
        match outcome {
            Outcome::Changed => valid += 1,
            Outcome::Unchanged => {}
            Outcome::Broken(fault) if fault.contains("the IR is invalid") => {}
            Outcome::Broken(fault) => trial.unnamed.push(fault),
            Outcome::Panicked(_) => trial.unnamed.push("a panic outside any call".to_owned()),
        }
        faults.extend(
            trial.unnamed.iter().map(|it| format!("seed {seed}, @{function} of {path}: {it}")),
        );
    }
    _ = panic::take_hook();

    assert!(faults.is_empty(), "{}", faults.join("\n"));
    if is_long {
        let idle: Vec<_> = tally.iter().filter(|(_, [returned, _])| *returned == 0).collect();
        assert!(idle.is_empty(), "these calls never returned: {idle:?}");
        assert!(3 * valid > seeds.count(), "only {valid} runs ended in changed, valid IR");
    }
}
