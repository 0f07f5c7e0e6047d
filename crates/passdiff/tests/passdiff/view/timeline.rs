//! The steps of a function through a whole pipeline.

use super::{OURS, open, page_of};
use crate::sandbox::Sandbox;

const OUR_STEPS: &str = ".step[data-side='0']";

#[test]
fn each_pass_that_changes_a_function_is_a_step_beside_its_built_in() {
    let (_sandbox, mut page) = page_of("threshold.c", &[]);
    page.find("shade");
    let steps = page.texts(&format!("{OUR_STEPS} span"));
    let position = |pass: &str| steps.iter().position(|it| it == pass).expect(pass);
    assert!(["my-sroa", "inline", "my-loop-split", "loop-vectorize"].map(position).is_sorted());
    assert_eq!(page.texts(".lanes:has(.plugins) .step span")[..2], ["sroa", "my-sroa"]);
    assert!(page.texts(".plugins span").iter().all(|it| it.starts_with("my-")));

    // Both start from the same code, so they stand side by side.
    page.click(OUR_STEPS, "my-sroa");
    let names = "[...content.querySelectorAll('h3')].map(it => it.firstChild.data).join()";
    assert_eq!(page.evaluate(names), "Before,sroa,my-sroa");
    assert!(
        page.texts(&format!("{OURS}.removed code"))
            .contains(&"%i = alloca i32, align 4".to_owned())
    );

    page.click(OUR_STEPS, "loop-vectorize");
    assert!(page.texts(&format!("{OURS}.added b")).iter().any(|it| it.starts_with("vector.body")));
    assert!(page.texts(".applied")[0].starts_with("loop-vectorize applied vectorized loop"));

    // The code has grown, and does less work.
    page.click(".end", "Result");
    let outcome = page.texts(".end:last-child small").remove(0);
    let (percent, growth) =
        outcome.strip_prefix("cost −").expect(&outcome).split_once("%, ").unwrap();
    assert!(percent.parse::<f64>().unwrap() >= 30.0 && growth.starts_with('+'), "{outcome}");

    page.find("twice");
    assert_eq!(page.texts(&format!("{OUR_STEPS}.deleted")).len(), 1);
    assert_eq!(page.texts(".end:last-child small"), ["deleted"]);
    assert!(page.texts(".note")[0].starts_with("The function is deleted"));
}

#[test]
fn a_mark_says_where_the_sides_first_differ() {
    let sandbox = Sandbox::new();
    let mut page = open(&sandbox, &sandbox.run("view ledger.c --plugin flawed.so").expect(0));
    page.find("balance");
    assert_eq!(page.texts(".lanes:has(+ .parting) .plugins span"), ["flawed"]);
    page.click(".parting", "The sides first differ here");
    assert_eq!(page.texts(".cell.changed code").len(), 2);
    assert_eq!(page.evaluate("compare.checked"), true);

    page.find("main");
    assert_eq!(page.texts(".parting"), [""; 0]);
}

#[test]
fn a_pass_that_only_brings_loops_into_form_has_not_changed_them() {
    let guarded = "define i32 @sum(i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %early = icmp ult i32 %i, %n
  br i1 %early, label %extra, label %latch
extra:
  call void @visit()
  br label %latch
latch:
  %next = add i32 %i, %n
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %count = phi i32 [ 0, %entry ], [ %next, %latch ]
  ret i32 %count
}
declare void @visit()
";
    let arguments = "sum.ll --pass loop-idiom --pass 'my-loop-split<force>'";
    let (_sandbox, mut page) = page_of(arguments, &[("sum.ll", guarded)]);
    assert_eq!(page.texts("#passes small"), ["0", "0"]);
    assert_eq!(page.texts("#content h3 small")[1], "loop form only");
    assert_eq!(page.texts(&format!("{OUR_STEPS}.loop-form span")), ["loop-simplify", "lcssa"]);
    page.click("#passes button", "my-loop-split");
    assert_eq!(page.texts(&format!("{OUR_STEPS}.loop-form span")), ["my-loop-split"]);
}

#[test]
fn a_change_belongs_to_the_pass_that_made_it() {
    let atomic =
        "define i32 @f(ptr %p) {\n  %v = atomicrmw or ptr %p, i32 -1 seq_cst\n  ret i32 %v\n}\n";
    let (_sandbox, mut page) = page_of("atomic.ll", &[("atomic.ll", atomic)]);
    page.click(OUR_STEPS, "instcombine");
    assert_eq!(page.texts(&format!("{OURS}.changed mark")), ["xchg"]);

    let coroutine = "#include <coroutine>
        struct Task { struct promise_type {
            Task get_return_object() { return {}; }
            std::suspend_always initial_suspend() { return {}; }
            std::suspend_always final_suspend() noexcept { return {}; }
            void return_void() {}
            void unhandled_exception() {}
        }; };
        void work();
        extern \"C\" Task task() { work(); co_return; }";
    let arguments = "task.cpp --cflags -std=c++20 --function task.resume";
    let (_sandbox, mut page) = page_of(arguments, &[("task.cpp", coroutine)]);
    page.find("task.resume");
    assert_eq!(page.texts(&format!("{OUR_STEPS}.created span")), ["coro-split"]);
}

#[test]
fn a_large_module_has_the_ir_of_each_step_on_request() {
    let sandbox = Sandbox::new();
    let body = "  call void @keep()\n".repeat(40_001);
    let large = format!("define void @large() {{\n  ret void\nnever:\n{body}  ret void\n}}\n");
    let small = "define i8 @\"a name\"(i8 %x) {\n  %y = mul i8 %x, 2\n  ret i8 %y\n}\ndeclare void @keep()\n";
    sandbox.write("long.ll", &(large + small));
    let arguments = "view long.ll --no-plugin";
    let mut page = open(&sandbox, &sandbox.run(arguments).expect(0).says("the module is large"));
    page.find("a name");
    assert!(page.texts(".cell code").contains(&"%y = shl i8 %x, 1".to_owned()));
    page.click(".step", "instcombine");
    let option = page.texts(".note code").remove(0);

    let mut page = open(&sandbox, &sandbox.run(&format!("{arguments} {option}")).expect(0));
    page.click(".step", "instcombine");
    assert_eq!(page.texts(".cell.changed code"), ["%y = mul i8 %x, 2", "%y = shl i8 %x, 1"]);
}
