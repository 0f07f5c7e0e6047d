//! Whether a load can run on an edge where its value might not have been needed.
//!
//! That some term is a valid address is not enough, for a value with that term may be poison. So
//! the load takes its address from the very pointer that is known to be dereferenceable.

use std::iter;

use passes_kit::analysis::speculation::{covers, may_free};
use passes_kit::ir::{Load, Value};
use rustc_hash::FxHashMap;

use crate::gvn::body::{EdgeId, NodeId, Op, Point};
use crate::gvn::known::Known;
use crate::gvn::terms::Term;
use crate::gvn::values::Values;

/// The budget: how many writes may lie between an access and a load that it shows to be safe.
const MAX_WRITES: usize = 16;

/// A pointer that is not poison, and the offset from it at which a load cannot trap.
#[derive(Clone, Copy)]
pub struct SafeAddress {
    pub pointer: NodeId,
    pub offset: i64,
}

/// Those that a loop's first trip is sure to access, by the load, the address and the edge into the
/// loop.
#[derive(Default)]
pub struct SafeAddresses<'f>(FxHashMap<(Value<'f>, Term, EdgeId), SafeAddress>);

impl<'f> SafeAddresses<'f> {
    pub fn note(&mut self, load: Value<'f>, address: Term, edge: EdgeId, safe: SafeAddress) {
        self.0.insert((load, address, edge), safe);
    }

    /// From where the form of a load can read on an edge.
    pub fn for_load(
        &self,
        known: &Known<'_, 'f>,
        form: NodeId,
        edge: EdgeId,
    ) -> Option<SafeAddress> {
        let values = &known.values;
        let load = values[form].inst().as_access()?.as_load()?;
        let (address, end) = (values.term(values.inputs(form)[0]), values.body().start_of(edge));
        let noted = self.0.get(&(load.into(), address, edge)).copied();
        noted
            .or_else(|| recent_access(known, load, address, end))
            .or_else(|| declared_object(values, load, address, end))
    }
}

/// An access as large and as aligned, since which nothing has freed memory.
fn recent_access<'f>(
    Known { values, memory, .. }: &Known<'_, 'f>,
    load: Load<'f>,
    address: Term,
    end: Point,
) -> Option<SafeAddress> {
    let before = |&state: &NodeId| {
        let is_passable = !matches!(values[state].op, Op::Top) && !may_free(values[state].inst());
        is_passable.then(|| values[state].memory)
    };
    let access = memory.accesses().earlier_at(values, address, end).find(|&access| {
        let mut states =
            iter::successors(Some(values.body().memory_at(end)), before).take(MAX_WRITES);
        matches!(values[access].op, Op::Load(_) | Op::Store(_))
            && values[access]
                .inst()
                .as_access()
                .is_some_and(|it| covers(it, load, 0, values.function().layout))
            && states.any(|state| state == values[access].memory)
    })?;
    Some(SafeAddress { pointer: *values.inputs(access).last()?, offset: 0 })
}

/// A global, or an argument that is `dereferenceable`.
fn declared_object<'f>(
    values: &Values<'_, 'f>,
    load: Load<'f>,
    address: Term,
    end: Point,
) -> Option<SafeAddress> {
    let (base, offset) = values.terms().split(address);
    let pointer = values.terms().everywhere(base)?;
    let (base, terminator) =
        (values[pointer].value, values[values.body().blocks[end.block].terminator].inst());
    let is_safe =
        values.function().flow.is_dereferenceable(load, base, offset.try_into().ok()?, terminator);
    is_safe.then_some(SafeAddress { pointer, offset })
}
