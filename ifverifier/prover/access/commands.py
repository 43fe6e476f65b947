"""For each command of an applet: the secrets, releases and sensitive operations that it reaches."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Member
from ifverifier.program.names import INITIALISER, java_name
from ifverifier.prover.access.table import Guards
from ifverifier.prover.commands.dispatch import is_process
from ifverifier.prover.commands.naming import is_dispatched, names_of
from ifverifier.prover.commands.routes import Arrival, arrivals
from ifverifier.prover.commands.values import EVERY_COMMAND, members
from ifverifier.prover.explain.wording import field_name
from ifverifier.prover.findings import Analysis, Command, Place, Sensitive
from ifverifier.prover.link.body import Body


@dataclass(frozen=True, order=True)
class _Handler:
    name: str


@dataclass(frozen=True, order=True)
class _Secret:
    name: str


@dataclass(frozen=True, order=True)
class _Release:
    position: int


_Item = _Handler | _Secret | _Release | Sensitive | int
"""Something that a command reaches. An int is the position of a finding."""


def commands_of(flows: Flows, analysis: Analysis) -> list[Command]:
    """Nothing, unless the program is an applet. Commands that reach the same share a row."""
    program = flows.program
    if program.refusals or not any(cls.flags & Is.APPLET for cls in program.inputs):
        return []
    survey = _Survey(Guards(flows), analysis)
    if program.refusals:  # A test of a PIN could not be followed, so rows might be missing.
        return []
    entries = sorted(survey.guards.entries, key=lambda body: _order(body.method))
    return [row for entry in entries for row in survey.rows(entry)]


def _order(entry: Member) -> tuple[object, ...]:
    return not entry.owner.flags & Is.APPLET, entry.owner.name, not is_process(entry), entry.name


def _named(entry: Member, names: Collection[str]) -> int:
    """Several commands may share an operation, and only some break its rule."""
    return sum(
        1 << each for each in members(EVERY_COMMAND) if names_of(entry, 1 << each)[0] in names
    )


class _Survey:
    def __init__(self, guards: Guards, analysis: Analysis) -> None:
        self.guards, self._findings = guards, analysis.findings
        self._secrets = {*analysis.keys, *analysis.pins, *(s.name for s in analysis.secrets)}
        self._releases = analysis.releases
        self._found: dict[tuple[str, str, str, int], list[_Item]] = defaultdict(list)
        for position, finding in enumerate(analysis.findings):
            self._note(finding.place, position)
        for position, release in enumerate(analysis.releases):
            for site in release.sites:
                self._note(site, _Release(position))

    def _note(self, at: Place, item: _Item) -> None:
        self._found[at.class_name, at.method, at.descriptor, at.offset].append(item)

    def rows(self, entry: Body) -> Iterator[Command]:
        reached = self._reached(entry)
        common = {item for item, commands in reached.items() if commands == EVERY_COMMAND}
        if not is_process(entry.method):
            if reached or entry.method.name != INITIALISER:
                yield self._row(entry.method, EVERY_COMMAND, set(reached))
            return
        if common:
            yield replace(self._row(entry.method, 0, common), commands=("every command",))
        alike: dict[frozenset[_Item], int] = defaultdict(int)
        for command in members(EVERY_COMMAND):
            items = (item for item, commands in reached.items() if commands >> command & 1)
            alike[frozenset(items) - common] |= 1 << command
        for own, commands in sorted(alike.items(), key=lambda pair: not is_dispatched(pair[1])):
            row = self._row(entry.method, commands, own)
            is_rest = len(alike) > 1 and commands.bit_count() > EVERY_COMMAND.bit_count() // 2
            if own:
                yield replace(row, commands=("any other command",)) if is_rest else row

    def _reached(self, entry: Body) -> dict[_Item, int]:
        """With the commands that reach each."""
        reached: dict[_Item, int] = defaultdict(int)
        for arrival in arrivals(self.guards.dispatch, entry, 0, lambda *_: 0):
            if arrival.handler and is_dispatched(arrival.commands):
                reached[_Handler(str(arrival.handler))] |= arrival.commands
            for offset, item in self._items(arrival):
                reached[item] |= arrival.commands & arrival.visit.reached.get(offset, 0)
        for position, finding in enumerate(self._findings):
            if position in reached and not finding.is_leak:
                reached[position] &= _named(entry.method, finding.commands) or EVERY_COMMAND
        for operation, commands, after, _ in self.guards.guarded:
            if operation.entry is entry.method:
                reached[Sensitive(operation.deed.value, operation.objects, after)] |= commands
        return {item: commands for item, commands in reached.items() if commands}

    def _items(self, arrival: Arrival) -> Iterator[tuple[int, _Item]]:
        body, method = arrival.body, arrival.body.method
        for offset, use in body.fields.items():
            if use.key and (name := field_name(use.key)) in self._secrets:
                yield offset, _Secret(name)
        here = (java_name(method.owner.name), method.name, method.descriptor)
        for offset in arrival.visit.reached:
            yield from ((offset, item) for item in self._found.get((*here, offset), ()))

    def _row(self, entry: Member, commands: int, items: Collection[_Item]) -> Command:
        def names(kind: type[_Handler | _Secret]) -> tuple[str, ...]:
            return tuple(sorted(each.name for each in items if isinstance(each, kind)))

        releases = sorted(each for each in items if isinstance(each, _Release))
        return Command(
            str(entry),
            names_of(entry, commands),
            names(_Handler),
            names(_Secret),
            tuple(self._releases[each.position] for each in releases),
            tuple(sorted(each for each in items if isinstance(each, Sensitive))),
            tuple(self._findings[at] for at in sorted(e for e in items if isinstance(e, int))),
        )
