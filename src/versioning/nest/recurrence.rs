//! How values move in a nest of loops: from their value in its first trip, by steps.
//!
//! ScalarEvolution will not do. It cannot suppose that an index does not wrap and leave that to a test,
//! nor that a load is invariant once a slow path has gone.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::loads::{EarlyLoads, LoopWriters, Safety};
use passes_kit::analysis::arithmetic::{Affine, integer_width};
use passes_kit::analysis::checks::Check;
use passes_kit::analysis::conditions::Literal;
use passes_kit::analysis::counters::HeaderPhi;
use passes_kit::analysis::loops::Body;
use passes_kit::analysis::speculation::is_repeatable;
use passes_kit::ir::{BinaryOp, Block, CastKind, Function, Inst, Kind, Load, Phi, Sign, Value};

/// The budget: how long a chain of instructions is followed.
const MOST_DEPTH: usize = 16;
/// The budget: how many of a loop's values are read.
const MOST_VALUES: usize = 256;
/// The budget: how many steps one value may have, how many [`NoWrap`]s, and how many instructions a
/// counter's step may take.
const MOST_STEPS: usize = 4;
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
pub struct NoWrap<'f> {
    /// For a call such as `llvm.sadd.with.overflow`, its result is meant.
    pub value: Value<'f>,
    pub sign: Sign,
    pub steps: Steps<'f>,
}

/// A value is its first plus each step times its loop's trip, modulo its width, as long as none of
/// `no_wraps` is violated.
#[derive(Clone, Default)]
pub struct Recurrence<'f> {
    pub steps: Steps<'f>,
    pub no_wraps: SmallVec<[NoWrap<'f>; 1]>,
}

impl<'f> Recurrence<'f> {
    pub fn is_invariant(&self) -> bool {
        self.steps.is_empty() && self.no_wraps.is_empty()
    }

    /// The recurrence of the value once it is extended with a sign.
    pub fn without_wrap(mut self, value: Value<'f>, sign: Sign) -> Self {
        if !self.steps.is_empty() {
            self.no_wraps.push(NoWrap { value, sign, steps: self.steps.clone() });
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
        self.no_wraps.extend(other.no_wraps);
        let is_modest =
            |step: &Step<'f>| (-GREATEST_FACTOR..=GREATEST_FACTOR).contains(&step.factor);
        let fits = self.steps.len().max(self.no_wraps.len()) <= MOST_STEPS;
        (fits && self.steps.iter().all(is_modest)).then_some(self)
    }

    fn scaled(mut self, scale: Value<'f>) -> Option<Self> {
        self.steps.iter_mut().all(|step| step.scale.replace(scale).is_none()).then_some(self)
    }
}

/// Why a value has no recurrence.
#[derive(Clone, Copy)]
pub enum Unknown<'f> {
    /// It depends on this instruction, which does not change by fixed steps.
    Irregular(Inst<'f>),
    /// It depends on a load, whose memory the second instruction may write.
    Clobbered(Inst<'f>, Inst<'f>),
    /// It depends on a load that might trap if it were made before the loop.
    Unsafe(Inst<'f>),
    Budget,
}

pub type Reading<'f> = Result<Recurrence<'f>, Unknown<'f>>;

/// The recurrences in one loop. A value that has one can be computed, as of the first trip, before the loop.
pub struct Recurrences<'a, 'f> {
    f: &'a Function<'f>,
    body: &'a Body<'f>,
    memory: LoopWriters<'a, 'f>,
    known: FxHashMap<Inst<'f>, Reading<'f>>,
    depth: usize,
    /// The loads that the first trip makes unless a guard fails, each with the number of guards before it.
    on_the_first_way: FxHashMap<Inst<'f>, usize>,
    early_loads: EarlyLoads<'f>,
}

impl<'a, 'f> Recurrences<'a, 'f> {
    /// A load counts as invariant only if its address is dereferenceable before the loop.
    pub fn new(f: &'a Function<'f>, body: &'a Body<'f>, memory: LoopWriters<'a, 'f>) -> Self {
        let (known, on_the_first_way, early_loads) = Default::default();
        Self { f, body, memory, known, depth: 0, on_the_first_way, early_loads }
    }

    /// Or if the first trip makes it. The loop must be right as it stands, and not only once some tests
    /// have passed that are yet to be made.
    pub fn trusting_first_trip(mut self) -> Self {
        self.walk_first_trip();
        self
    }

    /// The loads that all the values read so far rest on.
    pub fn into_early_loads(self) -> EarlyLoads<'f> {
        self.early_loads
    }

    /// Follows the way that the first trip is sure to take unless it leaves the loop.
    fn walk_first_trip(&mut self) -> Option<()> {
        let (body, mut block) = (self.body, self.body.header);
        loop {
            for inst in block.instructions() {
                if let Kind::Load(_) = inst.kind() {
                    self.on_the_first_way.insert(inst, self.early_loads.guards.len());
                }
                (!inst.may_stop()).then_some(())?;
            }
            let next = match block.successors()[..] {
                [next] => next,
                [one, other] if body.contains(one) != body.contains(other) => {
                    let guard =
                        Check::towards(block, if body.contains(one) { one } else { other })?;
                    guard.parts.iter().all(|&part| self.can_start(part)).then_some(())?;
                    self.early_loads.guards.extend(guard.parts);
                    guard.pass
                }
                _ => return None,
            };
            (body.contains(next) && body.nesting(next) == 0 && !body.leads_back(block, next))
                .then_some(())?;
            block = next;
        }
    }

    fn can_start(&mut self, part: Literal<'f>) -> bool {
        match part.comparison() {
            Some((_, operands)) => operands.iter().all(|&operand| self.of(operand).is_ok()),
            None => self.of(part.condition).is_ok(),
        }
    }

    pub fn of(&mut self, value: Value<'f>) -> Reading<'f> {
        let Some(inst) = self.body.definition(value) else { return Ok(Recurrence::default()) };
        if let Some(known) = self.known.get(&inst) {
            return known.clone();
        }
        if self.depth == MOST_DEPTH || self.known.len() >= MOST_VALUES {
            return Err(Unknown::Budget);
        }
        self.known.insert(inst, Err(Unknown::Irregular(inst)));
        self.depth += 1;
        let reading = self.read(inst);
        self.depth -= 1;
        self.known.insert(inst, reading.clone());
        reading
    }

    pub fn of_sum(&mut self, inst: Inst<'f>, affine: &Affine<'f>) -> Reading<'f> {
        affine.terms.iter().try_fold(Recurrence::default(), |sum, &(term, factor)| {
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
        let is_number = |value: Value<'f>| integer_width(value.ty(), self.f.layout).is_some();
        match (inst.kind(), &operands[..]) {
            (_, all) if all.iter().all(Recurrence::is_invariant) => Some(Recurrence::default()),
            _ if !is_number(inst.into()) || !is_number(inst.operand(0)) => None,
            (Kind::Cast(_, CastKind::Truncate), [source]) => Some(source.clone()),
            (Kind::Cast(cast, CastKind::Extend(sign)), [source]) => {
                Some(source.clone().without_wrap(cast.source(), sign))
            }
            (Kind::Binary(BinaryOp::Mul), [left, right]) => match inst.operand(1).as_int() {
                Some(factor) => Recurrence::default().add(left.clone(), factor),
                None if right.is_invariant() => left.clone().scaled(inst.operand(1)),
                None if left.is_invariant() => right.clone().scaled(inst.operand(0)),
                None => None,
            },
            _ => None,
        }
        .ok_or(irregular)
    }

    fn counter(&mut self, phi: Phi<'f>) -> Option<Recurrence<'f>> {
        let HeaderPhi { start, next } = HeaderPhi::of(&self.f.flow, phi)?;
        let [(_, mut value)] = next[..] else { return None };
        let (mut recurrence, header) = (self.of(start).ok()?, phi.block());
        let mut add = |factor, scale| {
            let steps = [Step { header, factor: 1, scale }].into_iter().collect();
            recurrence =
                recurrence.clone().add(Recurrence { steps, ..Recurrence::default() }, factor)?;
            Some(())
        };
        for _ in 0..MOST_STEPS {
            if value == phi.into() {
                return Some(recurrence);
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
        if !load.is_simple() || !self.of(load.pointer())?.is_invariant() {
            return Err(Unknown::Irregular(inst));
        }
        self.memory.check_unchanged(load)?;
        let safety = match self.on_the_first_way.get(&inst) {
            _ if self.memory.is_dereferenceable(load) => Safety::Speculatable,
            Some(&guards) => Safety::Guarded(guards),
            None => return Err(Unknown::Unsafe(inst)),
        };
        self.early_loads.loads.insert(inst, safety);
        Ok(Recurrence::default())
    }
}
