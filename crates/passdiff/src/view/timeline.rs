//! The steps that one function takes on the two sides of a study, in rows that pair like with like.

use std::iter;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::record::{self, Change, Record};
use super::study::{Course, Study};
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
    /// It has only made remarks.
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
        let given = courses.iter().find_map(|it| Some((it.record, it.history?.input?)));
        let input = given
            .map_or_else(State::default, |(record, change)| State::of(record, change, versions));
        let lanes = courses.iter().map(|&course| Lane::new(course, input, study.table, versions));
        let mut timeline = Self { input, lanes: lanes.collect(), rows: Vec::new() };
        timeline.add_rows(study.table, versions);
        timeline
    }

    fn add_rows(&mut self, table: &Table, versions: &Versions) {
        // A pass of the plugin stands beside its built-in.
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
                DiffTag::Equal => pairs.extend(ours.zip(theirs)),
                _ => {
                    pairs.extend(ours.zip(iter::repeat(None)).chain(iter::repeat(None).zip(theirs)))
                }
            }
        }
        let mut states = [self.input; 2];
        for (ours, theirs) in pairs {
            for (side, step) in [ours, theirs].into_iter().enumerate() {
                states[side] = step.map_or(states[side], |at| self.lanes[side].steps[at].after);
            }
            let is_alike =
                if self.lanes.len() > 1 { states[0].is_like(states[1], versions) } else { None };
            self.rows.push(Row { steps: [ours, theirs], is_alike });
        }
    }
}

impl State {
    fn of<'s>(record: &'s Record<'s>, change: Change<'s>, versions: &mut Versions<'s>) -> Self {
        let version = change.printed.map(|printed| versions.add(record, printed));
        let figures =
            version.map_or(Figures { size: change.size, cost: None }, |it| versions.figures(it));
        Self { version, figures }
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
            let after = step.change.map_or(before, |change| State::of(record, change, versions));
            let is_plugins = !step.is_registered || table.find(step.pass).is_some();
            let effect = effect_of(step, is_plugins, [before, after], versions);
            let remarks: Vec<_> =
                step.remarks.iter().map(|it| Remark::new(record, it, versions)).collect();
            if effect != Effect::Nothing || !remarks.is_empty() {
                steps.push(Step { pass: step.pass, is_plugins, effect, after, remarks });
            }
            before = after;
        }
        let printed = history.and_then(|it| it.result);
        Self {
            steps,
            result: (!has_failed).then(|| State::of(record, Change { size: 0, printed }, versions)),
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
        /// The folders of a place such as `/home/me/a.c:7`, which are no part of a page that gets shared.
        static FOLDERS: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"[^\s(']*/(?:[^:]*/)?([^/:]+:[0-9])").unwrap());
        let message = FOLDERS.replace_all(&ir::unescape(message), "$1").into_owned();
        Self { kind, name, message, block, place: versions.place(record, place) }
    }
}
