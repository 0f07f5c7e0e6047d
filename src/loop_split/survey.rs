//! Works out what is left of a loop's body in trips of which some claims hold. Nothing is edited.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::claim::{Claim, Remainder};
use super::conditions::{Condition, Conditions, Reading};
use super::sites::{Site, Sites};
use passes_kit::analysis::dead_code::is_removable;
use passes_kit::analysis::loops::Body;
use passes_kit::analysis::phis;
use passes_kit::ir::{
    Block, Branch, Inst, Intrinsic, Kind, Phi, PoisonFlags, Predicate, Sign, Target, Value,
};

/// What a part knows of its trips.
#[derive(Clone)]
pub struct Premises<'e> {
    pub claims: Vec<Claim<'e>>,
    /// They are among these.
    pub trips: Range<u64>,
}

/// How a part's copy differs from the loop. All is in terms of the loop's own blocks and values.
#[derive(Default)]
pub struct Folding<'f> {
    /// Those that can still run, in reverse post-order.
    pub blocks: Vec<Block<'f>>,
    /// A fold to a value never names an instruction that is itself folded to one.
    pub values: Vec<(Inst<'f>, Fold<'f>)>,
    /// The blocks that always go one way.
    pub jumps: Vec<(Block<'f>, Block<'f>)>,
}

#[derive(Clone, Copy)]
pub enum Fold<'f> {
    To(Value<'f>),
    Difference([Value<'f>; 2], PoisonFlags),
}

/// What a site needs to know before it can be folded.
#[derive(Clone, Copy)]
pub enum Question<'e> {
    Whether(Condition<'e>),
    WhichLap(Remainder<'e>),
}

/// A remainder that does not wrap around. It becomes a counter of its own.
pub struct Lap<'e, 'f> {
    pub site: Inst<'f>,
    pub remainder: Remainder<'e>,
}

#[derive(Default)]
pub struct Survey<'e, 'f> {
    pub folding: Folding<'f>,
    pub laps: Vec<Lap<'e, 'f>>,
    /// The questions that the claims leave open and that still matter, in the body's order.
    pub open: Vec<Question<'e>>,
    /// The instructions that the part runs, each with the operands that it has there.
    pub needed: FxHashMap<Inst<'f>, SmallVec<[Value<'f>; 4]>>,
    pub exits: FxHashSet<Block<'f>>,
}

impl<'f> Survey<'_, 'f> {
    /// Those that the part runs, in the body's order.
    pub fn instructions(&self) -> impl Iterator<Item = Inst<'f>> {
        let all = self.folding.blocks.iter().flat_map(|block| block.instructions());
        all.filter(|inst| self.needed.contains_key(inst))
    }
}

pub fn survey<'e, 'f>(
    conditions: &mut Conditions<'_, 'e, 'f>,
    target: Target<'f>,
    sites: &Sites<'f>,
    premises: Option<&Premises<'e>>,
) -> Survey<'e, 'f> {
    let body = conditions.body;
    let mut surveyor = Surveyor {
        body,
        conditions,
        target,
        sites,
        premises,
        survey: Survey::default(),
        known: FxHashMap::default(),
        edges: FxHashSet::default(),
        questions: Vec::new(),
    };
    let mut reached = FxHashSet::from_iter([body.header]);
    for &block in &body.blocks {
        if reached.contains(&block) {
            reached.extend(surveyor.visit(block));
        }
    }
    surveyor.finish()
}

struct Surveyor<'s, 'a, 'e, 'f> {
    body: &'a Body<'f>,
    conditions: &'s mut Conditions<'a, 'e, 'f>,
    target: Target<'f>,
    sites: &'s Sites<'f>,
    /// Without any, nothing is folded and nothing asked.
    premises: Option<&'s Premises<'e>>,
    survey: Survey<'e, 'f>,
    /// The folds to a value that exists already.
    known: FxHashMap<Value<'f>, Value<'f>>,
    /// Those that can still be taken.
    edges: FxHashSet<(Block<'f>, Block<'f>)>,
    questions: Vec<(Inst<'f>, Question<'e>)>,
}

/// Forwards: what folds.
impl<'e, 'f> Surveyor<'_, '_, 'e, 'f> {
    /// Returns the blocks that may run next.
    fn visit(&mut self, block: Block<'f>) -> SmallVec<[Block<'f>; 4]> {
        self.survey.folding.blocks.push(block);
        for inst in block.instructions().filter(|inst| !inst.is_terminator()) {
            if let Some(fold) = self.fold(inst) {
                self.survey.folding.values.push((inst, fold));
                if let Fold::To(value) = fold {
                    self.known.insert(inst.into(), value);
                }
            }
        }
        let jump = match block.terminator().kind() {
            Kind::Branch(branch) if self.sites.main_exit != Some(block) => self.choose(branch),
            _ => None,
        };
        self.survey.folding.jumps.extend(jump.map(|target| (block, target)));
        let successors = jump.map_or_else(|| block.successors(), |target| [target][..].into());
        self.edges.extend(successors.iter().map(|&next| (block, next)));
        successors
    }

    fn resolve(&self, value: Value<'f>) -> Value<'f> {
        self.known.get(&value).copied().unwrap_or(value)
    }

    fn fold(&mut self, inst: Inst<'f>) -> Option<Fold<'f>> {
        self.premises?;
        if let Kind::Phi(phi) = inst.kind() {
            return self.only_value(phi).map(Fold::To);
        }
        let operands: SmallVec<[_; 4]> = inst.operands().map(|value| self.resolve(value)).collect();
        // LLVM may name any value that it sees, even one in a loop that is about to be replaced.
        let is_at_hand = |value: &Value<'f>| value.is_constant() || operands.contains(value);
        if !inst.operands().eq(operands.iter().copied())
            && let Some(value) = self.target.simplify(inst, &operands).filter(is_at_hand)
        {
            return Some(Fold::To(value));
        }
        self.fold_site(inst, self.sites.get(inst)?, [operands[0], operands[1]])
    }

    fn only_value(&self, phi: Phi<'f>) -> Option<Value<'f>> {
        let is_carried =
            phi.incoming().iter().any(|&(from, _)| self.body.leads_back(from, phi.block()));
        phis::common(self.inputs(phi.into()).into_iter()).filter(|_| !is_carried)
    }

    fn fold_site(
        &mut self,
        inst: Inst<'f>,
        site: Site,
        [left, right]: [Value<'f>; 2],
    ) -> Option<Fold<'f>> {
        let zero = inst.ty().zero();
        Some(match site {
            Site::Compare(predicate) => {
                Fold::To(inst.ty().constant(self.ask(inst, predicate, [left, right])?.into()))
            }
            Site::Extreme(predicate) => {
                Fold::To(if self.ask(inst, predicate, [left, right])? { left } else { right })
            }
            Site::Excess => match self.ask(inst, Predicate::Less(Sign::Unsigned), [left, right])? {
                true => Fold::To(zero),
                false => Fold::Difference(
                    [left, right],
                    PoisonFlags::no_wrap_if(|sign| sign == Sign::Unsigned),
                ),
            },
            Site::Abs => match self.ask(inst, Predicate::Less(Sign::Signed), [left, zero])? {
                true => Fold::Difference([zero, left], PoisonFlags::default()),
                false => Fold::To(left),
            },
            Site::Remainder(sign) => {
                self.ask_lap(inst, Some(sign), [left, right]);
                return None;
            }
            Site::Mask => {
                self.ask_lap(inst, None, [left, right]);
                self.ask_lap(inst, None, [right, left]);
                return None;
            }
            Site::Switch => unreachable!("a terminator has no value"),
        })
    }

    /// The one successor that a branch can still take.
    fn choose(&mut self, branch: Branch<'f>) -> Option<Block<'f>> {
        self.premises?;
        let value = self.resolve(branch.branch_condition()?);
        if !value.is_int_constant() && self.sites.get(branch.into()).is_none() {
            return None;
        }
        let (mut default, mut is_open) = (None, false);
        for (case, target) in branch.case_values().into_iter().zip(branch.block().successors()) {
            let is_taken = match case {
                Some(case) if value.is_int_constant() => Some(case == value),
                Some(case) => self.ask(branch.into(), Predicate::Equal, [value, case]),
                None => {
                    default = Some(target);
                    continue;
                }
            };
            match is_taken {
                Some(true) => return Some(target),
                Some(false) => {}
                None => is_open = true,
            }
        }
        default.filter(|_| !is_open)
    }

    /// Whether a comparison holds. If the premises do not tell, it becomes an open question.
    fn ask(
        &mut self,
        site: Inst<'f>,
        predicate: Predicate,
        operands: [Value<'f>; 2],
    ) -> Option<bool> {
        let Premises { claims, trips } = self.premises?;
        let Reading { asked, condition } = self.conditions.learn(predicate, operands)?;
        let claimed = claims.iter().filter_map(|claim| match claim {
            Claim::Holds(comparison) => Some(*comparison),
            Claim::OneLap(_) => None,
        });
        let answer =
            claimed.chain(condition.throughout(trips)).find_map(|fact| fact.decides(asked));
        if answer.is_none() {
            self.questions.push((site, Question::Whether(condition)));
        }
        answer
    }

    /// Files a remainder of a counter under [`Survey::laps`], or as an open question.
    fn ask_lap(&mut self, site: Inst<'f>, sign: Option<Sign>, operands: [Value<'f>; 2]) {
        let Some(remainder) = self.conditions.learn_remainder(sign, operands) else { return };
        let is_it =
            |claim: &Claim<'e>| matches!(claim, Claim::OneLap(claimed) if *claimed == remainder);
        if self.premises.is_some_and(|premises| premises.claims.iter().any(is_it)) {
            self.survey.laps.push(Lap { site, remainder });
        } else {
            self.questions.push((site, Question::WhichLap(remainder)));
        }
    }
}

/// Backwards: what is still needed.
impl<'e, 'f> Surveyor<'_, '_, 'e, 'f> {
    fn finish(mut self) -> Survey<'e, 'f> {
        let leaving = || self.edges.iter().filter(|&&(_, to)| !self.body.contains(to));
        let mut pending: Vec<Value<'f>> = self.roots().map(Value::from).collect();
        for &(from, exit) in leaving() {
            pending.extend(exit.phis().map(|phi| self.resolve(phi.value_from(from))));
        }
        self.survey.exits = leaving().map(|&(_, exit)| exit).collect();
        while let Some(value) = pending.pop() {
            if let Some(inst) = self.body.definition(value)
                && !self.survey.needed.contains_key(&inst)
            {
                let inputs = self.inputs(inst);
                // Each part has a test of its own for the main exit.
                if self.sites.main_exit.map(Block::terminator) != Some(inst) {
                    pending.extend(&inputs);
                }
                self.survey.needed.insert(inst, inputs);
            }
        }
        let matters = |(site, _): &(Inst<'f>, _)| self.survey.needed.contains_key(site);
        let open = self
            .questions
            .iter()
            .filter(|asked| matters(asked))
            .map(|&(_, question)| question)
            .collect();
        Survey { open, ..self.survey }
    }

    /// The header's phis are among them, since the next part resumes from those.
    fn roots(&self) -> impl Iterator<Item = Inst<'f>> {
        let Folding { blocks, jumps, .. } = &self.survey.folding;
        let jumping: FxHashSet<_> = jumps.iter().map(|&(block, _)| block.terminator()).collect();
        let is_root = move |&inst: &Inst<'f>| match inst.kind() {
            Kind::Phi(_) => inst.block() == self.body.header,
            Kind::Call(call) if call.intrinsic() == Intrinsic::Assume => false,
            _ => !jumping.contains(&inst) && !is_removable(inst, self.target),
        };
        blocks.iter().flat_map(|block| block.instructions()).filter(is_root)
    }

    /// An instruction's operands after folding, without those that come to a phi by a dead edge.
    fn inputs(&self, inst: Inst<'f>) -> SmallVec<[Value<'f>; 4]> {
        let Kind::Phi(phi) = inst.kind() else {
            return inst.operands().map(|value| self.resolve(value)).collect();
        };
        let is_live = |&(from, _): &(Block<'f>, _)| self.edges.contains(&(from, inst.block()));
        phi.incoming().into_iter().filter(is_live).map(|(_, value)| self.resolve(value)).collect()
    }
}
