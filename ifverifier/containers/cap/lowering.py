"""Turns a method's code into the instructions of `program.ir`.

One instruction may become several, as `putfield_this` becomes a load, a swap and a store. All but
the first then have the offset of its second byte, where no jump can lead.
"""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import TypeVar
from weakref import WeakKeyDictionary

from ifverifier.containers.classfile.placeholders import words_of
from ifverifier.containers.model import lower, mnemonics, symbols_of
from ifverifier.errors import InputError
from ifverifier.program import ir
from ifverifier.program.actions import Action, Operator
from ifverifier.program.symbols import ClassSymbol, FieldSymbol, MethodSymbol, Symbols

from .instructions import Decoded
from .members import PLAIN_TYPES
from .model import CapClass, CapCode
from .semantics import MNEMONICS, SIZES, Operand, Word

_S = TypeVar("_S")
_SHORT_BITS = 16
_BARE: dict[Action, type[ir.Instruction]] = {
    Action.LENGTH: ir.Length,
    Action.RETURN: ir.Return,
    Action.THROW: ir.Throw,
}
_ON_CLASS: dict[Action, type[ir.New | ir.Cast | ir.InstanceOf]] = {
    Action.NEW: ir.New,
    Action.CAST: ir.Cast,
    Action.TEST: ir.InstanceOf,
}

_known: WeakKeyDictionary[CapCode, ir.Routine] = WeakKeyDictionary()


@lower.register
def _lower(cls: CapClass, code: CapCode) -> ir.Routine:
    if code.lacks:
        raise InputError(code.lacks)
    if code not in _known:
        _known[code] = _Lowering(code).routine()
    return _known[code]


@symbols_of.register
def _symbols_of(cls: CapClass) -> Symbols:
    return cls.symbols


@mnemonics.register
def _mnemonics(code: CapCode) -> dict[int, str]:
    return {each.offset: MNEMONICS[each.opcode] for each in code.info.instructions}


@words_of.register
def _words_of(code: CapCode) -> Iterator[str]:
    for each in code.info.instructions:
        symbol, word = code.symbols.get(each.offset), MNEMONICS[each.opcode]
        is_throw = isinstance(symbol, MethodSymbol) and symbol.name == "throwIt"
        yield "throwIt" if is_throw else "sipush" if word.endswith("push") else word


class _Lowering:
    def __init__(self, code: CapCode) -> None:
        self._code, decoded = code, code.info.instructions
        stores = (each for each in decoded if MNEMONICS[each.opcode].startswith("astore"))
        self._reference_stores = {each.offset: each.operand for each in stores}
        self._return_points: dict[int | None, list[int]] = {}
        """The offset after each `jsr`, by the local that its return address is stored in."""
        for each, following in pairwise(decoded):
            if each.meaning.kind is Action.SUBROUTINE:
                local = self._reference_stores.get(each.targets[0])
                self._return_points.setdefault(local, []).append(following.offset)

    def routine(self) -> ir.Routine:
        code = self._code
        parts = list(map(self._lowered, code.info.instructions))
        lowered = tuple(chain.from_iterable(parts))
        implied = frozenset(part for each in parts for part in each[:-1])
        targets = {
            target for each in lowered if isinstance(each, ir.Jump) for target in each.targets
        }
        targets.update(each.target for each in code.handlers)
        return ir.Routine(
            lowered, code.handlers, frozenset(targets), code.max_locals, code.max_stack, implied
        )

    def _lowered(self, at: Decoded) -> list[ir.Instruction]:
        offset, (kind, operator, length, takes, gives, _, word, _) = at.offset, at.meaning
        element = None if word is Word.REFERENCE else PLAIN_TYPES[word].element
        match kind:
            case Action.LOAD:
                return [ir.Load(offset, 0, gives, at.operand)]
            case Action.STORE:
                return [ir.Store(offset, gives, 0, at.operand)]
            case Action.NUMBER:
                return [ir.Number(offset, 0, 1, at.operand, length - 1)]
            case Action.COMPUTE:
                return [ir.Compute(offset, takes, gives, operator, _SHORT_BITS)]
            case Action.DIVIDE:
                return [ir.Divide(offset, takes, gives, operator, _SHORT_BITS)]
            case Action.INCREMENT:
                return _increment(at)
            case Action.ARRAY_LOAD:
                return [ir.ArrayLoad(offset, takes, gives, element)]
            case Action.ARRAY_STORE:
                return [ir.ArrayStore(offset, takes, 0, element)]
            case Action.NEW_ARRAY:
                return [ir.NewArray(offset, takes, gives, operator)]
            case Action.DUPLICATE:
                top = takes or at.operand
                return [ir.Duplicate(offset, top + at.extra, 2 * top + at.extra, top)]
            case Action.SWAP:
                return _swap(offset, offset + 1, at.operand, at.extra)
            case Action.GET | Action.PUT:
                return self._field(at)
            case Action.INVOKE:
                method = self._symbol(at, MethodSymbol)
                takes = len(method.type.parameters) + (operator is not Operator.STATIC)
                return [ir.Invoke(offset, takes, method.type.result.size, method, operator)]
            case Action.NEW | Action.CAST | Action.TEST:
                return [_ON_CLASS[kind](offset, takes, gives, self._symbol(at, ClassSymbol))]
            case Action.LENGTH | Action.RETURN | Action.THROW:
                return [_BARE[kind](offset, takes, gives)]
        return self._jump(at)

    def _symbol(self, at: Decoded, kind: type[_S]) -> _S:
        symbol = self._code.symbols[at.offset]
        assert isinstance(symbol, kind)  # Linking has checked the constant's kind.
        return symbol

    def _field(self, at: Decoded) -> list[ir.Instruction]:
        kind, operator, _, _, size, _, _, form = at.meaning
        offset, before = at.offset, list[ir.Instruction]()
        if form is Operand.THIS_CONSTANT:
            before, offset = [ir.Load(offset, 0, 1, 0)], offset + 1
            before += _swap(offset, offset, 1, size) if kind is Action.PUT else ()
        field, is_static = self._symbol(at, FieldSymbol), operator is Operator.STATIC
        if kind is Action.GET:
            return [*before, ir.Get(offset, int(not is_static), size, field, is_static)]
        return [*before, ir.Put(offset, size + (not is_static), 0, field, is_static)]

    def _jump(self, at: Decoded) -> list[ir.Instruction]:
        offset, targets, (kind, operator, _, takes, *_) = at.offset, at.targets, at.meaning
        match kind:
            case Action.BRANCH:
                return [ir.Branch(offset, takes, 0, targets, operator)]
            case Action.GOTO:
                return [ir.Goto(offset, 0, 0, targets)]
            case Action.SUBROUTINE:
                return [
                    ir.Subroutine(offset, 0, 1, targets, self._reference_stores.get(targets[0]))
                ]
            case Action.RESUME:
                points = tuple(self._return_points.get(at.operand, ()))
                return [ir.Resume(offset, 0, 0, points, at.operand)]
        # No rule knows the value of an int, so such a switch is on a number that may be anything.
        before = [ir.Compute(offset, takes, 1, Operator.OTHER)] * (takes > 1)
        cases, distinct = (
            dict(zip(at.cases, targets[1:], strict=True)),
            tuple(dict.fromkeys(targets)),
        )
        return [*before, ir.Switch(offset + len(before), 1, 0, distinct, targets[0], cases)]


def _increment(at: Decoded) -> list[ir.Instruction]:
    """One for each word, as the checker has it. No rule knows the value of half an int."""
    return [
        ir.Increment(at.offset + word, 0, 0, at.operand + word, at.extra, _SHORT_BITS)
        for word in range(SIZES[at.meaning.word])
    ]


def _swap(offset: int, second: int, top: int, passed: int) -> list[ir.Instruction]:
    if top == passed == 1:
        return [ir.Swap(offset, 2, 2)]
    copy = ir.Duplicate(offset, top + passed, 2 * top + passed, top)
    return [copy, ir.Compute(second, top, 0, Operator.OTHER)]
