"""The instructions that analyses work on. A container lowers its code to these.

The machine is the JVM's: a method has numbered locals and a stack, both made of slots, and a long
or a double takes two. Each instruction says how many slots it takes from the stack and gives back,
so an analysis can pass over those that it has no rule for. Offsets are the container's own, since
certificates and line numbers use them. An instruction that is lowered to several gives the later
ones the offset of its second byte.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from ifverifier.program.actions import Operator
from ifverifier.program.symbols import CallSite, ClassSymbol, FieldSymbol, MethodSymbol

# The classes are not frozen, which would make them slow to build. Nothing may change one.


@dataclass(slots=True, eq=False)
class Instruction:
    offset: int
    takes: int
    gives: int

    falls_through: ClassVar[bool] = True
    """Whether the next instruction can follow it."""
    may_fault: ClassVar[bool] = False
    """Whether the VM can fail it because of its operands: a null, a bad index, a zero divisor.
    For a field or a call, that depends on the receiver, and on the callee. Rule [fault]."""


@dataclass(slots=True, eq=False)
class Compute(Instruction):
    """Arithmetic, a conversion, `pop`, or a push of null or of a small long or float."""

    operator: Operator
    bits: int = 32
    """The result wraps at so many: 16 on a card, as if TO_SHORT followed. There an int takes two
    slots, and what computes with one has the operator OTHER."""


@dataclass(slots=True, eq=False)
class Divide(Instruction):
    operator: Operator
    bits: int = 32
    may_fault = True


@dataclass(slots=True, eq=False)
class Length(Instruction):
    may_fault = True


@dataclass(slots=True, eq=False)
class InstanceOf(Instruction):
    cls: ClassSymbol


@dataclass(slots=True, eq=False)
class Number(Instruction):
    value: int
    width: int
    """The bytes in which the code spells the value: 0 if the opcode implies it."""


@dataclass(slots=True, eq=False)
class Constant(Instruction):
    """A number or a string from the container's constants."""

    value: int | None
    """None unless it is an int."""


@dataclass(slots=True, eq=False)
class ObjectConstant(Instruction):
    """An object that the VM keeps for a constant, such as `String.class`."""


@dataclass(slots=True, eq=False)
class Load(Instruction):
    local: int


@dataclass(slots=True, eq=False)
class Store(Instruction):
    local: int


@dataclass(slots=True, eq=False)
class Increment(Instruction):
    local: int
    amount: int
    bits: int = 32


@dataclass(slots=True, eq=False)
class ArrayLoad(Instruction):
    """Takes the array and the index."""

    element: str | None
    """A primitive's Java name, where `byte` may be `boolean` too. None for references."""
    may_fault = True


@dataclass(slots=True, eq=False)
class ArrayStore(Instruction):
    """Takes the array, the index and the value."""

    element: str | None
    may_fault = True


@dataclass(slots=True, eq=False)
class Duplicate(Instruction):
    """Copies the top `size` slots beneath all that it takes: a, b becomes b, a, b."""

    size: int


@dataclass(slots=True, eq=False)
class Swap(Instruction):
    pass


@dataclass(slots=True, eq=False)
class Jump(Instruction):
    """The kinds of instruction that name where control goes."""

    targets: tuple[int, ...]
    """Each once, and without the next instruction unless it is named."""
    falls_through = False


@dataclass(slots=True, eq=False)
class Branch(Jump):
    """Jumps if `first OPERATOR second` holds. If it takes one slot, `second` is zero or null."""

    operator: Operator
    falls_through = True


@dataclass(slots=True, eq=False)
class Goto(Jump):
    pass


@dataclass(slots=True, eq=False)
class Switch(Jump):
    default: int
    cases: dict[int, int]
    """The target for each value."""


@dataclass(slots=True, eq=False)
class Subroutine(Jump):
    """Pushes a return address. The next instruction is reached only by a `Resume`."""

    local: int | None
    """Where the target's first instruction stores that address. None if it does anything else."""


@dataclass(slots=True, eq=False)
class Resume(Jump):
    """Jumps to the address in a local: to after one of the `Subroutine`s that use that local."""

    local: int


@dataclass(slots=True, eq=False)
class Return(Instruction):
    falls_through = False
    may_fault = True  # If a lock is still held, or was freed twice.


@dataclass(slots=True, eq=False)
class FieldAccess(Instruction):
    field: FieldSymbol
    is_static: bool


@dataclass(slots=True, eq=False)
class Get(FieldAccess):
    pass


@dataclass(slots=True, eq=False)
class Put(FieldAccess):
    pass


@dataclass(slots=True, eq=False)
class Invoke(Instruction):
    method: MethodSymbol
    dispatch: Operator
    """STATIC, SPECIAL, VIRTUAL or INTERFACE."""


@dataclass(slots=True, eq=False)
class Dynamic(Instruction):
    site: CallSite


@dataclass(slots=True, eq=False)
class New(Instruction):
    cls: ClassSymbol


@dataclass(slots=True, eq=False)
class NewArray(Instruction):
    """Takes one length for each dimension that it makes."""

    operator: Operator
    """REFERENCE or MULTI, or OTHER for an array of primitives."""
    may_fault = True


@dataclass(slots=True, eq=False)
class Throw(Instruction):
    falls_through = False


@dataclass(slots=True, eq=False)
class Cast(Instruction):
    cls: ClassSymbol
    may_fault = True


@dataclass(slots=True, eq=False)
class Monitor(Instruction):
    """Takes or frees a lock."""

    may_fault = True


PURE = (Compute, Number, Constant)
"""These give a number or a string that depends only on what they take, and cannot fail."""


class Handler(NamedTuple):
    """Exceptions of `type` (None for all) raised from `start` to before `end` go to `target`."""

    start: int
    end: int
    target: int
    type: str | None


class Routine(NamedTuple):
    """The code of one method."""

    instructions: Sequence[Instruction]
    handlers: Sequence[Handler]
    """In the order in which they are tried."""
    targets: frozenset[int]
    """The offsets that a jump or a handler leads to."""
    max_locals: int
    max_stack: int
    implied: frozenset[Instruction] = frozenset()
    """Of the several that one instruction is lowered to, all but the last."""
