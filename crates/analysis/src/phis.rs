//! Whether a phi has just one value. The entries may be values, or whatever a pass has for them.

use passes_ir::{Flow, Phi, Value};

/// The value to which all entries are equal. `None` if two differ, or there are none.
pub fn common<T: PartialEq>(mut entries: impl Iterator<Item = T>) -> Option<T> {
    entries.next().filter(|first| entries.all(|other| other == *first))
}

/// What comes of a phi's entries if `undef` and poison may be taken for another value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merged<T> {
    /// They are all this.
    Same(T),
    /// None is defined. This is one that is `undef`, or else one that is poison.
    Undefined(T),
    /// Each is either one defined value, or `undef` or poison. That value can replace the phi only
    /// if it is available on every edge.
    Partly {
        /// The one that is defined.
        value: T,
        /// Whether any entry is `undef`. If so, the value can replace the phi only if it is never
        /// poison.
        has_undef: bool,
    },
}

/// Merges a phi's entries, letting `undef` and poison agree with any other. `None` if two defined
/// entries differ, or there are no entries.
///
/// `constant` gives the IR value of an entry. It may give `None` for any that is not `undef` or
/// poison.
pub fn merge<'f, T: Copy + PartialEq>(
    entries: impl Iterator<Item = T>,
    constant: impl Fn(T) -> Option<Value<'f>>,
) -> Option<Merged<T>> {
    let (mut only, mut undef, mut poison) = (None, None, None);
    for entry in entries {
        match constant(entry).filter(|value| value.is_undef_or_poison()) {
            Some(value) if value.is_poison() => poison = Some(entry),
            Some(_) => undef = Some(entry),
            None if *only.get_or_insert(entry) != entry => return None,
            None => {}
        }
    }
    match (only, undef.or(poison)) {
        (Some(value), None) => Some(Merged::Same(value)),
        (Some(value), Some(_)) => Some(Merged::Partly { value, has_undef: undef.is_some() }),
        (None, undefined) => undefined.map(Merged::Undefined),
    }
}

/// A value that can take the phi's place, because every entry is that, the phi itself, or undefined.
pub fn only_value<'f>(flow: &Flow<'f>, phi: Phi<'f>) -> Option<Value<'f>> {
    let mut entries = phi.operands().filter(|&value| value != phi.into()).peekable();
    if entries.peek().is_none() {
        return Some(phi.ty().undef());
    }
    match merge(entries, Some)? {
        Merged::Same(value) => Some(value),
        Merged::Undefined(_) => Some(phi.ty().undef()),
        Merged::Partly { value, has_undef } => {
            // An `invoke` has its value on only one of its edges.
            let is_there = value.as_inst().is_none_or(|inst| {
                inst.block() != phi.block()
                    && !inst.is_terminator()
                    && flow.dominates(inst, phi.into())
            });
            (is_there && (!has_undef || value.is_never_poison())).then_some(value)
        }
    }
}
