"""Writes rules into one book, giving out its bits."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ifverifier.certificate.book import (
    ANY_WIDTH,
    MAX_CLASSES,
    MAX_CONDITIONS,
    MAX_PLACES,
    Book,
    Does,
    Entry,
    Made,
    On,
    Source,
)
from ifverifier.policy.access.model import (
    CHECK,
    IS_VALIDATED,
    Marker,
    Need,
    Operation,
    Place,
    Rule,
    Step,
    Test,
)
from ifverifier.policy.access.survey import Survey

_MAX_BYTES = 0x7FFF
_NO_SOURCE = Source(None, None, "")
_UTIL = "javacard/framework/Util"
_ACCESSES = {"getShort": 0, "setShort": 2, "arrayFill": ANY_WIDTH, "arrayFillNonAtomic": ANY_WIDTH}
_SET_VALIDATED = Step(On.CALL, "javacard/framework/OwnerPIN", "setValidatedFlag", "(Z)")
_GET_VALIDATED = _SET_VALIDATED._replace(member="getValidatedFlag", parameters="()", number=1)
_SHARING = Step(On.CALL, "javacard/framework/Applet", "getShareableInterfaceObject")
_ANY_CHECK = Need((Test(On.VALUE, Place((), (CHECK,))),))
_FLAG_READ = Need((Test(On.VALUE, Place((), (_GET_VALIDATED,))),))
_MERGED = (Does.PLACES, Does.GIVES, Does.KILLS)
"""Entries that differ only in their masks become one. Obligations stay apart, for findings."""


@dataclass
class Writer:
    survey: Survey
    source: Source = _NO_SOURCE
    """Of the rule that is being written."""
    start: int = 0
    conditions: dict[Need, tuple[int, str]] = field(default_factory=dict)
    places: dict[Place, int] = field(default_factory=dict)
    entries: dict[Entry, tuple[int, Source]] = field(default_factory=dict)
    """The mask and the source of each."""

    def adding(self, rule: Rule) -> Writer:
        """A writer that has this rule too."""
        after = replace(
            self,
            source=rule.source,
            conditions=dict(self.conditions),
            places=dict(self.places),
            entries=dict(self.entries),
        )
        after._rule(rule)
        return after

    def excess(self) -> str | None:
        """What there is too much of, if anything."""
        if len(self.conditions) > MAX_CONDITIONS:
            return f"{MAX_CONDITIONS} conditions"
        if len(self.places) > MAX_PLACES:
            return f"{MAX_PLACES} different fields, elements and results"
        book = self.book(None)
        if len(book.classes) > MAX_CLASSES:
            return f"{MAX_CLASSES} classes"
        return f"{_MAX_BYTES} bytes" if len(book.encoded()) > _MAX_BYTES else None

    def book(self, service: str | None) -> Book:
        rows = [
            (entry._replace(mask=mask), source) for entry, (mask, source) in self.entries.items()
        ]
        guarded = {
            entry._replace(does=Does.PLACES) for entry, _ in rows if entry.does is Does.GUARDS
        }
        rows = sorted((row for row in rows if row[0] not in guarded), key=lambda row: row[0][:2])
        words = tuple(words for _, words in self.conditions.values())
        entries, sources = tuple(row[0] for row in rows), tuple(row[1] for row in rows)
        return Book(entries, self.start, words, sources, service)

    def _put(self, entry: Entry) -> None:
        key = entry._replace(mask=0) if entry.does in _MERGED else entry
        mask, source = self.entries.get(key, (0, self.source))
        self.entries[key] = mask | entry.mask, source

    def _rule(self, rule: Rule) -> None:
        mask = 0
        for need, words in sorted(rule.needs, key=lambda each: repr(each[0])):
            mask |= self._condition(need, words)
        for operation in rule.operations:
            self._operation(operation, Does.REQUIRES, mask)
        if rule.flag:
            self._flag(rule.flag, mask)
        if self.start or rule.until:
            self._put(_entry(_SHARING, Does.REENTERS))
        called = (step for test in rule.tests for step in test.place.last)
        if any(step[2:] == IS_VALIDATED[2:] for step in called):
            self._validated_flag()

    def _validated_flag(self) -> None:
        """A subclass of OwnerPIN could otherwise make `isValidated` true without any PIN."""
        why = "since isValidated is tested"
        text = f"OwnerPIN.setValidatedFlag(true) only after PIN.check, {why}"
        self.source = self.source._replace(text=text)
        self._put(_entry(_SET_VALIDATED, Does.SETS_FLAG, self._condition(_ANY_CHECK, "PIN.check")))
        text = f"an override of getValidatedFlag answers true only after OwnerPIN's has, {why}"
        self.source = self.source._replace(text=text)
        mask = self._condition(_FLAG_READ, "OwnerPIN.getValidatedFlag")
        self._put(Entry(On.RETURN, Does.SETS_FLAG, mask, within=("", "getValidatedFlag", "()")))

    def _condition(self, need: Need, words: str) -> int:
        if need not in self.conditions:
            bit = 1 << len(self.conditions)
            self.conditions[need] = bit, words
            for test in need.tests:
                self._test(test, bit)
            for operation in need.until:
                self._operation(operation, Does.KILLS, bit)
        return self.conditions[need][0]

    def _test(self, test: Test, bit: int) -> None:
        if test.on is None:
            self.start |= bit
        elif test.on is On.VALUE:
            place = self._place(test.place)
            self._put(Entry(On.VALUE, Does.GIVES, bit, place, test=test.compare, value=test.value))
        else:
            steps = test.place.last or (Step(On.ENTER),)
            self._each(test.place._replace(last=steps), Does.GIVES, bit)

    def _each(self, place: Place, does: Does, mask: int) -> None:
        parents = place.parents
        parent = self._place(Place(parents[:-1], parents[-1:])) if parents else 0
        for step in place.last:
            for within in place.within:
                self._put(_entry(step, does, mask)._replace(places=parent, within=within))
            if step.on is On.LOAD and parents[-1].on is On.READ:
                self._constants(parents[-1])

    def _place(self, place: Place) -> int:
        if place not in self.places:
            self.places[place] = 1 << len(self.places)
            self._each(place, Does.PLACES, self.places[place])
        return self.places[place]

    def _constants(self, array: Step) -> None:
        for index, value in self.survey.constant_indices(array).items():
            self._put(_entry(index, Does.IS_CONSTANT)._replace(value=value))
            self._put(_entry(index, Does.KEEPS_CONSTANT)._replace(on=On.WRITE, value=value))

    def _operation(self, operation: Operation, does: Does, mask: int) -> None:
        exempt = self._others(operation.receiver) if operation.receiver else 0
        for within in operation.within:
            self._put(_entry(operation.step, does, mask)._replace(places=exempt, within=within))

    def _others(self, receiver: Step) -> int:
        """The place of the objects that are surely not the one in this field."""
        others = self.survey.distinct_from(receiver)
        if not others:
            return 0
        for each in (receiver, *others):
            self._put(_entry(each, Does.TAKES_NEW)._replace(on=On.WRITE, number=Made.OBJECT))
            for factory in self.survey.factories(each) or ():
                self._put(_entry(factory, Does.MAKES)._replace(number=Made.OBJECT))
        return self._place(Place((), tuple(others)))

    def _flag(self, flag: Marker, mask: int) -> None:
        written = flag.field._replace(on=On.WRITE)
        store = _entry(written, Does.SETS_FLAG, mask)
        if flag.position is not None:
            array = self._place(Place((), (flag.field,)))
            store = Entry(On.STORE, Does.SETS_FLAG, mask, array, flag.position)
            made = Made.ARRAY if flag.persistent else Made.TRANSIENT
            self._put(_entry(flag.field, Does.GUARDS, array))
            self._put(_entry(written, Does.TAKES_NEW)._replace(number=made))
            self._put(_entry(_transient(flag.element), Does.MAKES))
            for method, width in _ACCESSES.items() if flag.element == "byte" else ():
                self._put(_entry(Step(On.CALL, _UTIL, method, "", width), Does.ACCESSES))
            self._constants(flag.field)
        self._put(store._replace(test=flag.compare, value=flag.value))


def _entry(step: Step, does: Does, mask: int = 0) -> Entry:
    on, cls, member, parameters, number = step
    return Entry(on, does, mask, number=number, cls=cls, member=member, parameters=parameters)


def _transient(element: str) -> Step:
    is_int = element == "int"
    cls = "javacardx/framework/util/intx/JCint" if is_int else "javacard/framework/JCSystem"
    return Step(On.CALL, cls, f"makeTransient{element.capitalize()}Array", "", Made.TRANSIENT)
