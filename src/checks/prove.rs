//! Removes the checks, and the parts of checks, that can never fail.
//!
//! All are proved before any is removed. One proof may rest on another check's having passed, even in
//! an earlier trip: none of them can be the first to fail.

use smallvec::SmallVec;

use passes_kit::Log;
use passes_kit::analysis::checks::Check;
use passes_kit::analysis::conditions::Literal;
use passes_kit::analysis::dead_code::tidy;
use passes_kit::analysis::relations::{Claim, Relations};
use passes_kit::ir::Function;

pub fn run<'f>(f: &mut Function<'f>, checks: &[Check<'f>], log: &Log) {
    if checks.is_empty() {
        return;
    }
    let relations = Relations::new(f);
    let with_parts = |check| (check, needless_parts(&relations, check));
    let mut proved: Vec<_> = checks.iter().map(with_parts).collect();
    proved.retain(|(_, parts)| !parts.is_empty());
    // A branch that is listed from both sides is edited once.
    proved.dedup_by_key(|(check, _)| check.block);
    proved.retain(|(check, _)| log.permit("checks proved", || format!("prove {}", check.branch())));
    let conditions: Vec<_> = proved.iter().map(|(check, _)| check.condition()).collect();
    for (check, parts) in &proved {
        f.remarks.applied("Proved", check.branch(), || {
            let what =
                if parts.len() == check.parts.len() { "a check" } else { "a part of a check" };
            format!("removed {what} that cannot fail")
        });
        check.drop_parts(f, parts);
    }
    if !proved.is_empty() {
        tidy(f, conditions);
    }
}

/// A part need hold only where the others that stay do.
fn needless_parts<'f>(
    relations: &Relations<'_, 'f>,
    check: &Check<'f>,
) -> SmallVec<[Literal<'f>; 2]> {
    let (mut needless, is_strict) = (SmallVec::new(), check.is_strict());
    for (at, &part) in check.parts.iter().enumerate() {
        let others = &check.parts[..if is_strict { check.parts.len() } else { at }];
        let stays = |other: &Literal<'f>| *other != part && !needless.contains(other);
        let given: SmallVec<[_; 2]> = others.iter().copied().filter(stays).collect();
        if relations.proves(check.block, &given, Claim::Is(part)) {
            needless.push(part);
        }
    }
    needless
}
