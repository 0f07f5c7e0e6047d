//! The calls within a module's scope.

use passes_ir::*;

use crate::Trial;
use crate::function::{self, steps};
use crate::picker::{Picker, Seen};

type Step = for<'m> fn(&mut Module<'m>, &mut Picker<'_, 'm>) -> Option<()>;

pub fn run(module: &mut Module<'_>, trial: &mut Trial<'_>) {
    let (mut seen, layout) = (Seen::default(), module.layout);
    let first = module.functions().into_iter().find(|it| !it.is_declaration()).unwrap();
    seen.add(module.blocks(first).into_iter(), &[]);
    for _ in 0..trial.dice.one_of([2, 4, 12]) {
        let function = trial.dice.among(&module.functions()).unwrap();
        seen.add(module.blocks(function).into_iter(), &module.arguments(function));
        if trial.dice.below(3) == 0 {
            let function = trial.dice.one_of([function, first]);
            trial.call("edit", |trial| {
                module.edit(function, |f| function::scope(f, trial));
                Some(())
            });
        }
        let (name, step) = trial.dice.among(STEPS).unwrap();
        trial.call(name, |trial| {
            step(module, &mut Picker { dice: &mut trial.dice, seen: &seen, layout })
        });
    }
}

fn any_function<'m>(module: &Module<'m>, p: &mut Picker<'_, 'm>) -> Option<FunctionRef<'m>> {
    let callee = p.dice.flip().then(|| p.call()?.callee()).flatten();
    callee.or(p.dice.among(&module.functions()))
}

fn attribute(p: &mut Picker<'_, '_>) -> (AttributeSite, &'static str) {
    use AttributeSite::*;
    let names = [
        "nounwind",
        "noalias",
        "noreturn",
        "optnone",
        "align",
        "byval",
        "memory",
        "bogus",
        r#""a"="b""#,
    ];
    let number = p.dice.number() as u32;
    (p.dice.one_of([Function, Result, Parameter(number)]), p.dice.one_of(names))
}

const STEPS: &[(&str, Step)] = steps! { m, p;
    module_uses => m.uses(p.value());
    call_sites => {
        let function = any_function(m, p)?;
        (m.is_address_taken(function), function.signature(), m.call_sites(function))
    };
    ask_of_variable => {
        let variable = p.dice.among(&m.variables())?;
        (variable.linkage(), variable.initializer(), variable.address(), variable.has_exact_definition())
    };
    ask_across_functions => {
        let (load, inst) = (p.access()?.as_load()?, p.inst());
        (load.is_dereferenceable(p.address().pointer, 0, inst), load.has_same_annotations(inst))
    };
    module_weak => (p.value().downgrade().upgrade(m), p.block().downgrade().upgrade(m));
    import => {
        let (inst, value) = (p.inst(), p.value());
        m.edit(inst.block().function(), |f| {
            let (inst, value) = (f.import(inst), f.import(value));
            f.code.before(inst).freeze(value);
        })
    };
    declare => m.declare(p.name(), &p.signature());
    add_function => m.add_function(p.name(), &p.signature());
    clone_function => m.clone_function(any_function(m, p)?, p.name());
    add_variable => m.add_variable(p.name(), p.value());
    add_constant => m.add_constant(p.name(), p.layout.constant_bytes(p.name().as_bytes()));
    add_structors => {
        let function = any_function(m, p)?;
        (m.add_constructor(function, 1), m.add_destructor(function, 1), m.add_constructor(function, 2))
    };
    set_linkage => {
        use Linkage::*;
        let linkage = p.dice.one_of([External, Internal, Weak, AvailableExternally, Appending, ExternWeak]);
        m.set_linkage(p.value().as_global().or(any_function(m, p).map(Global::from))?, linkage)
    };
    add_attribute => {
        let (site, name) = attribute(p);
        m.add_attribute(any_function(m, p)?, site, name)
    };
    remove_attribute => {
        let (site, name) = attribute(p);
        m.remove_attribute(any_function(m, p)?, site, name)
    };
};
