"""Access rules with their names resolved. Equal rules are equal values, however they were spelt."""

from typing import NamedTuple

from ifverifier.certificate.book import Compare, On, Source
from ifverifier.program.names import java_name

PIN = "javacard/framework/PIN"

Within = tuple[str, str, str]
"""A class, a method and its parameters. What is empty is not limited."""
ANYWHERE: tuple[Within, ...] = (("", "", ""),)


class Step(NamedTuple):
    """A call, a field, or an element of what the step before gave."""

    on: On
    cls: str = ""
    member: str = ""
    parameters: str = ""
    number: int = 0
    """An element's index. For a call, it is the `number` of its entries in the book."""

    def __str__(self) -> str:
        return f"[{self.number}]" if self.on is On.LOAD else f"{java_name(self.cls)}.{self.member}"


CHECK = Step(On.CALL, PIN, "check", "([BSB)", 1)
IS_VALIDATED = Step(On.CALL, PIN, "isValidated", "()", 1)


class Place(NamedTuple):
    """The values that any of `last` gives, when it is applied to what `parents` lead to."""

    parents: tuple[Step, ...]
    last: tuple[Step, ...]
    within: tuple[Within, ...] = ANYWHERE


class Test(NamedTuple):
    """What makes a condition hold. `on` is VALUE, CALL (it returns), ENTER, or None for `start`."""

    on: On | None
    place: Place = Place((), ())
    compare: Compare = Compare.OTHER
    value: int = 0


START = Test(None)


class Operation(NamedTuple):
    """An event."""

    step: Step
    within: tuple[Within, ...] = ANYWHERE
    receiver: Step | None = None
    """The field that holds the object, if the rule names one."""


class Need(NamedTuple):
    """One bit of a book: some test has passed, and none of `until` has happened since."""

    tests: tuple[Test, ...]
    until: tuple[Operation, ...] = ()


class Marker(NamedTuple):
    """A flag: a field, or an element of the array in a field."""

    field: Step
    position: int | None
    compare: Compare
    value: int
    element: str = ""
    """The Java name of the elements' type, or `Object`."""
    persistent: bool = False


class Rule(NamedTuple):
    source: Source
    needs: tuple[tuple[Need, str], ...]
    """Each with its words."""
    operations: tuple[Operation, ...] = ()
    flag: Marker | None = None

    @property
    def tests(self) -> list[Test]:
        return [test for need, _ in self.needs for test in need.tests]

    @property
    def until(self) -> list[Operation]:
        return [each for need, _ in self.needs for each in need.until]
