//! The options of `passdiff measure`. They are a public interface, as `cli.rs` is.

use clap::{Args, value_parser};

use crate::options::CommonOptions;
use crate::project::ProjectOptions;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    pub project: ProjectOptions,
    /// Another way to build, without the plugin, to measure as well; may be repeated
    #[arg(long, value_name = "COMMAND")]
    pub against: Vec<String>,
    /// How often each run is timed on each side
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u32).range(2..))]
    pub rounds: u32,
    /// A finding if a run executes over this many percent more instructions
    #[arg(long, value_name = "PERCENT", value_parser = percent, allow_negative_numbers = true)]
    pub max_slowdown: Option<f64>,
    /// Name the pass behind each loss, which takes one more build for each pass
    #[arg(long)]
    pub blame: bool,
    /// Do not count instructions
    #[arg(long, conflicts_with_all = ["max_slowdown", "blame"])]
    pub no_valgrind: bool,
    /// Do not save the IR of the functions that changed most, for `passdiff view`
    #[arg(long)]
    pub no_view: bool,
    #[command(flatten)]
    pub common: CommonOptions,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|it: &f64| it.is_finite()).ok_or("expected a percentage, such as 1 or 0.5")
}
