"""Runs the bytecode that javac writes for a card, with a shade beside every value.

A shade is a set of bits that says where a value came from; card.py gives them their meaning. A
value on the stack, in a local or in a field is a pair of itself and its shade. Of the product, this
uses only the reader of class files.
"""

import operator
from dataclasses import dataclass, field

from ifverifier.containers.classfile import MNEMONICS, decode, parameters
from ifverifier.containers.classfile.instructions import switch_values

ZERO, NULL = (0, 0), (None, 0)
MOST_STEPS = 5000
_SUPERCLASSES = {
    "ISOException": "CardRuntimeException",
    "CryptoException": "CardRuntimeException",
    "APDUException": "CardRuntimeException",
    "TransactionException": "CardRuntimeException",
    "CardRuntimeException": "RuntimeException",
    "ArithmeticException": "RuntimeException",
    "NullPointerException": "RuntimeException",
    "ArrayIndexOutOfBoundsException": "IndexOutOfBoundsException",
    "IndexOutOfBoundsException": "RuntimeException",
    "RuntimeException": "Exception",
    "Exception": "Throwable",
}


def narrowed(value, bits):
    half = 1 << bits - 1
    return (value + half) % (2 * half) - half


def _quotient(left, right):
    if not right:
        raise Thrown("ArithmeticException")
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


_ARITHMETIC = {
    "iadd": operator.add,
    "isub": operator.sub,
    "imul": operator.mul,
    "iand": operator.and_,
    "ior": operator.or_,
    "ixor": operator.xor,
    "idiv": _quotient,
    "irem": lambda left, right: left - right * _quotient(left, right),
    "ishl": lambda left, right: left << (right & 31),
    "ishr": lambda left, right: left >> (right & 31),
    "iushr": lambda left, right: left % 2**32 >> (right & 31),
}


class Thrown(Exception):
    """A Java exception. It is also the object that a handler gets."""

    def __init__(self, kind, reason=ZERO):
        self.kind, self.reason = kind, reason

    def is_a(self, caught):
        kind = self.kind
        while caught and kind and not caught.endswith(f"/{kind}"):
            kind = _SUPERCLASSES.get(kind)
        return kind is not None


class Endless(Exception):
    """A command ran for too long. Nothing is promised of runs that do not end."""


@dataclass(eq=False)
class Instance:
    cls: str
    fields: dict = field(default_factory=dict)


class Array:
    def __init__(self, length, *, is_lasting):
        self.values, self.shades, self.is_lasting = [0] * length, [0] * length, is_lasting

    def __len__(self):
        return len(self.values)


def present(reference):
    if reference[0] is None:
        raise Thrown("NullPointerException")
    return reference[0]


class Code:
    """The methods of some classes, decoded once for all runs."""

    def __init__(self, classes):
        self.classes, self._routines = classes, {}
        self.constants = set()
        """The numbers in the code. A command is likely to matter if it holds one of them."""
        for cls in classes.values():
            for method in (each for each in cls.methods if each.code):
                decoded = decode(method.code)
                index = {each.offset: at for at, each in enumerate(decoded)}
                steps = [self._step(method.code, each, index) for each in decoded]
                handlers = [
                    (index[start], index.get(end, len(steps)), index[target], caught)
                    for start, end, target, caught in method.code.handlers
                ]
                routine = steps, handlers, method.code.max_locals
                self._routines[cls.name, method.name, method.descriptor] = routine

    def find(self, owner, name, descriptor):
        while owner in self.classes:
            if routine := self._routines.get((owner, name, descriptor)):
                return routine
            owner = self.classes[owner].super_name
        return None

    def _step(self, code, at, index):
        name, targets = MNEMONICS[at.opcode], [index[each] for each in at.targets]
        if name.startswith(("iload", "aload")):
            return "load", at.operand
        if name.startswith(("istore", "astore")):
            return "store", at.operand
        if name.startswith("iconst") or name.endswith("ipush") or name == "ldc":
            number = code.pool.integer(at.operand) if name == "ldc" else at.operand
            self.constants.add(number)
            return "push", (number, 0)
        if name == "aconst_null":
            return "push", NULL
        if name in _ARITHMETIC:
            return "compute", _ARITHMETIC[name]
        if name in ("i2s", "i2b"):
            return "narrow", 16 if name == "i2s" else 8
        if name in ("ifnull", "ifnonnull"):
            return "if", (operator.is_ if name == "ifnull" else operator.is_not, NULL, *targets)
        if name.startswith("if"):
            return "if", (getattr(operator, name[-2:]), None if "cmp" in name else ZERO, *targets)
        if name.endswith("switch"):
            cases = dict(zip(switch_values(code, at), targets[1:], strict=True))
            return "switch", (cases, targets[0])
        if name.startswith("invoke"):
            member = code.pool.member(at.operand)
            count = len(parameters(member.descriptor)) + (name != "invokestatic")
            is_virtual = name in ("invokevirtual", "invokeinterface")
            return "invoke", (member, count, is_virtual, len(self._routines) * 1000 + at.offset)
        if name.startswith(("get", "put")):
            _, field_name, descriptor = code.pool.member(at.operand)
            return name, (field_name, NULL if descriptor[0] in "L[" else ZERO)
        if name == "new":
            return name, code.pool.class_name(at.operand)
        return name, (at.operand, at.extra) if name == "iinc" else targets


class Machine:
    """A subclass is the platform. It has `platform`, `decides` and `write`."""

    def __init__(self, code):
        self.code, self.statics, self.steps_left = code, {}, MOST_STEPS

    def call(self, owner, name, descriptor, *arguments):
        return self._run(self.code.find(owner, name, descriptor), list(arguments))

    def cells(self, array, offset, length):
        """The array, and a slice of it that is within bounds."""
        self.decides(array[1] | offset[1] | length[1])
        array, start, end = present(array), offset[0], offset[0] + length[0]
        if not 0 <= start <= end <= len(array):
            raise Thrown("ArrayIndexOutOfBoundsException")
        return array, slice(start, end)

    def _run(self, routine, arguments):
        steps, handlers, size = routine
        variables, stack, at = arguments + [ZERO] * (size - len(arguments)), [], 0
        while True:
            action, operand = steps[at]
            at += 1
            try:
                if action == "load":
                    stack.append(variables[operand])
                elif action == "push":
                    stack.append(operand)
                elif action == "store":
                    variables[operand] = stack.pop()
                elif action == "narrow":
                    stack[-1] = narrowed(stack[-1][0], operand), stack[-1][1]
                elif action == "iinc":
                    value, shade = variables[operand[0]]
                    variables[operand[0]] = narrowed(value + operand[1], 32), shade
                elif action.endswith("return"):
                    return stack.pop() if action != "return" else None
                elif (target := getattr(self, f"_{action}")(stack, operand)) is not None:
                    at = target
            except Thrown as thrown:
                covering = (h for h in handlers if h[0] < at <= h[1] and thrown.is_a(h[3]))
                if (handler := next(covering, None)) is None:
                    raise
                stack, at = [(thrown, 0)], handler[2]

    def _compute(self, stack, function):
        (right, right_shade), (left, left_shade) = stack.pop(), stack.pop()
        if function in (_quotient, _ARITHMETIC["irem"]):
            self.decides(right_shade)
        stack.append((narrowed(function(left, right), 32), left_shade | right_shade))

    def _ineg(self, stack, _):
        stack[-1] = narrowed(-stack[-1][0], 32), stack[-1][1]

    def _if(self, stack, operand):
        compare, right, target = operand
        right, left = right or stack.pop(), stack.pop()
        self.decides(left[1] | right[1])
        return self._goto(stack, [target]) if compare(left[0], right[0]) else None

    def _switch(self, stack, operand):
        value, shade = stack.pop()
        self.decides(shade)
        return operand[0].get(value, operand[1])

    def _goto(self, _, targets):
        self.steps_left -= 1
        if self.steps_left < 0:
            raise Endless
        return targets[0]

    def _baload(self, stack, _):
        index, reference = stack.pop(), stack.pop()
        array, cells = self.cells(reference, index, (1, 0))
        shade = array.shades[cells.start] | index[1] | reference[1]
        stack.append((array.values[cells.start], shade))

    def _bastore(self, stack, _):
        (value, shade), index, array = stack.pop(), stack.pop(), stack.pop()
        self.write(array, index, [narrowed(value, 8)], [shade], is_atomic=True)

    def _arraylength(self, stack, _):
        stack[-1] = len(present(stack[-1])), stack[-1][1]

    def _newarray(self, stack, _):
        stack[-1] = Array(stack[-1][0], is_lasting=True), stack[-1][1]

    def _new(self, stack, name):
        stack.append((Instance(name), 0))

    def _getfield(self, stack, operand):
        stack[-1] = present(stack[-1]).fields.get(*operand)

    def _putfield(self, stack, operand):
        value = stack.pop()
        present(stack.pop()).fields[operand[0]] = value

    def _getstatic(self, stack, operand):
        stack.append(self.statics.get(*operand))

    def _putstatic(self, stack, operand):
        self.statics[operand[0]] = stack.pop()

    def _invoke(self, stack, operand):
        (owner, name, descriptor), count, is_virtual, site = operand
        arguments = stack[len(stack) - count :]
        del stack[len(stack) - count :]
        receiver = present(arguments[0]) if is_virtual else None
        actual = receiver.cls if isinstance(receiver, Instance) else owner
        if routine := self.code.find(actual, name, descriptor):
            result = self._run(routine, arguments)
        else:
            result = self.platform(owner.rpartition("/")[2], name, arguments, site)
        if not descriptor.endswith("V"):
            stack.append(result)

    def _athrow(self, stack, _):
        raise present(stack.pop())

    def _checkcast(self, *_):
        """The programs cast only what `buildKey` gives."""

    def _pop(self, stack, _):
        stack.pop()

    def _dup(self, stack, _):
        stack.append(stack[-1])

    def _dup2(self, stack, _):
        stack += stack[-2:]

    def _dup_x1(self, stack, _):
        stack.insert(-2, stack[-1])

    def _dup_x2(self, stack, _):
        stack.insert(-3, stack[-1])
