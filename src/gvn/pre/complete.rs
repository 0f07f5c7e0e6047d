//! Brings a value to a join from all of its edges, with a copy on each that lacks it.

use passes_kit::Log;
use passes_kit::ir::BlockId;
use smallvec::SmallVec;

use super::anticipation::{Anticipation, anticipation};
use super::insert::{self, Rules};
use super::joins::has_sibling;
use super::obstacle::Obstacle;
use super::search::Search;
use super::strategy::Strategy;
use super::translate::spell;
use crate::gvn::body::{Body, EdgeId, NodeId, Point};
use crate::gvn::values::{Entry, Values};

/// The budget: through how many joins a copy may rise.
const MAX_RISE: usize = 8;

/// A phi at `join` that has the value of `node`.
pub fn at<'f>(
    search: &mut Search<'_, '_, 'f>,
    rules: Rules<'_, 'f>,
    node: NodeId,
    join: BlockId,
    log: &Log,
) -> Result<NodeId, Obstacle> {
    let need = Need {
        form: node,
        point: search.values().body().before(node),
        below: Anticipation::Certain,
    };
    Completion { rules, log }.complete(search, need, join)
}

/// A value that is wanted at a point.
#[derive(Clone, Copy)]
struct Need {
    form: NodeId,
    point: Point,
    /// How sure the way is from there to the instruction that is to be replaced.
    below: Anticipation,
}

#[derive(Clone, Copy)]
struct Completion<'c, 'f> {
    rules: Rules<'c, 'f>,
    log: &'c Log,
}

impl<'f> Completion<'_, 'f> {
    fn complete(
        self,
        search: &mut Search<'_, '_, 'f>,
        need: Need,
        join: BlockId,
    ) -> Result<NodeId, Obstacle> {
        if let Some(known) = search.planned_phi(need.form, join)? {
            return Ok(known);
        }
        let phi = search.add_phi(need.form, join)?;
        search.parts().1.begin_join(join);
        for (entry, lack) in self.search_entries(search, phi, need)? {
            let risen = search.or_undo(|search| self.rise(search, lack, entry.edge));
            let value = risen.or_else(|_| {
                insert::on_edge(search, self.rules, lack.form, entry.edge, lack.below)
            })?;
            search.set_entry(phi, entry, value);
        }
        Ok(phi)
    }

    /// Fills in the entries that need no copy, and returns the others with what they lack.
    fn search_entries(
        self,
        search: &mut Search<'_, '_, 'f>,
        phi: NodeId,
        need: Need,
    ) -> Result<SmallVec<[(Entry, Need); 2]>, Obstacle> {
        let (Need { form, point, below }, strategy) = (need, self.rules.strategy);
        let (join, mut lacking, mut is_found) =
            (search.values()[phi].block, SmallVec::new(), false);
        // The ways round a loop are the likeliest to end the attempt.
        let mut entries: SmallVec<[_; 4]> = search.values().live_entries(join).collect();
        entries.sort_by_key(|entry| !search.values().body().edges[entry.edge].retreats);
        for entry in entries {
            let (there, end) =
                (search.translate(form, entry)?, search.values().body().start_of(entry.edge));
            let found = search.find(there, end);
            let values = search.values();
            self.log.trace(|| describe(values, [form, there], end.block, found.is_ok()));
            match found {
                Ok(value) => {
                    search.set_entry(phi, entry, value);
                    is_found = true;
                }
                Err(Obstacle::Budget) => return Err(Obstacle::Budget),
                Err(_) if self.is_beyond_help(values.body(), entry.edge) => {
                    return Err(Obstacle::Absent);
                }
                Err(_) if lacking.len() < strategy.most_lacking() => {
                    match anticipation(values, join, point) {
                        Anticipation::None if is_found => return Err(Obstacle::NotAnticipated),
                        Anticipation::None => return Err(Obstacle::Unsearched),
                        sure => lacking.push((
                            entry,
                            Need { form: there, point: end, below: sure.min(below) },
                        )),
                    }
                }
                Err(_) if is_found || has_sibling(values, form, point) => {
                    return Err(Obstacle::Scattered);
                }
                Err(_) => return Err(Obstacle::Absent),
            }
        }
        // Some paths round the loop may have it, though the loop's own edge as a whole does not.
        let may_rise =
            strategy == Strategy::RarelyChanged && search.values().body().has_retreating_edge(join);
        if is_found || may_rise { Ok(lacking) } else { Err(Obstacle::Absent) }
    }

    /// Whether a copy could neither go on the edge nor rise from it.
    fn is_beyond_help(self, body: &Body<'_>, edge: EdgeId) -> bool {
        let edge = &body.edges[edge];
        edge.retreats
            && body.outgoing(edge.from).len() > 1
            && self.rules.strategy != Strategy::RarelyChanged
    }

    /// Some of the paths to the lacking edge may have the value too. The copy then goes higher up.
    fn rise(
        self,
        search: &mut Search<'_, '_, 'f>,
        lack: Need,
        edge: EdgeId,
    ) -> Result<NodeId, Obstacle> {
        let body = search.values().body();
        // Above a latch, the copy runs in vain once: when the loop ends.
        let is_latch = self.rules.strategy == Strategy::RarelyChanged && body.edges[edge].retreats;
        let below = match body.outgoing(lack.point.block).len() {
            _ if search.ledger().joins().len() > MAX_RISE => return Err(Obstacle::Absent),
            1 => lack.below,
            _ if is_latch => lack.below.min(Anticipation::UnlessStopped),
            _ => return Err(Obstacle::Absent),
        };
        // To come back to a loop's header would be to compute the value an iteration early.
        let join = search
            .join_above(lack.form, lack.point)
            .filter(|join| !search.ledger().joins().contains(join));
        self.complete(search, Need { below, ..lack }, join.ok_or(Obstacle::Absent)?)
    }
}

fn describe(
    values: &Values<'_, '_>,
    [form, there]: [NodeId; 2],
    from: BlockId,
    is_found: bool,
) -> String {
    let (from, verdict) =
        (values.function().flow.graph().block(from), if is_found { "known" } else { "missing" });
    format!("{} from {from} is {}: {verdict}", spell(values, form), spell(values, there))
}
