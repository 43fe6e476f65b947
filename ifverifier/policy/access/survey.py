"""A first look at the code, to choose what a book will claim of it. The prover verifies each claim.

Only a field's own package is looked at. A book then comes out the same whichever other packages
are on the card.
"""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ifverifier.certificate.book import On
from ifverifier.containers.cap.model import CapField
from ifverifier.containers.classfile import (
    ClassFile,
    Method,
    field_type,
    has_parameters,
    lower,
    parameter_list,
)
from ifverifier.containers.initialisers import is_inert
from ifverifier.policy.access.model import Operation, Step
from ifverifier.policy.lookup import Lookup
from ifverifier.program import ir
from ifverifier.program.access import ACC_PRIVATE, ACC_PROTECTED, ACC_PUBLIC, ACC_STATIC
from ifverifier.program.actions import Operator
from ifverifier.program.names import CONSTRUCTOR, INITIALISER, package_of
from ifverifier.program.types import INT, ValueType

_FACTORIES = {
    "javacard/framework/OwnerPINBuilder": ("buildOwnerPIN",),
    "javacard/security/KeyBuilder": ("buildKey", "buildKeyWithSharedDomain", "buildXECKey"),
    "javacard/security/Checksum": ("getInstance",),
    "javacard/security/KeyAgreement": ("getInstance",),
    "javacard/security/MessageDigest": ("getInstance", "getInitializedMessageDigestInstance"),
    "javacard/security/RandomData": ("getInstance",),
    "javacard/security/Signature": ("getInstance",),
    "javacardx/crypto/Cipher": ("getInstance",),
}
"""Static methods that always return a new object. `OneShot.open` may hand out one again."""


class _Use(NamedTuple):
    """An instruction, and where it stands."""

    cls: ClassFile
    method: Method
    routine: ir.Routine
    position: int

    @property
    def instruction(self) -> ir.Instruction:
        return self.routine.instructions[self.position]

    def before(self) -> "_Use | None":
        """The instruction that always runs just before the one that it was lowered from."""
        assert self.method.code is not None
        start = self.method.code.start_of(self.instruction.offset)
        position = bisect_left(self.routine.instructions, start, key=lambda each: each.offset)
        if not position or start in self.routine.targets:
            return None
        return self._replace(position=position - 1)


class Survey:
    def __init__(self, lookup: Lookup) -> None:
        self.lookup = lookup

    @cached_property
    def _uses(self) -> dict[tuple[On, str], list[_Use]]:
        """Calls, reads and writes, by their member's name."""
        uses: dict[tuple[On, str], list[_Use]] = {}
        for cls in self.lookup.classes.values():
            for method, code in ((each, each.code) for each in cls.methods if each.code):
                routine = lower(cls, code)
                for position, each in enumerate(routine.instructions):
                    if isinstance(each, ir.Invoke):
                        key = On.CALL, each.method.name
                    elif isinstance(each, ir.FieldAccess):
                        key = On.READ if isinstance(each, ir.Get) else On.WRITE, each.field.name
                    elif isinstance(each, ir.Return):
                        key = On.RETURN, ""
                    else:
                        continue
                    uses.setdefault(key, []).append(_Use(cls, method, routine, position))
        return uses

    def _matching(self, step: Step) -> Iterator[_Use]:
        for use in self._uses.get((step.on, step.member), ()):
            each = use.instruction
            if isinstance(each, ir.Invoke):
                owner, called = each.method.owner.name, each.method
                related = (
                    owner == step.cls
                    if step.member == CONSTRUCTOR
                    else self._related(owner, step.cls)
                )
                if related and has_parameters(called.descriptor, step.parameters):
                    yield use
            elif not isinstance(each, ir.FieldAccess) or self._field(each) == step._replace(
                on=On.READ
            ):
                yield use

    def _in_package(self, field: Step, on: On) -> list[_Use]:
        uses = self._matching(field._replace(on=on))
        return [use for use in uses if package_of(use.cls.name) == package_of(field.cls)]

    def _field(self, access: ir.FieldAccess) -> Step | None:
        found = self.lookup.find_fields(access.field.owner.name, access.field.name)
        return Step(On.READ, *found[0][:2]) if found else None

    def _related(self, one: str, other: str) -> bool:
        return one in self.lookup.lineage(other) or other in self.lookup.lineage(one)

    def happens(self, operation: Operation) -> bool:
        return any(
            cls in ("", use.cls.name)
            and method in ("", use.method.name)
            and has_parameters(use.method.descriptor, parameters)
            for use in self._matching(operation.step)
            for cls, method, parameters in operation.within
        )

    def _type(self, field: Step) -> ValueType:
        return field_type(self.lookup.find_fields(field.cls, field.member)[0][2])

    def distinct_from(self, field: Step) -> list[Step]:
        """The fields of a related type that can never hold the object which this one holds."""
        if self.factories(field) is None:
            return []
        held = self._type(field).element
        others = (
            (Step(On.READ, name, each.name), field_type(each.descriptor))
            for name, cls in sorted(self.lookup.classes.items())
            if package_of(name) == package_of(field.cls)
            for each in cls.fields
        )
        return sorted(
            other
            for other, its in others
            if other != field
            and its.is_class
            and not its.dimensions
            and self._related(its.element, held)
            and self.factories(other) is not None
        )

    def factories(self, field: Step) -> list[Step] | None:
        """The platform's methods that make what a field holds. None unless it only ever receives
        null or a new object."""
        found = set()
        for use in self._in_package(field, On.WRITE):
            before = use.before()
            while before and isinstance(before.instruction, ir.Cast):
                before = before.before()
            match before and before.instruction:
                case ir.Compute(operator=Operator.NULL):
                    pass
                case ir.Invoke(method=method) if method.name == CONSTRUCTOR:
                    pass
                case ir.Invoke(method=method, dispatch=Operator.STATIC) if (
                    method.name in _FACTORIES.get(method.owner.name, ())
                ):
                    parameters = parameter_list(method.type.parameters)
                    found.add(Step(On.CALL, method.owner.name, method.name, parameters))
                case _:
                    return None
        return sorted(found)

    def constant_indices(self, array: Step) -> dict[Step, int]:
        """The static fields that index an array, and are constants though they are not final."""
        found = {}
        for use in self._in_package(array, On.READ):
            index = use.routine.instructions[use.position + 1 : use.position + 2]
            field = self._field(index[0]) if index and isinstance(index[0], ir.Get) else None
            if field and (value := self._constant(field)) is not None:
                found[field] = value
        return dict(sorted(found.items()))

    def _constant(self, field: Step) -> int | None:
        fields = self.lookup.classes[field.cls].fields
        declared, *namesakes = (each for each in fields if each.name == field.member)
        writes, wanted = self._in_package(field, On.WRITE), ACC_PRIVATE | ACC_STATIC
        if namesakes or str(declared.type) not in ("int", "short", "byte"):
            return None
        if isinstance(declared, CapField):  # A load file gives the value, but no `private`.
            is_own = declared.access & (ACC_STATIC | ACC_PUBLIC | ACC_PROTECTED) == ACC_STATIC
            return (
                declared.initial_number if is_own and not writes and declared.type != INT else None
            )
        if declared.access & wanted != wanted or len(writes) != 1:
            return None
        use, before = writes[0], writes[0].before()
        if (use.cls.name, use.method.name) != (field.cls, INITIALISER):
            return None
        if not is_inert(use.cls, use.routine):  # Some code might see the field unwritten.
            return None
        return (
            before.instruction.value
            if before and isinstance(before.instruction, ir.Number)
            else None
        )
