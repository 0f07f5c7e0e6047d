//! Rewrites a module so that sanitizers see the undefined behaviour that only IR has.
//!
//! Making poison is harmless; branching on it or passing it on as `noundef` is not. That is also
//! how MemorySanitizer treats `undef`. So each scalar operation that can make poison gets a test
//! of its own, and yields `undef` where the test fails:
//!
//! ```text
//! %sum = add nsw i8 %a, %b    becomes    %raw = add i8 %a, %b
//!                                        %bad = <the exact sum does not fit>
//!                                        %sum = select i1 %bad, i8 undef, i8 %raw
//! ```

use std::sync::LazyLock;

use regex::Regex;

use crate::ir::Module;

static OPERATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?x) ^\ \ (?<result>%[-\w.$]+)\ =
          \ (?<opcode>add|sub|mul|shl|[al]shr|[su]div|or|zext|trunc|icmp)
          (?<flags>(?:\ (?:nuw|nsw|exact|disjoint|nneg|samesign))*) (?<predicate>\ [a-z]{2,3})?
          \ i(?<bits>[0-9]+)\ (?<left>[-%\w.$]+)
          (?:,\ (?<right>[-%\w.$]+)|\ to\ (?<to>i[0-9]+)) (?:,|$)",
    )
    .unwrap()
});

pub fn make_visible(module: &Module) -> Module {
    let mut text = String::new();
    for (number, line) in module.text().lines().enumerate() {
        if line.starts_with("  unreachable") {
            text += "  call void @llvm.trap()\n";
        }
        text += Operation::parse(line).and_then(|op| op.checked(number)).as_deref().unwrap_or(line);
        text.push('\n');
    }
    Module::from_printed(text.as_bytes())
}

struct Operation<'l> {
    result: &'l str,
    opcode: &'l str,
    flags: &'l str,
    predicate: &'l str,
    bits: u32,
    left: &'l str,
    /// Empty for a cast.
    right: &'l str,
    /// Empty but for a cast.
    to: &'l str,
}

/// Collects new instructions, under names that no other line uses.
struct Emitter {
    line: usize,
    instructions: Vec<String>,
}

impl Emitter {
    fn value(&mut self, instruction: String) -> String {
        let name = format!("%passdiff.{}.{}", self.line, self.instructions.len());
        self.instructions.push(format!("  {name} = {instruction}"));
        name
    }
}

impl<'l> Operation<'l> {
    fn parse(line: &'l str) -> Option<Self> {
        let parts = OPERATION.captures(line)?;
        let part = |name| parts.name(name).map_or("", |found| found.as_str());
        Some(Self {
            result: part("result"),
            opcode: part("opcode"),
            flags: part("flags"),
            predicate: part("predicate"),
            bits: part("bits").parse().ok()?,
            left: part("left"),
            right: part("right"),
            to: part("to"),
        })
    }

    /// The operation with its tests, or nothing if it cannot make poison.
    fn checked(&self, line: usize) -> Option<String> {
        let &Self { result, opcode, predicate, bits, left, right, to, .. } = self;
        let mut out = Emitter { line, instructions: Vec::new() };
        let (raw, result_type) = match opcode {
            "zext" | "trunc" => (format!("{opcode} i{bits} {left} to {to}"), to.to_owned()),
            "icmp" => (format!("icmp{predicate} i{bits} {left}, {right}"), "i1".to_owned()),
            _ => (format!("{opcode} i{bits} {left}, {right}"), format!("i{bits}")),
        };
        let raw = out.value(raw);
        let mut breaches: Vec<_> =
            self.flags.split_whitespace().map(|flag| self.breach(flag, &raw, &mut out)).collect();
        if matches!(opcode, "shl" | "ashr" | "lshr") {
            breaches.push(out.value(format!("icmp ugt i{bits} {right}, {}", bits - 1)));
        }
        let bad = breaches.into_iter().reduce(|a, b| out.value(format!("or i1 {a}, {b}")))?;
        let choice = format!("select i1 {bad}, {result_type} undef, {result_type} {raw}");
        Some(format!("{}\n  {result} = {choice}", out.instructions.join("\n")))
    }

    /// Emits the condition under which the operation violates `flag`.
    fn breach(&self, flag: &str, raw: &str, out: &mut Emitter) -> String {
        let &Self { opcode, bits, left, right, to, .. } = self;
        let (extend, shift_back) = if flag == "nsw" { ("sext", "ashr") } else { ("zext", "lshr") };
        let differs_from_left = |undone: String, out: &mut Emitter| {
            let undone = out.value(undone);
            format!("icmp ne i{bits} {undone}, {left}")
        };
        let condition = match opcode {
            "add" | "sub" | "mul" => {
                let sign = &flag[1..2];
                let pair = format!("{{ i{bits}, i1 }}");
                let intrinsic = format!("@llvm.{sign}{opcode}.with.overflow.i{bits}");
                let call = format!("call {pair} {intrinsic}(i{bits} {left}, i{bits} {right})");
                format!("extractvalue {pair} {}, 1", out.value(call))
            }
            "shl" => differs_from_left(format!("{shift_back} i{bits} {raw}, {right}"), out),
            "ashr" | "lshr" => differs_from_left(format!("shl i{bits} {raw}, {right}"), out),
            "sdiv" | "udiv" => differs_from_left(format!("mul i{bits} {raw}, {right}"), out),
            "trunc" => differs_from_left(format!("{extend} {to} {raw} to i{bits}"), out),
            "or" => differs_from_left(format!("xor i{bits} {raw}, {right}"), out),
            "zext" => format!("icmp slt i{bits} {left}, 0"),
            _samesign => {
                let signs = out.value(format!("xor i{bits} {left}, {right}"));
                format!("icmp slt i{bits} {signs}, 0")
            }
        };
        out.value(condition)
    }
}
