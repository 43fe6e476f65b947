"""The applets, installed on one card, and every move that the world can make on it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, reduce
from operator import and_

from ifverifier.containers.cap.presets import preset
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Class, Member
from ifverifier.program.names import INITIALISER, java_name, package_of
from ifverifier.program.types import ValueType
from ifverifier.prover.channels.paths import numbers
from ifverifier.prover.channels.paths.heap import (
    ABSENT,
    BUFFER,
    CARD,
    FOREIGN,
    NAMED_ELEMENTS,
    NULL,
    RUNTIME,
    STATICS,
    SYSTEM,
    Made,
    Part,
    Thing,
    Value,
    any_of,
    as_things,
    cells_in,
)
from ifverifier.prover.channels.paths.machine import Machine
from ifverifier.prover.channels.paths.numbers import BYTE, ONE, ZERO, exactly
from ifverifier.prover.channels.paths.platform import SERVICE_GETTER
from ifverifier.prover.channels.paths.shared import Budget, Shared
from ifverifier.prover.channels.paths.state import Header, Outcome, World
from ifverifier.prover.channels.paths.summary import Event, Request, Summary, closure
from ifverifier.prover.commands.dispatch import is_process
from ifverifier.prover.commands.naming import short_name
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.program import Program

_FEW_COMMANDS = 24
"""More are those that no dispatch has picked out."""
_MOST_STEPS = 4_000_000
_PLAIN_STEPS = 2_000_000
_TRACKING_STEPS = 1_000_000


class Kind(Enum):
    COMMAND = auto()
    SELECTION = auto()
    """The runtime makes it, when the terminal selects an applet or another one."""
    PLATFORM = auto()
    """The runtime or a security domain makes it, for some other cause."""
    SERVICE = auto()
    """An applet that was not given makes it."""


@dataclass(eq=False)
class Move:
    kind: Kind
    package: str
    """In Java's spelling."""
    applet: Thing | None
    request: Request
    summary: Summary
    """What it does in any state."""

    @property
    def instructions(self) -> list[int]:
        """The INS bytes of a command."""
        return sorted(each & 0xFF for each in self.request.header.ins.each())

    @property
    def names(self) -> list[str]:
        method = self.request.body.method
        if self.kind is not Kind.COMMAND:
            is_select = self.kind is Kind.SELECTION and method.name != "deselect"
            is_plain = self.kind is Kind.SELECTION
            return ["SELECT" if is_select else method.name if is_plain else short_name(method)]
        return (
            [f"{each:02X}" for each in self.instructions] if self.is_dispatched else [self._others]
        )

    @property
    def is_dispatched(self) -> bool:
        return len(self.instructions) <= _FEW_COMMANDS

    @property
    def _others(self) -> str:
        return "any INS" if len(self.instructions) == BYTE.size else "other INS"

    @cached_property
    def summaries(self) -> list[Summary]:
        return list(closure([self.summary]))

    @cached_property
    def events(self) -> list[tuple[Summary, Event]]:
        return [(each, event) for each in self.summaries for event in each.events]


def starts_of(program: Program) -> list[Body]:
    """What runs before any command: the initialisers, and then each applet's `install`."""

    def installs(method: Member) -> bool:
        is_named = method.name == "install" and method.is_static and method.owner.flags & Is.APPLET
        is_listed = method.declaration and method.declaration.installs
        return bool(is_listed or (is_named and method in program.entries.named))

    initialisers = [each for each in program.bodies if each.method.name == INITIALISER]
    return initialisers + [each for each in program.bodies if installs(each.method)]


def presets_of(program: Program) -> Iterator[tuple[tuple[str, str, str], int | tuple[int, ...]]]:
    for cls in program.classes:
        for field in cls.file.fields if cls.file else ():
            if cls.file and (value := preset(cls.file, field)) is not None:
                yield (cls.name, field.name, field.descriptor), value


class Card:
    """Raises Undecided if the program cannot be followed."""

    def __init__(self, program: Program, *, has_labels: bool) -> None:
        self.has_labels = has_labels
        """Whether the policy names every secret field."""
        self.program, self.shared = program, Shared(program)
        self.heap = self.shared.heap
        self.presets: dict[int, Value] = {}
        self._preset_statics()
        self.installing: list[Summary] = []
        """What the initialisers and each `install` do."""
        self._machine = Machine(self.shared, Budget(_MOST_STEPS))
        self._fill_heap()
        self.moves = [each for move in self._entries() for each in self._by_command(move)]
        self._machine.publish()
        self.writes = 0
        """The cells that may change once the applets are installed."""
        for move in self.moves:
            self.writes |= move.summary.writes
        self._note_doubts()
        self.budgets = Budget(_PLAIN_STEPS), Budget(_TRACKING_STEPS)
        """For all the arenas that track no cell, and for all the others."""

    def _note_doubts(self) -> None:
        doubts = self.shared.doubts
        for each in (cls for cls in self.program.classes if cls.flags & Is.LOOSE):
            doubts[f"{java_name(each.name)} has a supertype with no contract"] = None
        for method in (move.request.body.method for move in self.moves):
            if method.owner.flags & Is.THROWABLE:
                doubts[f"{method} works out a status word after the command has ended"] = None

    @property
    def applets(self) -> list[Thing]:
        return sorted(as_things(self.stored(CARD, Part.APPLETS) or frozenset()), key=hash)

    @property
    def doubt(self) -> str | None:
        """Why no bound can be given."""
        return next(iter(self.shared.doubts), None)

    def _preset_statics(self) -> None:
        heap = self.heap
        for key, value in presets_of(self.program):
            if isinstance(value, int):
                self.presets[heap.cell(STATICS, key)] = exactly(value)
                continue
            array = heap.thing(key, Thing("an array", Made.ARRAY, is_single=True))
            self.presets[heap.cell(STATICS, key)] = frozenset({array})
            heap.add(heap.cell(array, Part.LENGTH), exactly(len(value)))
            for index, each in enumerate(value):
                heap.add(heap.cell(array, Part.ALL), exactly(each))
                if index < NAMED_ELEMENTS:
                    self.presets[heap.cell(array, index)] = exactly(each)
        for cell, first in self.presets.items():
            heap.add(cell, first)

    def install(self, machine: Machine, world: World) -> tuple[list[World], int]:
        """The worlds once every `install` has returned, and the cells that surely hold a value."""
        worlds, assigned = [world], sum(1 << each for each in self.presets)
        installing = []
        for body in starts_of(self.program):
            given: tuple[Value, ...] = (frozenset({BUFFER}), numbers.Numbers(0, 0x7FFF), BYTE)
            arguments = () if body.method.name == INITIALISER else given
            ends = []
            for each in worlds:
                request = Request(body, arguments, (), True, assigned, Header(), each)
                summary, outcomes = machine.call(request, False)
                installing.append(summary)
                ends += [outcome for outcome in outcomes if not outcome.throws]
            if ends:
                assigned = reduce(and_, (end.assigned for end in ends))
                rolled = (machine.watch.rolled_back(end.world, self.heap) for end in ends)
                worlds = [*dict.fromkeys(World(each.cells, world.known) for each in rolled)]
        if not machine.is_watching:
            self.installing = installing
        return worlds, assigned

    def _fill_heap(self) -> None:
        heap, machine = self.heap, self._machine
        for installs in (True, False):
            heap.changed = -1
            while changed := heap.changed:
                heap.changed = 0
                machine.forget(changed, installs=installs)
                if installs:
                    heap.assigned = self.install(machine, World())[1]
                for move in () if installs else self._entries():
                    if move.kind is Kind.SERVICE:
                        self._hand_out(move.summary.outcomes)
        heap.is_final = True

    def _hand_out(self, outcomes: list[Outcome]) -> None:
        for each in outcomes:
            if not each.throws and isinstance(each.value, frozenset):
                self.heap.add(self.heap.cell(ABSENT, Part.HOLDS), each.value)

    def _entries(self) -> Iterator[Move]:
        program = self.program
        starts = set(starts_of(program))
        things = [each for each in self.heap.things.values() if each.made is Made.NEW]
        for method in program.entries.named:
            body = program.providers.get(method)
            if not isinstance(body, Body) or body in starts:
                continue
            owners = [each for each in things if each.cls and _runs(program, each.cls, method)]
            receivers: list[Thing | None] = [None] if method.is_static else [*owners]
            for receiver in receivers:
                yield from self._moves(body, receiver)

    def _moves(self, body: Body, receiver: Thing | None) -> Iterator[Move]:
        method = body.method
        cls = receiver.cls if receiver and receiver.cls else method.owner
        package = java_name(package_of(cls.name)[:-1])
        arguments: list[Value] = [frozenset({receiver})] if receiver else []
        for each in method.type.parameters:
            arguments += [self._given(each)] if each.size == 1 else [None] * each.size
        applet = receiver if receiver in self.applets else None

        def move(kind: Kind, header: Header) -> Move:
            request = Request(body, tuple(arguments), (), False, 0, header, World())
            return Move(kind, package, applet, request, self._run(request))

        if is_process(method):
            if applet:
                yield move(Kind.COMMAND, Header(BYTE, ZERO))
                yield move(Kind.SELECTION, Header(exactly(-0x5C), ONE))
        elif method.name in ("select", "deselect") and cls.flags & Is.APPLET:
            yield move(Kind.SELECTION, Header())
        else:
            interfaces = (each for each in cls.supertypes if each.flags & Is.INTERFACE)
            is_platforms = any(not each.file and method.key in each.methods for each in interfaces)
            is_service = body in self.program.entries.shared and not is_platforms
            yield move(
                Kind.SERVICE if is_service or method.name == SERVICE_GETTER else Kind.PLATFORM,
                Header(),
            )

    def _given(self, declared: ValueType) -> Value:
        if declared.class_name in ("javacard/framework/APDU", "javacard/framework/AID"):
            return frozenset({SYSTEM})
        if not declared.is_reference:
            return any_of(declared)
        if declared.dimensions:
            return frozenset({NULL, FOREIGN})
        return as_things(self.stored(ABSENT, Part.HOLDS) or frozenset()) | {NULL, FOREIGN}

    def _run(self, request: Request) -> Summary:
        return self._machine.call(request, request.body.released)[0]

    def _by_command(self, move: Move) -> Iterator[Move]:
        """One move for each set of INS bytes that take the same paths."""
        header = self.heap.bit(RUNTIME, Part.HEADER)
        if move.kind is not Kind.COMMAND:
            yield move
            return
        groups: dict[object, list[int]] = {}
        for ins in BYTE.each():
            summary = self._run(move.request._replace(header=Header(exactly(ins), ZERO)))
            found = [summary, *(e for callees in summary.callees.values() for e in callees)]
            found += (each for each in closure(e for e in found if e.reads & header))
            paths = frozenset((each.body, block) for each in found for block in each.blocks)
            groups.setdefault((paths, summary.reads, summary.writes), []).append(ins)
        for group in sorted(groups.values(), key=lambda each: (len(each), each[0] & 0xFF)):
            request = move.request._replace(header=Header(numbers.of(group), ZERO))
            yield Move(move.kind, move.package, move.applet, request, self._run(request))

    @cached_property
    def consulted(self) -> dict[Move, int]:
        """The cells that each reads, but for those that it only counts up or down."""
        found = dict.fromkeys(self.moves, 0)
        for move in self.moves:
            for summary in move.summaries:
                counting = self.shared.codes[summary.body].counting
                for offset, (reads, _) in summary.touches.items():
                    found[move] |= 0 if offset in counting else reads
        return found

    @cached_property
    def secrets(self) -> int:
        """The secret fields, and all that they lead to."""
        heap = self.heap
        labelled = {key for key, label in self.program.rules.labels.items() if label}
        cells = [at for at, each in enumerate(heap.cells) if each.member in labelled]
        cells = [each for each in cells if heap.cells[each].thing is not RUNTIME]
        inside: dict[Thing, list[int]] = {}
        for at, each in enumerate(heap.cells):
            inside.setdefault(each.thing, []).append(at)
        for cell in cells:
            value = heap.stored.get(cell)
            for thing in value if isinstance(value, frozenset) else ():
                cells += inside.pop(thing, ()) if thing.made is not Made.RUNTIME else ()
        return sum(1 << each for each in set(cells))

    @cached_property
    def changing(self) -> set[Thing]:
        """The things that a move may write to."""
        return {self.heap.cells[each].thing for each in cells_in(self.writes)}

    def noted(self, what: Hashable) -> int:
        """The bit that a move has among its reads if it does that."""
        return self.heap.bit(RUNTIME, what)

    def stored(self, thing: Thing, part: Part) -> Value:
        return self.heap.stored.get(self.heap.cell(thing, part))


def _runs(program: Program, cls: Class, method: Member) -> bool:
    """Whether a call by that name, on an object of the class, runs this very method."""
    is_inherited = method.owner in cls.supertypes
    return is_inherited and method in program.hierarchy.select(cls, method.key, named=False)[0]


def names_of(moves: Iterable[Move]) -> list[str]:
    """The INS bytes in their order, then the other moves."""
    names = dict.fromkeys(name for move in moves for name in move.names)
    return sorted(names, key=lambda each: (len(each) > 2, each))
