//! Handles, edits and analyses within one function.

use super::*;

fn branch_of<'f>(f: &Function<'f>, block: &str) -> Branch<'f> {
    let Kind::Branch(branch) = f.block(block).terminator().kind() else { panic!("no branch") };
    branch
}

#[test]
fn erasing_gives_poison_to_what_is_left() {
    let text = edit(DIAMOND, |f| {
        let sum = f.inst("sum");
        f.code.erase(sum);
        assert!(sum.is_erased());
        assert_eq!(f.code.erased(), [sum]);
    });
    assert!(text.contains("%square = mul i32 poison, poison"), "{text}");
}

#[test]
#[should_panic = "an erased instruction was used"]
fn an_erased_instruction_refuses_queries() {
    edit(DIAMOND, |f| {
        let sum = f.inst("sum");
        f.code.erase(sum);
        sum.ty();
    });
}

#[test]
#[should_panic = "an erased instruction was used"]
fn an_erased_instruction_cannot_become_an_operand() {
    edit(DIAMOND, |f| {
        let (sum, square) = (f.inst("sum"), f.inst("square"));
        f.code.erase(sum);
        f.code.replace(square, sum);
    });
}

#[test]
#[should_panic = "an erased instruction was used"]
fn the_instructions_of_an_erased_block_are_erased() {
    edit(DIAMOND, |f| {
        let lost = f.inst("lost");
        f.erase_unreachable_blocks();
        lost.block();
    });
}

#[test]
#[should_panic = "an erased block was used"]
fn an_erased_block_refuses_queries() {
    edit(DIAMOND, |f| {
        let orphan = f.block("orphan");
        f.erase_unreachable_blocks();
        orphan.terminator();
    });
}

#[test]
#[should_panic = "cannot replace a i32"]
fn a_replacement_must_have_the_type() {
    edit(DIAMOND, |f| f.code.replace(f.inst("sum"), f.layout.int(8).zero()));
}

#[test]
#[should_panic = "would change the control flow"]
fn a_terminator_is_no_ordinary_instruction() {
    edit(DIAMOND, |f| f.code.erase(f.block("left").terminator()));
}

#[test]
fn operands_may_be_metadata_tokens_or_labels() {
    let ir = r#"
        define double @f(double %x) strictfp convergent {
          %token = call token @llvm.experimental.convergence.entry()
          %sum = call double @llvm.experimental.constrained.fadd.f64(double %x, double %x,
              metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
          br label %exit
        exit:
          ret double %sum
        }"#;
    edit(ir, |f| {
        let is_opaque = |value: &Value<'_>| value.ty().shape() == Shape::Other;
        assert_eq!(f.inst("sum").operands().filter(is_opaque).count(), 2);
        assert_eq!(f.flow.entry().terminator().operands().filter(is_opaque).count(), 1);
        assert!(is_opaque(&f.inst("token")));
    });
}

#[test]
fn a_long_use_list_is_read_whole() {
    let users: String = (0..100).map(|n| format!("%u{n} = add i8 %v, {n}\n")).collect();
    edit(&format!("define void @f(i8 %x) {{\n%v = add i8 %x, 1\n{users}ret void\n}}"), |f| {
        assert_eq!(f.code.uses(f.inst("v")).count(), 100);
        assert_eq!(f.code.only_user(f.inst("v")), None);
    });
}

#[test]
fn the_graph_and_the_tree_know_unreachable_blocks() {
    edit(DIAMOND, |f| {
        let (graph, tree) = (f.flow.graph(), f.flow.dominators());
        let [left, orphan, join] = ["left", "orphan", "join"].map(|name| graph.id(f.block(name)));
        assert_eq!(graph.predecessors(join).len(), 3);
        assert_eq!(graph.unreachable(), [orphan]);
        assert_eq!(graph.post_order().first(), Some(&join));
        assert_eq!(tree.idom(join), Some(BlockId::ENTRY));
        assert!(tree.dominates(BlockId::ENTRY, left) && !tree.dominates(left, join));
        assert!(!tree.dominates(BlockId::ENTRY, orphan) && !tree.dominates(orphan, orphan));
    });
}

#[test]
fn the_tree_follows_edits_of_the_flow() {
    let text = edit(DIAMOND, |f| {
        f.flow.dominators();
        let condition = branch_of(f, "entry").operand(0);
        f.set_jump(f.block("entry"), f.block("right"));
        assert_eq!(f.erase_unreachable_blocks(), 2);
        let [then, _] = f.make_diamond(f.inst("square"), condition, None);

        assert!(f.flow.dominates(f.block("right").terminator(), f.inst("merged")));
        assert!(f.flow.dominates(f.inst("square"), f.inst("merged")));
        assert!(!f.flow.dominates(then, f.inst("square")));
    });
    assert!(text.contains("%merged = phi i32 [ %square, %right ]\n"), "{text}");
}

#[test]
fn a_block_keeps_its_id_through_edits_of_the_flow() {
    edit(DIAMOND, |f| {
        let join = f.flow.graph().id(f.block("join"));
        f.erase_unreachable_blocks();
        f.make_diamond(f.inst("square"), branch_of(f, "entry").operand(0), None);
        assert_eq!(f.flow.graph().block(join), f.block("join"));
        assert_eq!(f.flow.graph().ids().len(), 7);
    });
}

#[test]
#[should_panic = "nothing can come before %merged = phi"]
fn nothing_is_built_before_a_phi() {
    edit(DIAMOND, |f| _ = f.code.before(f.inst("merged")));
}

#[test]
fn edits_record_the_most_that_they_change() {
    let change_of = |scope: for<'f> fn(&mut Function<'f>)| {
        let mut change = None;
        run(DIAMOND, |subject| {
            subject.edit(scope);
            subject.edit(|_| ());
            change = Some(subject.journal.change());
        });
        change.unwrap()
    };
    assert_eq!(change_of(|f| _ = f.flow.dominators()), Change::Nothing);
    assert_eq!(change_of(|f| _ = f.code.before(f.inst("sum"))), Change::Nothing);
    assert_eq!(change_of(|f| f.code.erase(f.inst("lost"))), Change::Instructions);
    assert_eq!(change_of(|f| _ = f.erase_unreachable_blocks()), Change::ControlFlow);
}

#[test]
fn verification_catches_a_false_claim() {
    let verdict = |claim| {
        let pass = |subject: &mut Subject| {
            subject.edit(|f| f.erase_unreachable_blocks());
            subject.edit(|f| f.code.erase(f.inst("square")));
            subject.journal = Journal::default();
            subject.journal.record(claim);
        };
        fault_of(DIAMOND, pass).map_or(Ok(()), Err)
    };
    assert!(verdict(Change::Nothing).unwrap_err().contains("all analyses were kept"));
    assert!(verdict(Change::Instructions).unwrap_err().contains("the control flow changed"));
    assert_eq!(verdict(Change::ControlFlow), Ok(()));
}

#[test]
fn the_layout_tells_bits_size_and_stride_apart() {
    let ir = r#"
        target datalayout = "E-p:32:32-f80:128"
        define void @f() {
          %local = alloca { i1, x86_fp80 }, i32 2
          ret void
        }"#;
    edit(ir, |f| {
        let Kind::Alloca(local) = f.inst("local").kind() else { panic!("no alloca") };
        let (layout, pair) = (f.layout, local.allocated_type());
        let measures = |ty| (layout.bits(ty), layout.store_size(ty), layout.alloc_size(ty));
        assert_eq!(measures(pair.member(0)), (1, 1, 1));
        assert_eq!(measures(pair.member(1)), (80, 10, 16));
        assert_eq!((layout.member_offset(pair, 1), layout.member_at(pair, 15)), (16, Some(0)));
        assert_eq!((local.size(), layout.index_bits(local.ty())), (Some(64), 32));
        assert!(layout.is_big_endian());
    });
}

const CRITICAL: &str = "
define i32 @f(i1 %c, ptr %p) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %loop, label %done
loop:
  %seen = load i32, ptr %p
  store i32 2, ptr %p
  br i1 %c, label %loop, label %done
done:
  %last = load i32, ptr %p
  ret i32 %last
}";

#[test]
fn a_split_and_a_copy_keep_the_loops_and_memory_ssa() {
    let text = edit(CRITICAL, |f| {
        let (entry, header, seen) = (f.block("entry"), f.block("loop"), f.inst("seen"));
        f.code.keep_memory_ssa();
        let latch = f.split_edge(header, header);
        let preheader = f.split_edge(entry, header);
        f.code.add_copy(seen, &[seen.operand(0)], preheader.terminator());
        let loop_of = |block| f.flow.loops().innermost(f.flow.graph().id(block));
        assert_eq!((loop_of(latch), loop_of(preheader)), (Some(f.flow.graph().id(header)), None));
    });
    assert_eq!(text.matches("load i32").count(), 3, "{text}");
}

#[test]
fn removing_an_edge_makes_the_loops_anew() {
    edit(CRITICAL, |f| {
        let (header, done) = (f.block("loop"), f.block("done"));
        assert!(f.flow.loops().exist());
        f.code.keep_memory_ssa();
        f.set_jump(header, done);
        assert!(!f.flow.loops().exist());
    });
}

#[test]
fn post_dominators_follow_edits() {
    edit(DIAMOND, |f| {
        let [entry, left, join] =
            ["entry", "left", "join"].map(|it| f.flow.graph().id(f.block(it)));
        let tree = f.flow.post_dominators();
        assert_eq!((tree.idom(entry), tree.idom(join)), (Some(join), None));
        assert!(tree.post_dominates(join, left) && !tree.post_dominates(left, entry));
        f.set_unreachable(f.block("left"));
        assert!(!f.flow.post_dominators().post_dominates(join, entry));
    });
}

#[test]
fn one_edge_of_several_is_redirected() {
    let ir = "
        define i8 @f(i8 %x) {
        entry:
          switch i8 %x, label %one [ i8 1, label %one  i8 2, label %two ]
        one:
          %a = phi i8 [ 1, %entry ], [ 1, %entry ]
          ret i8 %a
        two:
          %b = phi i8 [ 2, %entry ]
          ret i8 %b
        }";
    let text = edit(ir, |f| f.redirect_edge(f.block("entry"), 1, f.block("two")));
    assert!(text.contains("%a = phi i8 [ 1, %entry ]\n"), "{text}");
    assert!(text.contains("%b = phi i8 [ 2, %entry ], [ 2, %entry ]\n"), "{text}");
}

#[test]
fn a_constant_operand_is_set_unless_it_is_structure() {
    let ir = "
        define ptr @f(ptr %p, i32 %i) {
          %field = getelementptr { i8, i8 }, ptr %p, i32 0, i32 1
          ret ptr %field
        }";
    let text = edit(ir, |f| {
        let at = |operand| Use { user: f.inst("field"), operand };
        assert!(!at(2).can_be_set());
        f.code.set_operand(at(1), f.arguments()[1]);
    });
    assert!(text.contains("ptr %p, i32 %i, i32 1"), "{text}");
}

#[test]
fn an_access_moves_and_memory_ssa_is_given_up() {
    let text = edit(CRITICAL, |f| {
        f.code.keep_memory_ssa();
        f.code.move_before(f.inst("last"), f.block("entry").terminator());
    });
    assert!(text.find("%last =") < text.find("loop:"), "{text}");
}

#[test]
fn aliases_tell_reads_overlaps_and_escapes() {
    let ir = "
        declare void @lock(ptr) memory(argmem: readwrite)
        define i32 @f(ptr %shared, ptr noalias %mutex) {
          %local = alloca i32
          store i32 1, ptr %local
          %before = load i32, ptr %local
          %theirs = load i32, ptr %shared
          %again = load i32, ptr %shared
          call void @lock(ptr %mutex)
          store ptr %local, ptr %shared
          ret i32 %before
        }";
    edit(ir, |f| {
        let at = |name| f.inst(name).as_access().unwrap().location();
        let (aliases, lock) = (f.code.aliases(), f.inst("again").next().unwrap());
        assert_eq!(aliases.aliasing(at("theirs"), at("again")), Aliasing::Must);
        assert_eq!(aliases.aliasing(at("theirs"), at("before")), Aliasing::No);
        assert!(aliases.may_read(f.inst("again"), at("theirs")));
        assert!(!aliases.may_read(f.inst("again"), at("before")));
        // Another thread may look, though the call itself does not.
        assert!(aliases.may_read(lock, at("theirs")) && aliases.may_write(lock, at("theirs")));
        assert!(!aliases.may_read(lock, at("before")) && !aliases.may_write(lock, at("before")));
        let local = f.inst("local").into();
        assert!(!aliases.may_have_escaped(local, lock));
        assert!(aliases.may_have_escaped(local, f.flow.entry().terminator()));
    });
}

#[test]
fn float_arithmetic_and_intrinsics_are_built() {
    let text = edit(
        "define i1 @f(float %x, float %y) {\n%same = fcmp oeq float %x, %y\nret i1 %same\n}",
        |f| {
            let (same, [x, y]) = (f.inst("same"), f.arguments()[..].try_into().unwrap());
            let equal = FloatPredicate { equal: true, ..FloatPredicate::default() };
            assert!(matches!(same.kind(), Kind::FloatCompare(it) if it == equal));
            assert_eq!(same.opcode(), "fcmp");
            let b = f.code.before(same);
            let distance =
                b.call_intrinsic("llvm.fabs", x.ty(), &[b.float_binary(FloatOp::Sub, x, y)]);
            let less = FloatPredicate { less: true, ..FloatPredicate::default() };
            let is_near = b.float_compare(less, distance.into(), x.ty().float_constant(0.5));
            f.code.replace(same, is_near);
        },
    );
    assert!(text.contains("@llvm.fabs.f32(") && text.contains("fcmp olt float %2, 5.0"), "{text}");
}

#[test]
fn a_call_gets_its_convention_its_funclet_and_a_location() {
    let ir = r#"
        declare i32 @__CxxFrameHandler3(...)
        declare fastcc void @g()
        define void @f() personality ptr @__CxxFrameHandler3 !dbg !2 {
          invoke fastcc void @g() to label %done unwind label %cleanup
        cleanup:
          %pad = cleanuppad within none []
          cleanupret from %pad unwind to caller
        done:
          ret void
        }
        !llvm.module.flags = !{!0}
        !llvm.dbg.cu = !{!1}
        !0 = !{i32 2, !"Debug Info Version", i32 3}
        !1 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "a", directory: ""))
        !2 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)"#;
    let text = edit(ir, |f| {
        let nothing = f.layout.void();
        assert_eq!(f.declare("g", &Signature::new(f.layout.bool(), &[])), None);
        let callee = f.declare("g", &Signature::new(nothing, &[])).unwrap();
        let point = f.block("cleanup").first_insertion_point().unwrap();
        f.code.before(point).call(callee, &[]);
    });
    assert!(text.contains(r#"call fastcc void @g() [ "funclet"(token %pad) ], !dbg"#), "{text}");
}

#[test]
fn operations_are_compared_and_blocks_named() {
    let ir = "
define void @f(ptr %p, ptr %q) {
  %one = load i8, ptr %p
  %two = load i8, ptr %q
  %three = load volatile i8, ptr %p
  ret void
}";
    let text = edit(ir, |f| {
        let [one, two, three] = ["one", "two", "three"].map(|name| f.inst(name));
        assert!(one.is_same_operation(two) && !one.is_same_operation(three));
        assert!(one.effects().reads && !one.effects().writes);
        f.code.set_block_name(one.block(), "start");
    });
    assert!(text.contains("start:"), "{text}");
}

#[test]
fn an_assumption_that_was_changed_and_then_erased_is_forgotten() {
    let ir = "declare void @llvm.assume(i1)
        define i8 @f(i8 %x, i1 %other) {
          %small = icmp ult i8 %x, 5
          call void @llvm.assume(i1 %small)
          %sum = add i8 %x, 1
          ret i8 %sum
        }";
    let greatest = |f: &mut Function<'_>| {
        let x = f.arguments()[0];
        let evolution = f.evolution();
        evolution.max_value(evolution.of(x).unwrap(), Sign::Unsigned)
    };
    edit(ir, |f| {
        greatest(f);
        let user = f.inst("small").next().unwrap();
        f.code.set_operand(Use { user, operand: 0 }, f.arguments()[1]);
        f.code.erase(user);
        assert_eq!(greatest(f), Some(255));
    });
}

#[test]
fn a_scope_sees_the_control_flow_that_earlier_ones_have_left() {
    let two_latches = "
define void @f(i1 %which) {
entry:
  br label %a
orphan:
  unreachable
a:
  br i1 %which, label %b, label %c
b:
  br label %a
c:
  br label %a
}";
    let counts = |subject: &mut Subject| {
        subject.edit(|f| (f.flow.graph().ids().len(), f.flow.dominators().preorder().len()))
    };
    run(two_latches, |subject| {
        assert_eq!([counts(subject), counts(subject)], [(5, 4); 2]);
        subject.edit(|f| {
            f.flow.graph();
            f.erase_unreachable_blocks();
            assert_eq!(f.flow.graph().id(f.block("c")).as_u32(), 4);
        });
        subject.edit(|f| assert_eq!(f.flow.graph().id(f.block("c")).as_u32(), 3));
        assert_eq!(counts(subject), (4, 4));
        subject.simplify_loops();
        assert_eq!(counts(subject), (5, 5));
    });
}

#[test]
fn no_load_is_folded_from_a_constant_without_bytes() {
    let ir = "
define i32 @f(ptr %p) {
  %user = call i32 @f(ptr %p) [ \"bundle\"(token none) ]
  %value = load i32, ptr %p
  ret i32 %value
}";
    edit(ir, |f| {
        let Kind::Load(load) = f.inst("value").kind() else { panic!("no load") };
        assert_eq!(load.fold_filled(f.inst("user").operand(1)), None);
        assert_eq!(load.fold_filled(f.layout.int(8).zero()), Some(load.ty().zero()));
    });
}
