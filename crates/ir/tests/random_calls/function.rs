//! The calls within a function's scope.

use passes_ir::*;

use crate::Trial;
use crate::picker::{Picker, Seen};

/// It gives `None` if the function has nothing to make the call with.
type Step = for<'f> fn(&mut Function<'f>, &mut Picker<'_, 'f>) -> Option<()>;

macro_rules! steps {
    ($f:ident, $p:ident; $($name:ident => $call:expr;)*) => {
        &[$((stringify!($name), |$f, $p| {
            _ = (&$f, &$p);
            _ = $call;
            Some(())
        })),*]
    };
}
pub(crate) use steps;

pub fn run(subject: &mut Subject, trial: &mut Trial<'_>) {
    use TreeUpdates::*;
    for _ in 0..1 + trial.dice.below(2) {
        subject.set_tree_updates(trial.dice.one_of([Lazy, Lazy, Eager, Recalculate]));
        subject.edit(|f| scope(f, trial));
        if trial.dice.below(3) == 0 {
            trial.call("simplify_loops", |_| {
                subject.simplify_loops();
                Some(())
            });
        }
    }
}

pub fn scope(f: &mut Function<'_>, trial: &mut Trial<'_>) {
    let (mut seen, layout) = (Seen::default(), f.layout);
    if trial.dice.flip() {
        f.code.keep_memory_ssa();
    }
    for _ in 0..trial.dice.one_of([2, 4, 4, 8, 24]) {
        seen.add(f.flow.blocks(), &f.arguments());
        let steps = trial.dice.one_of([QUESTIONS, ANALYSES, EDITS, BUILDING, EDGES]);
        let (name, step) = trial.dice.among(steps).unwrap();
        trial.call(name, |trial| {
            step(f, &mut Picker { dice: &mut trial.dice, seen: &seen, layout })
        });
    }
}

const QUESTIONS: &[(&str, Step)] = steps! { f, p;
    describe => (p.value().to_string(), p.inst().to_string(), p.inst().summary(), p.inst().opcode());
    ask_of_value => {
        let value = p.value();
        _ = (value.is_never_poison(), value.is_well_defined(), value.is_never_null(f.layout));
        _ = (value.signed_bounds(f.layout), value.attributes(), value.points_to_constant());
        _ = value.is_swift_error();
        _ = (value.as_splat(), value.folded(f.layout), value.as_offset(f.layout), value.is_zero());
        (value.constant_member(p.dice.number() as u32), value.addressed_block(p.block()))
    };
    ask_of_instruction => {
        let inst = p.inst();
        _ = (inst.effects(), inst.operation(), inst.is_speculatable(), inst.clone_blocker(), inst.flags());
        _ = (inst.is_disjoint(), inst.is_exact(), inst.operands().map(Value::source_name).count());
        _ = (inst.can_split_block(), inst.bytes_touched(f.layout), inst.branch_weights());
        (inst.has_loop_hint(p.name()), inst.is_same_operation(p.inst()), inst.returned(), inst.branch_condition())
    };
    ask_of_two => {
        let (one, other) = (p.inst(), p.inst());
        _ = (one.has_same_annotations(other), one.has_same_metadata(other, p.metadata()));
        (f.flow.dominates(one, other), one.comes_before(other))
    };
    ask_of_call => {
        let call = p.call()?;
        _ = (call.intrinsic(), call.callee(), call.only_reads_through(p.dice.number() as u32));
        _ = (f.target.freed_pointer(call), f.target.is_removable_allocation(call), f.target.is_silent_math(call));
        call.has_attribute(AttributeSite::Parameter(p.dice.number() as u32), "nonnull")
    };
    ask_of_gep => {
        let gep = p.view(|inst| if let Kind::Gep(gep) = inst.kind() { Some(gep) } else { None })?;
        (gep.offset(), gep.strides(), gep.keeps_non_null(), gep.is_inbounds())
    };
    ask_of_type => {
        let (ty, layout) = (p.ty(), f.layout);
        _ = (layout.store_size(ty), layout.align(ty), f.target.register_count(ty), ty.zero());
        (layout.member_at(ty, p.dice.number()), layout.member_offset(ty, p.dice.number()))
    };
    uses => f.code.uses(p.value()).count();
    fold => {
        let inst = p.inst();
        let operands = p.operands_for(inst);
        (f.target.fold(inst, &operands), f.target.simplify(inst, &operands), f.flow.simplify(inst, Some(&operands)))
    };
    fold_load => {
        let load = p.access()?.as_load()?;
        _ = (load.fold_part(p.value(), p.dice.number()), load.fold_filled(p.value()));
        (load.fold_from(p.value(), p.dice.number() as i64), f.target.initial_value(p.value(), p.ty()))
    };
    is_dereferenceable => {
        let (load, base) = (p.access()?.as_load()?, p.address().pointer);
        f.flow.is_dereferenceable(load, base, p.dice.number(), p.inst())
    };
    weak => (p.value().downgrade().upgrade(f), p.block().downgrade().upgrade(f));
};

/// The instructions of a function.
struct Listing(Vec<WeakValue>);

impl FunctionAnalysis for Listing {
    const NAME: &str = "listing";

    fn compute(f: &Function<'_>) -> Self {
        Self(f.flow.blocks().flat_map(Block::instructions).map(|inst| inst.downgrade()).collect())
    }

    fn describe(&self, _: &Function<'_>) -> String {
        String::new()
    }
}

const ANALYSES: &[(&str, Step)] = steps! { f, p;
    trees => {
        let [one, other] = [p.block(), p.block()].map(|block| f.flow.graph().id(block));
        (f.flow.dominators().dominates(one, other), f.flow.post_dominators().post_dominates(one, other))
    };
    loops => f.flow.loops().nest(f.flow.graph().id(p.block())).count();
    frequency => (f.flow.frequency(p.block()), f.flow.edge_frequency(p.block(), p.block()));
    aliases => {
        let (aliases, location, inst) = (f.code.aliases(), p.location(), p.inst());
        _ = (aliases.may_write(inst, location), aliases.may_read(inst, location));
        (aliases.aliasing(location, p.location()), aliases.may_have_escaped(p.address().pointer, inst))
    };
    evolution => {
        let (header, value) = (p.phi()?.block(), p.value_where(|ty| ty.is_int() || ty.is_pointer()));
        let mut evolution = f.evolution();
        let (expr, exiting) = (evolution.of(value)?, p.dice.flip().then(|| p.block()));
        let wide = evolution.resize(expr, p.dice.number() as u32 % 100 + 1, p.dice.sign());
        _ = (evolution.max_value(wide, p.dice.sign()), evolution.offset(expr, p.dice.number() as i64));
        _ = (evolution.recurrence(expr, header), evolution.with_loop_guards(expr, header));
        evolution.max_exit_count(header, exiting);
        evolution.expand(evolution.exit_count(header, exiting).unwrap_or(expr), header)
    };
    own_analysis => {
        let cached: Vec<_> = f.analysis::<Listing>().0.iter().map(|weak| weak.upgrade(f)).collect();
        let present = f.flow.blocks().flat_map(Block::instructions).map(|inst| Some(inst.into()));
        assert!(present.eq(cached), "assertion: the plugin's analysis is stale")
    };
};

const EDITS: &[(&str, Step)] = steps! { f, p;
    erase => f.code.erase(p.inst());
    erase_salvaging => f.code.erase_salvaging(p.inst());
    erase_described => f.code.erase_described(p.inst());
    replace => {
        let inst = p.inst();
        f.code.replace(inst, p.value_of(inst.ty()))
    };
    set => {
        let at = p.operand();
        f.code.set_operand(at, p.value_of(at.user.operand(at.operand).ty()))
    };
    drop_assume_bundle => {
        let user = p.view(|inst| matches!(inst.kind(), Kind::Call(call) if call.has_bundles()).then_some(inst))?;
        f.code.drop_assume_bundle(Use { user, operand: p.dice.below(3) as u32 })
    };
    move_before => f.code.move_before(p.inst(), p.inst());
    add_copy => {
        let model = p.inst();
        f.code.add_copy(model, &p.operands_for(model), p.inst())
    };
    add_phi => f.code.add_phi(p.block(), p.ty());
    set_incoming => {
        let phi = p.phi()?;
        f.code.set_incoming(phi, p.block(), p.value_of(phi.ty()))
    };
    set_entries => {
        let phi = p.phi()?;
        let entries: Vec<_> = phi.incoming().iter().rev().map(|&(from, _)| (from, p.value_of(phi.ty()))).collect();
        f.code.set_entries(phi, entries.into_iter().skip(p.dice.below(4) / 3))
    };
    freeze_everywhere => f.code.freeze_everywhere(p.value());
    annotate => {
        let inst = p.inst();
        (f.code.add_flags(inst, p.flags()), f.code.drop_ub_implying(inst), f.code.drop_annotations(p.inst()))
    };
    intersect_annotations => f.code.intersect_annotations(p.inst(), p.inst());
    make_unsigned => f.code.make_unsigned(p.inst());
    metadata => (f.code.copy_metadata(p.inst(), p.inst(), p.metadata()), f.code.drop_metadata(p.inst(), p.metadata()));
    inherit_access_tags => f.code.inherit_access_tags(p.access()?, p.inst(), p.dice.number());
    set_loop_hints => f.code.set_loop_hints(p.inst(), p.inst(), &["llvm.loop."], &[LoopHint::new("hint", None)]);
    set_branch_weights => f.code.set_branch_weights(p.block(), [p.dice.number() as u32, 1]);
    set_name => f.code.set_name(p.inst(), p.name());
    refine_return => {
        let range = p.dice.flip().then(|| (p.dice.one_of([0, 1, 8, 32, 32, 64, 65]), p.dice.number(), p.dice.number()));
        f.code.refine_return(range.filter(|_| p.dice.flip()).map_or(ValueAttributes::NON_NULL, ValueAttributes::of_range))
    };
    describe_part => f.code.describe_part(p.alloca()?, p.dice.number()..p.dice.number(), p.alloca()?, p.dice.number());
    describe_partial_write => f.code.describe_partial_write(*p.access()?, *p.access()?, p.dice.number(), p.dice.number());
    describe_promotion => f.code.describe_promotion(p.alloca()?, p.access()?.as_store().as_slice(), p.phi().as_slice());
    forget_contents => f.code.forget_contents(p.alloca().into_iter());
    withdraw_records => f.code.withdraw_records(p.block(), p.block());
};

const BUILDING: &[(&str, Step)] = steps! { f, p;
    binary => {
        use BinaryOp::*;
        let (sign, [left, right]) = (p.dice.sign(), p.pair(|ty| ty.int_bits().is_some()));
        let op = p.dice.one_of([Add, Mul, Divide(sign), ShiftRight(sign), Xor, Min(sign), SaturatingSub(sign)]);
        f.code.before(p.inst()).simplifying().binary_with(p.flags(), op, left, right)
    };
    floats => {
        let ([left, right], b) = (p.pair(|ty| ty.scalar().shape() == Shape::Float), f.code.before(p.inst()));
        let predicate = FloatPredicate { less: p.dice.flip(), unordered: p.dice.flip(), ..Default::default() };
        b.float_compare(predicate, b.float_binary(FloatOp::Remainder, left, right), left.ty().float_constant(0.1))
    };
    compare => {
        let [left, right] = p.pair(Type::is_sized);
        f.code.before(p.inst()).compare(Predicate::Less(p.dice.sign()), left, right)
    };
    select => f.code.before(p.inst()).select(p.condition(), p.pair(|_| true), Some(p.inst()));
    freeze => f.code.before(p.inst()).freeze(p.value());
    resize => f.code.before(p.inst()).resize(p.value(), p.ty(), p.dice.sign());
    bitcast => f.code.before(p.inst()).bitcast(p.value(), p.ty());
    pointer_cast => f.code.before(p.inst()).pointer_cast(p.value(), p.ty());
    lanes => {
        let (b, [vector, other]) = (f.code.before(p.inst()), p.pair(Type::is_vector));
        let vector = b.insert_lane(vector, p.dice.below(3) as u32, b.extract_lane(other, p.dice.below(3) as u32));
        b.shuffle([vector, other], [None, Some(p.dice.number() as u32)].into_iter())
    };
    set_block_name => f.code.set_block_name(p.block(), p.name());
    members => {
        let (b, whole) = (f.code.before(p.inst()), p.value_where(Type::is_aggregate));
        b.insert_member(whole, p.dice.below(2) as u32, b.extract_member(whole, p.dice.below(2) as u32))
    };
    addresses => {
        let b = f.code.before(p.inst());
        let pointer = b.offset(b.inbounds_offset(p.address(), p.dice.number()).pointer, p.dice.number() as i64);
        b.gep(pointer, p.ty(), p.value_where(Type::is_int))
    };
    alloca => f.code.before(p.inst()).alloca(p.ty(), p.align(), p.alloca());
    load => f.code.before(p.inst()).load(p.ty(), p.address());
    store => f.code.before(p.inst()).store(p.value(), p.address());
    atomic_add => f.code.before(p.inst()).atomic_add(p.address(), p.value_where(Type::is_int));
    access_like => f.code.before(p.inst()).access_like(p.access()?, p.address().pointer);
    fill_like => f.code.before(p.inst()).fill_like(p.call()?.as_mem_set()?, p.address(), p.dice.number());
    copy_like => f.code.before(p.inst()).copy_like(p.call()?.as_mem_copy()?, p.address(), p.address(), p.dice.number());
    marker_like => f.code.before(p.inst()).marker_like(p.view(Inst::as_marker)?, p.alloca()?);
    call_like => {
        let model = p.call()?;
        let arguments: Vec<_> = model.arguments().map(|own| p.value_of(own.ty())).collect();
        f.code.before(p.inst()).call_like(model, &arguments)
    };
    call => {
        let signature = p.signature();
        let callee = f.declare(p.name(), &signature)?;
        let arguments: Vec<_> = signature.parameters.iter().map(|&ty| p.value_of(ty)).collect();
        f.code.before(p.inst()).call(callee, &arguments)
    };
    call_intrinsic => {
        let ([value, other], condition, void) = (p.pair(|_| true), p.condition(), f.layout.void());
        let calls: [(_, _, &[_]); _] = [
            ("llvm.assume", void, &[condition][..]),
            ("llvm.trap", void, &[]),
            ("llvm.bswap", value.ty(), &[value]),
            ("llvm.ctlz", value.ty(), &[value, condition]),
            ("llvm.smax", value.ty(), &[value, other]),
            ("llvm.lifetime.start", void, &[value]),
            ("llvm.vector.reduce.add", p.ty(), &[value]),
            ("llvm.nothing", void, &[]),
        ];
        let (name, result, arguments) = p.dice.one_of(calls);
        f.code.before(p.inst()).call_intrinsic(name, result, arguments)
    };
};

const EDGES: &[(&str, Step)] = steps! { f, p;
    set_jump => f.set_jump(p.block(), p.block());
    set_unreachable => f.set_unreachable(p.block());
    set_return => {
        let result = f.as_global().signature().result;
        f.set_return(p.block(), (!result.is_void()).then(|| p.value_of(result)))
    };
    add_branch => f.add_branch(p.block(), p.condition(), p.block());
    redirect_edge => f.redirect_edge(p.block(), p.dice.below(3), p.block());
    retain_cases => {
        let switch = p.view(|inst| if let Kind::Branch(it) = inst.kind() { it.is_switch().then_some(it) } else { None })?;
        f.retain_cases(switch, &switch.case_values().iter().map(|_| p.dice.flip()).collect::<Vec<_>>())
    };
    split_edge => {
        let from = p.block();
        f.split_edge(from, p.dice.among(&from.successors()).unwrap_or(from))
    };
    split_block => f.split_block(p.inst());
    make_diamond => f.make_diamond(p.inst(), p.condition(), Some(p.inst()));
    erase_unreachable_blocks => f.erase_unreachable_blocks();
    draft_block => f.draft_block(p.block(), p.name(), p.inst());
    draft_copies => f.draft_copies(&p.blocks(), p.block(), ".copy");
    clone_noalias_scopes => f.clone_noalias_scopes(&p.blocks());
    replace_loop => {
        let (header, graph) = (p.phi()?.block(), f.flow.graph());
        let is_inside = |&id: &BlockId| f.flow.loops().nest(id).any(|it| it == graph.id(header));
        let blocks: Vec<_> = graph.ids().filter(is_inside).map(|id| graph.block(id)).collect();
        let copies = f.draft_copies(&blocks, header, ".copy");
        f.replace_loop(header, if p.dice.flip() { copies.block(header) } else { p.block() })
    };
};
