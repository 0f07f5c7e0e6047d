//! What a loop does to memory, block by block, and the fields that it lives on.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::cost::runs_per_trip;
use crate::loops::Body;
use crate::places::Place;
use crate::points::Point;
use crate::speculation::may_free;
use passes_ir::{Access, Block, Function, Inst, Intrinsic, Kind, Layout, Type};

/// The budget: how many instructions of a loop may have effects. A field's accesses count as one.
const MOST_EFFECTS: usize = 256;
/// The budget: how many edges may leave it.
const MOST_EXITS: usize = 1024;
/// The budget: from how many blocks it may be entered.
const MOST_ENTRIES: usize = 4;

/// A place whose address is invariant, with the simple accesses of one type that name it.
#[derive(Clone)]
pub struct Field<'f> {
    pub place: Place<'f>,
    pub ty: Type<'f>,
    pub accesses: Vec<Access<'f>>,
}

impl Field<'_> {
    pub fn is_written(&self) -> bool {
        self.accesses.iter().any(|access| access.is_store())
    }
}

/// An instruction that touches memory, or may stop.
#[derive(Clone, Copy)]
pub struct Effect<'f> {
    pub inst: Inst<'f>,
    /// What it touches, if it is a simple access.
    pub place: Option<Place<'f>>,
    pub may_free: bool,
    pub may_stop: bool,
}

/// A way into the loop.
pub struct Entry<'f> {
    pub from: Block<'f>,
    /// Between that block and the header.
    pub point: Point<'f>,
}

/// One of the loop's blocks. The header is number zero, and the others follow in reverse post-order.
pub struct Node<'f> {
    pub block: Block<'f>,
    pub effects: Vec<Effect<'f>>,
    pub successors: SmallVec<[usize; 2]>,
    pub exits: SmallVec<[Block<'f>; 1]>,
}

pub struct Survey<'a, 'f> {
    pub f: &'a Function<'f>,
    pub body: &'a Body<'f>,
    pub entries: Vec<Entry<'f>>,
    pub nodes: Vec<Node<'f>>,
    pub fields: Vec<Field<'f>>,
    /// Whether a `noalias` scope begins in each trip, so that scopes say nothing of two trips.
    pub renews_scopes: bool,
}

impl<'a, 'f> Survey<'a, 'f> {
    /// `None` if the loop has no field or is too large, or if nothing can be inserted before it.
    pub fn of(f: &'a Function<'f>, body: &'a Body<'f>) -> Option<Self> {
        let mut exits = body.blocks.iter().flat_map(|&block| body.exits_of(block));
        exits.nth(MOST_EXITS).is_none().then_some(())?;
        let numbers: FxHashMap<_, _> = body.blocks.iter().copied().zip(0..).collect();
        let (entries, nodes, fields) = Default::default();
        let mut survey = Self { f, body, entries, nodes, fields, renews_scopes: false };
        for from in f.flow.predecessors(body.header) {
            if !body.contains(from) && survey.entries.iter().all(|entry| entry.from != from) {
                survey.entries.push(Entry { from, point: Point::between(from, body.header)? });
                (survey.entries.len() <= MOST_ENTRIES).then_some(())?;
            }
        }
        let mut budget = MOST_EFFECTS;
        for &block in &body.blocks {
            let (effects, successors, exits) = Default::default();
            let mut node = Node { block, effects, successors, exits };
            for inst in block.instructions() {
                let Some(effect) = survey.effect_of(inst) else { continue };
                let is_repeat = survey.add_to_field(effect);
                if !is_repeat {
                    budget = budget.checked_sub(1)?;
                }
                node.effects.push(effect);
            }
            for next in block.successors() {
                match numbers.get(&next) {
                    Some(&number) => node.successors.push(number),
                    None if node.exits.contains(&next) => {}
                    None => node.exits.push(next),
                }
            }
            survey.nodes.push(node);
        }
        (!survey.fields.is_empty()).then_some(survey)
    }

    fn effect_of(&mut self, inst: Inst<'f>) -> Option<Effect<'f>> {
        let effects = inst.effects();
        match inst.kind() {
            Kind::Call(call) if call.intrinsic() == Intrinsic::ScopeDeclaration => {
                self.renews_scopes = true;
                return None;
            }
            Kind::Call(call) if call.intrinsic() == Intrinsic::Assume => return None,
            Kind::Call(_) if inst.is_terminator() => {}
            _ if effects.reads || effects.writes || inst.may_stop() => {}
            _ => return None,
        }
        let access = Place::of_simple_access(inst, self.f.layout);
        let place = access.map(|(_, place)| place);
        Some(Effect { inst, place, may_free: may_free(inst), may_stop: inst.may_stop() })
    }

    /// Adds an access to its field, if it has one. Returns whether that was known already.
    fn add_to_field(&mut self, Effect { inst, place, .. }: Effect<'f>) -> bool {
        let Some((access, place)) = inst.as_access().zip(place) else { return false };
        let ty = access.value_type();
        if let Some(field) = self.fields.iter_mut().find(|it| (it.place, it.ty) == (place, ty)) {
            field.accesses.push(access);
            return true;
        }
        if self.body.definition(place.base).is_none() && fills_a_register(ty, self.f.layout) {
            self.fields.push(Field { place, ty, accesses: vec![access] });
        }
        false
    }

    /// How often a block runs in each trip.
    pub fn share(&self, block: Block<'f>) -> f64 {
        runs_per_trip(&self.f.flow, self.body, block)
    }
}

fn fills_a_register<'f>(ty: Type<'f>, layout: Layout<'f>) -> bool {
    !ty.is_aggregate()
        && ty.has_fixed_size()
        && ty.has_constants()
        && layout.bits(ty) == 8 * layout.store_size(ty)
}

/// Whether some loop may have a field, which is quick to tell.
pub fn has_candidates<'f>(f: &Function<'f>) -> bool {
    let (graph, loops) = (f.flow.graph(), f.flow.loops());
    let in_loops = graph.post_order().iter().filter_map(|&id| Some((id, loops.innermost(id)?)));
    let has_field = |(id, header)| {
        let is_outside =
            |base: Inst<'f>| !loops.nest(graph.id(base.block())).any(|it| it == header);
        let accesses = graph.block(id).instructions().filter(|inst| inst.as_access().is_some());
        accesses
            .filter_map(|access| Place::of(access, f.layout))
            .any(|place| place.base.as_inst().is_none_or(is_outside))
    };
    loops.exist() && in_loops.into_iter().any(has_field)
}
