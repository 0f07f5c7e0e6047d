//! Divides a loop's trips into stages, and those again, until no condition is left open.

use std::fmt;
use std::rc::Rc;

use super::Mode;
use super::claim::{Claim, Remainder};
use super::conditions::{Condition, Conditions, Course, Timing};
use super::obstacle::Obstacle;
use super::profit;
use super::sites::Sites;
use super::survey::{Premises, Question, Survey, survey};
use super::trips::{self, FEW, Trips};
use passes_kit::analysis::counters::{self, Comparison};
use passes_kit::ir::{Expr, Sign, Target};

/// No loop becomes more parts than these, in any mode.
const MOST_PARTS: usize = 16;
/// Nor is a stage divided more often than this.
const MOST_DIVISIONS: usize = 8;

pub struct Plan<'e, 'f> {
    pub trips: Trips<'e, 'f>,
    pub stages: Vec<Stage<'e, 'f>>,
    /// The loop as it is, for comparison.
    pub whole: Rc<Survey<'e, 'f>>,
    /// A shorter run goes to a copy of the loop as it is.
    pub fewest_trips: Option<u64>,
}

/// Some trips that follow one another. A stage ends no later than the one around it.
pub struct Stage<'e, 'f> {
    pub length: Length<'e>,
    pub content: Content<'e, 'f>,
}

pub enum Content<'e, 'f> {
    Part(Box<Part<'e, 'f>>),
    Stages(Vec<Stage<'e, 'f>>),
}

pub struct Part<'e, 'f> {
    pub survey: Survey<'e, 'f>,
    pub extent: Extent,
    /// Whether there is no call to divide it further.
    is_finished: bool,
}

pub enum Length<'e> {
    /// Up to this trip, which it does not make.
    Until(u64),
    /// For as long as all of them hold.
    While(Vec<Claim<'e>>),
    /// Up to the loop's last trip, which it does not make.
    AllButLast,
    Half(Measure<'e>),
    Rest,
}

/// What to take half of.
#[derive(Clone, Copy)]
pub enum Measure<'e> {
    /// The loop's count.
    Count,
    /// The trips up to and including this one, which the loop may not reach.
    UpTo(Expr<'e>),
    /// The trips for which this holds.
    While(Comparison<'e>),
}

/// How many trips a part makes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    /// Never more: it needs no back edge.
    One,
    /// As a rule none: it is there in case a counter wraps around.
    Spare,
    /// As a rule few.
    Few,
    Many,
}

/// A stage before it is filled.
struct Division<'e> {
    length: Length<'e>,
    /// What holds in it, beyond what `length` says.
    proved: Option<Comparison<'e>>,
    extent: Extent,
    /// Whether it is left to do what no plan foresees, and so is not divided.
    is_fallback: bool,
}

impl<'e> Division<'e> {
    fn new(length: Length<'e>) -> Self {
        Self { length, proved: None, extent: Extent::Many, is_fallback: false }
    }

    fn during(comparison: Comparison<'e>) -> Self {
        Self::new(Length::While(vec![Claim::Holds(comparison)]))
    }

    fn rest(proved: Option<Comparison<'e>>) -> Self {
        Self { proved, ..Self::new(Length::Rest) }
    }

    fn fallback(extent: Extent) -> Self {
        Self { extent, is_fallback: true, ..Self::new(Length::Rest) }
    }

    fn lasting(self, extent: Extent) -> Self {
        Self { extent, ..self }
    }
}

pub struct Planner<'a, 'e, 'f> {
    conditions: Conditions<'a, 'e, 'f>,
    target: Target<'f>,
    sites: &'a Sites<'f>,
    mode: Mode,
    /// Made for the first plan.
    whole: Option<Rc<Survey<'e, 'f>>>,
}

impl<'a, 'e, 'f> Planner<'a, 'e, 'f> {
    pub fn new(
        conditions: Conditions<'a, 'e, 'f>,
        target: Target<'f>,
        sites: &'a Sites<'f>,
        mode: Mode,
    ) -> Self {
        Self { conditions, target, sites, mode, whole: None }
    }

    pub fn halves(&mut self) -> Result<Plan<'e, 'f>, Obstacle<'f>> {
        let Conditions { evolution, body, trips, .. } = self.conditions;
        let limit = || {
            evolution
                .exit_count(body.header, None)
                .filter(|&last| counters::is_cheap_to_expand(evolution, body.header, last))
        };
        let measure = (trips.count.map(|_| Measure::Count))
            .or_else(|| limit().map(Measure::UpTo))
            .or_else(|| {
                Some(Measure::While(trips::goes_on(evolution, body, self.sites.main_exit?)?.0))
            })
            .ok_or(Obstacle::NoCount)?;
        let stages = [Length::Half(measure), Length::Rest].map(|length| Stage {
            length,
            content: Content::Part(Box::new(Part {
                survey: self.survey(None),
                extent: Extent::Many,
                is_finished: true,
            })),
        });
        Ok(self.plan(stages.into()))
    }

    /// The plan that folds the most, of those that `judge` accepts. It says from how many trips on.
    pub fn finest(
        &mut self,
        judge: impl Fn(&Plan<'e, 'f>) -> Result<Option<u64>, Obstacle<'f>>,
    ) -> Result<Plan<'e, 'f>, Obstacle<'f>> {
        let mut best = Err(Obstacle::NoCondition);
        for divisions in 1..=MOST_DIVISIONS {
            let premises = Premises {
                claims: Vec::new(),
                trips: 0..self.conditions.trips.most.unwrap_or(u64::MAX),
            };
            let mut room = MOST_PARTS;
            let Some(Content::Stages(stages)) =
                self.fill(&premises, Extent::Many, divisions, &mut room)
            else {
                break;
            };
            let plan = self.plan(stages);
            let is_complete = plan.parts().iter().all(|part| part.is_finished);
            match plan.check_exits().and_then(|()| judge(&plan)) {
                Ok(fewest_trips) => best = Ok(Plan { fewest_trips, ..plan }),
                // A finer plan would be no smaller.
                Err(Obstacle::TooLarge) => return best.or(Err(Obstacle::TooLarge)),
                Err(obstacle) => best = best.or(Err(obstacle)),
            }
            if is_complete {
                break;
            }
        }
        best
    }

    fn plan(&mut self, stages: Vec<Stage<'e, 'f>>) -> Plan<'e, 'f> {
        let whole = self.whole.clone().unwrap_or_else(|| Rc::new(self.survey(None)));
        self.whole = Some(Rc::clone(&whole));
        let fewest_trips =
            (self.mode == Mode::WhereItPays).then_some(*profit::FEWEST_TRIPS.start());
        Plan { trips: *self.conditions.trips, stages, whole, fewest_trips }
    }

    fn survey(&mut self, premises: Option<&Premises<'e>>) -> Survey<'e, 'f> {
        survey(&mut self.conditions, self.target, self.sites, premises)
    }

    /// `None` if it takes more parts than there is `room` for.
    fn fill(
        &mut self,
        premises: &Premises<'e>,
        extent: Extent,
        divisions: usize,
        room: &mut usize,
    ) -> Option<Content<'e, 'f>> {
        let survey = self.survey(Some(premises));
        let is_forced = self.mode == Mode::Force;
        let is_wanted = |question: &Question<'e>| match extent {
            Extent::Many => is_forced || profit::is_worth_asking(&self.conditions, *question),
            Extent::Few => {
                is_forced && matches!(question, Question::Whether(it) if !it.flips().is_empty())
            }
            Extent::Spare | Extent::One => false,
        };
        let open: Vec<_> = survey.open.iter().copied().filter(is_wanted).collect();
        if open.is_empty() || divisions == 0 {
            return part(Part { survey, extent, is_finished: open.is_empty() }, room);
        }

        let (mut stages, mut start) = (Vec::new(), premises.trips.start);
        for mut division in self.divide(&open, premises) {
            if !is_forced && stages.last().is_some_and(|last| self.ends_the_loop(last)) {
                (division.extent, division.is_fallback) = (Extent::Spare, true);
            }
            let mut inner =
                Premises { claims: premises.claims.clone(), trips: start..premises.trips.end };
            inner.claims.extend(division.proved.map(Claim::Holds));
            match &division.length {
                Length::Until(end) => (inner.trips.end, start) = (*end, *end),
                Length::While(claims) => inner.claims.extend(claims),
                Length::AllButLast | Length::Half(_) | Length::Rest => {}
            }
            let extent =
                extent.min(division.extent).min(match inner.trips.end - inner.trips.start {
                    1 => Extent::One,
                    ..=FEW => Extent::Few,
                    _ => Extent::Many,
                });
            let content = match division.is_fallback {
                true => part(
                    Part { survey: self.survey(Some(&inner)), extent, is_finished: true },
                    room,
                ),
                false => self.fill(&inner, extent, divisions - 1, room),
            };
            stages.push(Stage { length: division.length, content: content? });
        }
        Some(Content::Stages(stages))
    }

    /// Whether it is the one trip in which a check fails. As a rule no trip comes after that.
    fn ends_the_loop(&self, stage: &Stage<'e, 'f>) -> bool {
        matches!(&stage.content, Content::Part(part) if part.extent == Extent::One
            && !part.survey.folding.blocks.contains(&self.conditions.body.latch))
    }

    /// The edges of the loop go first, so that each end has one small part however many conditions
    /// flip there.
    fn divide(&self, open: &[Question<'e>], premises: &Premises<'e>) -> Vec<Division<'e>> {
        let conditions = || {
            open.iter().filter_map(|question| match question {
                Question::Whether(condition) => Some(condition),
                Question::WhichLap(_) => None,
            })
        };
        let edges: Vec<_> = conditions().filter(|condition| condition.steady().is_some()).collect();
        let is_within = |&trip: &u64| premises.trips.start < trip && trip < premises.trips.end;
        let lone_edge = match edges[..] {
            [edge] if edge.course == Course::Once || edge.timing == Timing::LastTrip => Some(edge),
            _ => None,
        };
        let leads = conditions()
            .filter(|it| lone_edge.is_none() || it.steady().is_none())
            .map(Condition::lead);
        let first_flip = || conditions().flat_map(Condition::flips).filter(is_within).min();

        if let Some(trip) = leads.filter(is_within).max().or_else(first_flip) {
            vec![Division::new(Length::Until(trip)), Division::rest(None)]
        } else if let Some(edge) = lone_edge {
            follow(edge)
        } else if !edges.is_empty() {
            let steady = edges.iter().filter_map(|edge| edge.steady()).map(Claim::Holds).collect();
            vec![Division::new(Length::While(steady)), Division::fallback(Extent::Few)]
        } else {
            match open[0] {
                Question::Whether(condition) => follow(&condition),
                Question::WhichLap(remainder) => self.laps(remainder),
            }
        }
    }

    /// Two laps, and the loop as it was for any more.
    fn laps(&self, remainder: Remainder<'e>) -> Vec<Division<'e>> {
        let guesser = self.conditions.guesser();
        let lap = |is_short| {
            let extent = if is_short { Extent::Few } else { Extent::Many };
            Division::new(Length::While(vec![Claim::OneLap(remainder)])).lasting(extent)
        };
        let more = if guesser.wraps_once(remainder) { Extent::Spare } else { Extent::Many };
        vec![
            lap(guesser.wraps_early(remainder)),
            lap(guesser.wraps_late(remainder)),
            Division::fallback(more),
        ]
    }
}

fn part<'e, 'f>(part: Part<'e, 'f>, room: &mut usize) -> Option<Content<'e, 'f>> {
    *room = room.checked_sub(1)?;
    Some(Content::Part(Box::new(part)))
}

/// A stage for each outcome that a condition takes in turn.
fn follow<'e>(condition: &Condition<'e>) -> Vec<Division<'e>> {
    use Extent::{Few, Many, One, Spare};
    let (before, after) = (condition.before, condition.before.inverse());
    let (inside, outside) = (condition.window(), condition.window().inverse());
    let within = Division::during(inside).lasting(if condition.is_equality() { One } else { Many });
    match (condition.course, condition.timing) {
        (_, Timing::LastTrip) => {
            vec![
                Division { proved: Some(before), ..Division::new(Length::AllButLast) },
                Division::rest(Some(after)).lasting(One),
            ]
        }
        (Course::Once, Timing::Early(_)) => {
            vec![Division::during(before).lasting(Few), Division::rest(Some(after))]
        }
        (Course::Once, Timing::Late(_)) => {
            vec![Division::during(before), Division::rest(Some(after)).lasting(Few)]
        }
        (Course::Once, _) => vec![Division::during(before), Division::rest(Some(after))],
        (Course::Window, _) => {
            vec![Division::during(outside), within, Division::rest(Some(outside))]
        }
        (Course::Unproved, _) if before.predicate.sign() == Some(Sign::Signed) => {
            vec![Division::during(before), Division::during(after), Division::fallback(Spare)]
        }
        (Course::Unproved, _) => {
            vec![
                Division::during(outside),
                within,
                Division::during(outside),
                Division::fallback(Spare),
            ]
        }
    }
}

impl<'e, 'f> Plan<'e, 'f> {
    /// In the order in which they run.
    pub fn parts(&self) -> Vec<&Part<'e, 'f>> {
        let (mut parts, mut pending) = (Vec::new(), Vec::from_iter(self.stages.iter().rev()));
        while let Some(stage) = pending.pop() {
            match &stage.content {
                Content::Part(part) => parts.push(&**part),
                Content::Stages(inner) => pending.extend(inner.iter().rev()),
            }
        }
        parts
    }

    /// How many instructions it adds, about.
    pub fn growth(&self) -> usize {
        let size: usize =
            self.parts().iter().map(|part| part.survey.needed.len() + profit::PART_OVERHEAD).sum();
        size.saturating_sub(if self.fewest_trips.is_some() { 0 } else { self.whole.needed.len() })
    }

    /// To lose an exit would reshape the code around the loop.
    fn check_exits(&self) -> Result<(), Obstacle<'f>> {
        let parts = self.parts();
        let is_kept = |exit| parts.iter().any(|part| part.survey.exits.contains(exit));
        self.whole.exits.iter().all(is_kept).then_some(()).ok_or(Obstacle::DeadExit)
    }
}

impl fmt::Display for Plan<'_, '_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let describe = |part: &&Part<'_, '_>| match part.extent {
            Extent::One => "one iteration",
            Extent::Spare => "spare",
            Extent::Few => "short",
            Extent::Many => "long",
        };
        let parts: Vec<_> = self.parts().iter().map(describe).collect();
        write!(out, "into {} parts ({})", parts.len(), parts.join(", "))?;
        self.fewest_trips.map_or(Ok(()), |trips| write!(out, ", from {trips} iterations on"))
    }
}
