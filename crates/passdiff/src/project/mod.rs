//! A user's project, built by its own commands: what `measure`, `bisect` and `tune` share.
//!
//! A `site` makes a `copy` of it for each build, whose compilers are those of `crate::wrapper`.
//! `sides` are the builds without and with the plugin. On them `runs` are compared, and give a
//! `profile` or a `finding`.

mod copy;
pub mod finding;
mod options;
pub mod profile;
mod runs;
mod sides;
mod site;
mod watch;

pub use options::ProjectOptions;
pub use profile::Profile;
pub use runs::{Observed, Run};
pub use sides::Sides;
pub use site::{Build, Site};
