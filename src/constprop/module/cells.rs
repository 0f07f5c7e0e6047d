//! Finds the fields in memory whose every write is known.
//!
//! An *object* is an internal variable, or a local that is passed to a function. A *cell* is the bytes of one
//! that some load reads. If the object's address goes only to code that can be seen, a cell holds its first
//! value or one of those stored to it. In which order that happens is not asked.

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::{FxHashMap, FxHashSet};

use passes_kit::analysis::calls::Callers;
use passes_kit::analysis::pointers::{PointerUse, is_only_looked_at};
use passes_kit::ir::{
    GlobalVariable, Inst, Kind, Layout, Linkage, Load, Module, SmallVec, Store, Type, Use, Value,
};

/// The budget: how many uses of an object's address are followed, beyond a variable's own.
const MOST_USES: usize = 512;
/// The budget: through how many arguments a pointer is traced back, and to how many places.
const MOST_ORIGINS: usize = 16;
/// The budget: how many calls are read for that.
const MOST_SITES: usize = 64;
/// The budget: how many writes an object may have, if it has several fields.
const MOST_WRITES: usize = 256;
/// The budget: through how many `getelementptr`s an address is followed.
const MOST_STEPS: usize = 8;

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

/// A pointer, and so many bytes from it.
type Spot<'m> = (Value<'m>, i64);

struct Write<'m> {
    inst: Inst<'m>,
    /// Where it begins in the object.
    offset: i64,
    size: u64,
}

pub fn find<'m>(module: &Module<'m>, callers: &Callers<'m>) -> Cells<'m> {
    let mut finder = Finder {
        module,
        callers,
        cells: Cells::default(),
        ids: FxHashMap::default(),
        merged: FxHashMap::default(),
        writes: FxHashMap::default(),
    };
    for variable in module.variables().into_iter().filter(|&it| !it.is_read_only() && is_own(it)) {
        let uses = module.uses_of_address(variable).unwrap_or_default();
        let starts =
            uses.into_iter().filter_map(|at| Some((at, finder.offset_in(variable.into(), at)?)));
        let loads = finder.loads_among(starts.collect());
        finder.note(loads, &[(variable.into(), 0)]);
    }
    for function in
        callers.functions().iter().copied().filter(|&it| callers.all_sites(it).is_some())
    {
        for argument in module.arguments(function).into_iter().filter(|it| it.ty().is_pointer()) {
            if let Some(origins) = finder.origins(argument) {
                let loads = finder
                    .loads_among(module.uses(argument).into_iter().map(|at| (at, 0)).collect());
                finder.note(loads, &origins);
            }
        }
    }
    finder.cells
}

/// Whether no other module can name it, and it begins as its initialiser says.
fn is_own(variable: GlobalVariable<'_>) -> bool {
    matches!(variable.linkage(), Linkage::Internal | Linkage::Private)
        && !variable.is_externally_initialized()
}

/// Whether each byte that a value is stored in gets just what LLVM's folder reads there. That takes padding and
/// `undef` for zero.
fn is_exact<'m>(value: Value<'m>, layout: Layout<'m>) -> bool {
    !value.ty().is_aggregate()
        && layout.bits(value.ty()) == 8 * layout.store_size(value.ty())
        && value.is_well_defined()
}

struct Finder<'a, 'm> {
    module: &'a Module<'m>,
    callers: &'a Callers<'m>,
    cells: Cells<'m>,
    ids: FxHashMap<(Spot<'m>, Type<'m>), Option<CellId>>,
    merged: FxHashMap<SmallVec<[CellId; 2]>, CellId>,
    /// By object. `None` if they are not all known.
    writes: FxHashMap<Value<'m>, Option<Vec<Write<'m>>>>,
}

impl<'m> Finder<'_, 'm> {
    /// A pointer without its constant offsets.
    fn spot(&self, pointer: Value<'m>) -> Spot<'m> {
        let step = |&(pointer, sum): &Spot<'m>| {
            let (base, offset) = pointer.as_offset(self.module.layout)?;
            Some((base, sum.checked_add(offset)?))
        };
        std::iter::successors(Some((pointer, 0)), step)
            .take(MOST_STEPS)
            .last()
            .unwrap_or((pointer, 0))
    }

    /// How far an operand is from the start of a variable.
    fn offset_in(&self, variable: Value<'m>, at: Use<'m>) -> Option<i64> {
        let (base, offset) = self.spot(at.user.operand(at.operand));
        (base == variable).then_some(offset)
    }

    /// The loads at constant offsets from these uses of a pointer, each of which is at the offset given.
    fn loads_among(&self, mut pending: Vec<(Use<'m>, i64)>) -> Vec<(Load<'m>, i64)> {
        let mut loads = Vec::new();
        while let Some((at, offset)) = pending.pop() {
            match at.user.kind() {
                Kind::Load(load) if !load.is_volatile() && load.ty().has_fixed_size() => {
                    loads.push((load, offset))
                }
                Kind::Gep(gep) if let Some(sum) = self.after(gep.into(), Some(offset)) => {
                    pending.extend(self.module.uses(gep).into_iter().map(|at| (at, sum)));
                }
                _ => {}
            }
        }
        loads
    }

    /// The offset of a `getelementptr` whose base has this one.
    fn after(&self, gep: Value<'m>, offset: Option<i64>) -> Option<i64> {
        offset?.checked_add(gep.as_offset(self.module.layout)?.1)
    }

    /// Every place in an object to which an argument may point.
    fn origins(&self, argument: Value<'m>) -> Option<Vec<Spot<'m>>> {
        let (mut seen, mut next, mut origins) = (vec![(argument, 0_i64)], 0, Vec::new());
        let mut budget = MOST_SITES;
        while let Some(&(pointer, offset)) = seen.get(next) {
            next += 1;
            let Some((function, number)) = pointer.as_argument() else {
                let is_object =
                    pointer.as_variable().is_some() || matches!(pointer.kind(), Kind::Alloca(_));
                origins.push(is_object.then_some((pointer, offset))?);
                continue;
            };
            let sites =
                self.callers.all_sites(function).filter(|_| function.takes_as_passed(number))?;
            budget = budget.checked_sub(sites.len())?;
            for call in sites {
                let (base, more) = self.spot(call.operand(number));
                let spot = (base, offset.checked_add(more)?);
                if !seen.contains(&spot) {
                    seen.push((seen.len() < MOST_ORIGINS).then_some(spot)?);
                }
            }
        }
        Some(origins)
    }

    fn note(&mut self, loads: Vec<(Load<'m>, i64)>, origins: &[Spot<'m>]) {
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
            self.writes.insert(object, self.writes_to(object));
        }
        let id = self.make_cell(load, spot).map(|cell| self.cells.all.push(cell));
        self.ids.insert((spot, load.ty()), id);
        id
    }

    fn make_cell(&self, load: Load<'m>, (object, offset): Spot<'m>) -> Option<Cell<'m>> {
        let (layout, ty, writes) = (self.module.layout, load.ty(), self.writes[&object].as_ref()?);
        let (start, size) = (u64::try_from(offset).ok()?, layout.store_size(ty));
        let variable = object.as_variable().filter(|it| offset == 0 && it.value_type() == ty);
        let (first, room) = match object.kind() {
            Kind::Alloca(alloca) => (ty.undef(), alloca.size()?),
            _ => {
                let contents = object.as_variable()?.initializer()?;
                (load.fold_part(contents, start)?, layout.store_size(contents.ty()))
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
                Kind::Store(store) if is_exact(store.value(), layout) => {
                    cell.constants.push(load.fold_part(store.value(), into)?)
                }
                Kind::Call(call) if let Some(fill) = call.as_mem_set() => {
                    cell.constants.push(load.fold_filled(fill.byte())?)
                }
                Kind::Call(call) => cell.constants.push(
                    load.fold_from(call.as_mem_copy()?.source().pointer, into.try_into().ok()?)?,
                ),
                _ => return None,
            }
        }
        (!cell.constants.iter().any(|it| it.is_thread_dependent())).then_some(cell)
    }

    /// Follows an object's address, also into the functions that it is passed to.
    fn writes_to(&self, object: Value<'m>) -> Option<Vec<Write<'m>>> {
        let mut pending: Vec<_> = match object.as_variable() {
            Some(it) if it.is_read_only() => {
                return (it.has_exact_definition() && !it.is_externally_initialized())
                    .then(Vec::new);
            }
            Some(variable) => {
                let uses = self.module.uses_of_address(variable).filter(|_| is_own(variable))?;
                uses.into_iter().map(|at| (at, self.offset_in(object, at))).collect()
            }
            None => self.module.uses(object).into_iter().map(|at| (at, Some(0))).collect(),
        };
        let (mut writes, mut seen, mut budget) = (Vec::new(), FxHashSet::default(), MOST_USES);
        while let Some((at, offset)) = pending.pop() {
            let further = match PointerUse::of(at) {
                _ if at.user.is_volatile() || !self.callers.knows(at.user.block().function()) => {
                    return None;
                }
                PointerUse::Access(access) if !access.is_store() => continue,
                PointerUse::Comparison | PointerUse::Marker(_) | PointerUse::CopyFrom(_) => {
                    continue;
                }
                PointerUse::Access(_) | PointerUse::Fill(_) | PointerUse::CopyTo(_) => {
                    writes.push(Write {
                        inst: at.user,
                        offset: offset?,
                        size: at.user.bytes_touched(self.module.layout)?,
                    });
                    continue;
                }
                PointerUse::Offset(gep) => (gep.into(), self.after(gep.into(), offset)),
                PointerUse::Choice => (at.user.into(), None),
                PointerUse::Call(_) if is_only_looked_at(at) => continue,
                PointerUse::Call(call) => {
                    let callee = call
                        .callee()
                        .filter(|&it| self.callers.knows(it) && it.has_exact_definition())?;
                    let argument = *self.module.arguments(callee).get(at.operand as usize)?;
                    if callee.copied_type(at.operand).is_some() {
                        continue;
                    }
                    (argument, offset)
                }
                _ => return None,
            };
            if seen.insert(further) {
                let uses = self.module.uses(further.0);
                budget = budget.checked_sub(uses.len())?;
                pending.extend(uses.into_iter().map(|at| (at, further.1)));
            }
        }
        Some(writes)
    }
}
