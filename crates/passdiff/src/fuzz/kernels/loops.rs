//! Counted loops with conditions on the counter, over ranges at the ends of each integer type.
//!
//! The bounds of each call are worked out here, in wider arithmetic, so that the loop ends and
//! neither the last step nor `i + offset` leaves the counter's type. The thresholds `k` and `m` are
//! free: inside the range, at its ends, just outside it, or at the ends of the type.

use super::kernel::Kernel;
use super::snippets::{block, several};
use crate::fuzz::dice::Dice;

/// No call makes more trips, and `in` has as many elements.
const MOST_TRIPS: usize = 64;

#[derive(Clone, Copy)]
struct Integer {
    bits: u32,
    is_signed: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Exit {
    /// `i < end`, or `i > end` on the way down.
    Before,
    /// `i <= end`, or `i >= end`.
    At,
    /// `i != end`.
    Equal,
}

struct Loop {
    counter: Integer,
    /// Negative on the way down.
    step: i128,
    exit: Exit,
    /// May be added to the counter or taken from it.
    offset: i128,
}

pub fn draw(dice: &mut Dice, _name: &str) -> Kernel {
    let shape = Loop {
        counter: Integer { bits: dice.pick(&[8, 16, 32, 32, 64, 64]), is_signed: dice.one_in(2) },
        step: dice.pick(&[1, 1, 1, 1, -1, -1, 2, -2, 3, -5, 7]),
        exit: dice.pick(&[Exit::Before, Exit::Before, Exit::At, Exit::Equal]),
        offset: dice.pick(&[0, 0, 0, 1, 2, 5]),
    };
    let name = shape.counter.name();
    let mut calls = several(dice, 6..=12, |dice| shape.arguments(dice));
    let mut body = vec!["u64 h = 1;".to_owned(), "u32 sum = 0, previous = 7;".to_owned()];
    // Some kernels have one range, of which the optimiser sees a part.
    if dice.one_in(4) {
        calls.truncate(1);
        let known = ["start", "end", "k", "m"].iter().zip(calls[0]).filter(|_| dice.one_in(2));
        body.extend(
            known.map(|(bound, value)| format!("{bound} = {};", shape.counter.literal(value))),
        );
    }
    body.push(format!("{name} i = start;"));
    let mut nest = if dice.one_in(6) { pointer_loop(dice) } else { shape.render(dice) };
    if dice.one_in(4) {
        let again = ["i = start;".to_owned(), nest, "k = m;".to_owned()];
        nest = block("for (u32 round = 0; round < 3; round++)", &again);
    }
    body.extend([nest, "return MIX(i), MIX(sum), MIX(previous);".to_owned()]);

    let hidden = |value| format!("({name})hide({})", shape.counter.literal(value));
    Kernel {
        declarations: String::new(),
        parameters: format!("{name} start, {name} end, {name} k, {name} m"),
        body,
        calls: calls.into_iter().map(|values| values.map(hidden).to_vec()).collect(),
    }
}

impl Integer {
    fn name(self) -> String {
        format!("{}{}", if self.is_signed { 'i' } else { 'u' }, self.bits)
    }

    fn least(self) -> i128 {
        if self.is_signed { -(1 << (self.bits - 1)) } else { 0 }
    }

    fn greatest(self) -> i128 {
        self.least() + (1 << self.bits) - 1
    }

    fn literal(self, value: i128) -> String {
        format!("({}){:#x}ull", self.name(), value as u64)
    }
}

impl Loop {
    /// `start`, `end`, `k` and `m` for one call.
    fn arguments(&self, dice: &mut Dice) -> [i128; 4] {
        let (least, greatest) = (self.counter.least(), self.counter.greatest());
        let (floor, ceiling) = (least + self.offset, greatest - self.offset);
        let (stride, direction) = (self.step.abs(), self.step.signum());
        let any_trips = dice.within(3..=MOST_TRIPS) as i128;
        let trips = dice.pick(&[0, 1, 2, any_trips, any_trips, any_trips]).min(200 / stride);

        // The counter takes the values from `low` to `low + span`, the one that ends the loop too.
        let span = trips * stride;
        let middle = (least + greatest) / 2;
        let wanted =
            dice.pick(&[floor, floor + 1, ceiling, ceiling - span - 1, 0, middle - span / 2]);
        let low = wanted.clamp(floor, ceiling - span);
        let start = if self.step > 0 { low } else { low + span };
        let after = start + trips * self.step;
        let slack = dice.below(stride as usize) as i128;
        let end = match self.exit {
            Exit::Before => after - direction * slack,
            Exit::At => after - direction * (slack + 1),
            Exit::Equal => after,
        };
        if !(least..=greatest).contains(&end) {
            return self.arguments(dice);
        }
        let mut threshold = || {
            let inside = low + dice.below(span as usize + 1) as i128;
            let near = dice.pick(&[inside, inside, inside, start, after, end, least, greatest]);
            (near + dice.pick(&[0, 0, 1, -1])).clamp(least, greatest)
        };
        [start, end, threshold(), threshold()]
    }

    fn render(&self, dice: &mut Dice) -> String {
        let goes_on = match (self.exit, self.step > 0) {
            (Exit::Before, true) => "i < end",
            (Exit::Before, false) => "i > end",
            (Exit::At, true) => "i <= end",
            (Exit::At, false) => "i >= end",
            (Exit::Equal, _) => "i != end",
        };
        let advance = format!("i {}= {}", if self.step > 0 { '+' } else { '-' }, self.step.abs());
        let body = several(dice, 1..=3, |dice| {
            let test = self.compound_condition(dice);
            let index = if dice.one_in(3) { self.bent_counter(dice) } else { "i".to_owned() };
            statement(dice, &test, &format!("(u64)({index}) & 63"))
        });
        if dice.one_in(3) {
            let rotated = block("do", &body) + &format!(" while ({advance}, {goes_on});");
            block(&format!("if ({goes_on})"), &[rotated])
        } else {
            block(&format!("for (; {goes_on}; {advance})"), &body)
        }
    }

    /// A value that follows the counter for a stretch, and then stops, turns or wraps around.
    fn bent_counter(&self, dice: &mut Dice) -> String {
        let (name, offset) = (self.counter.name(), self.offset);
        let moved = format!("({name})(i {} {offset})", dice.pick(&['+', '-']));
        match dice.below(7) {
            0 => format!("{moved} < k ? {moved} : k"),
            1 => format!("{moved} < k ? k : {moved} > m ? m : {moved}"),
            2 => "i > k ? (u64)i - (u64)k : 0".to_owned(),
            3 => "i > k ? (u64)i - (u64)k : (u64)k - (u64)i".to_owned(),
            4 => format!("{moved} % ({name})(((u64)k & 63) + 1)"),
            5 => format!(
                "({name})((u64)i - (u64)start + ((u64)m & 31)) % {}",
                dice.pick(&[40, 64, 100])
            ),
            _ => "i == 0 ? 7 : i == 1 ? 11 : i == 5 ? 13 : i".to_owned(),
        }
    }

    fn compound_condition(&self, dice: &mut Dice) -> String {
        let [first, second] = [(); 2].map(|()| self.condition(dice));
        match dice.below(8) {
            0 => format!("{first} && {second}"),
            1 => format!("{first} || {second}"),
            2 => format!("({first}) & ({second})"),
            _ => first,
        }
    }

    fn condition(&self, dice: &mut Dice) -> String {
        let order = dice.pick(&["<", "<=", ">", ">="]);
        let bound = dice.pick(&["k", "k", "m"]);
        let name = self.counter.name();
        let other_sign = Integer { is_signed: !self.counter.is_signed, ..self.counter }.name();
        match dice.below(13) {
            0..=2 => format!("i {order} {bound}"),
            3 => format!("{bound} {order} i"),
            4 => format!("i {} {bound}", dice.pick(&["==", "!="])),
            5 => "i == start".to_owned(),
            6 => format!("({name})(i + {}) == end", self.step),
            7 => "(i >= k && i < m)".to_owned(),
            8 => format!("i {} {} {order} {bound}", dice.pick(&['+', '-']), self.offset),
            // These wrap around, or flip where the sign does.
            9 => format!("({name})((u64)i + {}) {order} {bound}", dice.pick(&[1, 3, 100])),
            10 => format!("({other_sign})i {order} ({other_sign}){bound}"),
            11 => format!("(u64)i - (u64)start {order} {}", dice.below(20)),
            _ => format!("(i {order} k ? i : k) == {}", dice.pick(&["i", "m"])),
        }
    }
}

/// A loop whose counter is a pointer into `in`, which may reach one past its end.
fn pointer_loop(dice: &mut Dice) -> String {
    let body = several(dice, 1..=2, |dice| {
        let test = format!("at {} in + ((u64)k & 63)", dice.pick(&["<", "<=", "==", ">"]));
        statement(dice, &test, "at - in")
    });
    let goes_on = dice.pick(&["<", "!="]);
    let bounds = "u32 *at = in + ((u64)start & 31), *stop = at + ((u64)end - (u64)start) % 34";
    block(&format!("for ({bounds}; at {goes_on} stop; at++)"), &body)
}

fn statement(dice: &mut Dice, test: &str, index: &str) -> String {
    match dice.below(10) {
        0 | 1 => format!("if ({test}) h = h * 3 + ({index}); else h = h * 5 + 1;"),
        2 => format!("if ({test}) out[{index}] = in[{index}] + 1;"),
        3 => format!("out[{index}] += {test} ? in[{index}] : 9;"),
        4 => format!("sum += {test} ? in[{index}] : 1;"),
        5 => format!("if ({test}) {{ sum ^= previous; previous = in[{index}]; }}"),
        6 => format!("if ({test}) continue;\nMIX({index});"),
        7 => format!("MIX({index});\nif ({test}) {};", dice.pick(&["break", "return h"])),
        8 => format!("sum += in[{test} ? {index} : 0] * in[(({index}) + 1) % 64];"),
        _ => format!("for (u32 j = 0; j < 3; j++)\n  if ({test}) MIX(j); else sum += j;"),
    }
}
