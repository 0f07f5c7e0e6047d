//! Chooses the fields of a loop that are worth a register.

use super::observers::MayAlias;
use super::plan::{Promotion, plan};
use super::profit::{LEAST_GAIN, Weighed, least_total, traffic, weigh};
use super::survey::Survey;
use crate::Eagerness;
use crate::cost::is_real_call;
use crate::loops::Body;
use crate::places::may_move_accesses;
use crate::pressure::LoopPressure;
use passes_ir::{Aliases, Function};

/// The budget: how many of a loop's fields are planned.
const MOST_FIELDS: usize = 24;
/// A block that runs in fewer of the trips may spill.
const LEAST_WARM_SHARE: f64 = 0.1;
/// How many registers are left to the back end, and how many if the loop makes calls.
const SPARE: i64 = 1;
const SPARE_WITH_CALLS: i64 = 3;

/// Plans for some of a loop's fields, which can be [applied](super::apply) together. There are none
/// unless [accesses may move](may_move_accesses).
pub fn choose<'f>(
    f: &Function<'f>,
    aliases: &Aliases<'_, 'f>,
    body: &Body<'f>,
    may_alias: MayAlias,
    eagerness: Eagerness,
) -> Vec<Weighed<'f>> {
    let Some(survey) = may_move_accesses(f).then(|| Survey::of(f, body)).flatten() else {
        return Vec::new();
    };
    let is_forced = eagerness.is_forced();
    let least_total = if is_forced { f64::MIN } else { least_total(&survey) };

    let mut fields: Vec<_> = survey.fields.iter().map(|it| (traffic(&survey, it), it)).collect();
    fields.retain(|&(traffic, _)| is_forced || traffic >= LEAST_GAIN);
    if fields.iter().map(|it| it.0).sum::<f64>() < least_total {
        return Vec::new();
    }
    fields.sort_by(|one, other| other.0.total_cmp(&one.0));
    let plan = |(_, field)| weigh(&survey, plan(&survey, aliases, field, may_alias)?, eagerness);
    let chosen =
        fit(&survey, fields.into_iter().take(MOST_FIELDS).filter_map(plan).collect(), eagerness);
    if chosen.iter().map(|it| it.gain).sum::<f64>() < least_total { Vec::new() } else { chosen }
}

/// The best plans that go together, and for which there are registers.
fn fit<'f>(
    survey: &Survey<'_, 'f>,
    mut plans: Vec<Weighed<'f>>,
    eagerness: Eagerness,
) -> Vec<Weighed<'f>> {
    plans.sort_by(|one, other| other.gain.total_cmp(&one.gain));
    let spare = if survey.body.instructions().any(is_real_call) { SPARE_WITH_CALLS } else { SPARE };
    let is_warm = |block| survey.share(block) >= LEAST_WARM_SHARE;
    let (mut chosen, mut pressure) = (Vec::<Weighed<'f>>::new(), None);
    for weighed in plans {
        let plan = &weighed.promotion;
        if !chosen.iter().all(|other| go_together(&other.promotion, plan)) {
            continue;
        }
        if !eagerness.is_forced() && plan.field.accesses.iter().any(|access| !access.is_store()) {
            let pressure =
                pressure.get_or_insert_with(|| LoopPressure::of(survey.f, survey.body, is_warm));
            if pressure.free_registers(survey.f, plan.field.ty) <= spare {
                continue;
            }
            pressure.add(plan.field.ty);
        }
        chosen.push(weighed);
    }
    chosen
}

/// A plan counts on its observers to stay where they are.
fn go_together<'f>(one: &Promotion<'f>, other: &Promotion<'f>) -> bool {
    let observes = |one: &Promotion<'f>, other: &Promotion<'f>| {
        one.field.accesses.iter().any(|&access| other.observers.contains(&access.into()))
    };
    !(one.field.is_written() || other.field.is_written())
        || !(observes(one, other) || observes(other, one))
}
