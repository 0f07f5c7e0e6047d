//! Module passes.

use super::*;

const CALLS: &str = r#"
@table = constant ptr @taken
@count = external global i64

define internal i32 @twice(i32 noundef %x) noinline "probe-stack"="inline-asm" {
  %sum = add i32 %x, %x
  ret i32 %sum
}
define linkonce_odr void @taken() {
  ret void
}
define i32 @main() {
  %four = call i32 @twice(i32 2)
  %eight = call i32 @twice(i32 %four)
  ret i32 %eight
}
declare void @llvm.trap()
"#;

fn function<'m>(module: &Module<'m>, name: &str) -> FunctionRef<'m> {
    module.global(name).and_then(|global| global.as_function()).unwrap()
}

#[test]
fn it_reads_globals_call_sites_and_attributes() {
    edit_module(CALLS, |module| {
        let [twice, taken, main] = module.functions()[..] else { panic!("not three functions") };
        let [table, count] = module.variables()[..] else { panic!("not two variables") };
        assert_eq!((table.initializer(), count.initializer()), (Some(taken.into()), None));
        assert_eq!([twice.linkage(), taken.linkage()], [Linkage::Internal, Linkage::LinkOnceOdr]);
        assert!(twice.has_exact_definition() && !taken.has_exact_definition());
        assert!(module.is_address_taken(taken) && !module.is_address_taken(twice));

        let sites = module.call_sites(twice);
        assert!(sites.len() == 2 && sites.iter().all(|call| call.block().function() == main));
        assert_eq!(module.uses(module.arguments(twice)[0]).len(), 2);
        assert!(sites[0].has_attribute(AttributeSite::Parameter(0), "noundef"));
        assert!(twice.has_attribute(AttributeSite::Function, r#""probe-stack""#));
        assert!(!twice.has_attribute(AttributeSite::Result, "noundef"));
    });
}

#[test]
fn a_clone_is_specialised_and_called() {
    let text = edit_module(CALLS, |module| {
        let twice = function(module, "twice");
        let clone = module.clone_function(twice, "twice.2");
        module.remove_attribute(clone, AttributeSite::Function, "noinline");
        module.add_attribute(clone, AttributeSite::Function, "nounwind");
        module.set_linkage(clone, Linkage::Private);
        module.edit(clone, |f| {
            let argument = f.arguments()[0];
            let uses: Vec<_> = f.code.uses(argument).collect();
            uses.into_iter().for_each(|at| f.code.set_operand(at, argument.ty().constant(2)));
        });
        let is_constant = |call: &Call<'_>| call.arguments().all(Value::is_constant);
        let call = module.call_sites(twice).into_iter().find(is_constant).unwrap();
        module.edit(call.block().function(), |f| {
            let (user, clone) = (f.import(call).into(), f.import(clone));
            f.code.set_operand(Use { user, operand: 1 }, clone.into());
        });
    });
    assert!(text.contains("%four = call i32 @twice.2(i32 2)"), "{text}");
    assert!(text.contains("private i32 @twice.2") && text.contains("add i32 2, 2"), "{text}");
    assert!(text.contains(r#"{ nounwind "probe-stack"="inline-asm" }"#), "{text}");
}

#[test]
fn a_constructor_is_made_from_nothing() {
    let text = edit_module(CALLS, |module| {
        let layout = module.layout;
        let greeting = module.add_constant("count", layout.constant_bytes(b"hello\0"));
        let puts =
            module.declare("puts", &Signature::new(layout.int(32), &[layout.pointer()])).unwrap();
        let greet = module.add_function("greet", &Signature::new(layout.void(), &[]));
        module.edit(greet, |f| {
            let (entry, puts, greeting) = (f.flow.entry(), f.import(puts), f.import(greeting));
            f.code.before(entry.terminator()).call(puts, &[greeting.into()]);
            f.set_return(entry, None);
        });
        module.add_constructor(greet, 7);
    });
    assert!(text.contains("call i32 @puts(ptr @count.1)\n  ret void"), "{text}");
    assert!(text.contains("@llvm.global_ctors") && text.contains("i32 7, ptr @greet"), "{text}");
}

#[test]
#[should_panic = "an erased instruction was used"]
fn a_handle_of_the_module_outlasts_its_instruction() {
    edit_module(CALLS, |module| {
        let call = module.call_sites(function(module, "twice"))[0];
        module.edit(call.block().function(), |f| f.code.erase(f.import(call)));
        call.callee();
    });
}

#[test]
#[should_panic = "%x does not belong to @main"]
fn another_functions_value_is_not_imported() {
    edit_module(CALLS, |module| {
        let foreign = module.arguments(function(module, "twice"))[0];
        module.edit(function(module, "main"), |f| _ = f.import(foreign));
    });
}

#[test]
#[should_panic = "LLVM has no attribute no-inline"]
fn a_mistyped_attribute_is_named() {
    edit_module(CALLS, |module| {
        _ = function(module, "main").has_attribute(AttributeSite::Function, "no-inline")
    });
}

#[test]
#[should_panic = "in @twice: the IR is invalid"]
fn verification_names_the_function() {
    edit_module(CALLS, |module| {
        module.edit(function(module, "twice"), |f| {
            let sum = f.inst("sum");
            f.code.set_operand(Use { user: sum, operand: 0 }, sum.into());
        });
    });
}

#[test]
fn a_parameter_is_marked_as_not_captured() {
    let text = edit_module("declare void @f(ptr)", |module| {
        module.add_attribute(function(module, "f"), AttributeSite::Parameter(0), "captures(none)");
    });
    assert!(text.contains("(ptr captures(none))") || text.contains("(ptr nocapture)"), "{text}");
}

#[test]
fn a_local_function_is_not_taken_for_a_librarys() {
    edit_module(CALLS, |module| {
        let [twice, main] = ["twice", "main"].map(|name| function(module, name));
        assert_eq!(module.declare("twice", &twice.signature()), None);
        assert_eq!(module.declare("main", &main.signature()), Some(main));
    });
}

#[test]
fn a_function_comes_by_no_defined_function_that_it_does_not_use() {
    edit_module(CALLS, |module| {
        let [twice, taken] = ["twice", "taken"].map(|name| function(module, name).downgrade());
        module.edit(function(module, "main"), |f| {
            assert_eq!(f.declare("taken", &Signature::new(f.layout.void(), &[])), None);
            assert!(twice.upgrade(f).is_some() && taken.upgrade(f).is_none());
        });
    });
}

#[test]
fn what_is_known_by_more_than_its_calls_is_not_cloned() {
    let ir = "
@labels = constant ptr blockaddress(@goto, %label)
define void @goto(ptr %to) {
  indirectbr ptr %to, [label %label]
label:
  ret void
}
define void @coroutine() presplitcoroutine {
  call void @plain()
  ret void
}
define void @barrier() {
  call void @plain() noduplicate
  ret void
}
define void @frame() {
  %local = alloca i8
  call void (...) @llvm.localescape(ptr %local)
  ret void
}
define void @plain() {
  ret void
}
declare void @llvm.localescape(...)";
    edit_module(ir, |module| {
        let clonable = module.functions().into_iter().filter(|&it| module.can_clone(it));
        assert_eq!(Vec::from_iter(clonable), [function(module, "plain")]);
    });
}

#[test]
fn new_attributes_reach_the_target() {
    let ir = "declare double @sin(double)\n\
              define double @g() {\n%zero = call double @sin(double 0.0)\nret double %zero\n}";
    edit_module(ir, |module| {
        let g = function(module, "g");
        let folds = |module: &mut Module<'_>| {
            module.edit(function(module, "g"), |f| {
                let call = f.inst("zero");
                f.target.fold(call, &Vec::from_iter(call.operands())).is_some()
            })
        };
        assert!(folds(module));
        module.add_attribute(g, AttributeSite::Function, r#""no-builtins""#);
        assert!(!folds(module));
    });
}

#[test]
fn alias_analysis_learns_that_a_global_has_escaped() {
    let ir = "
@g = internal global i32 0
define void @f(ptr %slot) {
  %p = load ptr, ptr %slot
  %a = load i32, ptr %p
  %b = load i32, ptr @g
  ret void
}";
    edit_module(ir, |module| {
        module.edit(function(module, "f"), |f| {
            let [p, a, b] = ["p", "a", "b"].map(|name| f.inst(name).as_access().unwrap());
            f.code.before(p).store(b.pointer(), p.address());
            assert_eq!(f.code.aliases().aliasing(a.location(), b.location()), Aliasing::May);
        });
    });
}

#[test]
fn a_new_linkage_outdates_analyses_through_constant_expressions() {
    struct Seen(Linkage);
    impl FunctionAnalysis for Seen {
        const NAME: &'static str = "seen";
        fn compute(f: &Function<'_>) -> Self {
            Self(f.inst("v").operand(0).underlying_object().as_global().unwrap().linkage())
        }
        fn describe(&self, _: &Function<'_>) -> String {
            format!("{:?}", self.0)
        }
    }
    let ir = "@g = global i64 0\n\
              define i8 @f() {\n%v = load i8, ptr getelementptr (i8, ptr @g, i64 4)\nret i8 %v\n}";
    edit_module(ir, |module| {
        let f = function(module, "f");
        assert_eq!(module.edit(f, |f| f.analysis::<Seen>().0), Linkage::External);
        module.set_linkage(module.global("g").unwrap(), Linkage::Weak);
        assert_eq!(module.edit(f, |f| f.analysis::<Seen>().0), Linkage::Weak);
    });
}

#[test]
fn readings_share_the_modules_handles() {
    edit_module(CALLS, |module| {
        let (twice, main) = (function(module, "twice"), function(module, "main"));
        let (callee, caller) = (module.read(twice), module.read(main));
        assert_eq!(callee.arguments()[0].as_argument(), Some((twice, 0)));
        assert_eq!(caller.flow.frequency(module.call_sites(twice)[0].block()), 1.0);
    });
}

#[test]
#[should_panic = "is in another function"]
fn a_reading_refuses_another_functions_code() {
    edit_module(CALLS, |module| {
        let (twice, main) = (function(module, "twice"), function(module, "main"));
        module.read(twice).flow.frequency(module.blocks(main)[0]);
    });
}
