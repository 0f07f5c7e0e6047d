//! What the arms do, and the conditions on which they do it.

use super::control::Kernel;
use super::variables::State;
use crate::fuzz::kernels::snippets::block;

impl Kernel<'_> {
    /// With branches and loops up to `depth` deep.
    pub fn statement(&mut self, depth: usize) -> String {
        if depth == 0 || self.dice.one_in(2) {
            return self.simple_statement();
        }
        let (test, inner) = (self.condition(), self.statement(depth - 1));
        match self.dice.below(8) {
            0 => {
                let body = ["x = in[i++];".to_owned(), inner, self.transition()];
                block(&format!("while (i < n && ({test}))"), &body)
            }
            1 => {
                let head = format!("for (u32 j{depth} = b & 3; j{depth}; j{depth}--)");
                block(&head, &[inner, format!("if ({test}) {}", self.effect())])
            }
            2 | 3 => block(&format!("if ({test})"), &[inner, self.jump()]),
            4 | 5 => block(&format!("if ({test})"), &[inner]),
            _ => {
                let otherwise = self.statement(depth - 1);
                block(&format!("if ({test})"), &[inner]) + &block(" else", &[otherwise])
            }
        }
    }

    pub fn simple_statement(&mut self) -> String {
        match self.dice.below(10) {
            0 => self.transition(),
            1..=3 if self.has_flags => {
                let flags = ["flag = 1;", "flag = 0;", "flag = x & 1;"];
                let pointers = ["found = 0;", "found = in + i;", "found = x & 4 ? table : 0;"];
                self.dice.pick(&[flags, pointers].concat()).to_owned()
            }
            4..=6 if !self.indices.is_empty() => self.dice.pick(&self.indices).step(self.dice),
            _ => self.effect(),
        }
    }

    /// A statement that shows in the hash.
    pub fn effect(&mut self) -> String {
        match self.dice.below(8) {
            0 => "see(h);".to_owned(),
            1 => format!("kept = x * {};", self.dice.within(2..=9)),
            2 => "MIX(kept++);".to_owned(),
            3 => format!("MIX({});", self.dice.pick(&self.states).name),
            4 => format!("MIX({});", self.invariant_value()),
            5 if !self.indices.is_empty() => {
                format!("MIX({});", self.dice.pick(&self.indices).extension(self.dice))
            }
            _ => format!("MIX(x + {});", self.dice.below(99)),
        }
    }

    pub fn transition(&mut self) -> String {
        let state = self.dice.pick(&self.states);
        self.transition_of(&state)
    }

    pub fn transition_of(&mut self, state: &State) -> String {
        format!("{} = {};", state.name, self.next_state(state, 2))
    }

    fn next_state(&mut self, state: &State, depth: usize) -> String {
        match self.dice.below(12) {
            0..=3 if depth > 0 => {
                let [one, other] = [(); 2].map(|()| self.next_state(state, depth - 1));
                format!("(({}) ? {one} : {other})", self.condition())
            }
            4 => state.computed(self.dice),
            5 => format!("({}){}", state.ty, self.dice.pick(&self.states).name),
            _ => state.constant(self.dice),
        }
    }

    /// It follows the join of the arms.
    pub fn flag_test(&mut self) -> String {
        let effect = self.effect();
        let (test, reset) = match self.dice.below(3) {
            0 => ("if (found) MIX(*found);".to_owned(), "found = 0;"),
            1 => (format!("if (!found) {effect} else h += *found;"), "found = 0;"),
            _ => (format!("if ({}flag) {effect}", self.dice.pick(&["", "!"])), "flag = 0;"),
        };
        if self.dice.one_in(3) { test } else { format!("{test}\n{reset}") }
    }

    fn jump(&mut self) -> String {
        if self.has_gotos && !self.dice.one_in(4) {
            let label = self.dice.below(self.labels_named + 1);
            self.labels_named = self.labels_named.max(label + 1);
            return format!("if (i < n) {{ x = in[i++]; goto label{label}; }}");
        }
        let exits = ["if (x > 220) goto done;", "if (x > 220) return h + i;"];
        self.dice.pick(&[["continue;", "break;"], exits].concat()).to_owned()
    }

    fn condition(&mut self) -> String {
        match self.dice.below(8) {
            0 => self.dice.pick(&self.states).test(self.dice),
            1 if self.has_flags => self.dice.pick(&["flag", "!flag", "found"]).to_owned(),
            2 | 3 if self.has_invariants => self.invariant_condition(),
            _ => self.input_test(),
        }
    }

    fn input_test(&mut self) -> String {
        match self.dice.below(3) {
            0 => format!("x & {}", 1 << self.dice.below(8)),
            1 => format!("x % {} == 1", self.dice.within(3..=5)),
            _ => format!("x {} {}", self.dice.pick(&["<", ">"]), self.dice.within(40..=215)),
        }
    }

    /// All or part of it is the same in every trip.
    pub fn invariant_condition(&mut self) -> String {
        let invariant = match self.dice.below(4) {
            0 => self.invariant_test(),
            _ => format!("{}option{}", self.dice.pick(&["", "", "!"]), self.dice.below(2)),
        };
        let (other, operator) = (self.input_test(), self.dice.pick(&["&&", "||"]));
        match self.dice.below(6) {
            0 => format!("({invariant}) {operator} ({other})"),
            1 => format!("({other}) {operator} ({invariant})"),
            2 => format!("({invariant}) {operator} option1"),
            _ => invariant,
        }
    }

    /// The second half of some would be poison, or would trap, without the first.
    pub fn invariant_test(&mut self) -> String {
        match self.dice.below(6) {
            0 => "b < 32 && (a << b & 1 << 16)".to_owned(),
            1 => "maybe && *maybe > 9".to_owned(),
            2 => format!("b {} {}", self.dice.pick(&["<", ">"]), self.dice.within(10..=30)),
            _ => format!("a & {}", 1 << self.dice.below(8)),
        }
    }

    /// A cheap `u32` that is the same in every trip.
    pub fn invariant_value(&mut self) -> String {
        let (constant, name) = (self.dice.within(2..=999), self.dice.pick(&["a", "b", "n"]));
        match self.dice.below(8) {
            0 => format!("({name} << {})", constant % 31 + 1),
            1 => format!("(a > {constant}u * 64 ? b : n)"),
            2 => format!("(u32)(i8)(a + {constant})"),
            3 => format!("((a ^ {constant}) + b)"),
            4 => format!("table[{name} % 256 + {constant}]"),
            _ => format!("({name} {} {constant})", self.dice.pick(&["+", "*", "^", "|"])),
        }
    }
}
