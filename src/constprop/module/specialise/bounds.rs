//! What a constant in the place of an argument might save. It is a quick look at the uses, which spares most
//! functions an estimate.

use rustc_hash::FxHashMap;

use super::Variant;
use super::savings::{self, MOST_DEPTH};
use passes_kit::analysis::calls::Callers;
use passes_kit::analysis::cost::TEST;
use passes_kit::ir::{Call, FunctionRef, Inst, Kind, Module, Use, Value};

/// The budget: how many uses of an argument, and of what is computed from it, are looked at.
const MOST_USES: usize = 64;

#[derive(Clone, Copy, Default)]
pub struct SavingBound {
    /// What is saved if each instruction runs once.
    pub saved: f64,
    /// The greatest share that goes of a loop, or of a function that hands the argument to itself.
    pub share: f64,
}

/// What a constant can do, besides deciding what is computed from it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ConstantKind {
    Other,
    /// It is so small that a loop which counts to it, or from it, is unrolled.
    Bound,
    /// It points to a constant.
    Contents,
}

pub struct SavingBounds<'a, 'm> {
    callers: &'a Callers<'m>,
    known: FxHashMap<(Value<'m>, ConstantKind), SavingBound>,
}

impl<'a, 'm> SavingBounds<'a, 'm> {
    pub fn new(callers: &'a Callers<'m>) -> Self {
        Self { callers, known: FxHashMap::default() }
    }

    /// A call's callee, with those of its constants that could matter. `constant` gives an operand's.
    pub fn variant(
        &mut self,
        module: &Module<'m>,
        call: Call<'m>,
        constant: impl Fn(Value<'m>) -> Option<Value<'m>>,
    ) -> Option<Variant<'m>> {
        let mut passed = (0..)
            .zip(call.arguments())
            .filter_map(|(number, it)| Some((number, constant(it).filter(|&it| is_useful(it))?)))
            .peekable();
        passed.peek()?;
        let function = call.callee().filter(|it| !it.is_declaration())?;
        let arguments = module.arguments(function);
        let matters = |&(number, constant): &(u32, Value<'m>)| {
            arguments
                .get(number as usize)
                .is_some_and(|&it| self.of(module, it, constant).saved > 0.0)
        };
        Some(Variant { function, constants: passed.filter(matters).collect() })
            .filter(|it| !it.constants.is_empty())
    }

    pub fn of(
        &mut self,
        module: &Module<'m>,
        argument: Value<'m>,
        constant: Value<'m>,
    ) -> SavingBound {
        let kind = match constant.as_int() {
            Some(bound) if (1..=savings::UNROLLED_TRIPS).contains(&bound) => ConstantKind::Bound,
            None if constant.points_to_constant() => ConstantKind::Contents,
            _ => ConstantKind::Other,
        };
        self.at_depth(module, argument, kind, 0)
    }

    fn at_depth(
        &mut self,
        module: &Module<'m>,
        argument: Value<'m>,
        kind: ConstantKind,
        depth: usize,
    ) -> SavingBound {
        if let Some(&known) = self.known.get(&(argument, kind)) {
            return known;
        }
        if depth > MOST_DEPTH {
            return SavingBound::default();
        }
        // A recursive call finds this.
        self.known.insert((argument, kind), SavingBound::default());
        let (function, number) = argument.as_argument().expect("it is an argument");
        if !self.callers.knows(function)
            || !function.has_exact_definition()
            || !function.takes_as_passed(number)
        {
            return SavingBound::default();
        }
        let (mut savers, mut share, mut is_recursive) = (Vec::new(), 0.0_f64, false);
        for at in uses_of_derived(module, argument, kind) {
            let saved = match at.user.kind() {
                Kind::Branch(_) => TEST,
                Kind::Call(call)
                    if let Some(passed) = call.callee().and_then(|it| {
                        module
                            .arguments(it)
                            .get(at.operand as usize)
                            .copied()
                            .filter(|_| !it.is_declaration())
                    }) =>
                {
                    is_recursive |= passed == argument;
                    let within = self.at_depth(module, passed, kind, depth + 1);
                    share = share.max(within.share);
                    within.saved
                }
                _ => savings::at_most(at),
            };
            savers.extend((saved > 0.0).then_some((at.user, saved)));
        }
        let saved = savers.iter().map(|it| it.1).sum();
        if is_recursive {
            share = share.max(saved / super::size_of(module, function) as f64);
        }
        let bound =
            SavingBound { saved, share: share.max(greatest_share(module, function, &savers)) };
        self.known.insert((argument, kind), bound);
        bound
    }
}

/// Over the loops, of what these instructions save in each against how many it holds.
fn greatest_share<'m>(
    module: &Module<'m>,
    function: FunctionRef<'m>,
    savers: &[(Inst<'m>, f64)],
) -> f64 {
    if savers.is_empty() {
        return 0.0;
    }
    let f = module.read(function);
    let (graph, loops, mut totals) =
        (f.flow.graph(), f.flow.loops(), FxHashMap::<_, (f64, f64)>::default());
    for &(inst, saved) in savers {
        loops
            .innermost(graph.id(inst.block()))
            .into_iter()
            .for_each(|it| totals.entry(it).or_default().0 += saved);
    }
    for id in graph.ids() {
        if let Some((_, size)) = loops.innermost(id).and_then(|it| totals.get_mut(&it)) {
            *size += graph.block(id).instructions().count() as f64;
        }
    }
    totals.into_values().map(|(saved, size)| saved / size).fold(0.0, f64::max)
}

/// The uses of an argument, and of the values that a constant in its place might decide or bound.
fn uses_of_derived<'m>(
    module: &Module<'m>,
    argument: Value<'m>,
    kind: ConstantKind,
) -> Vec<Use<'m>> {
    let (mut uses, mut derived, mut next) = (module.uses(argument), Vec::<Value<'m>>::new(), 0);
    while let Some(user) = uses.get(next).filter(|_| next < MOST_USES).map(|at| at.user) {
        next += 1;
        let is_decided = || {
            user.operands().all(|it| it.is_constant() || it.is_argument() || derived.contains(&it))
        };
        let is_derived = match user.kind() {
            Kind::Gep(_) | Kind::Load(_) => kind == ConstantKind::Contents && is_decided(),
            Kind::IntCompare(_) | Kind::Phi(_) if kind == ConstantKind::Bound => true,
            Kind::Binary(_) | Kind::Select(_) if user.ty().is_bool() => true,
            Kind::Binary(_) | Kind::Cast(..) | Kind::IntCompare(_) | Kind::Select(_) => {
                is_decided()
            }
            _ => false,
        };
        if is_derived && !derived.contains(&user.into()) {
            derived.push(user.into());
            uses.extend(module.uses(user));
        }
    }
    uses.truncate(MOST_USES);
    uses
}

/// A pointer helps only if it is a function, or what it points to is known.
fn is_useful(constant: Value<'_>) -> bool {
    let is_pointer =
        || constant.is_zero() || constant.as_function().is_some() || constant.points_to_constant();
    constant.is_int_constant()
        || constant.ty().is_pointer() && is_pointer() && !constant.is_thread_dependent()
}
