//! What a loop does to memory, block by block, and the fields that it lives on.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::cost::runs_per_trip;
use crate::loops::Body;
use crate::places::Place;
use crate::points::Point;
use passes_ir::{Access, Block, Function, Inst, Intrinsic, Kind, Layout, Type};

/// The budget: how many instructions of a loop may have effects.
const MOST_EFFECTS: usize = 256;
/// The budget: how many edges may begin in it.
const MOST_EDGES: usize = 1024;
/// The budget: from how many blocks it may be entered.
const MOST_ENTRIES: usize = 4;

/// A place whose address is invariant, with the simple accesses of one type that name it.
#[derive(Clone)]
pub struct Field<'f> {
    pub place: Place<'f>,
    pub ty: Type<'f>,
    pub accesses: Vec<Access<'f>>,
}

/// An instruction that touches memory, or may stop.
#[derive(Clone, Copy)]
pub struct Effect<'f> {
    pub inst: Inst<'f>,
    /// What it touches, if it is a simple access.
    pub place: Option<Place<'f>>,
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
        let graph = f.flow.graph();
        let edges = body.blocks.iter().map(|&block| graph.successors(graph.id(block)).len());
        (edges.sum::<usize>() <= MOST_EDGES).then_some(())?;
        let numbers: FxHashMap<_, _> = body.blocks.iter().copied().zip(0..).collect();
        let (entries, nodes, fields) = Default::default();
        let mut survey = Self { f, body, entries, nodes, fields, renews_scopes: false };
        for from in graph.predecessors(graph.id(body.header)).iter().map(|&id| graph.block(id)) {
            if !body.contains(from) && survey.entries.iter().all(|entry| entry.from != from) {
                survey.entries.push(Entry { from, point: Point::between(from, body.header)? });
                (survey.entries.len() <= MOST_ENTRIES).then_some(())?;
            }
        }
        let mut count = 0;
        for &block in &body.blocks {
            let mut node = Node {
                block,
                effects: block.instructions().filter_map(|inst| survey.note(inst)).collect(),
                successors: SmallVec::new(),
                exits: SmallVec::new(),
            };
            for next in block.successors() {
                match numbers.get(&next) {
                    Some(&number) => node.successors.push(number),
                    None if node.exits.contains(&next) => {}
                    None => node.exits.push(next),
                }
            }
            count += node.effects.len();
            (count <= MOST_EFFECTS).then_some(())?;
            survey.nodes.push(node);
        }
        (!survey.fields.is_empty()).then_some(survey)
    }

    fn note(&mut self, inst: Inst<'f>) -> Option<Effect<'f>> {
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
        if let Some((access, place)) = access
            && self.body.definition(place.base).is_none()
            && fills_a_register(access.value_type(), self.f.layout)
        {
            let ty = access.value_type();
            match self.fields.iter_mut().find(|it| (it.place, it.ty) == (place, ty)) {
                Some(field) => field.accesses.push(access),
                None => self.fields.push(Field { place, ty, accesses: vec![access] }),
            }
        }
        Some(Effect { inst, place: access.map(|(_, place)| place) })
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
