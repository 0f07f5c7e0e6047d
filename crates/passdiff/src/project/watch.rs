//! Tells whether a run has used any program or shared library that the build made.

use std::os::fd::OwnedFd;
use std::path::Path;

use anyhow::{Context, Result};
use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

use super::copy;

pub struct Watch(OwnedFd);

impl Watch {
    pub fn new(folder: &Path) -> Result<Self> {
        let events = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC)
            .context("cannot watch files")?;
        // Finding them opens them, so that comes first.
        for program in Vec::from_iter(copy::new_programs(folder)) {
            inotify::add_watch(&events, &program, WatchFlags::OPEN)
                .context("cannot watch files")?;
        }
        Ok(Self(events))
    }

    pub fn has_seen_use(self) -> bool {
        rustix::io::read(&self.0, &mut [0; 4096]).is_ok_and(|bytes| bytes > 0)
    }
}
