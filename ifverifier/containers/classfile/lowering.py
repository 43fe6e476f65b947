"""Turns a method's bytecode into the instructions of `program.ir`."""

from functools import cached_property
from typing import TypeVar
from weakref import WeakKeyDictionary

from ifverifier.containers.descriptors import field_type
from ifverifier.containers.model import lower
from ifverifier.program import ir
from ifverifier.program.actions import Action, Operator
from ifverifier.program.symbols import CallSite, ClassSymbol, FieldSymbol, MethodSymbol
from ifverifier.program.types import MethodType

from .enums import Tag
from .instructions import Decoded, decode, switch_values
from .model import JvmClass, JvmCode
from .semantics import MNEMONICS, SEMANTICS, Semantics
from .symbols import jvm_symbols

_S = TypeVar("_S")
_VALUE_TAGS = frozenset({Tag.INTEGER, Tag.FLOAT, Tag.LONG, Tag.DOUBLE, Tag.STRING})
_ELEMENTS = {each[0]: each for each in ("int", "long", "float", "double", "byte", "char", "short")}
"""By the first letter of a mnemonic such as `baload`."""
_BARE: dict[Action, type[ir.Instruction]] = {
    Action.LENGTH: ir.Length,
    Action.SWAP: ir.Swap,
    Action.RETURN: ir.Return,
    Action.THROW: ir.Throw,
    Action.MONITOR: ir.Monitor,
}
# Named here because looking up an enum's member costs more than lowering one of these.
_LOAD, _NUMBER, _COMPUTE, _STORE = Action.LOAD, Action.NUMBER, Action.COMPUTE, Action.STORE

_known: WeakKeyDictionary[JvmCode, ir.Routine] = WeakKeyDictionary()


@lower.register
def _lower(cls: JvmClass, code: JvmCode) -> ir.Routine:
    if code not in _known:
        _known[code] = _Lowering(cls, code).routine()
    return _known[code]


class _Lowering:
    def __init__(self, cls: JvmClass, code: JvmCode) -> None:
        self._code, self._decoded = code, decode(code)
        self._symbols = jvm_symbols(cls).by_number
        self._targets = {handler.target for handler in code.handlers}

    def routine(self) -> ir.Routine:
        code, lowered = self._code, list[ir.Instruction]()
        for each in self._decoded:
            meaning = SEMANTICS[each.opcode]
            kind, operator, length, takes, gives, _ = meaning
            if kind is _LOAD:
                lowered.append(ir.Load(each.offset, 0, gives, each.operand))
            elif kind is _NUMBER:
                lowered.append(ir.Number(each.offset, 0, 1, each.operand, length - 1))
            elif kind is _COMPUTE:
                lowered.append(ir.Compute(each.offset, takes, gives, operator))
            elif kind is _STORE:
                lowered.append(ir.Store(each.offset, gives, 0, each.operand))
            else:
                lowered.append(_RULES[kind](self, each, meaning))
        targets = frozenset(self._targets)
        return ir.Routine(tuple(lowered), code.handlers, targets, code.max_locals, code.max_stack)

    def _symbol(self, at: Decoded, kind: type[_S]) -> _S:
        symbol = self._symbols[at.operand]
        assert isinstance(symbol, kind)  # `decode` has checked the constant's tag.
        return symbol

    def bare(self, at: Decoded, meaning: Semantics) -> ir.Instruction:
        return _BARE[meaning.kind](at.offset, meaning.takes, meaning.gives)

    def divide(self, at: Decoded, meaning: Semantics) -> ir.Instruction:
        return ir.Divide(at.offset, meaning.takes, meaning.gives, meaning.operator)

    def increment(self, at: Decoded, meaning: Semantics) -> ir.Instruction:
        return ir.Increment(at.offset, 0, 0, at.operand, at.extra)

    def duplicate(self, at: Decoded, meaning: Semantics) -> ir.Instruction:
        moved = meaning.takes + meaning.gives
        return ir.Duplicate(at.offset, moved, moved + meaning.takes, meaning.takes)

    def constant(self, at: Decoded, meaning: Semantics) -> ir.Instruction:
        pool = self._code.pool
        tag = pool.tag(at.operand)
        if tag == Tag.DYNAMIC:
            result = field_type(pool.dynamic(at.operand)[2])
            site = CallSite(at.operand, MethodType((), result))
            return ir.Dynamic(at.offset, 0, result.size, site)
        if tag not in _VALUE_TAGS:
            return ir.ObjectConstant(at.offset, 0, meaning.gives)
        value = pool.integer(at.operand) if tag == Tag.INTEGER else None
        return ir.Constant(at.offset, 0, meaning.gives, value)

    def array_load(self, at: Decoded, meaning: Semantics) -> ir.Instruction:
        return ir.ArrayLoad(at.offset, 2, meaning.gives, _ELEMENTS.get(MNEMONICS[at.opcode][0]))

    def array_store(self, at: Decoded, meaning: Semantics) -> ir.Instruction:
        return ir.ArrayStore(at.offset, meaning.takes, 0, _ELEMENTS.get(MNEMONICS[at.opcode][0]))

    def new_array(self, at: Decoded, meaning: Semantics) -> ir.Instruction:
        return ir.NewArray(at.offset, meaning.takes or at.extra, 1, meaning.operator)

    def on_class(self, at: Decoded, meaning: Semantics) -> ir.Instruction:
        variant = _ON_CLASS[meaning.kind]
        return variant(at.offset, meaning.takes, meaning.gives, self._symbol(at, ClassSymbol))

    def get(self, at: Decoded, meaning: Semantics) -> ir.Instruction:
        field = self._symbol(at, FieldSymbol)
        return ir.Get(at.offset, meaning.takes, field.type.size, field, not meaning.takes)

    def put(self, at: Decoded, meaning: Semantics) -> ir.Instruction:
        field = self._symbol(at, FieldSymbol)
        return ir.Put(at.offset, meaning.takes + field.type.size, 0, field, not meaning.takes)

    def invoke(self, at: Decoded, meaning: Semantics) -> ir.Instruction:
        method = self._symbol(at, MethodSymbol)
        takes = _slots(method.type) + (meaning.operator is not Operator.STATIC)
        return ir.Invoke(at.offset, takes, method.type.result.size, method, meaning.operator)

    def dynamic(self, at: Decoded, meaning: Semantics) -> ir.Instruction:
        site = self._symbol(at, CallSite)
        return ir.Dynamic(at.offset, _slots(site.type), site.type.result.size, site)

    def branch(self, at: Decoded, meaning: Semantics) -> ir.Instruction:
        return ir.Branch(at.offset, meaning.takes, 0, self._jump(at.targets), meaning.operator)

    def goto(self, at: Decoded, meaning: Semantics) -> ir.Instruction:
        return ir.Goto(at.offset, 0, 0, self._jump(at.targets))

    def switch(self, at: Decoded, meaning: Semantics) -> ir.Instruction:
        cases = dict(zip(switch_values(self._code, at), at.targets[1:], strict=True))
        targets = self._jump(tuple(dict.fromkeys(at.targets)))
        return ir.Switch(at.offset, 1, 0, targets, at.targets[0], cases)

    def subroutine(self, at: Decoded, meaning: Semantics) -> ir.Instruction:
        local = self._reference_stores.get(at.targets[0])
        return ir.Subroutine(at.offset, 0, 1, self._jump(at.targets), local)

    def resume(self, at: Decoded, meaning: Semantics) -> ir.Instruction:
        targets = tuple(self._return_points.get(at.operand, ()))
        return ir.Resume(at.offset, 0, 0, self._jump(targets), at.operand)

    def _jump(self, targets: tuple[int, ...]) -> tuple[int, ...]:
        self._targets.update(targets)
        return targets

    @cached_property
    def _reference_stores(self) -> dict[int, int]:
        """The local of each `astore`, by offset."""
        stores = (each for each in self._decoded if MNEMONICS[each.opcode].startswith("astore"))
        return {each.offset: each.operand for each in stores}

    @cached_property
    def _return_points(self) -> dict[int | None, list[int]]:
        """The offset after each `jsr`, by the local that its return address is stored in."""
        points: dict[int | None, list[int]] = {}
        for each, following in zip(self._decoded, self._decoded[1:], strict=False):
            if SEMANTICS[each.opcode].kind is Action.SUBROUTINE:
                local = self._reference_stores.get(each.targets[0])
                points.setdefault(local, []).append(following.offset)
        return points


def _slots(method: MethodType) -> int:
    return sum([each.size for each in method.parameters])


_ON_CLASS: dict[Action, type[ir.New | ir.Cast | ir.InstanceOf]] = {
    Action.NEW: ir.New,
    Action.CAST: ir.Cast,
    Action.TEST: ir.InstanceOf,
}
_RULES = {
    **dict.fromkeys(_BARE, _Lowering.bare),
    **dict.fromkeys(_ON_CLASS, _Lowering.on_class),
    Action.DIVIDE: _Lowering.divide,
    Action.INCREMENT: _Lowering.increment,
    Action.DUPLICATE: _Lowering.duplicate,
    Action.CONSTANT: _Lowering.constant,
    Action.ARRAY_LOAD: _Lowering.array_load,
    Action.ARRAY_STORE: _Lowering.array_store,
    Action.NEW_ARRAY: _Lowering.new_array,
    Action.GET: _Lowering.get,
    Action.PUT: _Lowering.put,
    Action.INVOKE: _Lowering.invoke,
    Action.DYNAMIC: _Lowering.dynamic,
    Action.BRANCH: _Lowering.branch,
    Action.GOTO: _Lowering.goto,
    Action.SWITCH: _Lowering.switch,
    Action.SUBROUTINE: _Lowering.subroutine,
    Action.RESUME: _Lowering.resume,
}
