"""Splits the Method component into methods, which follow each other with nothing to mark where.

A method ends at the first instruction that nothing follows, once all its jumps and handlers lie
behind. Only code that cannot run may come after that.
"""

from bisect import bisect_right
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from ifverifier.program.actions import Action

from .components import Tag
from .cursor import Cursor, Malformed
from .instructions import Decoded, decode
from .semantics import SIZES, Operand, Word
from .structure import INHERITED, Kind, Structure

_EXTENDED, _ABSTRACT = 8, 4
_STOPS = 0x8000
_ON_LOCALS = (Action.LOAD, Action.STORE, Action.INCREMENT, Action.RESUME)


class HandlerInfo(NamedTuple):
    start: int
    end: int
    target: int
    constant: int
    """The index of the class that it catches; 0 catches all."""
    stops: bool
    """If it covers an instruction, a card looks at no later handler."""


@dataclass(eq=False)
class MethodInfo:
    offset: int
    """Of its header, in the Method component."""
    max_stack: int
    arguments: int
    """In words, with `this`."""
    max_locals: int
    """With the arguments."""
    bytecode: bytes = b""
    """Empty if it is abstract."""
    instructions: list[Decoded] = field(default_factory=list)
    handlers: list[HandlerInfo] = field(default_factory=list)
    """Their offsets count from the first instruction."""

    @property
    def reference_locals(self) -> int:
        """A bit for each local that the code reads as a reference."""
        bits = 0
        for each in self.instructions:
            meaning = each.meaning
            if meaning.kind is Action.LOAD and meaning.word is Word.REFERENCE:
                bits |= 1 << each.operand
            bits |= meaning.operand is Operand.THIS_CONSTANT
        return bits

    def fault(self, cause: str) -> Malformed:
        return Malformed(f"the method at offset {self.offset} {cause}")


def read_methods(structure: Structure, listed: Collection[int]) -> dict[int, MethodInfo]:
    """By offset. `listed` are the offsets of all of them, or empty if nothing lists those."""
    cursor = structure.components.cursor(Tag.Method)
    handlers = cursor.many(cursor.u1(), lambda: _handler(cursor))
    starts = sorted({*_referenced(structure), *listed, len(cursor.data)})
    methods: dict[int, MethodInfo] = {}
    while not cursor.is_done:
        limit = starts[bisect_right(starts, cursor.at)]
        found = _between(Cursor(cursor.data[:limit], "", cursor.at), handlers, bool(listed))
        methods |= {each.offset: each for each in found}
        cursor.at = limit
    if not methods.keys() >= set(starts) - {len(cursor.data)} or len(cursor.data) in _referenced(
        structure
    ):
        raise Malformed("it refers to a method that is not there")
    if sum(len(each.handlers) for each in methods.values()) != len(handlers):
        raise cursor.fault("has an exception handler that lies in no method")
    return methods


def _referenced(structure: Structure) -> set[int]:
    offsets = {at for each in structure.classes.values() for at in each.methods.values()}
    offsets -= {INHERITED}
    offsets.update(structure.installs, *(each.static_methods for each in structure.exported))
    own = (each for each in structure.constants if each.cls is None)
    return offsets | {each.item for each in own if each.kind is Kind.STATIC_METHOD}


def _handler(cursor: Cursor) -> HandlerInfo:
    start, length, target, constant = cursor.many(4, cursor.u2)
    return HandlerInfo(start, start + (length & ~_STOPS), target, constant, length >= _STOPS)


def _between(cursor: Cursor, handlers: tuple[HandlerInfo, ...], is_one: bool) -> list[MethodInfo]:
    """From one offset that is known to start a method up to the next. Without a list of them all,
    what lies after the first method is more methods, which nothing calls, or else its dead code."""
    start, found = cursor.at, [_method(cursor, handlers, whole=is_one)]
    try:
        while not cursor.is_done:
            found.append(_method(cursor, handlers, whole=False))
    except Malformed:
        cursor.at = start
        found = [_method(cursor, handlers, whole=True)]
    return found


def _method(cursor: Cursor, handlers: tuple[HandlerInfo, ...], *, whole: bool) -> MethodInfo:
    offset, cursor.what = cursor.at, f"the method at offset {cursor.at}"
    flags, max_stack = divmod(cursor.u1(), 16)
    if flags & _EXTENDED:
        max_stack, arguments, others = cursor.take(3)
    else:
        arguments, others = divmod(cursor.u1(), 16)
    method, start = MethodInfo(offset, max_stack, arguments, arguments + others), cursor.at
    if flags & ~(_EXTENDED | _ABSTRACT):
        raise cursor.fault("has unknown flags")
    if flags & _ABSTRACT:
        if whole:
            cursor.finish()
        return method
    reach, is_open = 0, True
    while is_open or cursor.at - start <= reach or (whole and not cursor.is_done):
        here = cursor.at
        method.instructions.append(instruction := decode(cursor, start))
        begun = (each for each in handlers if here <= each.start < cursor.at)
        ends = (max(each.end - 1, each.target) - start for each in begun)
        reach, is_open = max((reach, *instruction.targets, *ends)), instruction.falls_through
    method.bytecode = cursor.data[start : cursor.at]
    method.handlers = [
        each._replace(start=each.start - start, end=each.end - start, target=each.target - start)
        for each in handlers
        if start <= each.start < cursor.at
    ]
    _check(method)
    return method


def _check(method: MethodInfo) -> None:
    offsets = {each.offset for each in method.instructions}
    for each in method.instructions:
        meaning = each.meaning
        if not offsets.issuperset(each.targets):
            raise method.fault("jumps to where no instruction starts")
        is_local = meaning.kind in _ON_LOCALS
        used = each.operand + max(SIZES[meaning.word], 1) if is_local else 0
        if max(used, meaning.operand is Operand.THIS_CONSTANT) > method.max_locals:
            raise method.fault("uses a local that it does not have")
    ends = offsets | {len(method.bytecode)}
    for start, end, target, *_ in method.handlers:
        if not (start in offsets and target in offsets and end in ends and start < end):
            raise method.fault("has a handler that does not fit its instructions")
    for first, later in combinations(method.handlers, 2):
        if first.stops and max(first.start, later.start) < min(first.end, later.end):
            raise method.fault("has a handler that its stop bit would hide")
