//! How values move in a nest of loops: from their value in its first trip, by steps.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::checks::check::{Check, Part, comparison, is_repeatable};
use passes_kit::analysis::arithmetic::{Affine, width};
use passes_kit::analysis::counters::Induction;
use passes_kit::analysis::loops::Body;
use passes_kit::ir::{
    Aliases, Aliasing, BinaryOp, Block, CastKind, Extent, Function, Inst, Kind, Load, Location,
    Phi, Sign, Value,
};

/// The budget: how long a chain of instructions is followed.
const MOST_DEPTH: usize = 16;
/// The budget: how many of a loop's values are read.
const MOST_VALUES: usize = 256;
/// The budget: how many steps, or fences, one value may have.
const MOST_STEPS: usize = 4;
/// The budget: how many instructions may write memory in a loop whose loads are looked at.
const MOST_WRITERS: usize = 64;
const GREATEST_FACTOR: i64 = 1 << 30;

/// What each trip of one loop adds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Step<'f> {
    pub header: Block<'f>,
    pub factor: i64,
    /// An invariant by which the factor is multiplied. A test sees to it that it is not negative.
    pub scale: Option<Value<'f>>,
}

pub type Steps<'f> = SmallVec<[Step<'f>; 2]>;

/// That a value must not wrap around, when it is read with a sign.
#[derive(Clone, PartialEq, Eq)]
pub struct Fence<'f> {
    /// For a call such as `llvm.sadd.with.overflow`, its result is meant.
    pub value: Value<'f>,
    pub sign: Sign,
    pub steps: Steps<'f>,
}

/// While its fences hold, a value is its first plus each step times its loop's trip, modulo its width.
#[derive(Clone, Default)]
pub struct Motion<'f> {
    pub steps: Steps<'f>,
    pub fences: SmallVec<[Fence<'f>; 1]>,
}

impl<'f> Motion<'f> {
    pub fn is_still(&self) -> bool {
        self.steps.is_empty() && self.fences.is_empty()
    }

    /// The motion of the value once it is extended with a sign.
    pub fn fenced(mut self, value: Value<'f>, sign: Sign) -> Self {
        if !self.steps.is_empty() {
            self.fences.push(Fence { value, sign, steps: self.steps.clone() });
        }
        self
    }

    fn add(mut self, other: Self, factor: i64) -> Option<Self> {
        for step in other.steps {
            let factor = step.factor.checked_mul(factor)?;
            match self
                .steps
                .iter_mut()
                .find(|it| (it.header, it.scale) == (step.header, step.scale))
            {
                Some(own) => own.factor = own.factor.checked_add(factor)?,
                None => self.steps.push(Step { factor, ..step }),
            }
        }
        self.steps.retain(|step| step.factor != 0);
        self.fences.extend(other.fences);
        let is_modest =
            |step: &Step<'f>| (-GREATEST_FACTOR..=GREATEST_FACTOR).contains(&step.factor);
        let fits = self.steps.len().max(self.fences.len()) <= MOST_STEPS;
        (fits && self.steps.iter().all(is_modest)).then_some(self)
    }

    fn scaled(mut self, scale: Value<'f>) -> Option<Self> {
        self.steps.iter_mut().all(|step| step.scale.replace(scale).is_none()).then_some(self)
    }
}

/// Why a value has no motion.
#[derive(Clone, Copy)]
pub enum Unknown<'f> {
    /// It depends on this instruction, which does not change by fixed steps.
    Irregular(Inst<'f>),
    /// It depends on a load, whose memory the second instruction may write.
    Clobbered(Inst<'f>, Inst<'f>),
    /// It depends on a load that might trap if it were made before the loop.
    Unsafe(Inst<'f>),
}

pub type Reading<'f> = Result<Motion<'f>, Unknown<'f>>;

/// The motions in one loop. A value that has one can be computed, as of the first trip, before the loop.
pub struct Motions<'a, 'f> {
    f: &'a Function<'f>,
    body: &'a Body<'f>,
    aliases: &'a Aliases<'a, 'f>,
    detours: &'a [Check<'f>],
    writers: Vec<Inst<'f>>,
    known: FxHashMap<Inst<'f>, Reading<'f>>,
    depth: usize,
    /// The conditions on the way that the first trip is sure to take unless it leaves the loop.
    pub gates: Vec<Part<'f>>,
    /// The loads on that way, each with the number of gates before it.
    pub gated: FxHashMap<Inst<'f>, usize>,
}

impl<'a, 'f> Motions<'a, 'f> {
    /// The `detours` are supposed never to be taken.
    pub fn new(
        f: &'a Function<'f>,
        body: &'a Body<'f>,
        aliases: &'a Aliases<'a, 'f>,
        detours: &'a [Check<'f>],
    ) -> Self {
        let writes = |inst: &Inst<'f>| {
            inst.effects().writes && detours.iter().all(|it| it.fail != inst.block())
        };
        let writers = body.instructions().filter(writes).take(MOST_WRITERS + 1).collect();
        let (known, gated) = Default::default();
        let mut motions =
            Self { f, body, aliases, detours, writers, known, depth: 0, gates: Vec::new(), gated };
        motions.walk_first_trip();
        motions
    }

    fn walk_first_trip(&mut self) -> Option<()> {
        let (body, mut block) = (self.body, self.body.header);
        loop {
            for inst in block.instructions() {
                if let Kind::Load(_) = inst.kind() {
                    self.gated.insert(inst, self.gates.len());
                }
                (!inst.may_stop()).then_some(())?;
            }
            let next = match block.successors()[..] {
                [next] => next,
                [one, other] if body.contains(one) != body.contains(other) => {
                    let gate = Check::towards(block, if body.contains(one) { one } else { other })?;
                    gate.parts.iter().all(|&part| self.can_start(part)).then_some(())?;
                    self.gates.extend(gate.parts);
                    gate.pass
                }
                _ => return None,
            };
            (body.contains(next) && body.nesting(next) == 0 && !body.leads_back(block, next))
                .then_some(())?;
            block = next;
        }
    }

    fn can_start(&mut self, part: Part<'f>) -> bool {
        match comparison(part) {
            Some((_, operands)) => operands.iter().all(|&operand| self.of(operand).is_ok()),
            None => self.of(part.0).is_ok(),
        }
    }

    pub fn of(&mut self, value: Value<'f>) -> Reading<'f> {
        let Some(inst) = self.body.definition(value) else { return Ok(Motion::default()) };
        if let Some(known) = self.known.get(&inst) {
            return known.clone();
        }
        if self.depth == MOST_DEPTH || self.known.len() >= MOST_VALUES {
            return Err(Unknown::Irregular(inst));
        }
        self.known.insert(inst, Err(Unknown::Irregular(inst)));
        self.depth += 1;
        let reading = self.read(inst);
        self.depth -= 1;
        self.known.insert(inst, reading.clone());
        reading
    }

    pub fn of_sum(&mut self, inst: Inst<'f>, affine: &Affine<'f>) -> Reading<'f> {
        affine.terms.iter().try_fold(Motion::default(), |sum, &(term, factor)| {
            sum.add(self.of(term)?, factor).ok_or(Unknown::Irregular(inst))
        })
    }

    fn read(&mut self, inst: Inst<'f>) -> Reading<'f> {
        let irregular = Unknown::Irregular(inst);
        if let Some(affine) = Affine::of(inst.into(), self.f.layout) {
            return self.of_sum(inst, &affine);
        }
        match inst.kind() {
            Kind::Phi(phi) => return self.counter(phi).ok_or(irregular),
            Kind::Load(load) => return self.load(load),
            _ if !is_repeatable(inst) || !inst.is_speculatable() || inst.is_terminator() => {
                return Err(irregular);
            }
            _ => {}
        }
        let operands = inst.operands().map(|operand| self.of(operand));
        let operands = operands.collect::<Result<SmallVec<[_; 2]>, _>>()?;
        let is_number = |value: Value<'f>| width(value.ty(), self.f.layout).is_some();
        match (inst.kind(), &operands[..]) {
            (_, all) if all.iter().all(Motion::is_still) => Some(Motion::default()),
            _ if !is_number(inst.into()) || !is_number(inst.operand(0)) => None,
            (Kind::Cast(_, CastKind::Truncate), [source]) => Some(source.clone()),
            (Kind::Cast(cast, CastKind::Extend(sign)), [source]) => {
                Some(source.clone().fenced(cast.source(), sign))
            }
            (Kind::Binary(BinaryOp::Mul), [left, right]) => match inst.operand(1).as_int() {
                Some(factor) => Motion::default().add(left.clone(), factor),
                None if right.is_still() => left.clone().scaled(inst.operand(1)),
                None if left.is_still() => right.clone().scaled(inst.operand(0)),
                None => None,
            },
            _ => None,
        }
        .ok_or(irregular)
    }

    fn counter(&mut self, phi: Phi<'f>) -> Option<Motion<'f>> {
        let Induction { start, next } = Induction::of(&self.f.flow, phi)?;
        let [(_, mut value)] = next[..] else { return None };
        let (mut motion, header) = (self.of(start).ok()?, phi.block());
        let mut add = |factor, scale| {
            let steps = [Step { header, factor: 1, scale }].into_iter().collect();
            motion = motion.clone().add(Motion { steps, ..Motion::default() }, factor)?;
            Some(())
        };
        for _ in 0..MOST_STEPS {
            if value == phi.into() {
                return Some(motion);
            }
            let affine = Affine::of(value, self.f.layout)?;
            add(affine.offset, None)?;
            let mut earlier = None;
            for (term, factor) in affine.terms {
                match term.as_int() {
                    Some(number) => add(number.checked_mul(factor)?, None)?,
                    None if self.body.definition(term).is_none() && term.ty().is_int() => {
                        add(factor, Some(term))?
                    }
                    None if factor == 1 && earlier.is_none() => earlier = Some(term),
                    None => return None,
                }
            }
            value = earlier?;
        }
        None
    }

    fn load(&mut self, load: Load<'f>) -> Reading<'f> {
        let inst = load.into();
        if !load.is_simple() || !self.of(load.pointer())?.is_still() {
            return Err(Unknown::Irregular(inst));
        }
        let mut location = load.location();
        location.spans_iterations = true;
        let mut writers = self.writers.iter().enumerate();
        if let Some((_, &writer)) =
            writers.find(|&(at, &it)| at == MOST_WRITERS || self.may_write(it, location))
        {
            return Err(Unknown::Clobbered(inst, writer));
        }
        let (base, offset) = load.pointer().as_offset(self.f.layout).unwrap_or((load.pointer(), 0));
        let is_dereferenceable =
            self.body.preheader.zip(u64::try_from(offset).ok()).is_some_and(|(before, offset)| {
                self.body.definition(base).is_none()
                    && load.is_speculatable()
                    && self.f.flow.is_dereferenceable(load, base, offset, before.terminator())
            });
        if is_dereferenceable {
            self.gated.remove(&inst);
        } else if !self.gated.contains_key(&inst) {
            return Err(Unknown::Unsafe(inst));
        }
        Ok(Motion::default())
    }

    fn may_write(&self, writer: Inst<'f>, location: Location<'f>) -> bool {
        let misses = || {
            let store =
                writer.as_access().filter(|it| it.is_simple() && !self.detours.is_empty())?;
            let mut written = store.location();
            written.bytes = Some((self.object_without_detours(store.pointer())?, Extent::Anywhere));
            Some(self.aliases.aliasing(written, location) == Aliasing::No)
        };
        self.aliases.may_write(writer, location) && misses() != Some(true)
    }

    /// The one object that a pointer points into, if only a detour would give it another.
    fn object_without_detours(&self, pointer: Value<'f>) -> Option<Value<'f>> {
        let (graph, tree) = (self.f.flow.graph(), self.f.flow.dominators());
        let is_taken =
            |from| self.detours.iter().all(|it| !tree.dominates(graph.id(it.fail), graph.id(from)));
        let (mut seen, mut object) = (vec![pointer.underlying_object()], None);
        for at in 0..MOST_DEPTH {
            let Some(&value) = seen.get(at) else { return object };
            match self.body.definition(value).map(Inst::kind) {
                Some(Kind::Phi(phi)) => {
                    for (_, entry) in phi.incoming().into_iter().filter(|entry| is_taken(entry.0)) {
                        seen.extend(
                            Some(entry.underlying_object()).filter(|it| !seen.contains(it)),
                        );
                    }
                }
                None if object.is_none() => object = Some(value),
                _ => return None,
            }
        }
        None
    }
}
