//! Checks the dominator tree and the loops that a pass leaves cached.
//!
//! `-verify-analysis-invalidation` objects to a pass that changes the control flow and claims to
//! have kept it. It trusts one that claims to have kept a single analysis up to date, and
//! `verify<domtree>` does nothing in an LLVM without assertions. So both analyses are computed
//! before the pass and printed after it, and must say what fresh ones say of its result.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::fault::{Fault, Kind};
use crate::ir::Module;
use crate::pipeline::Pipeline;
use crate::tools::{Toolchain, opt, pipelines};

const COMPUTE: &str = "function(require<domtree>,require<loops>)";
const PRINT: &str = "function(print<domtree>,print<loops>)";

/// One thing that an analysis says. Their order in the printout depends on its history.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fact<'l> {
    function: &'l str,
    analysis: &'static str,
    claim: String,
}

/// `result` is what `pipeline` made of `source`. Only a single pass is checked: among several, a
/// later one would drop or renew what an earlier one left.
pub fn find_stale(
    tools: &Toolchain,
    source: &Module,
    pipeline: &Pipeline,
    result: &Module,
) -> Result<Option<Fault>> {
    let is_single = pipeline.passes().count() == 1 && !pipeline.is_extensible();
    if !is_single || !pipeline.loads_plugin || control_flow(source).eq(control_flow(result)) {
        return Ok(None);
    }
    let pass = &pipeline.text;
    for nested in [format!("function({pass})"), pass.clone(), format!("function(loop({pass}))")] {
        let watched = pipeline.with_text(&format!("{COMPUTE},{nested},{PRINT}"));
        let kept = opt::run_once(tools, source, &watched)?;
        let result = match kept.result {
            Ok(result) => result,
            Err(_) if !pipelines::is_accepted(tools, &watched)? => continue,
            // A stale analysis may hold blocks that are gone, which is fatal to its printer.
            Err(fault) => {
                let summary = format!("with dominators and loops cached: {}", fault.summary);
                return Ok(Some(
                    Fault::new(Kind::StaleAnalysis, summary).with_evidence(fault.evidence),
                ));
            }
        };
        let fresh = opt::run_once(tools, &result, &Pipeline::stock(PRINT))?;
        return Ok(fresh.result.ok().and_then(|_| disagreement(&kept.log, &fresh.log)));
    }
    Ok(None)
}

/// The lines that start a block or name one.
fn control_flow(module: &Module) -> impl Iterator<Item = &str> {
    module.text().lines().filter(|line| line.ends_with(':') || line.contains("label %"))
}

fn disagreement(kept: &str, fresh: &str) -> Option<Fault> {
    let (kept, fresh) = (facts(kept), facts(fresh));
    let fact @ Fact { function, analysis, claim } = kept.symmetric_difference(&fresh).next()?;
    let verb = if kept.contains(fact) { "wrongly says" } else { "does not say" };
    let summary = format!("the preserved {analysis} of @{function} {verb} that {claim}");
    Some(Fault {
        function: Some((*function).to_owned()),
        ..Fault::new(Kind::StaleAnalysis, summary)
    })
}

fn facts(printout: &str) -> BTreeSet<Fact<'_>> {
    let mut facts = BTreeSet::new();
    let mut function = "";
    let mut dominators = Vec::new();
    for line in printout.lines() {
        if let Some(name) = line.strip_prefix("DominatorTree for function: ") {
            function = name;
        } else if let Some((depth, block)) = tree_node(line) {
            dominators.truncate(depth.saturating_sub(1));
            if let Some(parent) = dominators.last() {
                let claim = format!("{parent} is the immediate dominator of {block}");
                facts.insert(Fact { function, analysis: "dominator tree", claim });
            }
            dominators.push(block);
        } else if let Some((depth, blocks)) = loop_entry(line) {
            let blocks: BTreeSet<_> = blocks.split(',').collect();
            let claim = format!("a loop at depth {depth} is {}", Vec::from_iter(blocks).join(","));
            facts.insert(Fact { function, analysis: "loop analysis", claim });
        }
    }
    facts
}

/// As in `    [2] %body {1,4} [1]`.
fn tree_node(line: &str) -> Option<(usize, &str)> {
    let (depth, rest) = line.trim_start().strip_prefix('[')?.split_once("] ")?;
    Some((depth.parse().ok()?, rest.rsplit_once(" {")?.0))
}

/// As in `Loop at depth 1 containing: %test<header><exiting>,%body<latch>`.
fn loop_entry(line: &str) -> Option<(&str, &str)> {
    line.split_once("Loop at depth ")?.1.split_once(" containing: ")
}

#[cfg(test)]
mod tests {
    use super::disagreement;

    fn printout(nodes: &[(u32, &str)], blocks: &str) -> String {
        let nodes = nodes.iter().map(|(depth, name)| format!("  [{depth}] %{name} {{0,0}} [0]\n"));
        let nodes: String = nodes.collect();
        format!("DominatorTree for function: f\n{nodes}Loop at depth 1 containing: {blocks}\n")
    }

    #[test]
    fn order_does_not_matter_but_parents_and_members_do() {
        let fresh = printout(&[(1, "a"), (2, "b"), (2, "c")], "%b,%c");
        let summary = |kept: String| disagreement(&kept, &fresh).map(|fault| fault.summary);
        assert_eq!(summary(printout(&[(1, "a"), (2, "c"), (2, "b")], "%c,%b")), None);
        let nested = summary(printout(&[(1, "a"), (2, "b"), (3, "c")], "%b,%c")).unwrap();
        assert!(nested.ends_with("does not say that %a is the immediate dominator of %c"));
        let smaller = summary(printout(&[(1, "a"), (2, "b"), (2, "c")], "%b")).unwrap();
        assert!(smaller.ends_with("wrongly says that a loop at depth 1 is %b"));
    }
}
