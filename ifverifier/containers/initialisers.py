"""Which class initialisers are inert.

An initialiser runs when its class is first used, which a secret can decide. That tells nothing if
the initialiser cannot fail, and only gives its own class's fields their constant values.
"""

from ifverifier.containers.classfile import ClassFile
from ifverifier.program import ir
from ifverifier.program.access import ACC_STATIC
from ifverifier.program.actions import Operator
from ifverifier.program.symbols import Key

_END = ir.Instruction(0, 0, 0)


def is_inert(cls: ClassFile, routine: ir.Routine) -> bool:
    """Rule [inert-initialiser]: the code is only `f = CONSTANT;` and `f = {CONSTANT, ...};`."""
    statics = {(each.name, each.descriptor) for each in cls.fields if each.access & ACC_STATIC}
    rest = iter(routine.instructions)
    while not isinstance(pushed := next(rest, _END), ir.Return) or pushed.takes:
        following = next(rest, _END)
        is_array = isinstance(following, ir.NewArray) and following.operator is Operator.OTHER
        if is_array and _index(pushed) >= 0:
            while isinstance(following := next(rest, _END), ir.Duplicate) and following.takes == 1:
                at, value, store = next(rest, _END), next(rest, _END), next(rest, _END)
                is_store = isinstance(store, ir.ArrayStore) and store.element is not None
                if not (0 <= _index(at) < _index(pushed) and _is_constant(value) and is_store):
                    return False
        if not (_is_constant(pushed) and _stores_own(cls, statics, following)):
            return False
    return True


def _is_constant(instruction: ir.Instruction) -> bool:
    return isinstance(instruction, ir.PURE) and instruction.gives > 0 and not instruction.takes


def _index(instruction: ir.Instruction) -> int:
    return instruction.value if isinstance(instruction, ir.Number) else -1


def _stores_own(cls: ClassFile, statics: set[Key], put: ir.Instruction) -> bool:
    if not (isinstance(put, ir.Put) and put.is_static and put.field.owner.name == cls.name):
        return False
    return put.field.key in statics
