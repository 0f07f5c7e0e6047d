"""Writes loops over a narrow counter, for tests that try every start, bound and threshold.

`small_loops.py SET subject` is the loops, to be split. `small_loops.py SET judge` is the same
loops again, with a `main` that compares the two and prints each loop that differs.
"""

import random
import sys
from dataclasses import dataclass

ORDERS = ["slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]


def branch(condition):
    return f"""{condition}
  br i1 %c, label %then, label %join
then:
  %twice = shl T %i, 1
  br label %join
join:
  %v = phi T [%twice, %then], [%cut, %body]"""


def select(condition):
    return f"{condition}\n  %v = select i1 %c, T %i, T 5"


def call(name, operands="T %i, T %cut"):
    return f"%v = call T @llvm.{name}.T({operands})"


# Each gives %v from the counter %i and the threshold %cut.
SITES = [
    *(branch(f"%c = icmp {order} T %i, %cut") for order in [*ORDERS, "eq", "ne"]),
    *(select(f"%x = add T %i, 3\n  %c = icmp {order} T %cut, %x") for order in ORDERS),
    *(select(f"%x = sub T %cut, %i\n  %c = icmp {order} T %x, 2") for order in ORDERS),
    *(call(name) for name in ["smin", "smax", "umin", "umax", "usub.sat"]),
    "%x = add T %i, %cut\n  " + call("abs", "T %x, i1 false"),
    "%v = urem T %i, %cut",
    "%v = srem T %i, %cut",
    "%x = add T %i, %cut\n  %v = and T %x, 7",
    "%x = and T %cut, %i\n  %at = getelementptr i8, ptr null, T %x\n  %v = ptrtoint ptr %at to T",
    "%x = call T @llvm.smax.T(T %i, T %cut)\n  " + call("smin", "T %x, T %bound"),
    branch("%c = icmp eq T %i, %start"),
    branch("%x = add T %bound, -1\n  %c = icmp eq T %i, %x"),
    select("%x = add T %bound, -2\n  %c = icmp slt T %i, %x"),
    select("%x = add T %start, 2\n  %c = icmp ult T %i, %x"),
    branch("%a = icmp sge T %i, %cut\n  %b = icmp ult T %i, 6\n  %c = and i1 %a, %b"),
    branch("%a = icmp eq T %i, %cut\n  %b = icmp sgt T %i, 2\n  %c = select i1 %a, i1 true, i1 %b"),
    "%c = icmp eq T %i, %cut\n  br i1 %c, label %early, label %on\non:\n  %v = add T %i, 1",
]


@dataclass
class Loop:
    bits: int
    step: int
    goes_on: str
    #: The step's flag: "nsw", "nuw" or none.
    flag: str
    #: Where the exit is: at the "head", or at the latch on the "next" or the "old" counter.
    exit: str
    site: str
    #: What the exit compares with.
    bound: str = "%bound"

    def text(self, name, is_judge):
        """The judge's copy returns -1 where the loop would be undefined or endless."""
        tested = "%next" if self.exit == "next" else "%i"
        test = f"%more = icmp {self.goes_on} T {tested}, {self.bound}\n  br i1 %more, label"
        checks = entry_checks = ""
        if is_judge:
            sign = "u" if self.flag == "nuw" else "s"
            checks = f"""%sum = call {{T, i1}} @llvm.{sign}add.with.overflow.T(T %i, T {self.step})
  %wraps = extractvalue {{T, i1}} %sum, 1
  %broken = and i1 %wraps, {"true" if self.flag else "false"}
  %lapped = icmp eq T %next, %start
  %stop = or i1 %broken, %lapped
  br i1 %stop, label %undefined, label %checked
checked:"""
            entry_checks = f"""%near.zero = add T %cut, 1
  %may.trap = icmp ult T %near.zero, {2 if "rem" in self.site else 0}
  br i1 %may.trap, label %undefined, label %enter
undefined:
  ret i64 -1
enter:"""
        is_at_head = self.exit == "head"
        return f"""define i64 @{name}(T noundef %start, T noundef %bound, T %cut) {{
  {entry_checks}
  br label %preheader
preheader:
  br label %head
head:
  %i = phi T [%start, %preheader], [%next, %latch]
  %hash = phi i32 [1, %preheader], [%mixed, %latch]
  {f"{test} %body, label %done" if is_at_head else "br label %body"}
body:
  {self.site}
  %wide = zext T %v to i32
  %scaled = mul i32 %hash, 9
  %mixed = xor i32 %scaled, %wide
  %next = add {"" if is_judge else self.flag} T %i, {self.step}
  {checks}
  br label %latch
latch:
  {"br label %head" if is_at_head else f"{test} %head, label %done"}
early:
  %so.far = zext i32 {"%hash" if "%early" in self.site else "0"} to i64
  ret i64 %so.far
done:
  %high = zext T %i to i64
  %shifted = shl i64 %high, 32
  %low = zext i32 {"%hash" if is_at_head else "%mixed"} to i64
  %result = or i64 %shifted, %low
  ret i64 %result
}}
""".replace("T", f"i{self.bits}")


def every_shape():
    """Each site in many loops of four bits, drawn with a fixed seed."""
    dice = random.Random(6)
    for site in SITES:
        for _ in range(12):
            step = dice.choice([1, 1, 1, -1, -1, 2, -2, 3, -3, -5])
            order = "l" if step > 0 else "g"
            goes_on = dice.choice(["ne", *(f"{s}{order}{e}" for s in "su" for e in "te")])
            flag = dice.choice(["", "nsw", "nuw" if step > 0 else "nsw"])
            bound = "%bound" if dice.randrange(4) else dice.choice(["1", "3", "-2", "6"])
            yield Loop(4, step, goes_on, flag, dice.choice(["head", "next", "old"]), site, bound)


def eight_bits():
    yield Loop(8, 1, "slt", "nsw", "next", select("%c = icmp slt T %i, %cut"))
    yield Loop(8, -3, "ugt", "", "head", select("%c = icmp sle T %i, %cut"))
    yield Loop(8, 2, "ule", "nuw", "old", select("%c = icmp eq T %i, %cut"))


def comparison(number, bits):
    """A function that returns whether a loop's two copies ever differ."""
    name = f"loop {number} differs\n"
    return f"""@name{number} = constant [{len(name) + 1} x i8] c"{name}\\00"
declare i64 @subject{number}(T, T, T)
define i1 @differs{number}() {{
  br label %try
try:
  %all = phi i32 [0, %0], [%all.next, %same]
  %second = lshr i32 %all, {bits}
  %third = lshr i32 %second, {bits}
  %cut = trunc i32 %all to T
  %bound = trunc i32 %second to T
  %start = trunc i32 %third to T
  %expected = call i64 @judge{number}(T %start, T %bound, T %cut)
  %is.defined = icmp ne i64 %expected, -1
  br i1 %is.defined, label %run, label %same
run:
  %got = call i64 @subject{number}(T %start, T %bound, T %cut)
  %is.same = icmp eq i64 %got, %expected
  br i1 %is.same, label %same, label %different
same:
  %all.next = add i32 %all, 1
  %more = icmp ult i32 %all.next, {1 << 3 * bits}
  br i1 %more, label %try, label %agreed
agreed:
  ret i1 false
different:
  call i32 (ptr, ...) @printf(ptr @name{number})
  ret i1 true
}}
""".replace("T", f"i{bits}")


def main(which, role):
    loops = list({"every-shape": every_shape, "eight-bits": eight_bits}[which]())
    for number, loop in enumerate(loops):
        print(loop.text(f"{role}{number}", role == "judge"))
    if role == "judge":
        for number, loop in enumerate(loops):
            print(comparison(number, loop.bits))
        print("declare i32 @printf(ptr, ...)\ndefine i32 @main() {\n  %any0 = or i1 0, 0")
        for number in range(len(loops)):
            print(f"  %bad{number} = call i1 @differs{number}()")
            print(f"  %any{number + 1} = or i1 %any{number}, %bad{number}")
        print(f"  %status = zext i1 %any{len(loops)} to i32\n  ret i32 %status\n}}")


main(*sys.argv[1:])
