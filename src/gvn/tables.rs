//! Helps with tables over dense ids.

use cranelift_entity::{EntityRef, SecondaryMap};

/// An entry of a table that gains its keys one by one. Plain indexing would resize it for each.
#[inline]
pub fn grown<K: EntityRef, V: Clone>(table: &mut SecondaryMap<K, V>, key: K) -> &mut V {
    if table.get(key).is_none() {
        table.resize(key.index() + key.index() / 4 + 64);
    }
    &mut table[key]
}
