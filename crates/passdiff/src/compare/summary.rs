//! What `compare` prints at its end. The JSON report has the same for every input and function.

use super::results::{Cheaper, Compared, FunctionCosts, Side};
use crate::judge::refinement::Tally;
use crate::pipeline::Pipeline;
use crate::report::{Case, count};
use crate::subject::Subject;

/// How many functions are listed for each side, the largest differences first.
const MOST_LISTED: usize = 10;

pub fn render(
    subject: &Subject,
    against: Option<&Pipeline>,
    cases: &[Case],
    comparisons: &[Compared],
) -> String {
    let mut lines = Vec::new();
    for case in cases {
        lines.extend(case.notes.iter().map(|note| format!("note: {}: {note}", case.name)));
    }
    let ours = subject.pipeline.to_string();
    let theirs = against.map_or("the source".to_owned(), Pipeline::to_string);
    let with = |cheaper| {
        let functions = comparisons.iter().flat_map(|c| c.functions.iter().map(move |f| (c, f)));
        functions.filter(|(_, function)| function.cheaper == Some(cheaper)).collect::<Vec<_>>()
    };
    let [wins, losses, draws] = [Cheaper::Pass, Cheaper::Against, Cheaper::Neither].map(with);
    let verdict = format!(
        "cheaper code: {ours} in {}, {theirs} in {}, neither in {}",
        count(wins.len(), "function"),
        losses.len(),
        draws.len()
    );
    lines.extend(listing(&format!("cheaper after {ours}"), wins));
    lines.extend(listing(&format!("cheaper in {theirs}"), losses));

    let our_sides: Vec<_> = comparisons.iter().map(|compared| &compared.pass).collect();
    lines.extend(account(&ours, &our_sides));
    if against.is_some() {
        let sides: Vec<_> = comparisons.iter().filter_map(|c| c.against.as_ref()).collect();
        lines.extend(account(&theirs, &sides));
    }
    if subject.tools.alive_tv.is_none() {
        lines.push("refinement was not checked: alive-tv is not on PATH".to_owned());
    }
    let is_idle =
        |side: &&Side| side.verifies && side.functions_changed == 0 && !side.module_pass_fired;
    if !our_sides.is_empty() && our_sides.iter().all(is_idle) {
        lines.push(format!("warning: {ours} changed nothing; --prepare can give it more to do"));
    }
    lines.push(verdict);
    lines.join("\n")
}

fn listing(title: &str, mut functions: Vec<(&Compared, &FunctionCosts)>) -> Vec<String> {
    let costs = |f: &FunctionCosts| (f.pass.unwrap_or_default(), f.against.unwrap_or(f.source));
    let gap = |function| (costs(function).0 - costs(function).1).abs();
    functions.sort_by(|a, b| gap(b.1).total_cmp(&gap(a.1)));

    let mut lines = Vec::from_iter(functions.first().map(|_| format!("{title}:")));
    for (compared, function) in functions.iter().take(MOST_LISTED) {
        let (ours, theirs) = costs(function);
        let (name, input) = (&function.name, &compared.input);
        lines.push(format!("  {ours:>10.1} against {theirs:<10.1} @{name} in {input}"));
    }
    if functions.len() > MOST_LISTED {
        lines.push(format!("  and {} more, which --json lists", functions.len() - MOST_LISTED));
    }
    lines
}

fn account(name: &str, sides: &[&Side]) -> Vec<String> {
    let sum = |figure: fn(&Side) -> usize| sides.iter().map(|side| figure(side)).sum::<usize>();
    let seconds = sides.iter().filter_map(|side| side.seconds).fold(0.0, |sum, time| sum + time);
    let mut lines = vec![
        format!(
            "{name}: changed {} in {:.1} ms",
            count(sum(|side| side.functions_changed), "function"),
            1000.0 * seconds
        ),
        format!(
            "  verifies on {} of {}; behaves the same on {} of {}",
            sum(|side| side.verifies.into()),
            count(sides.len(), "input"),
            sum(|side| (side.behaves_the_same == Some(true)).into()),
            count(sum(|side| side.behaves_the_same.is_some().into()), "program"),
        ),
    ];
    let tallies: Vec<_> = sides.iter().filter_map(|side| side.refinement.as_ref()).collect();
    if !tallies.is_empty() {
        let sum = |figure: fn(&Tally) -> usize| tallies.iter().map(|t| figure(t)).sum::<usize>();
        lines.push(format!(
            "  alive-tv: {} proved, {} refuted, {} undecided, {} not reached in time",
            sum(|tally| tally.proved),
            sum(|tally| tally.refuted),
            sum(|tally| tally.undecided),
            sum(|tally| tally.unchecked),
        ));
    }
    lines
}
