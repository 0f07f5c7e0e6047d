//! The work on one project: each file alone, and then each program that its files make.

use std::num::NonZeroUsize;

use anyhow::Result;

use super::comparer::{Comparer, Setting};
use super::results::Compared;
use crate::evidence::Evidence;
use crate::input::programs::{Object, Program};
use crate::input::{Input, Project};
use crate::report::{self, Case};
use crate::{interrupt, workers};

/// What came of one file or linked program.
pub struct Done {
    pub case: Case,
    pub compared: Option<Compared>,
    /// None if it could not be tested, or if it is a file that a linked program speaks for.
    pub evidence: Option<Evidence>,
}

/// A program that is yet to be linked.
struct Planned<'o> {
    name: String,
    program: Program<'o>,
    notes: Vec<String>,
}

pub fn compare(setting: &Setting, project: &Project, jobs: Option<NonZeroUsize>) -> Vec<Done> {
    let files = workers::map(jobs, project.files.iter(), |input| compare_file(setting, input));
    let (mut files, objects): (Vec<_>, Vec<_>) = files.into_iter().unzip();
    if interrupt::requested() || !objects.iter().flatten().any(Object::has_main) {
        return files;
    }
    // What keeps a variant from compiling shows in the link that lacks it.
    let variants = workers::map(jobs, project.variants.iter(), |input| {
        Object::new(input, &setting.subject.load(input, &mut Vec::new()).ok()?).ok()
    });
    let plans = plan(project, &files, &objects, &variants);
    setting.reporter.progress.inc_length(plans.len() as u64);
    let programs = workers::map(jobs, plans.iter(), |plan| compare_program(setting, plan));

    for (plan, _) in plans.iter().zip(&programs).filter(|(_, done)| done.evidence.is_some()) {
        let members = project.files.iter().zip(&mut files);
        for (_, file) in members.filter(|(input, _)| plan.program.holds(input)) {
            file.leave_to_its_program();
        }
    }
    files.into_iter().chain(programs).collect()
}

fn compare_file<'i>(setting: &Setting, input: &'i Input) -> (Done, Option<Object<'i>>) {
    let mut object = None;
    let done = attempt(setting, &input.name, |notes| {
        let module = setting.subject.load(input, notes)?;
        object = Some(Object::new(input, &module)?);
        Comparer::new(setting, &input.name, notes).compare(module, input)
    });
    (done, object)
}

/// A database with one `main` is one program. Otherwise each `main` that did not run alone gets
/// only what it needs.
fn plan<'o>(
    project: &Project,
    files: &[Done],
    objects: &'o [Option<Object<'o>>],
    variants: &'o [Option<Object<'o>>],
) -> Vec<Planned<'o>> {
    let all: Vec<_> = objects.iter().flatten().collect();
    let library: Vec<_> = objects.iter().chain(variants).flatten().collect();
    let mains = files.iter().zip(objects).filter_map(|(done, object)| {
        object.as_ref().filter(|object| object.has_main()).map(|main| (done, main))
    });
    let sole = project.database.as_ref().filter(|_| mains.clone().count() == 1);
    let plans = mains.filter(|(done, _)| sole.is_some() || !done.was_run()).map(|(_, main)| {
        let mut program = Program::around(main, &library);
        let (name, notes) = match sole {
            Some(database) => (database.display().to_string(), program.extend(&all, &library)),
            None => (main.input.name.clone(), Vec::new()),
        };
        Planned { name: format!("{name} (linked)"), program, notes }
    });
    plans.filter(|plan| plan.program.objects.len() > 1 || !plan.notes.is_empty()).collect()
}

fn compare_program(setting: &Setting, plan: &Planned) -> Done {
    let Planned { name, program, .. } = plan;
    let mut is_linked = true;
    let mut done = attempt(setting, name, |notes| {
        notes.clone_from(&plan.notes);
        match program.link(&setting.subject.tools)? {
            Ok(module) => {
                let inputs = program.objects.iter().map(|it| it.input.name.clone()).collect();
                let comparer = Comparer::new(setting, name, notes).linked_from(inputs);
                comparer.compare(module, program.objects[0].input)
            }
            Err(complaint) => {
                notes.push(format!("not run: its files do not link into one program: {complaint}"));
                is_linked = false;
                Ok(None)
            }
        }
    });
    if !is_linked {
        done.evidence = Some(Evidence::NotJudged);
    }
    done
}

fn attempt(
    setting: &Setting,
    name: &str,
    work: impl FnOnce(&mut Vec<String>) -> Result<Option<Compared>>,
) -> Done {
    let progress = &setting.reporter.progress;
    progress.set_message(report::printable(name));
    let (case, compared) = Case::attempt(name, work);
    progress.inc(1);
    let evidence =
        compared.as_ref().map(|it| it.as_ref().map_or(Evidence::Failed, |it| it.pass.evidence));
    Done { case, compared: compared.flatten(), evidence }
}

impl Done {
    fn was_run(&self) -> bool {
        self.compared.as_ref().is_some_and(|it| it.pass.behaves_the_same.is_some())
    }

    /// That a file of a program does not run alone is no news.
    fn leave_to_its_program(&mut self) {
        self.case.notes.retain(|note| !note.starts_with("behaviour not judged"));
        self.evidence.take_if(|evidence| *evidence != Evidence::Decided);
    }
}
