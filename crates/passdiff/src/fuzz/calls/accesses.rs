//! Statements that read and write each kind of item.

use super::body::Body;
use super::items::{Home, Item, Kind};
use super::values::{COMPARISONS, Values, noise};
use crate::fuzz::kernels::snippets::block;

impl Body<'_> {
    pub fn condition(&mut self) -> String {
        let item = self.any_item(|it| matches!(it.kind, Kind::Integer(_) | Kind::Options));
        match item.filter(|_| self.dice.one_in(2)) {
            Some(item) => {
                let (name, values) = self.integer_in(&item);
                values.test(self.dice, &name)
            }
            None => format!("{} % {} == 0", noise(self.dice), self.dice.within(2..=5)),
        }
    }

    pub fn read(&mut self, item: &Item) -> String {
        let name = &item.name;
        match item.kind {
            Kind::Integer(_) | Kind::Options => {
                let (name, values) = self.integer_in(item);
                self.examine(&name, values)
            }
            Kind::Pair => self.compare(&format!("{name}_left"), &format!("{name}_right")),
            Kind::Knob => self.tuned_loop(name),
            Kind::Operation => {
                format!("for (u32 i = h % 5; i; i--) MIX({name}(bytes[i], (u32)h));")
            }
            Kind::Word => format!("MIX(*{name});"),
            Kind::Big => self.read_big(name),
            Kind::BigPointer => format!("MIX({name}->word[{}]);", self.dice.pick(&[0, 7])),
            Kind::Depth => format!("MIX({name});"),
            Kind::Rest => {
                let lines = [
                    "__builtin_va_list rest;".to_owned(),
                    format!("__builtin_va_start(rest, {name});"),
                    format!("for (u32 i = 0; i < {name}; i++) MIX(__builtin_va_arg(rest, u32));"),
                    "__builtin_va_end(rest);".to_owned(),
                ];
                block("", &lines).trim_start().to_owned()
            }
        }
    }

    /// Tests an integer at the edge of its values, or takes it as it is.
    pub fn examine(&mut self, name: &str, values: Values) -> String {
        if values == Values::ANY || values == Values::ANY_WORD || self.dice.one_in(4) {
            return format!("MIX({name});");
        }
        let test = values.test(self.dice, name);
        match self.dice.below(3) {
            0 => format!("MIX({test});"),
            1 => format!("if ({test}) MIX({name});"),
            _ => format!("if ({test}) MIX({}); else h ^= h >> 7;", self.dice.below(99)),
        }
    }

    /// `right` is half of a pair, so a little may be added to it.
    pub fn compare(&mut self, left: &str, right: &str) -> String {
        let order = self.dice.pick(&[COMPARISONS, &[self.outline.pair_order; 3]].concat());
        let gap = self.dice.pick(&["", "", "", " + 1", " - 1", " + 2"]);
        format!("if ({left} {order} {right}{gap}) MIX({left}); else h += 5;")
    }

    /// An integer item itself, or a field of some options.
    fn integer_in(&mut self, item: &Item) -> (String, Values) {
        if let Kind::Integer(values) = item.kind {
            return (item.name.clone(), values);
        }
        let (field, values) = self.dice.pick(&self.outline.fields);
        (format!("{}->{field}", item.name), values)
    }

    /// A loop that is cheaper for a constant `knob`.
    fn tuned_loop(&mut self, knob: &str) -> String {
        let mut body = Vec::new();
        for _ in 0..self.dice.within(1..=2) {
            let constant = self.dice.within(1..=4);
            body.push(match self.dice.below(5) {
                0 | 1 => format!("MIX((u32)h {} {knob});", self.dice.pick(&["/", "%"])),
                2 => format!("for (u32 j = 0; j < {knob}; j++) MIX(bytes[i * {knob} + j]);"),
                3 => {
                    let test = self.dice.pick(&["==", "&", ">"]);
                    format!("if ({knob} {test} {constant}) MIX(bytes[i]); else h ^= h >> 9;")
                }
                _ => format!(
                    "{{ u64 e = 0; __builtin_memcpy(&e, bytes + i * {knob}, {knob}); MIX(e); }}"
                ),
            });
        }
        block(&format!("for (u32 i = 0, n = {} % 6; i < n; i++)", noise(self.dice)), &body)
    }

    fn read_big(&mut self, name: &str) -> String {
        let pointer = self.any_item(|it| it.kind == Kind::BigPointer);
        let other = self.any_item(|it| it.kind == Kind::Big && it.name != name);
        match (self.dice.below(8), pointer, other) {
            // LLVM's inliner drops the copy for a callee that only reads, even if that compares its address.
            (0 | 1, ..) if self.may_be_inlined => format!("MIX({name}.word[1]);"),
            (0 | 1, Some(pointer), _) => format!("MIX(&{name} == {});", pointer.name),
            (0, _, Some(other)) => format!("MIX(&{name} == &{});", other.name),
            (2, ..) => format!("for (u32 i = 0; i < 8; i++) h += {name}.word[i];"),
            (3, ..) => format!("{{ struct big copy = {name}; MIX(copy.word[h % 8]); }}"),
            (4, ..) => format!("MIX({name}.word[h % 8]);"),
            _ => format!("MIX({name}.word[{}]);", self.dice.pick(&[0, 7])),
        }
    }

    /// `None` if this function is not to write it.
    pub fn write(&mut self, item: &Item) -> Option<String> {
        let is_own = item.home != Home::Global && item.kind == Kind::Big;
        if !item.is_written || self.is_pure && !is_own {
            return None;
        }
        let (name, index) = (&item.name, self.dice.pick(&["0", "7", "h % 8"]));
        Some(match item.kind {
            Kind::Integer(values) => format!("{name} = {};", self.integer(values)),
            Kind::Options => self.write_options(item),
            Kind::Word => match self.dice.below(4) {
                0 => format!(
                    "__builtin_memset({name}, {}, {});",
                    self.byte(),
                    self.dice.pick(&[1, 4])
                ),
                1 => format!("++*{name};"),
                _ => format!("*{name} = {};", self.dice.below(3)),
            },
            Kind::Big => format!("{name}.word[{index}] += (u32)h | 1;"),
            Kind::BigPointer if self.dice.one_in(4) => {
                format!("__builtin_memset({name}, (u8)h, sizeof *{name});")
            }
            Kind::BigPointer => format!("{name}->word[{index}] += (u32)h | 1;"),
            _ => return None,
        })
    }

    fn write_options(&mut self, item: &Item) -> String {
        let name = &item.name;
        let start = self.dice.pick(&[0, 0, 0, 2, 4, 9]);
        let size = self.dice.pick(&[12 - start, 12 - start, 3]);
        match self.dice.below(6) {
            0 => format!("__builtin_memset((u8 *){name} + {start}, {}, {size});", self.byte()),
            1 => format!(
                "{{ static const struct options preset = {}; \
                 __builtin_memcpy((u8 *){name} + {start}, (const u8 *)&preset + {start}, {size}); }}",
                self.outline.options(self.dice, Values::constant)
            ),
            2 => {
                let source = self.any_item(|it| it.kind == Kind::Options).expect("this is one");
                format!("*{name} = *{};", source.name)
            }
            _ => {
                let (field, values) = self.integer_in(item);
                format!("{field} = {};", self.integer(values))
            }
        }
    }

    fn byte(&mut self) -> &'static str {
        self.dice.pick(&["0", "0", "1", "255", "(u8)h"])
    }

    /// Leaves a variable's address where both files find it, or writes through what was left there.
    pub fn escape(&mut self) -> String {
        match self.dice.one_in(2) {
            true => format!("escaped = {};", self.word(|home| home == Home::Global)),
            false => "*escaped += 1;".to_owned(),
        }
    }

    /// The address of a `u32`.
    pub fn word(&mut self, may_be_in: fn(Home) -> bool) -> String {
        let has_word = |it: &Item| match it.kind {
            Kind::Integer(values) => values.ty == "u32",
            kind => matches!(kind, Kind::Word | Kind::Options | Kind::Big),
        };
        let item = self.any_item(|it| may_be_in(it.home) && has_word(it));
        let Item { name, kind, .. } = item.expect("each file has a variable of that type");
        match kind {
            Kind::Word => name,
            Kind::Options => format!("&{name}->{}", self.dice.pick(&["mode", "limit"])),
            Kind::Big => format!("&{name}.word[{}]", self.dice.pick(&[0, 7])),
            _ => format!("&{name}"),
        }
    }

    /// An expression with these values, which may be handed on from an item that has them.
    pub fn integer(&mut self, values: Values) -> String {
        match self.any_item(|it| it.kind == Kind::Integer(values)) {
            Some(item) if self.dice.one_in(2) => values.derived(self.dice, &item.name),
            _ => values.expression(self.dice),
        }
    }
}
