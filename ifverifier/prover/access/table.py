"""For each command of an applet, the sensitive operations and what always comes first."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ifverifier.analyses.access.books import books_of, refuse_unseen
from ifverifier.analyses.access.breaches import Site
from ifverifier.analyses.access.plugin import Access
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.containers.classfile import field_type
from ifverifier.program.hierarchy import Member
from ifverifier.program.names import CONSTRUCTOR
from ifverifier.prover.access.conditions import Conditions, pin_books
from ifverifier.prover.access.sensitive import Deed, Sensitive, Use
from ifverifier.prover.commands.dispatch import Dispatch, is_process
from ifverifier.prover.commands.naming import is_dispatched, names_of
from ifverifier.prover.commands.origins import PIN, Origin, supertypes
from ifverifier.prover.commands.routes import arrivals
from ifverifier.prover.commands.values import members
from ifverifier.prover.explain.access import findings_of_breaches, place_at
from ifverifier.prover.explain.wording import field_name
from ifverifier.prover.findings import AccessRow, AccessTable, Step
from ifverifier.prover.link.body import Body


class Reach(NamedTuple):
    """A call, as some commands of one entry come to it."""

    use: Use
    commands: int
    handler: Member | None
    held: int
    way: tuple[Site, ...]
    """One way from the entry, with the call last."""


class Operation(NamedTuple):
    """A sensitive call, as one handler comes to it."""

    entry: Member
    handler: Member | None
    deed: Deed
    objects: tuple[str, ...]
    """The fields that the key or the PIN came from, as far as that is known."""
    site: Site


class Guarded(NamedTuple):
    operation: Operation
    commands: int
    after: tuple[str, ...]
    """What holds on every way by which those commands come there."""
    example: Reach


class Guards:
    """What a program, whose flows are solved, tests before its sensitive operations."""

    def __init__(self, flows: Flows) -> None:
        self.flows, self.program = flows, flows.program
        self.dispatch = Dispatch(self.program)
        self.entries = self._entries()
        self.pins = sorted(self._pins())
        self._stated = [Access(flows, book).run() for book in books_of(self.program)]
        for each in self._stated:
            refuse_unseen(each)
        probes = [Access(flows, book).run() for book in pin_books(flows, self.pins)]
        self.conditions = Conditions([*probes, *self._stated], self.pins)
        self.reaches = list(self._reaches(self.conditions))

    def _reaches(self, conditions: Conditions) -> Iterator[Reach]:
        for entry in self.entries:
            for each in arrivals(self.dispatch, entry, 0, conditions.at):
                body, visit = each.body, each.visit
                for offset in visit.callees:
                    link, commands = body.calls[offset].link, each.commands & visit.reached[offset]
                    held = conditions.at(body, offset, each.held)
                    if link and commands and held is not None:
                        use = Use(link, visit.arguments[offset], body.method)
                        way = (*each.calls, Site(body.method, offset))
                        yield Reach(use, commands, each.handler, held, way)

    def _entries(self) -> list[Body]:
        """An applet's constructors are judged as entries too, but the card only calls `install`."""
        entries = self.program.entries
        judged = dict.fromkeys(each.provider for each in self.flows.judge.judged())
        return [
            body
            for body in judged
            if isinstance(body, Body)
            and (body.method.name != CONSTRUCTOR or body.method in entries.named)
        ]

    def _pins(self) -> set[str]:
        """Each field that holds a PIN, and each element that the code picks by a constant."""
        hierarchy = self.program.hierarchy
        fields = {
            (cls.name, *key)
            for cls in self.program.classes
            for key in cls.fields
            if PIN in supertypes(hierarchy, field_type(key[1]))
        }
        pins = {field_name(key) for key in fields if not field_type(key[2]).dimensions}
        for reach in self._reaches(Conditions((), ())):
            origins = reach.use.origins(0)
            pins.update(_name(e) for e in origins if e.field in fields and e.element is not None)
        return pins

    @cached_property
    def guarded(self) -> list[Guarded]:
        sensitive = Sensitive(reach.use for reach in self.reaches)
        ways: dict[Operation, list[Reach]] = {}
        for reach in self.reaches:
            if found := sensitive.deed(reach.use):
                objects = tuple(sorted({_name(each) for each in found[1] if each.field}))
                entry, site = reach.way[0].method, reach.way[-1]
                operation = Operation(entry, reach.handler, found[0], objects, site)
                ways.setdefault(operation, []).append(reach)
        return [each for pair in ways.items() for each in self._by_command(*pair)]

    def _by_command(self, operation: Operation, ways: list[Reach]) -> Iterator[Guarded]:
        held: dict[int, int] = {}
        for reach in ways:
            for command in members(reach.commands):
                held[command] = held.get(command, reach.held) & reach.held
        alike: dict[int, int] = {}
        for command, conditions in held.items():
            alike[conditions] = alike.get(conditions, 0) | 1 << command
        for conditions, commands in alike.items():
            example = next(reach for reach in ways if reach.commands & commands)
            yield Guarded(operation, commands, self.conditions.names(conditions), example)

    def table(self) -> AccessTable:
        rows: dict[tuple[Operation, tuple[str, ...], int], list[Step]] = {}
        for operation, commands, after, example in self.guarded:
            call = Step(place_at(self.program, operation.site), example.use.link.name)
            # The calls that set the parts of one key make one row.
            merged = operation._replace(site=Site(operation.entry, 0))
            rows.setdefault((merged, after, commands), []).append(call)
        table = AccessTable(pins=self.pins, trusted=list(self.program.rules.trusted))
        for key in sorted(rows, key=lambda key: _order(key[0], key[2])):
            (entry, handler, deed, objects, _), after, commands = key
            names, chosen = names_of(entry, commands), str(handler) if handler else None
            calls = tuple(sorted(dict.fromkeys(rows[key]), key=lambda call: call.place.line or 0))
            table.rows.append(
                AccessRow(str(entry), names, chosen, deed.value, objects, after, calls)
            )
        table.findings = findings_of_breaches(self.program, self._stated)
        table.refusals = list(self.program.refusals)
        return table


def _name(origin: Origin) -> str:
    assert origin.field is not None
    return field_name(origin.field) + ("" if origin.element is None else f"[{origin.element}]")


def _order(operation: Operation, commands: int) -> tuple[object, ...]:
    entry = operation.entry
    picked = members(commands) if is_dispatched(commands) else []
    return entry.owner.name, not is_process(entry), entry.name, picked, str(operation.handler)
