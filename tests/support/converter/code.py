"""Translates a method's instructions to the card's."""

from dataclasses import dataclass
from itertools import accumulate, count, groupby

from ifverifier.containers.cap.semantics import OPCODES
from ifverifier.program import ir
from ifverifier.program.access import ACC_STATIC
from ifverifier.program.types import INT
from support.converter.tokens import STATIC_METHOD, Unconvertible, token_of, words
from support.converter.widths import Widths, is_arithmetic

ARRAY_TYPES = {"boolean": 10, "byte": 11, "short": 12, "int": 13}
NEW_ARRAYS = {4: "boolean", 8: "byte", 9: "short", 10: "int"}
"""By the JVM's number."""
_ARRAY_OF_CLASS = 14


@dataclass
class Step:
    name: str
    parts: tuple = ()
    """Bytes, each Index of a constant, and the JVM's offset of each target."""
    is_long: bool = True
    """Whether its distances take two bytes."""

    @property
    def size(self):
        return 1 + sum(1 + self.is_long if type(p) is int else len(p) for p in self.parts)


class Index(bytes):
    """Of a constant. The RefLocation component lists where these are."""


def argument_words(method):
    return sum(map(words, method.type.parameters)) + (not method.access & ACC_STATIC)


def header(stack, arguments, others, flags=0):
    if max(stack, arguments, others) > 0xFF:
        raise Unconvertible("a method is too large")
    if max(stack, arguments, others) > 15:
        return bytes((flags | 0x80, stack, arguments, others))
    return bytes((flags | stack, arguments << 4 | others))


def _signed(value, size):
    return value.to_bytes(size, signed=True)


def _letter(declared):
    words(declared)
    return "a" if declared.is_reference else declared.element[0]


class Code:
    def __init__(self, pool, cls, method):
        self._pool, self._cls, self._code = pool, cls, method.code
        self._widths = widths = Widths(cls, method)
        ints = {slot for _, _, slot, _, descriptor in widths.variables if descriptor == "I"}
        first = not method.access & ACC_STATIC
        ints |= {at for at, each in enumerate(method.type.parameters, first) if each == INT}
        self._locals = [0, *accumulate(1 + (at in ints) for at in range(method.code.max_locals))]
        self._has_this = first and not any(
            isinstance(at, ir.Store) and not at.local for at in widths.live
        )
        self._implied = set(filter(None, map(self._load_of_this, widths.live)))
        self._steps = {at.offset: list(self._converted(at)) for at in widths.live}
        self.has_int = bool(ints) or any(each.it.is_wide for each in widths.made.values())
        self._lay_out()
        stack = max(sum(1 + each.it.is_wide for each in s) for s in widths.stacks.values()) + 2
        arguments = argument_words(method)
        self.header = header(stack, arguments, self._locals[-1] - arguments)
        self.bytecode, self.indices = b"", []
        """The offset and the size of each Index."""
        for step in (step for steps in self._steps.values() for step in steps):
            self._write(step)
        self.handlers = [
            (self.at(start), self.at(end), self.at(target), pool.cls(caught) if caught else 0)
            for start, end, target, caught in widths.routine.handlers
            if self.at(start) < self.at(end)
        ]

    def at(self, offset):
        """Where the code for this offset of the class file's starts."""
        return self._starts[next(filter(self._starts.__contains__, count(offset)))]

    def lines(self):
        """The first and the last byte of each run of code, and its line."""
        for line, run in groupby(filter(self._steps.get, self._steps), self._code.line_at):
            offsets = list(run)
            yield self.at(offsets[0]), self.at(offsets[-1] + 1) - 1, line or 0

    def variables(self):
        for start, end, slot, name, descriptor in self._widths.variables:
            yield self._locals[slot], name, descriptor, self.at(start), self.at(end)

    def _lay_out(self):
        is_settled = False
        while not is_settled:
            sizes = (sum(step.size for step in steps) for steps in self._steps.values())
            offsets = (*self._steps, self._code.size)
            self._starts, is_settled = (
                dict(zip(offsets, (0, *accumulate(sizes)), strict=True)),
                True,
            )
            for offset, steps in self._steps.items():
                for step in (each for each in steps if not each.is_long):
                    if abs(self._starts[step.parts[0]] - self._starts[offset]) > 120:
                        step.name, step.is_long, is_settled = f"{step.name}_w", True, False

    def _write(self, step):
        start = len(self.bytecode)
        self.bytecode += bytes((OPCODES[step.name],))
        for part in step.parts:
            if type(part) is int:
                part = _signed(self._starts[part] - start, 1 + step.is_long)
            if isinstance(part, Index):
                self.indices.append((len(self.bytecode), len(part)))
            self.bytecode += part

    def _load_of_this(self, at):
        """The load that a `getfield_this` or a `putfield_this` can do without."""
        if not (self._has_this and isinstance(at, ir.FieldAccess) and not at.is_static):
            return None
        receiver = self._widths.taken(at)[0]
        load, *others = receiver.makers
        is_this = isinstance(load, ir.Load) and not (load.local or others or receiver.uses > 1)
        return load if is_this and self._pool.field(at.field, False) < 0x100 else None

    def _converted(self, at):
        widths = self._widths
        is_wide = widths.works_on_ints(at)
        if at not in self._implied:
            yield from self._plain(at, widths.names[at.offset], "i" if is_wide else "s")
        if at.offset in widths.made and widths.made[at.offset].it.is_wide != is_wide:
            yield Step("i2s" if is_wide else "s2i")

    def _plain(self, at, name, letter):
        sizes = [1 + each.is_wide for each in self._widths.taken(at)]
        match at:
            case ir.Load() | ir.Store():
                stem = ("a" if name[0] == "a" else letter) + type(at).__name__.lower()
                local = self._locals[at.local]
                yield Step(f"{stem}_{local}") if local < 4 else Step(stem, (bytes((local,)),))
            case ir.Increment():
                is_long = not -128 <= at.amount < 128
                parts = bytes((self._locals[at.local],)), _signed(at.amount, 1 + is_long)
                yield Step(f"{letter}inc{'_w' * is_long}", parts)
            case ir.Number() | ir.Constant():
                yield _number(at.value, letter)
            case ir.Duplicate():
                top, depth = sum(sizes[-at.size :]), sum(sizes) * (at.takes > at.size)
                plain = None if depth else {1: "dup", 2: "dup2"}.get(top)
                yield Step(plain) if plain else Step("dup_x", (bytes((top << 4 | depth,)),))
            case ir.FieldAccess():
                yield self._field(at)
            case ir.Invoke():
                yield self._call(at, name, sum(sizes))
            case ir.New() | ir.NewArray() | ir.Cast() | ir.InstanceOf():
                yield self._on_type(at, name)
            case ir.Switch():
                yield _switch(at, name, letter)
            case ir.Jump() if letter == "i":
                yield from [Step("iconst_0")] * (at.takes == 1)
                yield from (Step("icmp"), Step(f"if{name[-2:]}", at.targets, False))
            case ir.Jump():
                yield Step(name.replace("icmp", "scmp").removesuffix("_w"), at.targets, False)
            case _ if name.startswith("pop"):
                yield from (Step("pop2" if size == 2 else "pop") for size in reversed(sizes))
            case _ if is_arithmetic(name):
                yield Step(letter + name[1:])
            case _ if name != "i2s":
                short = "sreturn" if sizes == [1] else name
                yield Step({"ireturn": short, "i2b": "s2b"}.get(name, name))

    def _field(self, at):
        index, verb = self._pool.field(at.field, at.is_static), type(at).__name__.lower()
        if at.is_static:
            return Step(f"{verb}static_{_letter(at.field.type)}", (Index(index.to_bytes(2)),))
        form = "_this" if self._load_of_this(at) else "_w" * (index > 0xFF)
        parts = (Index(index.to_bytes(1 + (form == "_w"))),)
        return Step(f"{verb}field_{_letter(at.field.type)}{form}", parts)

    def _call(self, at, name, arguments):
        pool, method = self._pool, at.method
        if name == "invokeinterface":
            token = token_of(pool.tokens.find(method.owner.name).virtual_methods, method.key)
            if token is None:
                raise Unconvertible(f"a card has no method {method.name}")
            index = Index(pool.cls(method.owner.name).to_bytes(2))
            return Step(name, (bytes((arguments,)), index, bytes((token,))))
        index = pool.method(method, self._cls.name, name)
        is_private = name == "invokevirtual" and pool.constants[index][0] == STATIC_METHOD
        return Step("invokespecial" if is_private else name, (Index(index.to_bytes(2)),))

    def _on_type(self, at, name):
        operand = self._code.bytecode[at.offset + 1 : at.offset + 3]
        if name == "newarray":
            if operand[0] not in NEW_ARRAYS:
                raise Unconvertible("a card has no such array")
            return Step(name, (bytes((ARRAY_TYPES[NEW_ARRAYS[operand[0]]],)),))
        if name in ("new", "anewarray"):
            index = self._pool.cls(self._code.pool.class_name(int.from_bytes(operand)))
            return Step(name, (Index(index.to_bytes(2)),))
        named = at.cls.type
        words(named)
        if not named.is_class:
            return Step(name, (bytes((ARRAY_TYPES[named.element], 0, 0)),))
        index = Index(self._pool.cls(named.element).to_bytes(2))
        return Step(name, (bytes((_ARRAY_OF_CLASS * named.dimensions,)), index))


def _number(value, letter):
    if -1 <= value <= 5:
        return Step(f"{letter}const_{value}".replace("-", "m"))
    source, size = next(
        (source, size)
        for source, size in (("b", 1), ("s", 2), ("i", 4))
        if -(1 << 8 * size - 1) <= value < 1 << 8 * size - 1
    )
    return Step(f"{source}{letter}push", (_signed(value, size),))


def _switch(at, name, letter):
    size, cases = 4 if letter == "i" else 2, sorted(at.cases.items())
    if name == "tableswitch":
        bounds = _signed(cases[0][0], size) + _signed(cases[-1][0], size)
        return Step(letter + name, (at.default, bounds, *(target for _, target in cases)))
    pairs = (part for value, target in cases for part in (_signed(value, size), target))
    return Step(letter + name, (at.default, len(cases).to_bytes(2), *pairs))
