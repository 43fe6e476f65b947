"""From statements to rules: guards are put in place, and tests get one normal form."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from ifverifier.certificate.book import Compare, On, Source
from ifverifier.containers.classfile import method_type
from ifverifier.errors import InputError
from ifverifier.policy.access.model import (
    CHECK,
    IS_VALIDATED,
    PIN,
    START,
    Marker,
    Need,
    Operation,
    Place,
    Rule,
    Step,
    Test,
    Within,
)
from ifverifier.policy.access.paths import Found, Paths, refusal
from ifverifier.policy.lookup import INITIALISERS, Declared
from ifverifier.policy.names import suggestion
from ifverifier.policy.rules import MethodName
from ifverifier.policy.statements import (
    MAX_NAME_PARTS,
    AccessStatement,
    Condition,
    Event,
    Flag,
    Guard,
    Name,
    Never,
    Require,
    Term,
    events_text,
)
from ifverifier.program.access import ACC_INTERFACE, ACC_STATIC
from ifverifier.program.types import ValueType

_T = TypeVar("_T")
_BOOLEAN = ValueType("boolean", False, 0)
_RANGES = {
    "boolean": (0, 1),
    "byte": (-0x80, 0xFF),
    "short": (-0x8000, 0xFFFF),
    "char": (0, 0x7FFF),
    "int": (-0x8000, 0x7FFF),
}


def in_order(items: Iterable[_T]) -> tuple[_T, ...]:
    """Each once, in an order that does not depend on how they were written."""
    return tuple(sorted(set(items), key=repr))


class Resolver:
    def __init__(self, statements: Sequence[AccessStatement], paths: Paths) -> None:
        self.paths, self.lookup = paths, paths.lookup
        self.defined: dict[str, dict[str, Guard | Flag]] = {}
        self._guards: dict[Guard, tuple[Need, str]] = {}
        self._open: list[Guard] = []
        for each in statements:
            if isinstance(each, Guard | Flag):
                first = self.defined.setdefault(each.name, {}).setdefault(each.file, each)
                if first != each:
                    where = f"{each.file}:{each.line}"
                    raise InputError(f"{where}: {each.name} is defined on line {first.line} too")

    def rule(self, statement: Require | Never | Flag) -> Rule:
        source = Source(statement.file, statement.line, str(statement))
        if isinstance(statement, Never):
            need = Need((START,), self.operations(statement.earlier))
            needs = [(need, f"start until {events_text(statement.earlier)}")]
        else:
            needs = list(map(self.need, statement.conditions))
        if isinstance(statement, Flag):
            return Rule(source, tuple(needs), flag=self.marker(statement))
        return Rule(source, tuple(needs), self.operations(statement.events))

    # Conditions

    def need(self, condition: Condition) -> tuple[Need, str]:
        needs, words = zip(*map(self._term, condition), strict=True)
        tests = in_order(test for need in needs for test in need.tests)
        until = in_order(each for need in needs for each in need.until)
        return Need(tests, until), " or ".join(dict.fromkeys(words))

    def guard(self, guard: Guard) -> tuple[Need, str]:
        if guard not in self._guards:
            where = f"{guard.file}:{guard.line}"
            if guard in self._open:
                raise InputError(f"{where}: the guard {guard.name} is defined by itself")
            if len(self._open) == MAX_NAME_PARTS:
                raise InputError(f"{where}: guards are nested over {MAX_NAME_PARTS} deep")
            self._open.append(guard)
            try:
                need, words = self.need(guard.condition)
            finally:
                self._open.pop()
            if guard.until:
                need = Need(need.tests, in_order((*need.until, *self.operations(guard.until))))
                words += f" until {events_text(guard.until)}"
            # A guard that is used twice on each of many levels would double its words each time.
            self._guards[guard] = need, words if len(words) < 400 else guard.name
        return self._guards[guard]

    def _term(self, term: Term) -> tuple[Need, str]:
        name = term.path.head
        if term.kind == "start":
            return Need((START,)), "start"
        if term.kind == "inside":
            within = self.paths.within((name,))
            if not within[0][1]:
                raise refusal(name, f"`inside` takes a method, and {name} is a class")
            return Need((Test(On.ENTER, Place((), (), within)),)), str(term)
        if len(name.parts) == 1 and (definition := self._definition(name)):
            if term != Term("bare", term.path) or term.path.tail or name.types is not None:
                raise refusal(name, f"{name.parts[0]} is a guard or a flag, and stands alone")
            if isinstance(definition, Guard):
                return self.guard(definition)
            term = definition.test
        return Need((self._test(term),)), str(term)

    def _definition(self, name: Name) -> Guard | Flag | None:
        """A file's own comes first, so two vendors' contracts may use the same word."""
        found = self.defined.get(name.parts[0], {})
        if name.file in found or len(found) == 1:
            return found.get(name.file) or next(iter(found.values()))
        if found:
            raise refusal(name, f"{name} is defined in {' and in '.join(found)}")
        if not self.paths.knows_class(name):
            hint = suggestion(str(name), [*self.defined, "start", "PIN"])
            raise refusal(name, f"no guard or flag is called {name}{hint}")
        return None

    def _test(self, term: Term) -> Test:
        name, within = term.path.head, self.paths.within(term.within)
        found = self.paths.find(term.path, prefer_method=term.kind == "returns")
        if term.kind == "returns":
            if not found.methods:
                raise refusal(name, f"`returns` takes a method, and {term.path} is not one")
            calls = in_order(self._asked(found, each, False) for each in found.methods)
            return Test(On.CALL, Place(found.steps, calls, within))
        if found.methods:
            results = {method_type(each.descriptor).result for each in found.methods}
            if len(results) > 1:
                raise refusal(name, f"the overloads of {term.path} differ; give its parameters")
            compare, value = _normal(term, result := results.pop())
            only_true = result == _BOOLEAN and compare is Compare.OTHER
            calls = in_order(self._asked(found, each, only_true) for each in found.methods)
            return Test(On.VALUE, Place(found.steps, calls, within), compare, value)
        if term.kind == "bare" and self._is_pin(found.type):
            cls = PIN if found.steps else found.type.element
            calls = (CHECK._replace(cls=cls), IS_VALIDATED._replace(cls=cls))
            return Test(On.VALUE, Place(found.steps, calls, within))
        if not found.steps:
            raise refusal(name, f"{term.path} is a class; name one of its fields or methods")
        place = Place(found.steps[:-1], found.steps[-1:], within)
        return Test(On.VALUE, place, *_normal(term, found.type))

    def _is_pin(self, held: ValueType) -> bool:
        return held.is_class and not held.dimensions and PIN in self.lookup.lineage(held.element)

    def _asked(self, found: Found, method: Declared, only_true: bool) -> Step:
        """A call that grants something. It names its parameters, so that no later overload can."""
        exact = (method.name, method.parameters)
        is_verdict = self._is_pin(found.type) and exact in (CHECK[2:4], IS_VALIDATED[2:4])
        if found.steps and is_verdict:
            cls = PIN  # The place says which object it is, so the call may name any of its types.
        elif found.steps or method.access & ACC_STATIC:
            cls = method.owner
        else:
            cls = found.type.element
        is_platform = is_verdict or self.lookup.is_platform(method.owner)
        return Step(On.CALL, cls, *exact, int(only_true and is_platform))

    # Events

    def operations(self, events: Iterable[Event]) -> tuple[Operation, ...]:
        return in_order(each for event in events for each in self._operations(event))

    def _operations(self, event: Event) -> list[Operation]:
        name, within = event.path.head, self.paths.within(event.within)
        if event.kind == "return":
            return [Operation(Step(On.RETURN), within)]
        found = self.paths.find(event.path, prefer_method=event.kind == "call")
        last = found.steps[-1] if found.steps and found.steps[-1].on is On.READ else None
        if event.kind != "call":
            if found.methods or not last:
                hint = "; declare an element as a flag" * bool(found.steps and not found.methods)
                raise refusal(
                    name, f"`{event.kind}` takes a field, and {event.path} is not one{hint}"
                )
            on = On.READ if event.kind == "read" else On.WRITE
            return [Operation(last._replace(on=on), within)]
        if not found.methods:
            hint = f"; write `read {event.path}` or `write {event.path}`" if last else ""
            raise refusal(name, f"{event.path} is not a method{hint}")
        operations: list[Operation] = []
        for each in found.methods:
            operations += self._bypasses(found, each, within, last)
            callee = self._callee(found, each)
            step = Step(On.CALL, callee, each.name, found.parameters)
            is_interface = self._is_own_interface(callee) and not each.access & ACC_STATIC
            operations.append(Operation(step._replace(number=int(is_interface)), within, last))
            if callee != each.owner and (inside := self._own_code(callee, within)):
                # There `super.update()` runs on the same object, but names the platform's class.
                operations.append(Operation(step._replace(cls=each.owner), inside, last))
        return operations

    def _bypasses(
        self, found: Found, method: Declared, within: tuple[Within, ...], receiver: Step | None
    ) -> Iterator[Operation]:
        """The calls that do the same under another name: of an override with narrower parameters,
        and of `super.update` on a field's object, from outside its class's own `update`."""
        if found.parameters:
            for each in self.lookup.bridged(
                MethodName(method.owner, method.name, found.parameters)
            ):
                yield Operation(Step(On.CALL, *each), within, receiver)
        calls = self.lookup.super_calls(found.type.element, method.name) if receiver else ()
        for caller, called in calls:
            place = (caller.owner, caller.name, caller.parameters)
            is_covered = any(
                all(limit in ("", part) for limit, part in zip(each, place, strict=True))
                for each in within
            )
            if is_covered and called.parameters == method.parameters:
                yield Operation(
                    Step(On.CALL, called.owner, called.name, called.parameters), (place,)
                )

    def _is_own_interface(self, name: str) -> bool:
        cls = self.lookup.classes.get(name)
        return bool(cls and cls.access & ACC_INTERFACE)

    def _own_code(self, name: str, within: tuple[Within, ...]) -> tuple[Within, ...]:
        """The part of `within` that is in a class of the program's, or in its superclasses."""
        own = (each for each in self.lookup.lineage(name) if each in self.lookup.classes)
        return in_order(
            (cls, method, parameters)
            for cls in own
            for limit, method, parameters in within
            if limit in ("", cls) and not self._is_own_interface(cls)
        )

    def _callee(self, found: Found, method: Declared) -> str:
        """The code that a rule protects is in the class that declares it, whatever calls name."""
        if method.name in INITIALISERS or method.access & ACC_STATIC:
            return method.owner
        return found.type.element if self.lookup.is_platform(method.owner) else method.owner

    # Flags

    def marker(self, flag: Flag) -> Marker:
        term, name = flag.test, flag.test.path.head
        test = None if term.kind in ("start", "inside") else self._test(term)
        if test is None or test.place.last[0].on is On.CALL:
            raise refusal(name, f"a flag is a field or an element of an array, and {term} is not")
        held = self.paths.find(term.path).type
        if held == ValueType("char", False, 0):
            raise refusal(name, "a flag cannot be a char")
        if test.compare.passes(test.value, 0):
            raise refusal(name, f"{term} holds of zero, so the flag would be set from the start")
        last = test.place.last[0]
        if last.on is On.READ:
            if not flag.persistent:
                raise refusal(
                    name,
                    f"{term.path} is a field, which keeps its value when the card is reset;"
                    " use an element of a transient array, or end the flag with `persistent`",
                )
            return Marker(last, None, test.compare, test.value, persistent=True)
        if (array := test.place.parents[-1]).on is not On.READ:
            raise refusal(name, "a flag's array must be held by a field, not by another array")
        element = "Object" if held.is_class or held.dimensions else held.element
        return Marker(array, last.number, test.compare, test.value, element, flag.persistent)


def _normal(term: Term, held: ValueType) -> tuple[Compare, int]:
    """A test as the code will see it: a byte that the policy calls 0x80 is -128 on the stack."""
    name, number = term.path.head, term.number
    is_reference = held.is_class or held.dimensions
    if not is_reference and held.element not in _RANGES:
        hint = f"; write `{term.path} returns`" if held.element == "void" else ""
        raise refusal(name, f"{term.path} gives {held}, which cannot be tested{hint}")
    compare = Compare.EQUAL if term.kind in ("not", "==") else Compare.OTHER
    if is_reference and (number or term.kind == "has"):
        raise refusal(name, f"{term.path} is a reference, and can be tested only for null")
    low, high = (0, 0) if is_reference else _RANGES[held.element]
    if term.kind == "has" and held.element == "int":
        low, high = 0, 0xFFFF
    if not low <= number <= high:
        raise refusal(name, f"{term.path} is a {held}; compare it with {low} to {high}")
    if term.kind == "has" and not number:
        raise refusal(name, "`has 0` always holds")
    if held == _BOOLEAN:
        is_true = term.kind == "has" or (compare is Compare.EQUAL) == bool(number)
        return (Compare.OTHER if is_true else Compare.EQUAL), 0
    size = 0x100 if held.element == "byte" else 0x10000
    if term.kind == "has":
        compare, number, size = Compare.HAS, number % size, 0x10000
    return compare, (number + size // 2) % size - size // 2
