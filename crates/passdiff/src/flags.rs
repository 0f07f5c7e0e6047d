//! `passdiff flags`: what to give a compiler or linker so that it loads the plugin.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::report::Outcome;
use crate::tools::host::Host;
use crate::tools::plugin;

#[derive(Args)]
pub struct Options {
    /// For LDFLAGS, with link-time optimisation
    #[arg(long)]
    pub link: bool,
    /// For RUSTFLAGS
    #[arg(long, conflicts_with = "link")]
    pub rustc: bool,
}

pub fn run(options: &Options) -> Result<Outcome> {
    let host = match options {
        Options { link: true, .. } => Host::Lld,
        Options { rustc: true, .. } => Host::Rustc,
        _ => Host::Clang,
    };
    let flags = for_host(host, &plugin::require_ours()?)?;
    writeln!(io::stdout(), "{flags}").context("cannot write the flags")?;
    Ok(Outcome::Agreed)
}

pub fn for_host(host: Host, plugin: &Path) -> Result<String> {
    let path = plugin.to_str().context("the plugin's path is not UTF-8: install it elsewhere")?;
    ensure!(
        host != Host::Lld || !path.contains(','),
        "clang would split {path} at its comma: install the plugin elsewhere"
    );
    Ok(format!("{}{}", host.loading_flags(), quoted_if_needed(path)))
}

/// In `$(passdiff flags)` a shell keeps quotes as they are, so a needless one would do harm.
pub fn quoted_if_needed(word: &str) -> Cow<'_, str> {
    if word.chars().all(|c| c.is_alphanumeric() || "/._-+,:=@%~".contains(c)) {
        return word.into();
    }
    shlex::try_quote(word).expect("a path holds no NUL")
}
