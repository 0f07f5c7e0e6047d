//! Picks the arguments of calls: mostly ones that fit, and sometimes any at all.

use passes_ir::*;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0.next_u32() as usize % end
    }

    pub fn flip(&mut self) -> bool {
        self.below(2) == 0
    }

    pub fn among<T: Copy>(&mut self, all: &[T]) -> Option<T> {
        (!all.is_empty()).then(|| all[self.below(all.len())])
    }

    pub fn one_of<T: Copy, const N: usize>(&mut self, all: [T; N]) -> T {
        all[self.below(N)]
    }

    pub fn number(&mut self) -> u64 {
        self.one_of([0, 0, 1, 1, 2, 3, 4, 8, 64, 1 << 32, 1 << 63, u64::MAX])
    }

    pub fn sign(&mut self) -> Sign {
        self.one_of([Sign::Signed, Sign::Unsigned])
    }
}

/// Every handle that a scope has seen, erased or not.
#[derive(Default)]
pub struct Seen<'f> {
    instructions: Vec<Inst<'f>>,
    blocks: Vec<Block<'f>>,
    values: Vec<Value<'f>>,
}

impl<'f> Seen<'f> {
    pub fn add(&mut self, blocks: impl Iterator<Item = Block<'f>>, values: &[Value<'f>]) {
        fn note<T: PartialEq>(all: &mut Vec<T>, new: T) {
            if !all.contains(&new) {
                all.push(new);
            }
        }
        values.iter().for_each(|&value| note(&mut self.values, value));
        for block in blocks {
            note(&mut self.blocks, block);
            for inst in block.instructions() {
                note(&mut self.instructions, inst);
                inst.operands().chain([inst.into()]).for_each(|it| note(&mut self.values, it));
            }
        }
    }
}

pub struct Picker<'p, 'f> {
    pub dice: &'p mut Dice,
    pub seen: &'p Seen<'f>,
    pub layout: Layout<'f>,
}

impl<'f> Picker<'_, 'f> {
    fn is_careless(&mut self) -> bool {
        self.dice.below(10) == 0
    }

    pub fn block(&mut self) -> Block<'f> {
        self.dice.among(&self.seen.blocks).unwrap()
    }

    pub fn blocks(&mut self) -> Vec<Block<'f>> {
        let mut blocks = self.seen.blocks.clone();
        blocks.retain(|_| self.dice.flip());
        blocks.extend(self.is_careless().then(|| self.block()));
        blocks
    }

    pub fn inst(&mut self) -> Inst<'f> {
        self.dice.among(&self.seen.instructions).unwrap()
    }

    /// A live instruction's view.
    pub fn view<T: Copy>(&mut self, view: impl Fn(Inst<'f>) -> Option<T>) -> Option<T> {
        let live = self.seen.instructions.iter().filter(|inst| !inst.is_erased());
        self.dice.among(&live.filter_map(|&inst| view(inst)).collect::<Vec<_>>())
    }

    pub fn call(&mut self) -> Option<Call<'f>> {
        self.view(|inst| if let Kind::Call(call) = inst.kind() { Some(call) } else { None })
    }

    pub fn phi(&mut self) -> Option<Phi<'f>> {
        self.view(|inst| if let Kind::Phi(phi) = inst.kind() { Some(phi) } else { None })
    }

    pub fn alloca(&mut self) -> Option<Alloca<'f>> {
        self.view(|inst| if let Kind::Alloca(alloca) = inst.kind() { Some(alloca) } else { None })
    }

    pub fn access(&mut self) -> Option<Access<'f>> {
        self.view(Inst::as_access)
    }

    pub fn operand(&mut self) -> Use<'f> {
        let user = self.inst();
        let count = user.operand_count() as usize + usize::from(self.is_careless());
        Use { user, operand: self.dice.below(count.max(1)) as u32 }
    }

    pub fn value(&mut self) -> Value<'f> {
        self.dice.among(&self.seen.values).unwrap()
    }

    pub fn value_where(&mut self, fits: impl Fn(Type<'f>) -> bool) -> Value<'f> {
        let live = self.seen.values.iter().copied().filter(|it| !it.is_erased() && fits(it.ty()));
        let fitting = self.dice.among(&live.collect::<Vec<_>>());
        fitting.filter(|_| !self.is_careless()).unwrap_or_else(|| self.value())
    }

    pub fn value_of(&mut self, ty: Type<'f>) -> Value<'f> {
        match self.dice.below(8) {
            0 => ty.poison(),
            1 => ty.undef(),
            2 | 3 if ty.int_bits().is_some() => ty.constant(self.dice.number() as i64),
            _ => self.value_where(|other| other == ty),
        }
    }

    /// Two values, mostly of one type.
    pub fn pair(&mut self, fits: impl Fn(Type<'f>) -> bool) -> [Value<'f>; 2] {
        let first = self.value_where(fits);
        [first, self.value_of(first.ty())]
    }

    /// An instruction's operands, with some swapped for others.
    pub fn operands_for(&mut self, inst: Inst<'f>) -> Vec<Value<'f>> {
        let other = |own: Value<'f>| if self.dice.flip() { own } else { self.value_of(own.ty()) };
        inst.operands().map(other).collect()
    }

    pub fn condition(&mut self) -> Value<'f> {
        self.value_of(self.layout.bool())
    }

    pub fn ty(&mut self) -> Type<'f> {
        let (ty, count) = (self.value().ty(), self.dice.below(4) as u32);
        match self.dice.below(12) {
            0 => ty.vector(count),
            1 => ty.scalable_vector(count),
            2 => ty.array(self.dice.number()),
            3 => self.layout.int(self.dice.number()),
            4 => {
                self.dice.one_of([self.layout.pointer(), self.layout.double(), self.layout.void()])
            }
            _ => ty,
        }
    }

    pub fn align(&mut self) -> Align {
        Align::new(self.dice.number()).unwrap_or(Align::ONE)
    }

    pub fn address(&mut self) -> Address<'f> {
        Address { pointer: self.value_where(Type::is_pointer), align: self.align() }
    }

    pub fn location(&mut self) -> Location<'f> {
        let size = self.dice.number();
        let extents =
            [Extent::Exactly(size), Extent::AtMost(size), Extent::Scaled(size), Extent::Anywhere];
        let place =
            (self.dice.below(4) > 0).then(|| (self.address().pointer, self.dice.one_of(extents)));
        let mut location = Location::new(self.inst(), place);
        (location.trusts_types, location.spans_iterations) = (self.dice.flip(), self.dice.flip());
        location
    }

    pub fn flags(&mut self) -> PoisonFlags {
        let mut flags = PoisonFlags::default();
        [flags.no_unsigned_wrap, flags.no_signed_wrap, flags.non_negative] =
            [(); 3].map(|()| self.dice.flip());
        flags
    }

    pub fn metadata(&mut self) -> MetadataKind {
        use MetadataKind::*;
        self.dice.one_of([AccessGroups, AccessTypes, AliasScopes, Loop, NonNull, NoUndef])
    }

    pub fn signature(&mut self) -> Signature<'f> {
        let parameters = (0..self.dice.below(3)).map(|_| self.ty()).collect();
        let result = if self.dice.flip() { self.layout.void() } else { self.ty() };
        Signature { result, parameters, is_variadic: self.is_careless() }
    }

    pub fn name(&mut self) -> &'static str {
        self.dice.one_of([
            "",
            "new",
            "new",
            "main",
            "malloc",
            "free",
            "sqrt",
            "llvm.memcpy",
            "a\0b",
        ])
    }
}
