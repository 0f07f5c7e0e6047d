//! The options of `passdiff bisect`. They are a public interface, as `cli.rs` is.

use clap::Args;

use crate::options::CommonOptions;
use crate::project::ProjectOptions;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    pub project: ProjectOptions,
    #[command(flatten)]
    pub common: CommonOptions,
}
