//! Guesses which way the branches go within one trip of a loop, or one call.

use std::iter;

use super::loops::{Loop, Part};
use super::{Block, Flow};
use crate::view::text;

pub struct Guesser<'a> {
    flow: &'a Flow<'a>,
    is_cold: Vec<bool>,
    inflow: Vec<f64>,
}

impl<'a> Guesser<'a> {
    pub fn new(flow: &'a Flow<'a>) -> Self {
        Self { flow, is_cold: cold_blocks(flow), inflow: vec![0.0; flow.blocks.len()] }
    }

    /// The chance that one trip runs each part. A trip goes on to its end, unless it has no choice.
    pub fn chances(&mut self, outer: &Loop) -> Vec<(Part, f64)> {
        outer.blocks.iter().for_each(|&block| self.inflow[block] = 0.0);
        outer
            .headers
            .iter()
            .for_each(|&header| self.inflow[header] = 1.0 / outer.headers.len() as f64);
        let mut chances = Vec::with_capacity(outer.parts.len());
        for &part in &outer.parts {
            let (chance, mut ways) = match part {
                Part::Block(block) => (self.inflow[block], ways_from(&self.flow.blocks[block])),
                Part::Loop(inner) => {
                    let inner = &self.flow.loops[inner];
                    let targets =
                        inner.blocks.iter().flat_map(|&it| &self.flow.blocks[it].successors);
                    let exits = targets.filter(|&&it| !inner.contains(it)).map(|&it| (it, 1.0));
                    (inner.headers.iter().map(|&it| self.inflow[it]).sum(), exits.collect())
                }
            };
            ways.retain(|&(to, _)| outer.contains(to));
            if ways.iter().any(|&(to, _)| !self.is_cold[to]) {
                ways.retain(|&(to, _)| !self.is_cold[to]);
            }
            let all: f64 = ways.iter().map(|&(_, weight)| weight).sum();
            for (to, weight) in ways.into_iter().filter(|(to, _)| !outer.headers.contains(to)) {
                self.inflow[to] += chance * weight / all;
            }
            chances.push((part, chance));
        }
        chances
    }
}

/// A block's successors, each with its `branch_weights` or else with 1.
fn ways_from(block: &Block) -> Vec<(usize, f64)> {
    let listed =
        block.instructions.last().and_then(|it| it.text.rsplit_once("!{!\"branch_weights\", "));
    let words = listed
        .into_iter()
        .flat_map(|(_, rest)| rest.split('}').take(1))
        .flat_map(|it| it.split(", "));
    // They are printed as signed.
    let weights =
        words.filter_map(|it| Some(f64::from(it.parse::<i32>().ok()?.cast_unsigned().max(1))));
    block.successors.iter().copied().zip(weights.chain(iter::repeat(1.0))).collect()
}

/// Those that handle an exception, or lead only to a trap or a panic.
fn cold_blocks(flow: &Flow) -> Vec<bool> {
    let mut is_cold = vec![false; flow.blocks.len()];
    for (number, block) in flow.blocks.iter().enumerate().rev() {
        let starts = ["unreachable", "landingpad", "cleanuppad", "catchswitch"];
        let mut opcodes = block.instructions.iter().map(|it| text::definition(&it.text).1);
        is_cold[number] = opcodes.any(|it| starts.iter().any(|start| it.starts_with(start)))
            || !block.successors.is_empty() && block.successors.iter().all(|&it| is_cold[it]);
    }
    is_cold
}
