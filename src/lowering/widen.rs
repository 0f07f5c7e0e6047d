//! Keeps an integer in a wide phi, where it would be extended more often than it is computed.
//!
//! ```text
//!   index = phi i32 [start, entry], [next, loop]        wide  = phi i64 [zext start], [zext next]
//!   wide  = zext index to i64                     =>    index = trunc wide to i32
//!   next  = load i32                                    next  = load i32
//! ```
//!
//! The extension of a phi is an instruction of its own. That of a load is part of the load, and many targets
//! clear the upper half of each 32-bit result anyway. A *web* is the phis that are joined by their entries.
//! It is widened as a whole, so that no value is kept twice.

use rustc_hash::{FxHashMap, FxHashSet};

use super::frequencies::Frequencies;
use passes_kit::Log;
use passes_kit::analysis::Eagerness;
use passes_kit::ir::{CastKind, Function, Inst, Kind, Phi, Sign, Type, Value};

/// The budget: the most phis in a web.
const MOST_PHIS: usize = 64;
/// An extension must run this often for each run of the function's hottest block. Any change deals the
/// registers out anew, which can cost more than a rarer one saves.
const LEAST_RUNS: f64 = 0.1;
/// What an extension that is added counts for, against one that goes. Frequencies are mostly guesses.
const CAUTION: f64 = 1.5;

/// What a web is widened by.
#[derive(Clone, Copy, PartialEq)]
struct Extension<'f> {
    sign: Sign,
    to: Type<'f>,
}

struct Web<'f> {
    phis: Vec<Phi<'f>>,
    /// The entries that are not among the phis, each once.
    sources: Vec<Value<'f>>,
    /// The instructions that extend one of the phis.
    extensions: Vec<(Inst<'f>, Extension<'f>)>,
}

pub fn run<'f>(
    f: &mut Function<'f>,
    frequencies: &Frequencies<'f>,
    eagerness: Eagerness,
    log: &Log,
) {
    let (graph, loops) = (f.flow.graph(), f.flow.loops());
    let in_loops = graph.post_order().iter().filter(|&&id| loops.innermost(id).is_some());
    let phis: Vec<_> = in_loops.flat_map(|&id| graph.block(id).phis()).collect();
    let mut seen = FxHashSet::default();
    for phi in phis {
        if seen.contains(&phi) || !is_candidate(f, phi) {
            continue;
        }
        let Some(web) = Web::around(f, phi, &mut seen) else { continue };
        if let Some(extension) = web.best_extension(f, frequencies, eagerness)
            && log.permit("phis widened", || format!("widen {} to {}", *phi, extension.to))
        {
            web.widen(f, extension);
        }
    }
}

fn is_candidate<'f>(f: &Function<'f>, phi: Phi<'f>) -> bool {
    phi.ty().is_int()
        && !phi.ty().is_bool()
        && f.code.uses(phi).any(|at| extension_of(f, at.user).is_some())
}

fn extension_of<'f>(f: &Function<'f>, inst: Inst<'f>) -> Option<Extension<'f>> {
    let Kind::Cast(_, CastKind::Extend(sign)) = inst.kind() else { return None };
    f.layout
        .is_legal_int(f.layout.store_size(inst.ty()))
        .then_some(Extension { sign, to: inst.ty() })
}

impl<'f> Web<'f> {
    /// `None` if it is too large, or has a part beside which nothing can be built.
    fn around(f: &Function<'f>, first: Phi<'f>, seen: &mut FxHashSet<Phi<'f>>) -> Option<Self> {
        let mut web = Self { phis: vec![first], sources: Vec::new(), extensions: Vec::new() };
        let (mut next, mut sources) = (0, FxHashSet::default());
        seen.insert(first);
        while let Some(&phi) = web.phis.get(next) {
            next += 1;
            let users = f.code.uses(phi).map(|at| at.user);
            web.extensions.extend(users.filter_map(|user| Some((user, extension_of(f, user)?))));
            let phi_users = f.code.uses(phi).map(|at| Value::from(at.user));
            for neighbour in
                phi.operands().chain(phi_users.filter(|it| matches!(it.kind(), Kind::Phi(_))))
            {
                match neighbour.kind() {
                    Kind::Phi(other) => web.phis.extend(seen.insert(other).then_some(other)),
                    _ => web.sources.extend(sources.insert(neighbour).then_some(neighbour)),
                }
            }
        }
        let is_for_a_pad =
            |phi: Phi<'f>| f.code.uses(phi).any(|at| !at.point().can_insert_before());
        let has_room = web
            .phis
            .iter()
            .all(|&phi| phi.block().first_insertion_point().is_some() && !is_for_a_pad(phi))
            && web.sources.iter().all(|it| it.as_inst().is_none_or(|it| !it.is_terminator()));
        (has_room && web.phis.len() <= MOST_PHIS).then_some(web)
    }

    fn best_extension(
        &self,
        f: &Function<'f>,
        frequencies: &Frequencies<'f>,
        eagerness: Eagerness,
    ) -> Option<Extension<'f>> {
        let mut kinds = Vec::new();
        for &(_, extension) in &self.extensions {
            if !kinds.contains(&extension) {
                kinds.push(extension);
            }
        }
        let gains =
            kinds.into_iter().map(|extension| (extension, self.gain(f, frequencies, extension)));
        let (best, gain) = gains.max_by(|one, other| one.1.total_cmp(&other.1))?;
        let is_cheap_to_narrow = f.target.is_free_resize(best.to, self.phis[0].ty(), best.sign);
        (eagerness.is_forced()
            || gain > LEAST_RUNS * frequencies.greatest(&f.flow) && is_cheap_to_narrow)
            .then_some(best)
    }

    /// How many fewer extensions run in one call.
    fn gain(
        &self,
        f: &Function<'f>,
        frequencies: &Frequencies<'f>,
        extension: Extension<'f>,
    ) -> f64 {
        let replaced = self.extensions.iter().filter(|&&(inst, kind)| extension.covers(inst, kind));
        let saved: f64 = replaced.map(|(inst, _)| frequencies.of(&f.flow, inst.block())).sum();
        let paid = self.sources.iter().filter(|&&source| !extension.is_free(f, source));
        let home = |source: &Value<'f>| source.as_inst().map_or(f.flow.entry(), Inst::block);
        saved - CAUTION * paid.map(|source| frequencies.of(&f.flow, home(source))).sum::<f64>()
    }

    fn widen(&self, f: &mut Function<'f>, extension: Extension<'f>) {
        let Extension { sign, to } = extension;
        f.remarks.applied("Widened", self.extensions[0].0, || {
            format!("a variable is kept as an {to}, and not extended at each use")
        });
        let mut wide = FxHashMap::default();
        let top = f.flow.entry().terminator();
        for &source in &self.sources {
            let point = source.as_inst().and_then(Inst::next).unwrap_or(top);
            wide.insert(source, f.code.before(point).resize(source, to, sign));
        }
        let wide_phis: Vec<_> =
            self.phis.iter().map(|phi| f.code.add_phi(phi.block(), to)).collect();
        wide.extend(
            self.phis
                .iter()
                .zip(&wide_phis)
                .map(|(&old, &new)| (Value::from(old), Value::from(new))),
        );
        for (&old, &new) in self.phis.iter().zip(&wide_phis) {
            f.code.name_after(new, old, ".wide");
            f.code.set_entries(
                new,
                old.incoming().into_iter().map(|(from, value)| (from, wide[&value])),
            );
        }
        for &(inst, _) in
            self.extensions.iter().filter(|&&(inst, kind)| extension.covers(inst, kind))
        {
            let same = f.code.before(inst).resize(wide[&inst.operand(0)], inst.ty(), sign);
            f.code.replace(inst, same);
        }
        let mut narrow = Vec::new();
        for (&old, &new) in self.phis.iter().zip(&wide_phis) {
            let point = old.block().first_insertion_point().expect("the web has room");
            let value = f.code.before(point).resize(new.into(), old.ty(), sign);
            narrow.extend(value.as_inst());
            f.code.replace(old, value);
        }
        for unused in narrow {
            if !f.code.is_used(unused) {
                f.code.erase_salvaging(unused);
            }
        }
    }
}

impl<'f> Extension<'f> {
    /// Whether the wide value, or its low part, can stand for another extension of the same integer.
    fn covers(self, inst: Inst<'f>, other: Self) -> bool {
        (other.sign == self.sign || inst.flags().non_negative)
            && other.to.int_bits() <= self.to.int_bits()
    }

    /// Whether it becomes part of the instruction that gives a value.
    fn is_free(self, f: &Function<'f>, value: Value<'f>) -> bool {
        match value.kind() {
            Kind::Load(load) => load.is_simple(),
            Kind::Cast(_, CastKind::Extend(sign)) => sign == self.sign || sign == Sign::Unsigned,
            Kind::Binary(_) | Kind::Select(_) => {
                f.target.is_free_resize(value.ty(), self.to, self.sign)
            }
            _ => value.is_constant(),
        }
    }
}
