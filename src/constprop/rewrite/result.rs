//! Tells callers what the function returns.

use crate::constprop::fact::Fact;
use crate::constprop::network::{Network, Part};
use passes_kit::Log;
use passes_kit::ir::Function;

/// What holds of each value that the function returns.
fn of<'s>(network: &Network<'s>, part: &Part<'s>) -> Fact<'s> {
    let reached = part.returns.iter().filter(|&&(block, _)| network.is_live(block));
    reached.fold(Fact::Never, |all, &(_, value)| all.join(&network.facts[value], network.layout))
}

pub fn describe<'s>(f: &mut Function<'_>, network: &Network<'s>, part: &Part<'s>, log: &Log) {
    let result = of(network, part);
    if let Some(attributes) = result.to_attributes()
        && f.code.can_refine_return(attributes)
        && log.permit("results described", || format!("declare that the result is {result}"))
    {
        f.code.refine_return(attributes);
    }
}
