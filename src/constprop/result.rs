//! Tells callers what the function returns.

use super::fact::Fact;
use super::solver::Solution;
use passes_kit::Log;
use passes_kit::ir::{Function, ValueAttributes};

pub fn describe<'f>(f: &mut Function<'f>, Solution(network): &Solution<'f>, log: &Log) {
    let reached = network.returns.iter().filter(|&&(block, _)| network.is_live(block));
    let result =
        reached.fold(Fact::Never, |all, &(_, value)| all.join(&network.facts[value], f.layout));
    let attributes = match result {
        Fact::Range(range) if !result.is_constant() => ValueAttributes::of_range(range.ends()),
        Fact::NonNull => ValueAttributes::NON_NULL,
        _ => return,
    };
    if f.code.can_refine_return(attributes)
        && log.permit("results described", || format!("declare that the result is {result}"))
    {
        f.code.refine_return(attributes);
    }
}
