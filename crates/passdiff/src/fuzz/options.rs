//! The command line of `passdiff fuzz`. It is a public interface, as the rest in `cli.rs` is.

use std::num::{NonZeroU64, NonZeroUsize};
use std::str::FromStr;
use std::time::Duration;

use clap::Args;

use super::generators::Generator;
use crate::options::{CommonOptions, seconds};

#[derive(Args)]
pub struct Options {
    /// A pass or pipeline to test; may be repeated [default: all of the plugin's]
    #[arg(long = "pass", value_name = "PIPELINE")]
    pub passes: Vec<String>,
    /// Start no program after this long [default: 60, unless --programs is given]
    #[arg(long, value_parser = seconds)]
    pub seconds: Option<Duration>,
    /// Stop after this many programs, counted over all shards
    #[arg(long, value_name = "N")]
    pub programs: Option<NonZeroU64>,
    /// The same seed draws the same programs and pipelines
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Take only the I-th of every N programs, with I from 1 to N
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    pub shard: Shard,
    /// Where programs come from [default: all but loops]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub generators: Vec<Generator>,
    /// Start no program after this many findings
    #[arg(long, value_name = "N", default_value = "10")]
    pub max_findings: NonZeroUsize,
    /// Save every program under DIR/programs, not only those that fail
    #[arg(long)]
    pub keep_programs: bool,
    /// Programs to work on at once [default: one per processor]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    pub common: CommonOptions,
}

#[derive(Clone, Copy)]
pub struct Shard {
    /// From 1 to `count`.
    pub number: u64,
    pub count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (number, count) = text.split_once('/')?;
            let (number, count) = (number.parse().ok()?, count.parse().ok()?);
            (1..=count as u64).contains(&number).then_some(Self { number, count })
        };
        parse().ok_or("expected I/N with I from 1 to N, such as 2/4")
    }
}
