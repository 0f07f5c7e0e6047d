//! Runs a function of narrow integers as the LangRef says, poison included.

use rustc_hash::FxHashMap;

use crate::arithmetic::integer_width;
use passes_ir::Sign::{Signed, Unsigned};
use passes_ir::{
    BinaryOp, Block, CastKind, Function, Inst, Intrinsic, Kind, Predicate, Sign, Value,
};

const MOST_BLOCKS_RUN: usize = 150;

/// The bits of a value and how many they are. `None` is poison.
pub type Cell = Option<(i64, u32)>;

pub fn read((bits, width): (i64, u32), sign: Sign) -> i64 {
    let is_negative = sign == Signed && bits >> (width - 1) == 1;
    bits - if is_negative { 1 << width } else { 0 }
}

fn wrap(number: i64, width: u32) -> (i64, u32) {
    (number.rem_euclid(1 << width), width)
}

fn fits(number: i64, width: u32, sign: Sign) -> bool {
    read(wrap(number, width), sign) == number
}

/// Undefined behaviour.
pub struct Undefined;

type Operation = Box<dyn Fn(&[Cell]) -> Result<Cell, Undefined>>;

/// From two operands that are not poison to a number, or to poison.
type Rule = Box<dyn Fn((i64, u32), (i64, u32)) -> Option<i64>>;

struct Code {
    /// Each phi's cell, and the cell that it takes from each block.
    phis: Vec<(usize, Vec<(usize, usize)>)>,
    steps: Vec<(usize, Operation)>,
    condition: Option<usize>,
    successors: Vec<usize>,
}

pub struct Machine<'f> {
    pub cells: FxHashMap<Value<'f>, usize>,
    start: Vec<Cell>,
    blocks: Vec<Block<'f>>,
    code: Vec<Code>,
    arguments: Vec<(usize, u32)>,
}

impl<'f> Machine<'f> {
    pub fn new(f: &Function<'f>) -> Self {
        let (cells, start, code, arguments) = Default::default();
        let mut machine = Self { cells, start, blocks: f.flow.blocks().collect(), code, arguments };
        let bits = |value: Value<'f>| integer_width(value.ty(), f.layout).unwrap_or(0);
        machine.arguments =
            f.arguments().into_iter().map(|it| (machine.cell(it), bits(it))).collect();
        for block in machine.blocks.clone() {
            let mut code = Code {
                phis: Vec::new(),
                steps: Vec::new(),
                condition: None,
                successors: Vec::new(),
            };
            for inst in block.instructions().filter(|inst| !inst.is_terminator()) {
                let cell = machine.cell(inst.into());
                if let Kind::Phi(phi) = inst.kind() {
                    let entry = |(from, value)| (machine.number(from), machine.cell(value));
                    code.phis.push((cell, phi.incoming().into_iter().map(entry).collect()));
                } else {
                    code.steps.push((cell, machine.operation(inst, bits(inst.into()))));
                }
            }
            code.condition = block.terminator().branch_condition().map(|it| machine.cell(it));
            code.successors = block.successors().into_iter().map(|it| machine.number(it)).collect();
            machine.code.push(code);
        }
        machine
    }

    fn number(&self, block: Block<'f>) -> usize {
        self.blocks.iter().position(|&it| it == block).unwrap()
    }

    fn cell(&mut self, value: Value<'f>) -> usize {
        *self.cells.entry(value).or_insert_with(|| {
            self.start.push(value.as_int().map(|it| wrap(it, value.ty().int_bits().unwrap())));
            self.start.len() - 1
        })
    }

    /// Runs it on all arguments, poison too, and shows the cells each time that it comes to the end of
    /// the block.
    pub fn watch(&self, block: Block<'f>, mut see: impl FnMut(&[Cell])) {
        let watched = self.number(block);
        for mut index in 0..self.arguments.iter().map(|it| (1i64 << it.1) + 1).product() {
            let mut cells = self.start.clone();
            for &(cell, width) in &self.arguments {
                let count = (1 << width) + 1;
                cells[cell] = Some((index % count, width)).filter(|it| it.0 + 1 < count);
                index /= count;
            }
            _ = self.run(&mut cells, watched, &mut see);
        }
    }

    fn run(
        &self,
        cells: &mut [Cell],
        watched: usize,
        see: &mut impl FnMut(&[Cell]),
    ) -> Result<(), Undefined> {
        let (mut from, mut at) = (0, 0);
        for _ in 0..MOST_BLOCKS_RUN {
            let code = &self.code[at];
            let entering = |(_, entries): &(_, Vec<(usize, usize)>)| {
                cells[entries.iter().find(|it| it.0 == from).unwrap().1]
            };
            for (phi, value) in
                code.phis.iter().zip(code.phis.iter().map(entering).collect::<Vec<_>>())
            {
                cells[phi.0] = value;
            }
            for (cell, operation) in &code.steps {
                cells[*cell] = operation(cells)?;
            }
            if at == watched {
                see(cells);
            }
            let edge =
                code.condition.map_or(Ok(0), |it| cells[it].map(|it| 1 - it.0).ok_or(Undefined))?;
            let Some(&next) = code.successors.get(edge as usize) else { break };
            (from, at) = (at, next);
        }
        Ok(())
    }

    fn operation(&mut self, inst: Inst<'f>, width: u32) -> Operation {
        let source = match inst.kind() {
            Kind::ExtractValue(_) => inst.operand(0).as_inst().unwrap(),
            _ => inst,
        };
        let operands: Vec<_> = source.operands().map(|it| self.cell(it)).collect();
        let (one, other) = (operands[0], operands[1.min(operands.len() - 1)]);
        let strict = |rule: Rule| -> Operation {
            Box::new(move |cells| {
                Ok(cells[one]
                    .zip(cells[other])
                    .and_then(|(a, b)| rule(a, b))
                    .map(|it| wrap(it, width)))
            })
        };
        let (flags, is_exact, is_disjoint) = (inst.flags(), inst.is_exact(), inst.is_disjoint());
        let op =
            match (inst.kind(), source.kind()) {
                (Kind::Binary(op), _) => op,
                (Kind::Call(call), _) if let Some(op) = call.binary_op() => op,
                (Kind::ExtractValue(extract), Kind::Call(call)) => {
                    let ((op, sign), is_flag) =
                        (call.checked_op().unwrap(), extract.path()[0] == 1);
                    return strict(Box::new(move |a, b| {
                        let exact = binary(op, sign, a, b)?;
                        Some(if is_flag { (!fits(exact, a.1, sign)).into() } else { exact })
                    }));
                }
                (Kind::Call(call), _) => {
                    return match call.intrinsic() {
                        Intrinsic::Assume => Box::new(move |cells| {
                            if cells[one] == Some((1, 1)) { Ok(None) } else { Err(Undefined) }
                        }),
                        Intrinsic::CountOnes => Box::new(move |cells| {
                            Ok(cells[one].map(|it| (it.0.count_ones().into(), width)))
                        }),
                        Intrinsic::TrailingZeros => strict(Box::new(|a, b| {
                            (a.0 != 0 || b.0 == 0).then(|| a.0.trailing_zeros().min(a.1).into())
                        })),
                        Intrinsic::LeadingZeros => strict(Box::new(|a, b| {
                            (a.0 != 0 || b.0 == 0).then(|| (a.0.leading_zeros() + a.1 - 64).into())
                        })),
                        _ => Box::new(|_| Ok(None)),
                    };
                }
                (Kind::Select(_), _) => {
                    return Box::new(move |cells| {
                        Ok(cells[one].and_then(|it| cells[operands[2 - it.0 as usize]]))
                    });
                }
                (Kind::IntCompare(predicate), _) => {
                    return strict(Box::new(move |a, b| Some(compare(predicate, a, b).into())));
                }
                (Kind::Cast(_, CastKind::Extend(sign)), _) => {
                    return strict(Box::new(move |a, _| {
                        (!flags.non_negative || read(a, Signed) >= 0).then(|| read(a, sign))
                    }));
                }
                (Kind::Cast(..), _) => {
                    return strict(Box::new(move |a, _| {
                        flags.no_wrap_signs().all(|it| fits(read(a, it), width, it)).then_some(a.0)
                    }));
                }
                (Kind::Gep(gep), _) => {
                    let stride = gep.strides().unwrap().1[0];
                    return strict(Box::new(move |a, b| {
                        let stays = |sign| {
                            fits(read(b, sign) * stride, width, sign)
                                && fits(a.0 + read(b, sign) * stride, width, Unsigned)
                        };
                        flags.no_wrap_signs().all(stays).then_some(a.0 + b.0 * stride)
                    }));
                }
                _ => panic!("{inst} cannot be run"),
            };
        let result = strict(Box::new(move |a, b| {
            let keeps = |sign| binary(op, sign, a, b).is_some_and(|it| fits(it, width, sign));
            let loses_bits = || match op {
                BinaryOp::Divide(sign) => read(a, sign) % read(b, sign) != 0,
                _ => a.0 % (1 << b.0) != 0,
            };
            let is_poison = !flags.no_wrap_signs().all(keeps) || is_disjoint && a.0 & b.0 != 0;
            binary(op, Unsigned, a, b).filter(|_| !(is_poison || is_exact && loses_bits()))
        }));
        let (BinaryOp::Divide(sign) | BinaryOp::Remainder(sign)) = op else { return result };
        Box::new(move |cells| {
            match (cells[one], cells[other].filter(|it| it.0 != 0).ok_or(Undefined)?) {
                (Some(a), b) if !fits(read(a, sign) / read(b, sign), width, sign) => Err(Undefined),
                _ => result(cells),
            }
        })
    }
}

/// The result before it wraps around. `sign` is for the operations that have none.
fn binary(op: BinaryOp, sign: Sign, a: (i64, u32), b: (i64, u32)) -> Option<i64> {
    use BinaryOp::*;
    let sign = match op {
        Divide(it) | Remainder(it) | ShiftRight(it) | Min(it) | Max(it) | SaturatingAdd(it)
        | SaturatingSub(it) => it,
        _ => sign,
    };
    let (x, y, amount) = (read(a, sign), read(b, sign), Some(b.0).filter(|&it| it < a.1.into()));
    let [least, greatest] = crate::arithmetic::type_range(a.1, sign).map(|it| it as i64);
    Some(match op {
        Add => x + y,
        Sub => x - y,
        Mul => x * y,
        Divide(_) => x / y,
        Remainder(_) => x % y,
        ShiftLeft => x << amount?,
        ShiftRight(_) => x >> amount?,
        And => x & y,
        Or => x | y,
        Xor => x ^ y,
        Min(_) => x.min(y),
        Max(_) => x.max(y),
        SaturatingAdd(_) => (x + y).clamp(least, greatest),
        SaturatingSub(_) => (x - y).clamp(least, greatest),
    })
}

fn compare(predicate: Predicate, a: (i64, u32), b: (i64, u32)) -> bool {
    let order = [a, b].map(|it| read(it, predicate.sign().unwrap_or(Unsigned)));
    match predicate {
        Predicate::Equal => a == b,
        Predicate::NotEqual => a != b,
        Predicate::Less(_) => order[0] < order[1],
        Predicate::AtMost(_) => order[0] <= order[1],
        Predicate::Greater(_) => order[0] > order[1],
        Predicate::AtLeast(_) => order[0] >= order[1],
    }
}
