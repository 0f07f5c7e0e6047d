//! One function's row in the overview of one study. The page has it without unpacking the function.

use indexmap::IndexMap;
use serde::Serialize;

use super::timeline::{Effect, Lane, State, Timeline};
use super::versions::{Figures, Versions};

#[derive(Serialize)]
pub struct Summary<'s> {
    input: Figures,
    /// `None` for a pipeline that has failed on the function.
    sides: Vec<Option<Side>>,
    /// The pass after which the sides differ to the end.
    parts_at: Option<&'s str>,
    is_alike: bool,
    /// For each pass of the first side that has changed it, over all its runs: the change in instructions,
    /// and the factor of the cost if that is known.
    passes: Vec<(&'s str, isize, Option<f32>)>,
}

#[derive(Serialize)]
struct Side {
    #[serde(flatten)]
    figures: Figures,
    is_changed: bool,
    has_remarks: bool,
}

impl<'s> Summary<'s> {
    pub fn of(timeline: &Timeline<'s>, versions: &Versions) -> Self {
        let Timeline { input, lanes, rows, partings } = timeline;
        let results: Vec<_> = lanes.iter().map(|lane| lane.result).collect();
        let is_alike = matches!(results[..], [Some(one), Some(other)] if one.is_like(other, versions) == Some(true));
        let parting = partings.as_ref().and_then(|it| it.lasting).map(|row| &rows[row]);
        Self {
            input: input.figures,
            sides: lanes.iter().map(Side::of).collect(),
            parts_at: parting.and_then(|row| {
                lanes.iter().zip(row.steps).find_map(|(lane, at)| Some(lane.steps[at?].pass))
            }),
            is_alike,
            passes: by_pass(*input, &lanes[0]),
        }
    }
}

impl Side {
    fn of(lane: &Lane) -> Option<Self> {
        Some(Self {
            figures: lane.result?.figures,
            is_changed: lane
                .steps
                .iter()
                .any(|it| !matches!(it.effect, Effect::Nothing | Effect::LoopForm)),
            has_remarks: lane.steps.iter().any(|it| !it.remarks.is_empty()),
        })
    }
}

fn by_pass<'s>(input: State, lane: &Lane<'s>) -> Vec<(&'s str, isize, Option<f32>)> {
    let (mut totals, mut before) = (IndexMap::new(), input.figures);
    for step in &lane.steps {
        let after = step.after.figures;
        if matches!(step.effect, Effect::Changed | Effect::Created) {
            let (growth, factor) = totals.entry(step.pass).or_insert((0, Some(1.0)));
            *growth += after.size.cast_signed() - before.size.cast_signed();
            let own = after
                .cost
                .zip(before.cost.filter(|&it| it > 0.0))
                .map(|(after, before)| after / before);
            *factor = factor.zip(own).map(|(earlier, own)| earlier * own);
        }
        before = after;
    }
    totals.into_iter().map(|(pass, (growth, factor))| (pass, growth, factor)).collect()
}
