"""Decides which numbers on a method's stack are ints, of two words. The rest are shorts."""

import re
import struct

from ifverifier.containers.classfile import lower, mnemonics
from ifverifier.program import ir
from ifverifier.program.types import INT
from support.converter.tokens import Unconvertible

is_arithmetic = re.compile(r"i(add|sub|mul|div|rem|neg|shl|shr|ushr|and|or|xor)").fullmatch
_is_foreign = re.compile(r"(?!dup|ldc$|ldc_w|look)[lfdc](?!heck).*|i2[lfdc]|mon.*|mul.*").fullmatch


class Value:
    """Those that meet in one slot at a jump's target are made one."""

    def __init__(self, maker=None):
        self.parent, self.makers, self.uses = None, [maker], 0
        self.is_wide = self.is_narrow = False

    @property
    def it(self):
        return self.parent.it if self.parent else self


class Widths:
    def __init__(self, cls, method):
        self.method, self.names = method, mnemonics(method.code)
        self.routine = lower(cls, method.code)
        if foreign := next(filter(_is_foreign, self.names.values()), None):
            raise Unconvertible(f"a card has no {foreign}")
        offsets = [each.offset for each in self.routine.instructions]
        self.following = dict(zip(offsets, [*offsets[1:], method.code.size], strict=True))
        self.variables = list(_variables(method.code))
        self.stacks, self.made = {}, {}
        """Before each instruction that can run, and the value that it makes."""
        self._follow()
        self.live = [each for each in self.routine.instructions if each.offset in self.stacks]
        for at in self.live:
            for value, declared in zip(self.taken(at), self._wanted(at), strict=True):
                value.uses += 1
                value.is_narrow |= declared is False
        while sum(map(self._widen, self.live)):
            pass

    def taken(self, at):
        stack = self.stacks[at.offset]
        return [each.it for each in stack[len(stack) - at.takes :]]

    def holds_int(self, at):
        """Of an instruction on a local. A variable's range starts after its first store."""
        for offset in (self.following[at.offset], at.offset)[not isinstance(at, ir.Store) :]:
            for start, end, slot, _, descriptor in self.variables:
                if slot == at.local and start <= offset < end:
                    return descriptor == "I" and self.names[at.offset][0] == "i"
        return False

    def works_on_ints(self, at):
        """Before any conversion of what it makes."""
        name = self.names[at.offset]
        match at:
            case ir.Load() | ir.Store() | ir.Increment():
                return self.holds_int(at)
            case ir.Number() | ir.Constant():
                return self.made[at.offset].it.is_wide or not -0x8000 <= at.value < 0x8000
            case ir.Get():
                return at.field.type == INT
            case ir.Invoke():
                return at.method.type.result == INT
        if self._is_uniform(at):
            made = [self.made[at.offset].it] if at.gives else []
            return any(each.is_wide for each in (*self.taken(at), *made))
        return name == "iaload"

    def _is_uniform(self, at):
        return is_arithmetic(self.names[at.offset]) or isinstance(at, ir.Branch | ir.Switch)

    def _wanted(self, at):
        """For each operand: whether it must be an int, or None if it may be either."""
        match at:
            case ir.Store():
                return [self.holds_int(at)]
            case ir.Put():
                return [False] * (at.takes - 1) + [at.field.type == INT]
            case ir.Invoke():
                listed = [each == INT for each in at.method.type.parameters]
                return [False] * (at.takes - len(listed)) + listed
            case ir.Return():
                return [self.method.type.result == INT] * at.takes
            case ir.ArrayStore():
                return [False, False, at.element == "int"]
        is_free = self._is_uniform(at) or self.names[at.offset].startswith(("dup", "pop", "swap"))
        return [None if is_free else False] * at.takes

    def _widen(self, at):
        is_wide, taken = self.works_on_ints(at), self.taken(at)
        needed = [
            value
            for value, declared in zip(taken, self._wanted(at), strict=True)
            if declared or (is_wide and self._is_uniform(at))
        ]
        if any(each.is_narrow for each in needed):
            raise Unconvertible("one value is used as a short and as an int")
        if is_wide and at.offset in self.made and not self.made[at.offset].it.is_narrow:
            needed.append(self.made[at.offset].it)
        changed = [each for each in needed if not each.is_wide]
        for each in changed:
            each.is_wide = True
        return bool(changed)

    def _follow(self):
        by_offset = {each.offset: each for each in self.routine.instructions}
        waiting = [(each.target, [Value()]) for each in self.routine.handlers] + [(0, [])]
        while waiting:
            offset, stack = waiting.pop()
            if offset in self.stacks:
                for known, value in zip(self.stacks[offset], stack, strict=True):
                    if known.it is not value.it:
                        known.it.makers += value.it.makers
                        value.it.parent = known.it
                continue
            self.stacks[offset], at = stack, by_offset[offset]
            after, taken = stack[: len(stack) - at.takes], stack[len(stack) - at.takes :]
            if isinstance(at, ir.Dynamic | ir.ObjectConstant | ir.Subroutine | ir.Swap):
                raise Unconvertible(f"{self.names[offset]} is not converted")
            if (isinstance(at, ir.Constant) and at.value is None) or (at.gives > 1 and not taken):
                raise Unconvertible("a card has no long, float or double")
            if isinstance(at, ir.Duplicate):
                after += taken[-at.size :] + taken
            elif at.gives:
                after += [self.made.setdefault(offset, Value(at))] * at.gives
            waiting += ((target, after) for target in getattr(at, "targets", ()))
            if at.falls_through:
                waiting.append((self.following[offset], after))


def _variables(code):
    for table in code.attributes:
        if table.name == "LocalVariableTable":
            for start, size, name, spelt, slot in struct.iter_unpack(">5H", table.data[2:]):
                yield start, start + size, slot, code.pool.utf8(name), code.pool.utf8(spelt)
