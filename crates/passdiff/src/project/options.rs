//! The options of the subcommands that build a project. They are a public interface, as `cli.rs` is.

use std::path::PathBuf;

use clap::Args;

#[derive(Args)]
pub struct ProjectOptions {
    /// The project's folder. Copies of it are built, and it stays as it is
    #[arg(value_name = "DIR", default_value = ".")]
    pub folder: PathBuf,
    /// The shell command that builds the project
    #[arg(long, value_name = "COMMAND")]
    pub build: String,
    /// A shell command that runs what was built; may be repeated
    #[arg(long = "run", value_name = "COMMAND", required = true)]
    pub runs: Vec<String>,
    /// Compare only the exit status of each run, and not what it prints
    #[arg(long)]
    pub status_only: bool,
}
