//! Builds the parts, chains them, and puts the chain in the loop's place.
//!
//! ```text
//!     choice --> whole   One test sends a short run to a copy of the loop as it was.
//!       |
//!      gate ----.        A gate holds the values from which the header's phis resume. It skips a
//!       |       |        part that has no trips.
//!    .->copy    |
//!    '--|       |        The copy leaves by the loop's other exits as the loop did.
//!      done     |
//!     /   \     |        A part that has made the loop's last trip takes the main exit.
//!  exit    gate<'
//! ```
//!
//! The bounds then sink from the preheader to the last gate before their uses.

use rustc_hash::FxHashMap;

use super::bounds::{Bounds, LapCounter, Pace, Piece, Schedule};
use super::marks::{self, MOSTLY, Profile, SELDOM};
use super::plan::Extent;
use super::survey::{Fold, Folding};
use super::trips::Exit;
use passes_kit::analysis::dead_code::erase_unused;
use passes_kit::analysis::loops::Body;
use passes_kit::ir::MetadataKind;
use passes_kit::ir::{
    BinaryOp, Block, Code, Copies, Function, Inst, Kind, Phi, PoisonFlags, Predicate, Use, Value,
};

pub fn apply<'f>(f: &mut Function<'f>, mut schedules: Vec<Schedule<'_, 'f>>) {
    settle(&mut f.code, &mut schedules);
    let (mut leftovers, mut chains) = (Vec::new(), Vec::new());
    for schedule in &schedules {
        let body = schedule.body;
        let preheader = body.preheader.expect("it was planned");
        let profile = Profile::of(body);
        let mut chain = Chain { f, schedule, body, profile, leftovers: &mut leftovers };
        let gates = chain.build(preheader);
        let entry = match schedule.is_long {
            Some(is_long) => chain.bypass(preheader, is_long, gates[0]),
            None => gates[0],
        };
        chains.push((preheader, gates));
        f.replace_loop(body.header, entry);
        leftovers.extend(preheader.instructions());
    }
    f.erase_unreachable_blocks();
    erase_unused(f, leftovers, |_| true);
    for (preheader, gates) in chains {
        let mut from = preheader;
        for gate in gates.into_iter().filter(|gate| !gate.is_erased()) {
            sink(f, from, gate);
            from = gate;
        }
    }
}

/// Moves on to a gate what only the code behind it needs. A short run then computes no bounds, and
/// a part holds none for those after it.
fn sink<'f>(f: &mut Function<'f>, from: Block<'f>, gate: Block<'f>) {
    let (graph, tree) = (f.flow.graph(), f.flow.dominators());
    let is_behind = |at: Use<'f>| {
        let (block, is_phi) = (at.user.block(), matches!(at.user.kind(), Kind::Phi(_)));
        tree.dominates(graph.id(gate), graph.id(block)) && !(is_phi && block == gate)
    };
    let is_place = |inst: &Inst<'f>| !matches!(inst.kind(), Kind::Phi(_));
    let mut point = gate.instructions().find(is_place).expect("it has a terminator");
    for inst in from.instructions().collect::<Vec<_>>().into_iter().rev() {
        if inst.is_computation() && !inst.may_stop() && f.code.uses(inst).all(is_behind) {
            f.code.move_before(inst, point);
            point = inst;
        }
    }
}

/// Freezes the inputs that may be undef. One loop's may lie in another, so it comes before any
/// copy.
fn settle<'f>(code: &mut Code<'f>, schedules: &mut [Schedule<'_, 'f>]) {
    let mut frozen = FxHashMap::default();
    for &value in schedules.iter().flat_map(|schedule| &schedule.unsettled) {
        frozen.entry(value).or_insert_with(|| code.freeze_everywhere(value));
    }
    for value in schedules.iter_mut().flat_map(Schedule::values_mut) {
        *value = frozen.get(value).copied().unwrap_or(*value);
    }
}

struct Chain<'a, 'f> {
    f: &'a mut Function<'f>,
    schedule: &'a Schedule<'a, 'f>,
    body: &'a Body<'f>,
    profile: Option<Profile<'f>>,
    /// Instructions that may end up unused.
    leftovers: &'a mut Vec<Inst<'f>>,
}

/// Where a part begins, with a value for each of the header's phis.
struct Gate<'f> {
    block: Block<'f>,
    values: Vec<Value<'f>>,
}

/// Where a part ends, with the values for the next trip.
struct Done<'f> {
    gate: Gate<'f>,
    /// The values for the phis beyond the latch's exit.
    live_out: Vec<(Phi<'f>, Value<'f>)>,
}

impl<'f> Chain<'_, 'f> {
    /// Returns the gates.
    fn build(&mut self, preheader: Block<'f>) -> Vec<Block<'f>> {
        let entry = self.block("part1");
        let values = self.body.header.phis().map(|phi| phi.value_from(preheader)).collect();
        let mut gate = Gate { block: entry, values };
        let mut gates = Vec::new();
        for (number, piece) in (1..).zip(&self.schedule.pieces) {
            gates.push(gate.block);
            let copies = self.copy(&piece.folding, &gate, number);
            let entry = gate.block;
            match piece.bounds {
                Some(bounds) => gate = self.bound(piece, bounds, &copies, &gate, number),
                None => self.finish(piece, &copies),
            }
            for &LapCounter { site, first, step, flags } in &piece.lap_counters {
                let header = copies.block(self.body.header);
                let (place, _) = self.add_counter(header, entry, first, step, flags);
                self.f.code.replace_uses(copies.inst(site), place);
            }
        }
        gates
    }

    /// Returns a block that sends a short run to the loop as it was, and any other to `first_gate`.
    fn bypass(
        &mut self,
        preheader: Block<'f>,
        is_long: Value<'f>,
        first_gate: Block<'f>,
    ) -> Block<'f> {
        let body = self.body;
        let values = body.header.phis().map(|phi| phi.value_from(preheader)).collect();
        let gate = Gate { block: self.block("choice"), values };
        let whole = Folding { blocks: body.blocks.clone(), ..Folding::default() };
        let copies = self.copy(&whole, &gate, self.schedule.pieces.len() + 1);
        marks::mark(
            &mut self.f.code,
            copies.block(body.latch).terminator(),
            body,
            self.schedule.whole_extent,
        );
        self.f.add_branch(gate.block, is_long, first_gate);
        if self.profile.is_some() {
            self.f.code.set_branch_weights(gate.block, MOSTLY);
        }
        gate.block
    }

    fn block(&mut self, suffix: &str) -> Block<'f> {
        let (header, stem) = (self.body.header, self.body.header.name());
        let name = if stem.is_empty() { stem } else { format!("{stem}.{suffix}") };
        self.f.draft_block(header, &name, self.body.location())
    }

    /// Copies what is left of the body, and leads the gate into it.
    fn copy(&mut self, folding: &Folding<'f>, gate: &Gate<'f>, number: usize) -> Copies<'f> {
        let (f, body) = (&mut *self.f, self.body);
        let copies = f.draft_copies(&folding.blocks, body.header, &format!(".{number}"));
        let blocks: Vec<_> = folding.blocks.iter().map(|&block| copies.block(block)).collect();
        // The last part keeps the scopes, which code after the loop may name too.
        if number < self.schedule.pieces.len() {
            f.clone_noalias_scopes(&blocks);
        }
        f.set_jump(gate.block, copies.block(body.header));
        for (phi, &value) in copies.block(body.header).phis().zip(&gate.values) {
            f.code.set_incoming(phi, gate.block, value);
        }
        fold_values(f, folding, &copies);
        for &(block, target) in &folding.jumps {
            self.jump(&copies, block, target);
        }
        self.leftovers.extend(blocks.into_iter().flat_map(Block::instructions));
        copies
    }

    /// Makes the copy of a block go one way.
    fn jump(&mut self, copies: &Copies<'f>, block: Block<'f>, target: Block<'f>) {
        let copy = copies.block(block);
        self.f.set_jump(copy, copies.block(target));
        if !self.body.leads_back(block, target) {
            self.f.code.drop_metadata(copy.terminator(), MetadataKind::Loop);
        }
    }

    /// Guards a part and ends it after its trips. Returns the next gate.
    fn bound(
        &mut self,
        piece: &Piece<'f>,
        bounds: Bounds<'f>,
        copies: &Copies<'f>,
        gate: &Gate<'f>,
        number: usize,
    ) -> Gate<'f> {
        let done = self
            .reaches_latch(piece)
            .then(|| self.end_early(piece, bounds, copies, gate.block, number));
        let next = self.block(&format!("part{}", number + 1));
        let mut arrivals = Vec::new();
        let odds = |pieces: &[Piece<'f>]| {
            if pieces.iter().all(|piece| piece.extent == Extent::Spare) { MOSTLY } else { SELDOM }
        };
        let pieces = &self.schedule.pieces;
        if self.guard(gate.block, bounds.is_empty, next, odds(&pieces[number - 1..number])) {
            arrivals.push((gate.block, &gate.values));
        }
        if let Some(Done { gate: done, live_out }) = &done {
            self.f.set_jump(done.block, next);
            arrivals.push((done.block, &done.values));
            if let Some(ends_loop) = bounds.ends_loop
                && self.guard(done.block, ends_loop, self.beyond_latch(), odds(&pieces[number..]))
            {
                for &(phi, value) in live_out {
                    self.f.code.set_incoming(phi, done.block, value);
                }
            }
        }
        let resume = |(index, model): (usize, Phi<'f>)| {
            let phi = self.f.code.add_phi(next, model.ty());
            self.f.code.name_after(phi, model, ".resume");
            self.f
                .code
                .set_entries(phi, arrivals.iter().map(|(from, values)| (*from, values[index])));
            Value::from(phi)
        };
        Gate { block: next, values: self.body.header.phis().enumerate().map(resume).collect() }
    }

    /// Lets `block` go to `target` if the condition holds. Returns false if no such edge is needed.
    fn guard(
        &mut self,
        block: Block<'f>,
        condition: Value<'f>,
        target: Block<'f>,
        odds: [u32; 2],
    ) -> bool {
        // If a part never ends its trip, only a guard's edge may be left to lead to an exit.
        if condition.is_zero() && self.schedule.pieces.iter().all(|piece| self.reaches_latch(piece))
        {
            return false;
        }
        self.f.add_branch(block, condition, target);
        if self.profile.is_some() {
            self.f.code.set_branch_weights(block, odds);
        }
        true
    }

    /// Trades the copy's counted exit for one after the part's last trip.
    fn end_early(
        &mut self,
        piece: &Piece<'f>,
        bounds: Bounds<'f>,
        copies: &Copies<'f>,
        gate: Block<'f>,
        number: usize,
    ) -> Done<'f> {
        let body = self.body;
        let (header, mut latch) = (copies.block(body.header), copies.block(body.latch));
        let values = header.phis().map(|phi| phi.value_from(latch)).collect();
        let mut live_out = Vec::new();
        match self.schedule.exit {
            Some(Exit::Latch) => {
                live_out.extend(self.beyond_latch().phis().map(|phi| (phi, phi.value_from(latch))));
                self.jump(copies, body.latch, body.header);
            }
            Some(Exit::Head(block)) => {
                let onward = block.successors().into_iter().find(|&next| body.contains(next));
                self.jump(copies, block, onward.expect("it leads to the latch"));
            }
            None => {}
        }
        self.f.code.drop_metadata(latch.terminator(), MetadataKind::Loop);
        if !latch.terminator().is_jump() {
            latch = self.f.split_edge(latch, header);
        }

        let done = self.block(&format!("done{number}"));
        if piece.extent == Extent::One {
            self.f.set_jump(latch, done);
        } else {
            let is_last = self.is_last_trip(bounds.pace, copies, gate, latch);
            self.f.add_branch(latch, is_last, done);
            self.describe(piece, latch, latch, done);
        }
        Done { gate: Gate { block: done, values }, live_out }
    }

    fn is_last_trip(
        &mut self,
        pace: Pace<'f>,
        copies: &Copies<'f>,
        gate: Block<'f>,
        latch: Block<'f>,
    ) -> Value<'f> {
        let (now, stop) = match pace {
            Pace::Until { pacer, stop } => (copies.value(pacer), stop),
            Pace::Countdown(trips) => {
                let header = copies.block(self.body.header);
                let (_, left) = self.add_counter(header, gate, trips, -1, PoisonFlags::default());
                (left, trips.ty().zero())
            }
        };
        self.f.code.before(latch.terminator()).simplifying().compare(Predicate::Equal, now, stop)
    }

    /// A new counter of a part: its value in this trip, and in the next if there is one.
    fn add_counter(
        &mut self,
        header: Block<'f>,
        gate: Block<'f>,
        first: Value<'f>,
        step: i64,
        flags: PoisonFlags,
    ) -> (Value<'f>, Value<'f>) {
        let code = &mut self.f.code;
        let entries = header.phis().next().expect("the loop has a counter").incoming();
        let (counter, stride) = (code.add_phi(header, first.ty()), first.ty().constant(step.abs()));
        let mut next = first;
        for (from, _) in entries {
            if from != gate {
                let op = if step > 0 { BinaryOp::Add } else { BinaryOp::Sub };
                next =
                    code.before(from.terminator()).binary_with(flags, op, counter.into(), stride);
            }
            code.set_incoming(counter, from, if from == gate { first } else { next });
        }
        (counter.into(), next)
    }

    /// The last part keeps the loop's own exits.
    fn finish(&mut self, piece: &Piece<'f>, copies: &Copies<'f>) {
        let body = self.body;
        if !self.reaches_latch(piece) {
            return;
        }
        if piece.extent == Extent::One && self.schedule.exit == Some(Exit::Latch) {
            return self.jump(copies, body.latch, self.beyond_latch());
        }
        let exiting = self.profile.map_or(body.latch, |profile| profile.block);
        let exit = body.exits_of(exiting).next().unwrap_or(body.header);
        self.describe(piece, copies.block(body.latch), copies.block(exiting), exit);
    }

    /// Marks a part, and weights the branch by which `exiting` leaves it for `exit`.
    fn describe(
        &mut self,
        piece: &Piece<'f>,
        latch: Block<'f>,
        exiting: Block<'f>,
        exit: Block<'f>,
    ) {
        marks::mark(&mut self.f.code, latch.terminator(), self.body, piece.extent);
        if let Some(profile) = self.profile
            && let [first, _] = exiting.successors()[..]
        {
            let long_parts =
                self.schedule.pieces.iter().filter(|piece| piece.extent == Extent::Many).count();
            let Profile { stay, leave, .. } = profile.of_part(piece.extent, long_parts);
            self.f.code.set_branch_weights(
                exiting,
                if first == exit { [leave, stay] } else { [stay, leave] },
            );
        }
    }

    fn reaches_latch(&self, piece: &Piece<'f>) -> bool {
        let (Folding { blocks, jumps, .. }, Body { latch, header, .. }) =
            (&piece.folding, self.body);
        blocks.contains(latch) && jumps.iter().all(|(from, to)| from != latch || to == header)
    }

    /// Where the latch leaves the loop.
    fn beyond_latch(&self) -> Block<'f> {
        self.body.exits_of(self.body.latch).next().expect("the latch is the main exit")
    }
}

fn fold_values<'f>(f: &mut Function<'f>, folding: &Folding<'f>, copies: &Copies<'f>) {
    // A difference gets its operands first and its place last, so it may name any instruction and
    // any fold may name it.
    let mut differences = Vec::new();
    for &(inst, fold) in &folding.values {
        let copy = copies.inst(inst);
        match fold {
            Fold::To(value) => f.code.replace_uses(copy, copies.value(value)),
            Fold::Difference(operands, flags) => {
                let [left, right] = operands.map(|value| copies.value(value));
                differences.push((
                    copy,
                    f.code.before(copy).binary_with(flags, BinaryOp::Sub, left, right),
                ));
            }
        }
    }
    for (copy, difference) in differences {
        f.code.replace_uses(copy, difference);
    }
}
