//! A plugin's own analyses, and the weak handles in their results.

use std::cell::Cell;

use super::*;

thread_local! {
    static RUNS: Cell<u32> = const { Cell::new(0) };
}

/// The instructions of a function, and the number of the run that found them.
struct Listing<const OF_FLOW: bool>(Vec<WeakValue>, u32);

impl<const OF_FLOW: bool> FunctionAnalysis for Listing<OF_FLOW> {
    const NAME: &str = "listing";
    const READS_ONLY_CONTROL_FLOW: bool = OF_FLOW;

    fn compute(f: &Function<'_>) -> Self {
        let all = f.flow.blocks().flat_map(Block::instructions);
        Self(all.map(|inst| inst.downgrade()).collect(), RUNS.replace(RUNS.get() + 1))
    }

    fn describe(&self, _: &Function<'_>) -> String {
        String::new()
    }
}

#[test]
fn a_result_lasts_until_an_edit_that_matters_to_it() {
    let runs =
        |f: &Function<'_>| [f.analysis::<Listing<false>>().1, f.analysis::<Listing<true>>().1];
    run(DIAMOND, |subject| {
        assert_eq!(subject.edit(|f| runs(f)), [0, 1]);
        subject.edit(|f| {
            assert_eq!(runs(f), [0, 1]);
            f.code.erase(f.inst("sum"));
            assert_eq!(runs(f), [2, 1]);
            f.erase_unreachable_blocks();
            assert_eq!(runs(f), [3, 4]);
        });
    });
}

#[test]
fn a_module_pass_outdates_only_the_functions_that_it_changes() {
    edit_module("define void @f() { ret void }\ndefine void @g() { ret void }", |module| {
        let [f, g] = module.functions()[..] else { panic!("not two functions") };
        let runs = |module: &mut Module<'_>| {
            let each = module.functions().into_iter();
            each.map(|it| module.edit(it, |f| f.analysis::<Listing<false>>().1)).collect::<Vec<_>>()
        };
        assert_eq!(runs(module), [0, 1]);
        module.edit(g, |g| g.set_unreachable(g.flow.entry()));
        assert_eq!(runs(module), [0, 2]);
        module.add_attribute(f, AttributeSite::Function, "nounwind");
        assert_eq!(runs(module), [3, 2]);
    });
}

#[test]
fn a_weak_handle_gives_nothing_that_is_erased_or_freed() {
    run(DIAMOND, |subject| {
        let (sum, square, orphan) = subject.edit(|f| {
            let weak = (
                f.inst("sum").downgrade(),
                f.inst("square").downgrade(),
                f.block("orphan").downgrade(),
            );
            f.code.erase(f.inst("sum"));
            f.erase_unreachable_blocks();
            assert_eq!((weak.0.upgrade(f), weak.2.upgrade(f)), (None, None));
            weak
        });
        subject.edit(|f| {
            assert_eq!((sum.upgrade(f), orphan.upgrade(f)), (None, None));
            assert_eq!(square.upgrade(f), Some(f.inst("square").into()));
            assert!(f.analysis::<Listing<false>>().0.contains(&square));
        });
    });
}

struct Circular;

impl ModuleAnalysis for Circular {
    const NAME: &str = "circular";

    fn compute(module: &Module<'_>) -> Self {
        module.analysis::<Self>();
        Self
    }

    fn describe(&self, _: &Module<'_>) -> String {
        String::new()
    }
}

#[test]
#[should_panic = "the analysis circular depends on itself"]
fn an_analysis_cannot_ask_for_itself() {
    edit_module(DIAMOND, |module| _ = module.analysis::<Circular>());
}
