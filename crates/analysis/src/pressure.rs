//! How many values want a register at once, in the part of a loop that runs often.
//!
//! This is liveness for one loop. my-newgvn-pre has a rougher estimate of its own, which covers a whole
//! function in linear time.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::loops::Body;
use passes_ir::{Block, Function, Inst, Kind, Type, Value};

/// The budget: with more values live between two blocks, no register of any kind counts as free.
const MOST_LIVE: usize = 256;

/// The kinds of register.
#[derive(Clone, Copy)]
pub enum RegisterClass {
    /// For integers and pointers.
    General,
    /// Floats share these with vectors.
    Vector,
}

impl RegisterClass {
    /// The kind that holds values of a type.
    pub fn of(ty: Type<'_>) -> Self {
        if ty.is_int() || ty.is_pointer() || ty.is_aggregate() {
            Self::General
        } else {
            Self::Vector
        }
    }
}

/// The most values that are live at any point, for each kind of register. Those that only pass
/// through the loop do not count, since they can wait on the stack.
#[derive(Clone, Copy, Default)]
pub struct LoopPressure([u32; 2]);

impl LoopPressure {
    /// Counts in the blocks that are `is_warm`.
    pub fn of<'f>(f: &Function<'f>, body: &Body<'f>, is_warm: impl Fn(Block<'f>) -> bool) -> Self {
        let warm: Vec<_> = body.blocks.iter().copied().filter(|&it| is_warm(it)).collect();
        let mut at_top: FxHashMap<_, _> =
            warm.iter().map(|&it| (it, FxHashSet::default())).collect();
        let mut to_phis = FxHashMap::<_, Vec<_>>::default();
        for (from, value) in warm.iter().flat_map(|it| it.phis()).flat_map(|phi| phi.incoming()) {
            to_phis.entry(from).or_default().extend(holder(f, value));
        }
        let mut peak = Self::default();
        // The second pass carries the values round the back edges.
        for &block in warm.iter().rev().chain(warm.iter().rev()) {
            let mut live = FxHashSet::from_iter(to_phis.get(&block).into_iter().flatten().copied());
            live.extend(block.successors().iter().filter_map(|next| at_top.get(next)).flatten());
            if live.len() > MOST_LIVE {
                return Self([MOST_LIVE as u32; 2]);
            }
            let mut now = Self::default();
            live.iter().for_each(|value: &Value<'f>| now.add(value.ty()));
            for inst in block.instructions().collect::<Vec<_>>().into_iter().rev() {
                if live.remove(&inst.into()) {
                    now.0[RegisterClass::of(inst.ty()) as usize] -= 1;
                }
                for value in inputs(f, inst).filter(|&value| live.insert(value)) {
                    now.add(value.ty());
                }
                peak.0 = [0, 1].map(|class| peak.0[class].max(now.0[class]));
            }
            at_top.insert(block, live);
        }
        peak
    }

    /// Counts one more value as live throughout.
    pub fn add(&mut self, ty: Type<'_>) {
        self.0[RegisterClass::of(ty) as usize] += 1;
    }

    /// How many registers for this type are free. It is negative if some values must be spilled.
    pub fn free_registers<'f>(self, f: &Function<'f>, ty: Type<'f>) -> i64 {
        i64::from(f.target.register_count(ty)) - i64::from(self.0[RegisterClass::of(ty) as usize])
    }
}

fn inputs<'f>(f: &Function<'f>, inst: Inst<'f>) -> impl Iterator<Item = Value<'f>> {
    let is_free =
        matches!(inst.kind(), Kind::Phi(_)) || Value::from(inst).as_offset(f.layout).is_some();
    inst.operands().filter(move |_| !is_free).filter_map(|operand| holder(f, operand))
}

/// The value whose register serves for an operand. A constant offset is part of an addressing mode.
fn holder<'f>(f: &Function<'f>, operand: Value<'f>) -> Option<Value<'f>> {
    let value = operand.as_offset(f.layout).map_or(operand, |(base, _)| base);
    let is_in_register = value.ty().is_sized() && !matches!(value.kind(), Kind::Alloca(_));
    (is_in_register && !value.is_constant()).then_some(value)
}
