//! Expands each load or store of a struct or an array into one for each scalar in it.

use super::uses::{Role, Uses};
use passes_kit::Log;
use passes_kit::analysis::dead_code;
use passes_kit::ir::{Access, Function, Inst, Intrinsic, Kind, Type, Value};

/// The budget: the most members, at all depths, that one access is expanded into. It also bounds
/// the recursion here. Past it, the access stays whole.
const MAX_MEMBERS: u64 = 1024;

/// Whether a load or store of this type would be expanded.
pub fn is_expandable(ty: Type<'_>) -> bool {
    if !ty.is_aggregate() || !ty.has_fixed_size() {
        return false;
    }
    let (mut budget, mut pending) = (MAX_MEMBERS, vec![ty]);
    while let Some(ty) = pending.pop() {
        let Some(left) = budget.checked_sub(ty.member_count()) else { return false };
        budget = left;
        pending.extend((0..ty.member_count()).map(|index| ty.member(index)));
    }
    true
}

/// Returns whether it changed anything.
pub fn expand<'f>(f: &mut Function<'f>, uses: &Uses<'f>, log: &Log) -> bool {
    let direct = uses.slices.iter().filter_map(|slice| match slice.role {
        Role::Whole(access) => Some(access),
        Role::Pinned { at, .. } => at.as_access(),
        _ => None,
    });
    let indirect = uses.indirect.iter().flat_map(|indirect| indirect.accesses.iter().copied());
    let mut changed = false;
    let mut leftovers = Vec::new();
    for access in direct.chain(indirect) {
        if access.is_erased()
            || !is_expandable(access.value_type())
            || !access.is_simple()
            || !log.permit("aggregate accesses expanded", || format!("expand {}", *access))
        {
            continue;
        }
        changed = true;
        if let Kind::Store(store) = access.kind() {
            store_members(f, access, store.value(), 0);
            leftovers.extend(store.value().as_inst());
            f.code.erase_described(store);
        } else {
            let mut scalars = Vec::new();
            let value = load_members(f, access, access.ty(), 0, &mut scalars);
            spread_fake_uses(f, access, &scalars);
            leftovers.extend(value.as_inst());
            f.code.replace(access, value);
        }
    }
    // Only `insertvalue` chains: to take more could erase an alloca that is still on the agenda.
    dead_code::erase_unused(f, leftovers, |inst| matches!(inst.kind(), Kind::InsertValue(_)));
    changed
}

fn load_members<'f>(
    f: &mut Function<'f>,
    whole: Access<'f>,
    ty: Type<'f>,
    offset: u64,
    scalars: &mut Vec<Value<'f>>,
) -> Value<'f> {
    if !ty.is_aggregate() {
        let b = f.code.before(whole);
        let load = b.load(ty, b.inbounds_offset(whole.address(), offset));
        f.code.inherit_access_tags(load, whole, offset);
        scalars.push(load.into());
        return load.into();
    }
    (0..ty.member_count()).fold(ty.poison(), |so_far, index| {
        let offset = offset + f.layout.member_offset(ty, index);
        let member = load_members(f, whole, ty.member(index), offset, scalars);
        f.code.before(whole).insert_member(so_far, index as u32, member)
    })
}

/// A `fake.use` keeps a variable alive for the debugger, and needs no aggregate to do so.
fn spread_fake_uses<'f>(f: &mut Function<'f>, load: Access<'f>, scalars: &[Value<'f>]) {
    let users: Vec<_> = f.code.uses(load).map(|at| at.user).collect();
    for user in users {
        if let Kind::Call(call) = user.kind()
            && call.intrinsic() == Intrinsic::FakeUse
            && call.operands().count() == 2
        {
            scalars.iter().for_each(|&scalar| _ = f.code.before(call).call_like(call, &[scalar]));
            f.code.erase(call);
        }
    }
}

fn store_members<'f>(f: &mut Function<'f>, whole: Access<'f>, value: Value<'f>, offset: u64) {
    let ty = value.ty();
    if !ty.is_aggregate() {
        let b = f.code.before(whole);
        let store: Inst<'f> = b.store(value, b.inbounds_offset(whole.address(), offset)).into();
        f.code.inherit_access_tags(store, whole, offset);
        f.code.describe_partial_write(whole.into(), store, offset, f.layout.store_size(ty));
        return;
    }
    for index in 0..ty.member_count() as u32 {
        let member = inserted_member(value, index)
            .unwrap_or_else(|| f.code.before(whole).extract_member(value, index));
        store_members(f, whole, member, offset + f.layout.member_offset(ty, index.into()));
    }
}

/// The member that a chain of `insertvalue` has put there.
fn inserted_member(mut aggregate: Value<'_>, index: u32) -> Option<Value<'_>> {
    for _ in 0..MAX_MEMBERS {
        let Kind::InsertValue(insert) = aggregate.kind() else {
            return aggregate.constant_member(index);
        };
        match insert.path()[..] {
            [only] if only == index => return Some(insert.inserted()),
            [outer, ..] if outer == index => return None,
            _ => aggregate = insert.aggregate(),
        }
    }
    None
}
