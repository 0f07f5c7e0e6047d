//! Who calls each function of a module.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use passes_ir::{AttributeSite, Call, Function, FunctionRef, Module, Reading};

/// Whether a pass over the module may read and change a function's body. It may not if that is `optnone`, or
/// `naked` and so takes its arguments and returns in assembly.
pub fn is_optimisable(function: FunctionRef<'_>) -> bool {
    let has = |name| function.has_attribute(AttributeSite::Function, name);
    !function.is_declaration() && !has("optnone") && !has("naked")
}

/// The direct calls of a module's [optimisable](is_optimisable) functions, as they were when it was made.
pub struct Callers<'m> {
    /// In the module's order.
    functions: Vec<FunctionRef<'m>>,
    calls: FxHashMap<FunctionRef<'m>, Calls<'m>>,
}

struct Calls<'m> {
    sites: Vec<Call<'m>>,
    are_all: bool,
}

impl<'m> Callers<'m> {
    /// Reads the uses of each function.
    pub fn of(module: &Module<'m>) -> Self {
        let functions: Vec<_> =
            module.functions().into_iter().filter(|&it| is_optimisable(it)).collect();
        let optimisable: FxHashSet<_> = functions.iter().copied().collect();
        let calls = |function: FunctionRef<'m>| {
            let mut sites = module.call_sites(function);
            let count = sites.len();
            sites.retain(|call| optimisable.contains(&call.block().function()));
            let is_local = function.linkage().is_local();
            Calls {
                are_all: is_local && sites.len() == count && !module.is_address_taken(function),
                sites,
            }
        };
        Self { calls: functions.iter().map(|&it| (it, calls(it))).collect(), functions }
    }

    /// The optimisable functions, in the module's order.
    pub fn functions(&self) -> &[FunctionRef<'m>] {
        &self.functions
    }

    /// Whether a function is one of the optimisable ones.
    pub fn knows(&self, function: FunctionRef<'m>) -> bool {
        self.calls.contains_key(&function)
    }

    /// The calls of a function from optimisable ones.
    pub fn sites(&self, function: FunctionRef<'m>) -> &[Call<'m>] {
        self.calls.get(&function).map_or(&[], |it| &it.sites)
    }

    /// The same, if nothing else can call it.
    pub fn all_sites(&self, function: FunctionRef<'m>) -> Option<&[Call<'m>]> {
        self.calls.get(&function).filter(|it| it.are_all).map(|it| &it.sites[..])
    }

    /// The optimisable functions. Each comes after its callers, except round a cycle.
    pub fn top_down(&self) -> Vec<FunctionRef<'m>> {
        let (mut order, mut seen) =
            (Vec::with_capacity(self.functions.len()), FxHashSet::default());
        for &root in &self.functions {
            let mut stack =
                Vec::from_iter(seen.insert(root).then(|| (root, self.sites(root).iter())));
            while let Some((function, sites)) = stack.last_mut() {
                match sites.map(|call| call.block().function()).find(|&caller| seen.insert(caller))
                {
                    Some(caller) => stack.push((caller, self.sites(caller).iter())),
                    None => {
                        order.push(*function);
                        stack.pop();
                    }
                }
            }
        }
        order
    }
}

/// A module's optimisable functions, each of which is [read](Module::read) when it is first asked for. So its analyses
/// are made only once.
pub struct Readings<'r, 'm> {
    module: &'r Module<'m>,
    readings: FxHashMap<FunctionRef<'m>, OnceCell<Box<Reading<'r, 'm>>>>,
}

impl<'r, 'm> Readings<'r, 'm> {
    /// It reads nothing yet.
    pub fn new(module: &'r Module<'m>, callers: &Callers<'m>) -> Self {
        Self {
            module,
            readings: callers.functions.iter().map(|&it| (it, OnceCell::new())).collect(),
        }
    }

    /// # Panics
    /// Unless the callers [know](Callers::knows) the function.
    pub fn of(&self, function: FunctionRef<'m>) -> &Function<'m> {
        self.readings[&function].get_or_init(|| Box::new(self.module.read(function)))
    }
}
