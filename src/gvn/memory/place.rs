//! What a load, a store or a read-only call accesses.

use passes_kit::analysis::scalable;
use passes_kit::ir::{AccessInfo, BlockId, Extent, Location, MetadataKind, Type};

use crate::gvn::body::{NodeId, Op, Operator};
use crate::gvn::terms::{Formula, Term, wrap};
use crate::gvn::values::Values;

/// What is accessed, in the pass's terms and in LLVM's.
#[derive(Clone, Copy)]
pub struct Place<'f> {
    /// For a call, the term of its callee and arguments.
    pub address: Term,
    /// A call has none.
    pub info: Option<AccessInfo<'f>>,
    pub ty: Type<'f>,
    pub location: Location<'f>,
    pub reader: NodeId,
    /// The node whose proxy is the location's pointer; or the call.
    pub pointer: NodeId,
}

/// How the bytes of an earlier access lie to those of a place with the same base.
pub enum Overlap {
    None,
    /// They include the place, which begins so far into them.
    Covers(u64),
    Partly,
}

impl<'f> Place<'f> {
    /// That of a node of the function.
    pub fn of(values: &mut Values<'_, 'f>, node: NodeId) -> Self {
        let access = values[node].inst();
        let mut location = Location::new(access, None);
        let (info, pointer, ty) = match (values[node].op, values.inputs(node)) {
            (Op::Load(info) | Op::OrderedLoad(info), &[pointer]) => (info, pointer, access.ty()),
            (Op::Store(info), &[value, pointer]) => (info, pointer, values[value].value.ty()),
            (Op::Reader(operator), _) => {
                let address = values.term_of_pure(node, operator);
                return Self {
                    address,
                    info: None,
                    ty: access.ty(),
                    location,
                    reader: node,
                    pointer: node,
                };
            }
            _ => unreachable!("it touches no memory"),
        };
        let extent = match info.size {
            Some(size) => Extent::Exactly(size.into()),
            None => scalable::unit_size(values.function().layout, ty)
                .map_or(Extent::Anywhere, Extent::Scaled),
        };
        location.bytes = Some((values[values.proxy(pointer)].value, extent));
        Self {
            address: values.term(pointer),
            info: Some(info),
            ty,
            location,
            reader: node,
            pointer,
        }
    }

    /// The term of what is read there in a state of memory.
    pub fn term_in(&self, values: &mut Values<'_, 'f>, memory: NodeId) -> Term {
        let Self { address, ty, .. } = *self;
        values.terms_mut().intern(match self.info {
            Some(AccessInfo { is_atomic, is_invariant, .. }) => {
                let memory = if is_invariant { NodeId::ENTRY } else { memory };
                Formula::Load { address, memory, ty, is_atomic }
            }
            None => Formula::Reading { call: address, memory },
        })
    }

    pub fn question(&self) -> Question {
        Question {
            reader: self.reader,
            pointer: self.pointer,
            is_cautious: self.location.spans_iterations,
        }
    }

    pub fn has_scopes(&self) -> bool {
        self.location.access.has_metadata(MetadataKind::AliasScopes)
    }

    /// Weakens the question so that it holds for the writes of earlier trips round a cycle. The
    /// address is the same on each, but LLVM may not see why.
    pub fn weaken_for_cycle(&mut self, values: &Values<'_, 'f>, header: BlockId) {
        let body = values.body();
        self.location.spans_iterations |= !body.is_above(anchor_of(values, self.pointer), header)
            || body.has_passing_scopes && self.has_scopes();
    }

    /// How a store, a `memset` or a copy lies to the place, if their terms tell.
    pub fn overlap_with_write(&self, values: &Values<'_, 'f>, writer: NodeId) -> Option<Overlap> {
        let inputs = values.inputs(writer);
        match values[writer].op {
            Op::Store(info) => self.overlap(values, values.term(inputs[1]), info.size?.into()),
            Op::Fill | Op::Transfer => self.overlap(
                values,
                values.term(inputs[0]),
                values.int(inputs[2])?.try_into().ok()?,
            ),
            _ => None,
        }
    }

    pub fn overlap(&self, values: &Values<'_, 'f>, address: Term, size: u64) -> Option<Overlap> {
        let [(base, offset), (other_base, other_offset)] =
            [self.address, address].map(|it| values.terms().split(it));
        let info = self.info.filter(|_| base == other_base)?;
        let start = i128::from(wrap(offset.wrapping_sub(other_offset), info.index_bits));
        let (end, size) = (start + i128::from(info.size?), i128::from(size));
        Some(match () {
            _ if start >= 0 && end <= size => Overlap::Covers(start as u64),
            _ if end <= 0 || start >= size => Overlap::None,
            _ => Overlap::Partly,
        })
    }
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

impl Question {
    /// Whether two questions about one address rest on the same tags and flags.
    pub fn is_like(self, values: &Values<'_, '_>, other: Self) -> bool {
        let [first, second] = [self, other].map(|question| values.proxy(question.pointer));
        let are_like_offsets = || {
            values.body().is_address(first)
                && values.body().is_address(second)
                && anchor_of(values, first) == anchor_of(values, second)
                && values[first].inst().has_same_annotations(values[second].inst())
        };
        let have_like_tags =
            || values[self.reader].inst().has_same_alias_tags(values[other.reader].inst());
        (first == second || are_like_offsets()) && (self.reader == other.reader || have_like_tags())
    }
}

/// A pointer as LLVM is shown it, less one constant offset.
pub fn anchor_of(values: &Values<'_, '_>, pointer: NodeId) -> NodeId {
    let (body, proxy) = (values.body(), values.proxy(pointer));
    match values[proxy].op {
        Op::Pure(Operator::Address { .. })
            if let [base, indices @ ..] = body.written_of(proxy)
                && indices.iter().all(|&index| body.is_constant(index)) =>
        {
            *base
        }
        _ => proxy,
    }
}
