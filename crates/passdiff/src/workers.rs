//! Spreads independent pieces of work over threads.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::thread;

use anyhow::Result;

use crate::interrupt;

/// Applies `work` to the items on `jobs` threads, and returns the results in the items' order.
/// Items are drawn one at a time, so the iterator may end on a deadline. After Ctrl-C, only the
/// results that were complete are returned.
pub fn map<Item, Done: Send>(
    jobs: Option<NonZeroUsize>,
    items: impl Iterator<Item = Item> + Send,
    work: impl Fn(Item) -> Done + Sync,
) -> Vec<Done> {
    let jobs = jobs.or(thread::available_parallelism().ok());
    let queue = Mutex::new(items.fuse().enumerate());
    let next = || queue.lock().expect("no worker panics").next();
    let results = Mutex::new(Vec::new());
    thread::scope(|scope| {
        for _ in 0..jobs.map_or(1, NonZeroUsize::get) {
            scope.spawn(|| {
                while let Some((position, item)) = next() {
                    let done = work(item);
                    if interrupt::requested() {
                        break;
                    }
                    let mut results = results.lock().expect("no worker panics");
                    results.push((position, done));
                }
            });
        }
    });
    let mut results = results.into_inner().expect("no worker panics");
    results.sort_by_key(|&(position, _)| position);
    results.into_iter().map(|(_, done)| done).collect()
}

/// As [`map`], for work that is of no use unless all of it is done.
pub fn try_map<Item, Done: Send>(
    jobs: Option<NonZeroUsize>,
    items: impl Iterator<Item = Item> + Send,
    work: impl Fn(Item) -> Result<Done> + Sync,
) -> Result<Vec<Done>> {
    let results = map(jobs, items, work);
    interrupt::check()?;
    results.into_iter().collect()
}
