//! Finds the fields in memory whose every write is known.
//!
//! An *object* is an internal variable, or a local that is passed to a function. A *cell* is the bytes of one
//! that some load reads. If the object's address goes only to code that can be seen, a cell holds its first
//! value or one of those stored to it. In which order that happens is not asked.

mod contents;
mod pointers;
mod writes;

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use passes_kit::analysis::calls::Callers;
use passes_kit::ir::{GlobalVariable, Kind, Load, Module, SmallVec, Store, Type, Value};
use pointers::{Spot, Tracer};
use writes::{Write, is_own};

/// The budget: how many writes an object may have, if it has several fields.
const MOST_WRITES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CellId(u32);
entity_impl!(CellId, "cell");

pub struct Cell<'m> {
    pub ty: Type<'m>,
    /// The variable of which it is the whole, if there is one.
    pub variable: Option<GlobalVariable<'m>>,
    /// Its first value, and the constants that fills and copies leave in it.
    pub constants: SmallVec<[Value<'m>; 2]>,
    /// The stores of just these bytes, as this type.
    pub stores: Vec<Store<'m>>,
}

#[derive(Default)]
pub struct Cells<'m> {
    pub all: PrimaryMap<CellId, Cell<'m>>,
    /// Each load that reads a cell. If it may read several, it gets one that stands for them all.
    pub loads: Vec<(Load<'m>, CellId)>,
}

pub fn find<'m>(module: &Module<'m>, callers: &Callers<'m>) -> Cells<'m> {
    let tracer = Tracer { module, callers };
    let mut finder = Finder {
        tracer,
        cells: Cells::default(),
        ids: FxHashMap::default(),
        merged: FxHashMap::default(),
        writes: FxHashMap::default(),
    };
    for variable in module.variables().into_iter().filter(|&it| !it.is_read_only() && is_own(it)) {
        let uses = module.uses_of_address(variable).unwrap_or_default();
        let starts =
            uses.into_iter().filter_map(|at| Some((at, tracer.offset_in(variable.into(), at)?)));
        let loads = tracer.loads_among(starts.collect());
        finder.record_loads(loads, &[(variable.into(), 0)]);
    }
    for function in
        callers.functions().iter().copied().filter(|&it| callers.all_sites(it).is_some())
    {
        for argument in module.arguments(function).into_iter().filter(|it| it.ty().is_pointer()) {
            if let Some(origins) = tracer.origins(argument) {
                let loads = tracer
                    .loads_among(module.uses(argument).into_iter().map(|at| (at, 0)).collect());
                finder.record_loads(loads, &origins);
            }
        }
    }
    finder.cells
}

struct Finder<'a, 'm> {
    tracer: Tracer<'a, 'm>,
    cells: Cells<'m>,
    ids: FxHashMap<(Spot<'m>, Type<'m>), Option<CellId>>,
    merged: FxHashMap<SmallVec<[CellId; 2]>, CellId>,
    /// By object. `None` if they are not all known.
    writes: FxHashMap<Value<'m>, Option<Vec<Write<'m>>>>,
}

impl<'m> Finder<'_, 'm> {
    fn record_loads(&mut self, loads: Vec<(Load<'m>, i64)>, origins: &[Spot<'m>]) {
        for (load, offset) in loads {
            let cells = origins
                .iter()
                .map(|&(object, start)| self.cell(load, (object, start.checked_add(offset)?)));
            if let Some(cells) = cells.collect::<Option<SmallVec<_>>>().filter(|it| !it.is_empty())
            {
                let cell = self.merge(cells);
                self.cells.loads.push((load, cell));
            }
        }
    }

    fn merge(&mut self, parts: SmallVec<[CellId; 2]>) -> CellId {
        let all = &mut self.cells.all;
        if let [only] = parts[..] {
            return only;
        }
        *self.merged.entry(parts).or_insert_with_key(|parts| {
            let constants =
                parts.iter().flat_map(|&it| all[it].constants.iter().copied()).collect();
            let stores = parts.iter().flat_map(|&it| all[it].stores.iter().copied()).collect();
            all.push(Cell { ty: all[parts[0]].ty, variable: None, constants, stores })
        })
    }

    fn cell(&mut self, load: Load<'m>, spot @ (object, _): Spot<'m>) -> Option<CellId> {
        if let Some(&known) = self.ids.get(&(spot, load.ty())) {
            return known;
        }
        if !self.writes.contains_key(&object) {
            self.writes.insert(object, writes::of(self.tracer, object));
        }
        let id = self.make_cell(load, spot).map(|cell| self.cells.all.push(cell));
        self.ids.insert((spot, load.ty()), id);
        id
    }

    fn make_cell(&self, load: Load<'m>, (object, offset): Spot<'m>) -> Option<Cell<'m>> {
        let (layout, ty, writes) =
            (self.tracer.module.layout, load.ty(), self.writes[&object].as_ref()?);
        let (start, size) = (u64::try_from(offset).ok()?, layout.store_size(ty));
        let variable = object.as_variable().filter(|it| offset == 0 && it.value_type() == ty);
        let (first, room) = match object.kind() {
            Kind::Alloca(alloca) => (ty.undef(), alloca.size()?),
            _ => {
                let whole = object.as_variable()?.initializer()?;
                (contents::of_constant(load, whole, start, layout)?, layout.store_size(whole.ty()))
            }
        };
        if start.checked_add(size)? > room || variable.is_none() && writes.len() > MOST_WRITES {
            return None;
        }
        let mut cell =
            Cell { ty, variable, constants: SmallVec::from_slice(&[first]), stores: Vec::new() };
        for write in writes {
            // An offset beyond the object may have wrapped round into it.
            u64::try_from(write.offset).ok().filter(|&start| start < room)?;
            let into = i128::from(offset) - i128::from(write.offset);
            if into >= i128::from(write.size) || into + i128::from(size) <= 0 {
                continue;
            }
            let into = u64::try_from(into).ok().filter(|into| into + size <= write.size)?;
            match write.inst.kind() {
                Kind::Store(store) if store.value_type() == ty => cell.stores.push(store),
                Kind::Store(store) => {
                    cell.constants.push(contents::of_constant(load, store.value(), into, layout)?)
                }
                Kind::Call(call) if let Some(fill) = call.as_mem_set() => {
                    cell.constants.push(load.fold_filled(fill.byte())?)
                }
                Kind::Call(call) => {
                    let source = call.as_mem_copy()?.source().pointer;
                    cell.constants.push(contents::behind_pointer(load, source, into, layout)?)
                }
                _ => return None,
            }
        }
        (!cell.constants.iter().any(|it| it.is_thread_dependent())).then_some(cell)
    }
}
