//! `passdiff flags`: what to give a compiler or linker so that it loads the plugin.
//!
//! Caches know the plugin only by its path, and would serve what an earlier build of it compiled.
//! So one more flag carries a digest of the plugin's file. `packaging/` gives the same flags.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::ir;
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
    let loading = format!("{}{}", host.loading_flags(), quoted_if_needed(path));
    let Some(stamp) = stamping_flag(host) else {
        return Ok(loading);
    };
    let contents = fs::read(plugin).with_context(|| format!("cannot read {path}"))?;
    Ok(format!("{loading} {stamp}{:016x}", ir::digest(&contents)))
}

/// What precedes the digest: a flag that the host's caches key on, and that does nothing.
fn stamping_flag(host: Host) -> Option<&'static str> {
    match host {
        // It is for a front-end plugin that is not there. ccache looks past a macro that no source
        // uses, and clang warns of `-mllvm` when it links and of `-frandom-seed` when it assembles.
        Host::Clang => Some("-fplugin-arg-passes-build="),
        // LLVM's options are part of ThinLTO's key. This one only filters a debugging printout.
        Host::Lld => Some("-Wl,-mllvm=-print-bpi-func-name=passes-"),
        // Cargo notices any flag, but rustc's incremental cache would look past a `--cfg`.
        Host::Rustc => Some("-Cllvm-args=-print-bpi-func-name=passes-"),
        Host::Opt => None,
    }
}

/// In `$(passdiff flags)` a shell keeps quotes as they are, so a needless one would do harm.
pub fn quoted_if_needed(word: &str) -> Cow<'_, str> {
    if word.chars().all(|c| c.is_alphanumeric() || "/._-+,:=@%~".contains(c)) {
        return word.into();
    }
    shlex::try_quote(word).expect("a path holds no NUL")
}
