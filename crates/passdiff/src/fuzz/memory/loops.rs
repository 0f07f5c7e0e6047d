//! Loops over the fields of `struct state` and `struct cursor`, with buffers and rare paths among them.

use crate::fuzz::dice::Dice;
use crate::fuzz::kernels::snippets::block;

/// What a kernel does to its struct only behind the gate. That is always so of the field `last`.
#[derive(Clone, Copy, PartialEq)]
pub enum Guard {
    Nothing,
    Stores,
    Accesses,
}

const FIELDS: &[&str] =
    &["s->wide", "s->count", "s->sum", "s->bits", "s->at", "s->mask", "s->limit"];
const OTHER_FIELDS: &[&str] = &["c->done", "tally"];
/// Each is an lvalue in one of the buffers.
const ELEMENTS: &[&str] = &[
    "p[i]",
    "q[i]",
    "p[2 * i + 1]",
    "*(q - i)",
    "*c->out++",
    "*c->in++",
    "*c->out--",
    "p[x & 15]",
    "q[(u8)h]",
    "*q",
    "*(any16 *)(p + i)",
    "*(any32 *)(q + 4 * (size_t)i)",
    "*(any32 *)(p - 3)",
    "p[n - (ptrdiff_t)i]",
    "q[(u8)(i + 250)]",
    "*(p += x & 3)",
    "q[(size_t)i * (n & 3)]",
    "p[rise++]",
    "q[fall -= x & 1]",
    "p[h & n]",
];
/// And these take their index from the struct.
const INDEXED_ELEMENTS: &[&str] =
    &["p[s->at]", "q[s->at + i]", "p[h & s->mask]", "c->out[s->limit]"];

pub struct Loops<'d> {
    dice: &'d mut Dice,
    guard: Guard,
    /// A kernel keeps to a few of each, so that they meet again.
    fields: Vec<&'static str>,
    elements: Vec<&'static str>,
    has_rare_paths: bool,
}

impl<'d> Loops<'d> {
    pub fn new(dice: &'d mut Dice, guard: Guard) -> Self {
        let fields = (0..dice.within(1..=4))
            .map(|_| dice.pick(&[FIELDS, FIELDS, OTHER_FIELDS].concat()))
            .collect();
        let elements = (0..dice.within(1..=2))
            .map(|_| dice.pick(&[ELEMENTS, INDEXED_ELEMENTS].concat()))
            .collect();
        let has_rare_paths = dice.one_in(2);
        Self { dice, guard, fields, elements, has_rare_paths }
    }

    pub fn kernel(&mut self) -> Vec<String> {
        let mut lines = vec!["int rise = 0, fall = 0;".to_owned()];
        for _ in 0..self.dice.within(1..=2) {
            lines.extend(self.dice.one_in(3).then(|| self.statement(0, false)));
            lines.extend(self.a_loop());
        }
        lines
    }

    fn a_loop(&mut self) -> Vec<String> {
        let mut body = vec!["x = data[i];".to_owned()];
        body.extend(self.statements(2, false));
        if self.has_rare_paths && self.dice.one_in(2) {
            let (exit, at) = (
                self.dice.pick(&["break;", "return h;", "fail(i);"]),
                self.dice.within(1..=body.len()),
            );
            body.insert(at, format!("if (x % {} == 1) {exit}", self.dice.within(9..=30)));
        }
        if self.guard != Guard::Accesses && self.dice.one_in(5) {
            body.insert(1, "if (i >= s->room) fail(i);".to_owned());
        }
        if self.dice.one_in(6) {
            let inner = [self.statement(1, false)];
            body.push(block("for (u32 j = 0; j < (n & 3); j++)", &inner));
        }
        let bound =
            if self.guard != Guard::Accesses && self.dice.one_in(2) { "s->limit" } else { "n" };
        match self.dice.below(6) {
            0 => {
                vec!["i = 0;".to_owned(), format!("{} while (++i < {bound});", block("do", &body))]
            }
            1 => {
                let step =
                    self.dice.pick(&["walk += 1 + (x & 1);", "if (x & 4) walk += 3; else walk++;"]);
                body.extend(
                    [self.dice.pick(&["h += *walk;", "*walk = h;"]), step].map(str::to_owned),
                );
                vec![
                    "i = 0;".to_owned(),
                    block("for (u8 *walk = q, *end = q + n; walk < end; i++)", &body),
                ]
            }
            _ => vec![block(&format!("for (i = 0; i < {bound}; i++)"), &body)],
        }
    }

    fn statements(&mut self, depth: usize, is_gated: bool) -> Vec<String> {
        (0..self.dice.within(1..=depth + 2)).map(|_| self.statement(depth, is_gated)).collect()
    }

    fn statement(&mut self, depth: usize, is_gated: bool) -> String {
        if depth > 0 && self.dice.one_in(4) {
            let (condition, opens) =
                self.dice.pick(&[("x > gate", true), ("x & 2", false), ("h % 3", false)]);
            let then =
                block(&format!("if ({condition})"), &self.statements(depth - 1, is_gated || opens));
            return match self.dice.one_in(3) {
                true => format!("{then} {}", block("else", &self.statements(depth - 1, is_gated))),
                false => then,
            };
        }
        let (text, writes) = self.simple_statement();
        let needs_gate = match self.guard {
            _ if text.contains("last") || text.contains("retire") => true,
            Guard::Nothing => false,
            Guard::Stores => writes,
            Guard::Accesses => text.contains("s->") || text.contains("(s"),
        };
        // The gate may have been shut since the test around this statement.
        let is_open = is_gated && self.guard != Guard::Accesses;
        if needs_gate && !is_open { format!("if (x > gate) {text}") } else { text }
    }

    /// Also whether it may write the struct.
    fn simple_statement(&mut self) -> (String, bool) {
        let (field, element) = (self.dice.pick(&self.fields), self.dice.pick(&self.elements));
        let other = self.dice.pick(&self.fields);
        match self.dice.below(if self.has_rare_paths { 13 } else { 10 }) {
            0 | 1 => (format!("{field} += x;"), true),
            2 => (format!("{field} = h ^ i;"), true),
            3 => (format!("{field} = {other} * 3 + 1;"), true),
            4 => (format!("h = h * 5 + {field};"), false),
            5 | 6 => (format!("{{ u8 v = {field} + x; {element} = v; }}"), false),
            7 => (format!("{{ u32 v = {element}; h = h * 3 + v; }}"), false),
            8 if self.dice.one_in(2) => {
                (self.dice.pick(&["h += s->last;", "s->last = i;"]).to_owned(), true)
            }
            8 | 9 => (format!("{{ u32 v = {element}; {field} ^= v; }}"), true),
            _ => self.rare_path(),
        }
    }

    fn rare_path(&mut self) -> (String, bool) {
        let (text, writes) = self.dice.pick(&[
            ("observe(s);", false),
            ("disturb(s, c);", true),
            ("peek();", false),
            ("h += weigh(s);", false),
            ("h += *(volatile u32 *)&s->count;", false),
            ("h += ((u8 *)&s->wide)[x & 15];", false),
            ("((u8 *)&s->wide)[x & 15] = h;", true),
            ("memset(p + i, h, x & 7);", false),
            ("__atomic_fetch_add(&s->sum, 1, __ATOMIC_SEQ_CST);", true),
            (if self.guard == Guard::Accesses { "gate = retire(s);" } else { "peek();" }, false),
        ]);
        let condition = self.dice.pick(&["RARELY(x % 8 == 3)", "x % 4 == 1"]);
        (format!("{{ if ({condition}) {text} }}"), writes)
    }
}
