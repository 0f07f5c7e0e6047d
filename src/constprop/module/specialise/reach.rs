//! Which arguments could make a function cheaper, were they constants. It is a quick look, which spares most
//! functions an estimate.

use rustc_hash::FxHashMap;

use crate::constprop::module::cells::is_copied;
use passes_kit::analysis::calls::Callers;
use passes_kit::ir::{BinaryOp, Inst, Kind, Module, Use, Value};

/// The budget: how many uses of an argument, and of what is computed from it, are looked at.
const MOST_USES: usize = 96;
/// The budget: through how many calls an argument is followed.
pub const MOST_DEPTH: usize = 3;

/// Where a constant would save work.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Nowhere,
    /// In code that runs once in a call.
    Once,
    /// In a loop, or in each level of a recursion.
    Repeatedly,
}

pub struct Reaches<'a, 'm> {
    callers: &'a Callers<'m>,
    known: FxHashMap<Value<'m>, Reach>,
}

impl<'a, 'm> Reaches<'a, 'm> {
    pub fn new(callers: &'a Callers<'m>) -> Self {
        Self { callers, known: FxHashMap::default() }
    }

    pub fn of(&mut self, module: &Module<'m>, argument: Value<'m>) -> Reach {
        self.at_depth(module, argument, 0)
    }

    fn at_depth(&mut self, module: &Module<'m>, argument: Value<'m>, depth: usize) -> Reach {
        if let Some(&known) = self.known.get(&argument) {
            return known;
        }
        let (function, number) = argument.as_argument().expect("it is an argument");
        let is_open = self.callers.knows(function) && function.has_exact_definition();
        if depth > MOST_DEPTH
            || !is_open
            || argument.ty().is_pointer() && is_copied(function, number)
        {
            return Reach::Nowhere;
        }
        self.known.insert(argument, Reach::Nowhere);
        let (mut savings, mut is_recursive) = (Vec::new(), false);
        for at in uses_of_derived(module, argument) {
            let passed = match at.user.kind() {
                Kind::Call(call)
                    if let Some(callee) = call.callee().filter(|it| !it.is_declaration()) =>
                {
                    module.arguments(callee).get(at.operand as usize).copied()
                }
                _ => None,
            };
            is_recursive |= passed == Some(argument);
            let reach = match passed {
                Some(passed) => self.at_depth(module, passed, depth + 1),
                None if would_save(at) => Reach::Once,
                None => Reach::Nowhere,
            };
            savings.extend((reach > Reach::Nowhere).then_some((at.user, reach)));
        }
        let repeats = || {
            let f = module.read(function);
            let is_in_loop = |inst: Inst<'m>| {
                f.flow.loops().innermost(f.flow.graph().id(inst.block())).is_some()
            };
            savings.iter().any(|&(inst, reach)| reach == Reach::Repeatedly || is_in_loop(inst))
        };
        let reach = match savings.is_empty() {
            true => Reach::Nowhere,
            false if is_recursive || repeats() => Reach::Repeatedly,
            false => Reach::Once,
        };
        self.known.insert(argument, reach);
        reach
    }
}

/// The uses of a value, and of those that a constant in its place might decide or bound.
fn uses_of_derived<'m>(module: &Module<'m>, argument: Value<'m>) -> Vec<Use<'m>> {
    let (mut uses, mut seen, mut next) = (module.uses(argument), Vec::new(), 0);
    while let Some(user) = uses.get(next).filter(|_| next < MOST_USES).map(|at| at.user) {
        let is_derived = match user.kind() {
            Kind::Gep(_) => uses[next].operand == 0,
            Kind::Binary(_)
            | Kind::Cast(..)
            | Kind::IntCompare(_)
            | Kind::Load(_)
            | Kind::Select(_) => true,
            Kind::Phi(phi) => phi.ty().is_int(),
            _ => false,
        };
        next += 1;
        if is_derived && !seen.contains(&user) {
            seen.push(user);
            uses.extend(module.uses(user));
        }
    }
    uses.truncate(MOST_USES);
    uses
}

fn would_save(at: Use<'_>) -> bool {
    match at.user.kind() {
        Kind::Branch(_) => true,
        Kind::Binary(BinaryOp::Divide(_) | BinaryOp::Remainder(_)) => at.operand == 1,
        Kind::Call(call) if call.as_mem_copy().is_some() || call.as_mem_set().is_some() => {
            at.operand == 2
        }
        Kind::Call(call) => at.operand + 1 == call.operand_count(),
        _ => false,
    }
}
