//! What loads and read-only calls find in memory.
//!
//! The body names the states of memory: on entry, after each write, and where states meet. `walk`
//! goes back from a load to the oldest state in which its bytes were the same, and that state is
//! part of the load's term. `content` then sees whether the bytes are known from the write there,
//! or from an earlier access.

mod content;
mod shortcuts;
mod stores;
mod walk;

use std::cell::OnceCell;

use cranelift_entity::{EntityList, EntitySet, ListPool, SecondaryMap};
use rustc_hash::FxHashMap;

use super::analysis::Analysis;
use super::body::{Body, NodeId, Op, Operator, Point};
use super::terms::{Formula, Term};
use crate::gvn::tables::grown;
pub use content::Content;
use passes_kit::analysis::scalable;
use passes_kit::ir::{AccessInfo, Aliases, BlockId, Extent, Location, Type, TypeTag};

/// The budget: how many earlier accesses with the same base a load or store is compared with.
const MAX_NEIGHBOURS: usize = 16;

/// What is read, in the analysis's terms and in LLVM's.
#[derive(Clone, Copy)]
pub struct Place<'f> {
    /// For a call, the term of its callee and arguments.
    pub address: Term,
    /// A call has none.
    pub traits: Option<AccessInfo<'f>>,
    pub ty: Type<'f>,
    pub query: Location<'f>,
    pub reader: NodeId,
    /// The node whose proxy is the query's pointer; or the call.
    pub pointer: NodeId,
}

/// What alias analysis was asked for a place, in brief. Its answers rest on the reader's tags and
/// the pointer's flags, which bind only a reader that runs.
#[derive(Clone, Copy, Default)]
pub struct Question {
    reader: NodeId,
    pointer: NodeId,
    /// Whether it allowed for other trips round a loop.
    pub is_cautious: bool,
}

impl Place<'_> {
    fn question(self) -> Question {
        let Self { reader, pointer, query, .. } = self;
        Question { reader, pointer, is_cautious: query.spans_iterations }
    }
}

/// What the last visit to a load, store or read-only call found.
#[derive(Clone, Copy, Default)]
pub struct Visit {
    pub address: Term,
    pub question: Question,
    /// The oldest state in which its bytes were what they are after it.
    pub state: NodeId,
    pub content: Content,
}

pub struct Memory<'a, 'f> {
    /// Opened by the first question.
    aliases: OnceCell<Aliases<'a, 'f>>,
    pub visits: SecondaryMap<NodeId, Visit>,
    /// The accesses so far, by the base of their address, in order.
    accesses: SecondaryMap<Term, EntityList<NodeId>>,
    lists: ListPool<NodeId>,
    recorded: Vec<(Term, NodeId)>,
    /// The stores that are no longer assumed to change nothing.
    effective: EntitySet<NodeId>,
    /// How many edges have turned out live, and stores effective. Either can spoil an earlier walk.
    pub revision: u32,
    /// The cycles through whose retreating edges a walk has looked, and those closed to walks.
    consulted: EntitySet<BlockId>,
    closed: EntitySet<BlockId>,
    /// The readers of which a walk has run out of budget.
    pub cut_short: EntitySet<NodeId>,
    /// How many questions the walks have put to alias analysis.
    pub questions: usize,
    marks: walk::Marks,
    /// Whether two type tags keep their accesses apart.
    unrelated: FxHashMap<(TypeTag<'f>, TypeTag<'f>), bool>,
}

impl<'f> Memory<'_, 'f> {
    pub fn new(body: &Body<'f>) -> Self {
        let readers = body
            .nodes
            .values()
            .filter(|node| matches!(node.op, Op::Load(_) | Op::Store(_) | Op::Reader(_)))
            .count();
        let mut visits = SecondaryMap::with_capacity(2 * body.nodes.len());
        visits.resize(body.nodes.len());
        Self {
            aliases: OnceCell::new(),
            visits,
            accesses: SecondaryMap::with_capacity(2 * body.nodes.len()),
            lists: ListPool::with_capacity(4 * readers),
            recorded: Vec::with_capacity(readers),
            effective: EntitySet::new(),
            revision: 0,
            consulted: EntitySet::new(),
            closed: EntitySet::new(),
            cut_short: EntitySet::new(),
            questions: 0,
            marks: walk::Marks::default(),
            unrelated: FxHashMap::default(),
        }
    }

    pub fn is_idle(&self, store: NodeId) -> bool {
        !self.effective.contains(store)
    }

    pub fn note(&mut self, node: NodeId, place: Place<'f>, state: NodeId, content: Content) {
        *grown(&mut self.visits, node) =
            Visit { address: place.address, question: place.question(), state, content };
    }

    pub fn revise(&mut self) {
        self.revision += 1;
    }

    /// Returns what [`Self::was_right`] needs to know.
    pub fn enter_cycle(&mut self, header: BlockId) -> u32 {
        self.consulted.remove(header);
        self.revision
    }

    /// Whether the walks round a cycle knew all that is known at its end.
    pub fn was_right(&self, header: BlockId, revision_on_entry: u32) -> bool {
        self.revision == revision_on_entry || !self.consulted.contains(header)
    }

    /// Ends every later walk at this block.
    pub fn close(&mut self, header: BlockId) {
        self.closed.insert(header);
    }

    pub fn is_closed(&self, header: BlockId) -> bool {
        self.closed.contains(header)
    }

    pub fn rewind(&mut self, node: NodeId) {
        while let Some((base, _)) = self.recorded.pop_if(|&mut (_, access)| access >= node) {
            let list = &mut self.accesses[base];
            list.truncate(list.len(&self.lists) - 1, &mut self.lists);
        }
    }
}

impl<'a, 'f> Analysis<'a, 'f> {
    fn aliases(&self) -> &Aliases<'a, 'f> {
        self.memory.aliases.get_or_init(|| self.f.code.aliases())
    }

    /// What a load, a store or a read-only call of the function accesses.
    pub fn place_of(&mut self, node: NodeId) -> Place<'f> {
        let (op, inst, inputs) =
            (self.body.nodes[node].op, self.body.nodes[node].inst(), self.body.inputs_of(node));
        let query =
            Location { access: inst, place: None, trusts_types: true, spans_iterations: false };
        let (traits, pointer, ty) = match (op, inputs) {
            (Op::Load(traits) | Op::OrderedLoad(traits), &[pointer]) => {
                (traits, pointer, inst.ty())
            }
            (Op::Store(traits), &[value, pointer]) => {
                (traits, pointer, self.body.nodes[value].value.ty())
            }
            (Op::Reader(operator), _) => {
                let address = self.term_of_pure(node, operator);
                return Place {
                    address,
                    traits: None,
                    ty: inst.ty(),
                    query,
                    reader: node,
                    pointer: node,
                };
            }
            _ => unreachable!("it touches no memory"),
        };
        let extent = match traits.size {
            Some(size) => Extent::Exactly(size.into()),
            None => scalable::unit_size(self.f.layout, ty).map_or(Extent::Anywhere, Extent::Scaled),
        };
        let query = Location { place: Some((self.shown(pointer), extent)), ..query };
        Place {
            address: self.term(pointer),
            traits: Some(traits),
            ty,
            query,
            reader: node,
            pointer,
        }
    }

    /// A pointer as LLVM is shown it, less one constant offset.
    pub fn anchor_of(&self, pointer: NodeId) -> NodeId {
        let proxy = self.numbers[pointer].proxy;
        let written = || &self.body.written[self.body.nodes[proxy].operands()];
        match self.body.nodes[proxy].op {
            Op::Pure(Operator::Address { .. })
                if written()[1..].iter().all(|&index| self.body.is_constant(index)) =>
            {
                written()[0]
            }
            _ => proxy,
        }
    }

    /// Whether a load is from a global at a variable index. All its elements may be one constant.
    pub fn reads_table(&self, load: NodeId) -> bool {
        let address = self.term(self.body.inputs_of(load)[0]);
        let root = self.terms.root(address);
        root != self.terms.split(address).0
            && self.terms.everywhere(root).is_some_and(|root| self.body.is_constant(root))
    }

    /// The term and the content of a load or read-only call of the function.
    pub fn read_in_place(&mut self, node: NodeId) -> (Term, Content) {
        let (place, point) = (self.place_of(node), self.body.before(node));
        let (state, content) = self.read(place, self.body.nodes[node].memory, point);
        self.record(node, place, state, content);
        (self.term_in(place, state), content)
    }

    /// The oldest state in which the place held what it does at `point`, where memory is in state
    /// `memory`; and what that is.
    pub fn read(&mut self, place: Place<'f>, memory: NodeId, point: Point) -> (NodeId, Content) {
        let state = self.walk(place, memory, point, self.terms.born(place.address));
        (state, self.content(place, state, point))
    }

    pub fn term_in(&mut self, place: Place<'f>, memory: NodeId) -> Term {
        let Place { address, ty, .. } = place;
        self.terms.intern(match place.traits {
            Some(AccessInfo { is_atomic, is_invariant, .. }) => {
                let memory = if is_invariant { NodeId::ENTRY } else { memory };
                Formula::Load { address, memory, ty, is_atomic }
            }
            None => Formula::Reading { call: address, memory },
        })
    }

    pub fn record_ordered_load(&mut self, load: NodeId) {
        let place = self.place_of(load);
        self.record(load, place, load, Content::Unknown);
    }

    /// Whether two questions about one address rest on the same tags and flags.
    pub fn ask_alike(&self, one: Question, other: Question) -> bool {
        let inst = |node: NodeId| self.body.nodes[node].inst();
        let [first, second] = [one, other].map(|question| self.numbers[question.pointer].proxy);
        let are_like_offsets = || {
            self.body.is_address(first)
                && self.body.is_address(second)
                && self.anchor_of(first) == self.anchor_of(second)
                && inst(first).has_same_annotations(inst(second))
        };
        (first == second || are_like_offsets())
            && (one.reader == other.reader
                || inst(one.reader).has_same_alias_tags(inst(other.reader)))
    }

    /// What may have written a load's memory since an earlier access to it, if there was one.
    pub fn spoiler_of(&self, load: NodeId) -> Option<String> {
        let (point, Visit { address, state, .. }) =
            (self.body.before(load), self.memory.visits[load]);
        self.neighbours(address, point).find(|&access| {
            self.memory.visits[access].address == address && self.dominates(access, point)
        })?;
        let writer = &self.body.nodes[state];
        Some(match writer.op {
            Op::Top => "one of the paths that meet before it".to_owned(),
            _ => writer.inst().summary(),
        })
    }

    /// The value that a load gave, or that a store wrote.
    fn value_of_access(&self, access: NodeId) -> NodeId {
        match self.body.nodes[access].op {
            Op::Store(_) => self.body.inputs_of(access)[0],
            _ => access,
        }
    }

    /// The latest accesses before `point` whose address has the same base, last first.
    pub fn neighbours(&self, address: Term, point: Point) -> impl Iterator<Item = NodeId> {
        let accesses =
            self.memory.accesses[self.terms.split(address).0].as_slice(&self.memory.lists);
        accesses[..accesses.partition_point(|&access| access < point.node)]
            .iter()
            .rev()
            .take(MAX_NEIGHBOURS)
            .copied()
    }

    fn record(&mut self, node: NodeId, place: Place<'f>, state: NodeId, content: Content) {
        self.memory.note(node, place, state, content);
        if place.traits.is_some() {
            let base = self.terms.split(place.address).0;
            grown(&mut self.memory.accesses, base).push(node, &mut self.memory.lists);
            self.memory.recorded.push((base, node));
        }
    }
}
