//! Gathers the writes to locals that can stand in for each other.

use rustc_hash::FxHashMap;

use passes_kit::analysis::places::Place;
use passes_kit::ir::{Function, Inst, Kind, Location, MemSet, Store};

pub struct Group<'f> {
    pub place: Place<'f>,
    pub writes: Writes<'f>,
}

pub enum Writes<'f> {
    /// All of one type.
    Stores(Vec<Store<'f>>),
    Fill(MemSet<'f>),
}

impl<'f> Group<'f> {
    pub fn instructions(&self) -> impl Iterator<Item = Inst<'f>> {
        let (stores, fill) = match &self.writes {
            Writes::Stores(stores) => (&stores[..], None),
            &Writes::Fill(fill) => (&[][..], Some(fill.into())),
        };
        stores.iter().map(|&store| store.into()).chain(fill)
    }

    pub fn first(&self) -> Inst<'f> {
        self.instructions().next().expect("a group is not empty")
    }

    pub fn location(&self) -> Location<'f> {
        let pointer = match &self.writes {
            Writes::Stores(stores) => stores[0].pointer(),
            Writes::Fill(fill) => fill.destination().pointer,
        };
        Location::conservative(self.first(), pointer, self.place.size())
    }
}

/// The later writes come first.
pub fn find<'f>(f: &Function<'f>) -> Vec<Group<'f>> {
    let (graph, mut groups, mut numbers) = (f.flow.graph(), Vec::new(), FxHashMap::default());
    for inst in graph.post_order().iter().rev().flat_map(|&id| graph.block(id).instructions()) {
        let local = || Place::of(inst, f.layout).filter(|place| place.is_local());
        match inst.kind() {
            Kind::Store(store) if store.is_simple() => {
                let Some(place) = local() else { continue };
                let number = *numbers.entry((place, store.value_type())).or_insert(groups.len());
                match groups.get_mut(number) {
                    Some(Group { writes: Writes::Stores(stores), .. }) => stores.push(store),
                    _ => groups.push(Group { place, writes: Writes::Stores(vec![store]) }),
                }
            }
            Kind::Call(call) => {
                let fill = call.as_mem_set().filter(|_| !call.is_volatile() && !call.has_bundles());
                if let Some(fill) = fill
                    && let Some(place) = local()
                {
                    groups.push(Group { place, writes: Writes::Fill(fill) });
                }
            }
            _ => {}
        }
    }
    groups.reverse();
    groups
}
