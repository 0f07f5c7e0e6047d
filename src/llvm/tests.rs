//! The safe layer, on real parsed IR.

use super::testing::{edit, run};
use super::*;

const DIAMOND: &str = "
define i32 @f(i1 %c, i32 %x) {
entry:
  %sum = add i32 %x, 1
  %square = mul i32 %sum, %sum
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
orphan:
  %lost = add i32 %x, 2
  br label %join
join:
  %merged = phi i32 [ %sum, %left ], [ %square, %right ], [ %lost, %orphan ]
  ret i32 %merged
}";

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
    edit(DIAMOND, |f| f.code.replace(f.inst("sum"), f.layout.int(1).zero()));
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
        assert_eq!(tree.parent(join), Some(BlockId::ENTRY));
        assert!(tree.dominates(BlockId::ENTRY, left) && !tree.dominates(left, join));
        assert!(!tree.dominates(BlockId::ENTRY, orphan) && !tree.dominates(orphan, orphan));
    });
}

#[test]
fn the_tree_follows_edits_of_the_flow() {
    let text = edit(DIAMOND, |f| {
        f.flow.dominators();
        let condition = branch_of(f, "entry").operand(0);
        f.make_jump(branch_of(f, "entry"), f.block("right"));
        assert_eq!(f.erase_unreachable_blocks(), 2);
        let [then, _] = f.make_diamond(f.inst("square"), condition, f.inst("sum"));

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
        f.make_diamond(f.inst("square"), branch_of(f, "entry").operand(0), f.inst("sum"));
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
        run(DIAMOND, |subject| {
            subject.edit(scope);
            subject.edit(|_| ());
            subject.change()
        })
        .0
    };
    assert_eq!(change_of(|f| _ = f.flow.dominators()), Change::Nothing);
    assert_eq!(change_of(|f| f.code.erase(f.inst("lost"))), Change::Instructions);
    assert_eq!(change_of(|f| _ = f.erase_unreachable_blocks()), Change::ControlFlow);
}

#[test]
fn verification_catches_a_false_claim() {
    let verdict = |claim| {
        let pass = |subject: &mut Subject| {
            subject.edit(|f| f.erase_unreachable_blocks());
            subject.edit(|f| f.code.erase(f.inst("square")));
            subject.claim(claim);
        };
        run(DIAMOND, |subject| subject.verified(pass)).0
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
        let measures = |ty| (layout.bits(ty), layout.size(ty), layout.stride(ty));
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
        f.code.add_copy(seen, &[seen.operand(0)], preheader);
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
        f.make_jump(header.terminator(), done);
        assert!(!f.flow.loops().exist());
    });
}
