//! Tells callers what the function returns.

use super::fact::Fact;
use super::solver::Solution;
use crate::llvm::{Function, Promise};
use crate::support::Log;

pub fn promise<'f>(f: &mut Function<'f>, Solution(network): &Solution<'f>, log: &Log<'_>) {
    let reached = network.returns.iter().filter(|&&(block, _)| network.is_live(block));
    let result =
        reached.fold(Fact::Never, |all, &(_, value)| all.join(&network.facts[value], f.layout));
    let promise = match result {
        Fact::Range(range) if !result.is_constant() => {
            Promise { range: Some(range.ends()), is_non_null: false }
        }
        Fact::NonNull => Promise { range: None, is_non_null: true },
        _ => return,
    };
    if f.code.is_news_to_callers(promise)
        && log.permit("results described", || format!("promise that the result is {result}"))
    {
        f.code.promise_to_callers(promise);
    }
}
