//! The steps that one function takes on the two sides of a study, in rows that pair like with like.

use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::record::{self, Change, Record};
use super::study::{Course, Study};
use super::text;
use super::versions::{Figures, VersionId, Versions};
use crate::ir;
use crate::table::Table;

/// The passes that LLVM runs before every loop pass.
const LOOP_FORM: [&str; 2] = ["loop-simplify", "lcssa"];

#[derive(Serialize)]
pub struct Timeline<'s> {
    pub input: State,
    /// The pipeline, then its other side if it has one.
    pub lanes: Vec<Lane<'s>>,
    pub rows: Vec<Row>,
    /// `None` if the lanes never differ, or if that is not known.
    pub partings: Option<Partings>,
}

/// The rows after which the lanes begin to differ.
#[derive(Serialize)]
pub struct Partings {
    first: usize,
    /// `None` if they end alike.
    pub lasting: Option<usize>,
}

/// The function at some point.
#[derive(Clone, Copy, Default, Serialize)]
pub struct State {
    /// `None` if it does not exist, or is not followed.
    pub version: Option<VersionId>,
    #[serde(flatten)]
    pub figures: Figures,
}

#[derive(Serialize)]
pub struct Lane<'s> {
    pub steps: Vec<Step<'s>>,
    /// `None` if the pipeline has failed on the function.
    pub result: Option<State>,
}

#[derive(Serialize)]
pub struct Step<'s> {
    pub pass: &'s str,
    pub is_plugins: bool,
    pub effect: Effect,
    pub after: State,
    pub remarks: Vec<Remark<'s>>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    /// At most it has made remarks.
    Nothing,
    LoopForm,
    Changed,
    Created,
    Deleted,
}

#[derive(Serialize)]
pub struct Remark<'s> {
    kind: &'s str,
    name: &'s str,
    message: String,
    block: &'s str,
    place: usize,
}

#[derive(Serialize)]
pub struct Row {
    /// For each lane, the position of its step.
    pub steps: [Option<usize>; 2],
    /// Whether the lanes are alike after it. `None` if that is not known.
    pub is_alike: Option<bool>,
}

impl<'s> Timeline<'s> {
    pub fn new(study: &'s Study<'s>, symbol: &str, versions: &mut Versions<'s>) -> Self {
        let courses: Vec<_> = study.sides.iter().map(|side| side.course_of(symbol)).collect();
        let input = State::of(courses.iter().find_map(|it| it.history?.input), versions);
        let lanes = courses.iter().map(|&course| Lane::new(course, input, study.table, versions));
        let mut timeline = Self { input, lanes: lanes.collect(), rows: Vec::new(), partings: None };
        timeline.add_rows(study.table, versions);
        timeline.partings = Partings::of(&timeline.rows);
        timeline
    }

    /// The lanes are aligned by all the passes that have run. Then the steps go that have nothing to show.
    fn add_rows(&mut self, table: &Table, versions: &Versions) {
        let (mut states, mut counts) = ([self.input; 2], [0; 2]);
        for pair in self.aligned(table) {
            let mut steps = [None; 2];
            for (side, (lane, at)) in self.lanes.iter().zip(pair).enumerate() {
                if let Some(step) = at.map(|at| &lane.steps[at]).filter(|it| it.has_news()) {
                    (states[side], steps[side]) = (step.after, Some(counts[side]));
                    counts[side] += 1;
                }
            }
            if steps != [None; 2] {
                let is_alike =
                    states[0].is_like(states[1], versions).filter(|_| self.lanes.len() > 1);
                self.rows.push(Row { steps, is_alike });
            }
        }
        self.lanes.iter_mut().for_each(|lane| lane.steps.retain(Step::has_news));
    }

    /// The positions of the steps that stand side by side, as a pass of the plugin does with its built-in.
    fn aligned(&self, table: &Table) -> Vec<[Option<usize>; 2]> {
        let job = |step: &Step<'s>| {
            table.find(step.pass).and_then(|it| it.builtin_for(step.pass)).unwrap_or(step.pass)
        };
        let jobs = |side: usize| {
            self.lanes.get(side).map_or(Vec::new(), |it| it.steps.iter().map(job).collect())
        };
        let mut pairs = Vec::new();
        for stretch in capture_diff_slices(Algorithm::Myers, &jobs(0), &jobs(1)) {
            let (ours, theirs) = (stretch.old_range().map(Some), stretch.new_range().map(Some));
            match stretch.tag() {
                DiffTag::Equal => pairs.extend(ours.zip(theirs).map(<[_; 2]>::from)),
                _ => pairs.extend(ours.map(|it| [it, None]).chain(theirs.map(|it| [None, it]))),
            }
        }
        pairs
    }
}

impl Partings {
    /// Without the IR of each step, the sides may have differed before their sizes do.
    fn of(rows: &[Row]) -> Option<Self> {
        let alike: Vec<_> = rows.iter().map(|row| row.is_alike).collect::<Option<_>>()?;
        let lasting = alike.iter().rposition(|&it| it).map_or(0, |row| row + 1);
        Some(Self {
            first: alike.iter().position(|&it| !it)?,
            lasting: (lasting < rows.len()).then_some(lasting),
        })
    }
}

impl Step<'_> {
    fn has_news(&self) -> bool {
        self.effect != Effect::Nothing || !self.remarks.is_empty()
    }
}

impl State {
    fn of(change: Option<Change>, versions: &Versions) -> Self {
        let Some(Change { size, printed }) = change else { return Self::default() };
        let version = printed.map(|printed| versions.id_of(printed));
        Self {
            version,
            figures: version.map_or(Figures { size, cost: None }, |it| versions.figures(it)),
        }
    }

    fn exists(self) -> bool {
        self.figures.size > 0
    }

    /// `None` if only their IR could tell.
    pub fn is_like(self, other: Self, versions: &Versions) -> Option<bool> {
        match self.version.zip(other.version) {
            Some((one, other)) => Some(versions.are_alike(one, other)),
            None if self.figures.size != other.figures.size => Some(false),
            None => (!self.exists()).then_some(true),
        }
    }
}

impl<'s> Lane<'s> {
    fn new(course: Course<'s>, input: State, table: &Table, versions: &mut Versions<'s>) -> Self {
        let Course { record, history, has_failed } = course;
        let (mut steps, mut before) = (Vec::new(), input);
        for step in history.iter().flat_map(|it| &it.steps) {
            let after =
                if step.change.is_some() { State::of(step.change, versions) } else { before };
            let is_plugins = !step.is_registered || table.find(step.pass).is_some();
            let effect = effect_of(step, is_plugins, [before, after], versions);
            let remarks: Vec<_> =
                step.remarks.iter().map(|it| Remark::new(record, it, versions)).collect();
            steps.push(Step { pass: step.pass, is_plugins, effect, after, remarks });
            before = after;
        }
        let printed = history.and_then(|it| it.result);
        Self {
            steps,
            result: (!has_failed).then(|| State::of(Some(Change { size: 0, printed }), versions)),
        }
    }
}

fn effect_of(
    step: &record::Step,
    is_plugins: bool,
    [before, after]: [State; 2],
    versions: &Versions,
) -> Effect {
    let claims_nothing = || is_plugins && step.remarks.iter().all(|it| it.kind != "applied");
    match before.version.zip(after.version) {
        _ if step.change.is_none() => Effect::Nothing,
        _ if !after.exists() => Effect::Deleted,
        _ if !before.exists() => Effect::Created,
        // It has changed what the page does not show.
        Some((before, after)) if versions.texts(before).eq(versions.texts(after)) => {
            Effect::Nothing
        }
        _ if LOOP_FORM.contains(&step.pass) => Effect::LoopForm,
        Some((before, after))
            if claims_nothing() && versions.differ_in_loop_form(before, after) =>
        {
            Effect::LoopForm
        }
        _ => Effect::Changed,
    }
}

impl<'s> Remark<'s> {
    fn new(
        record: &'s Record<'s>,
        remark: &record::Remark<'s>,
        versions: &mut Versions<'s>,
    ) -> Self {
        let &record::Remark { kind, name, message, block, place } = remark;
        let message = text::without_folders(ir::unescape(message));
        Self { kind, name, message, block, place: versions.place(record, place) }
    }
}
