//! Chooses the fields of a loop that are worth a register.

use super::observers::Overlaps;
use super::plan::{Promotion, plan};
use super::profit::{LEAST_GAIN, traffic, weigh};
use super::survey::Survey;
use crate::cost::{Eagerness, is_real_call, work_per_trip};
use crate::loops::Body;
use crate::places::may_move_accesses;
use crate::pressure::Pressure;
use passes_ir::{Aliases, Function};

/// The budget: how many of a loop's fields are planned.
const MOST_FIELDS: usize = 24;
/// A block that runs in fewer of the trips may spill.
const LEAST_WARM_SHARE: f64 = 0.1;
/// A smaller share of a loop's work is easily lost again in register allocation. An inner loop must gain
/// more, since the loop around it has to make room each time.
const LEAST_SHARE: f64 = 0.04;
const LEAST_SHARE_IF_INNER: f64 = 0.07;
/// How many registers are left to the back end, and how many if the loop makes calls.
const SPARE: i64 = 1;
const SPARE_WITH_CALLS: i64 = 3;

/// Plans for some of a loop's fields, which can be [applied](super::apply) together. There are none
/// unless [accesses may move](may_move_accesses).
pub fn choose<'f>(
    f: &Function<'f>,
    aliases: &Aliases<'_, 'f>,
    body: &Body<'f>,
    overlaps: Overlaps,
    eagerness: Eagerness,
) -> Vec<Promotion<'f>> {
    let Some(survey) = may_move_accesses(f).then(|| Survey::of(f, body)).flatten() else {
        return Vec::new();
    };
    let is_forced = eagerness == Eagerness::Force;
    let least_total = match body.depth {
        _ if is_forced => f64::MIN,
        1 => LEAST_SHARE * work_per_trip(f, body),
        _ => LEAST_SHARE_IF_INNER * work_per_trip(f, body),
    };

    let mut fields: Vec<_> = survey.fields.iter().map(|it| (traffic(&survey, it), it)).collect();
    fields.retain(|&(traffic, _)| is_forced || traffic >= LEAST_GAIN);
    if fields.iter().map(|it| it.0).sum::<f64>() < least_total {
        return Vec::new();
    }
    fields.sort_by(|one, other| other.0.total_cmp(&one.0));
    let plan = |(_, field)| weigh(&survey, plan(&survey, aliases, field, overlaps)?, eagerness);
    let chosen =
        fit(&survey, fields.into_iter().take(MOST_FIELDS).filter_map(plan).collect(), eagerness);
    if chosen.iter().map(Promotion::gain).sum::<f64>() < least_total { Vec::new() } else { chosen }
}

/// The best plans that go together, and for which there are registers.
fn fit<'f>(
    survey: &Survey<'_, 'f>,
    mut plans: Vec<Promotion<'f>>,
    eagerness: Eagerness,
) -> Vec<Promotion<'f>> {
    plans.sort_by(|one, other| other.gain.total_cmp(&one.gain));
    let spare = if survey.body.instructions().any(is_real_call) { SPARE_WITH_CALLS } else { SPARE };
    let is_warm = |block| survey.share(block) >= LEAST_WARM_SHARE;
    let (mut chosen, mut pressure) = (Vec::<Promotion<'f>>::new(), None);
    for plan in plans {
        let pressure = pressure.get_or_insert_with(|| Pressure::of(survey.f, survey.body, is_warm));
        let is_loaded = plan.field.accesses.iter().any(|access| !access.is_store());
        let has_room = !is_loaded || pressure.room(survey.f, plan.field.ty) > spare;
        if (has_room || eagerness == Eagerness::Force)
            && chosen.iter().all(|other| go_together(other, &plan))
        {
            if is_loaded {
                pressure.add(plan.field.ty);
            }
            chosen.push(plan);
        }
    }
    chosen
}

/// A plan counts on its observers to stay where they are.
fn go_together<'f>(one: &Promotion<'f>, other: &Promotion<'f>) -> bool {
    let is_written = |plan: &Promotion<'f>| plan.field.accesses.iter().any(|it| it.is_store());
    let observes = |one: &Promotion<'f>, other: &Promotion<'f>| {
        one.field.accesses.iter().any(|&access| other.observers.contains(&access.into()))
    };
    !(is_written(one) || is_written(other)) || !(observes(one, other) || observes(other, one))
}
