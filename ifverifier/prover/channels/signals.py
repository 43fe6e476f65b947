"""Which applets can signal to each other: one's commands write what another's read."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property

from ifverifier.program.names import java_name, package_of
from ifverifier.prover.channels.arena import Arena, Edge
from ifverifier.prover.channels.card import Card, Kind, Move, names_of
from ifverifier.prover.channels.paths.heap import (
    ABSENT,
    BUFFER,
    CARD,
    FOREIGN,
    RUNTIME,
    SECURE_CHANNEL,
    SYSTEM,
    Part,
    cells_in,
    size_of,
)
from ifverifier.prover.channels.paths.numbers import BYTE, Numbers
from ifverifier.prover.channels.paths.state import Mark, Watch
from ifverifier.prover.channels.results import Bounds, Call, Channel
from ifverifier.prover.channels.slicing import Slicer, settle
from ifverifier.prover.commands.naming import short_name

_PASSING = (BUFFER, FOREIGN, RUNTIME, SECURE_CHANNEL, SYSTEM)
"""Nothing in these lasts from one applet's command to another's."""


def packages_of(card: Card) -> list[str]:
    classes = (each.cls for each in card.applets if each.cls)
    return sorted({java_name(package_of(each.name)[:-1]) for each in classes})


def calls_of(card: Card) -> list[Call]:
    found, packages = dict[Call, None](), packages_of(card)
    for move in (each for each in card.moves if each.kind is not Kind.SERVICE):
        for body in (each.body for each in move.summaries):
            server = java_name(package_of(body.method.owner.name)[:-1])
            if (
                body in card.program.entries.shared
                and server in packages
                and server != move.package
            ):
                found[Call(move.package, server, short_name(body.method))] = None
    return sorted(found)


@dataclass
class Route:
    """The cells by which what one applet's commands write can reach another's."""

    card: Card
    sender: str
    receiver: str
    ignored: int

    @cached_property
    def moves(self) -> list[Move]:
        """Only the applets that were given take part. Another could pass on all that it learns."""
        return [each for each in self.card.moves if each.kind is not Kind.SERVICE]

    def _writes(self, move: Move) -> int:
        selection = self.card.heap.bit(CARD, Part.SELECTION) * (move.kind is Kind.SELECTION)
        return (move.summary.writes | selection) & ~self.ignored

    def _reads(self, move: Move) -> int:
        return self.card.consulted[move] & ~self.ignored

    @cached_property
    def _layers(self) -> list[int]:
        """What the sender writes, then what the moves that read this write, and so on."""
        layers, reached = [0], 0
        for move in (each for each in self.moves if each.package == self.sender):
            layers[0] |= self._writes(move)
        while layers[-1]:
            reached, written = reached | layers[-1], 0
            for move in (each for each in self.moves if self._reads(each) & layers[-1]):
                written |= self._writes(move)
            layers.append(written & ~reached)
        return layers

    @cached_property
    def deciding(self) -> int:
        """All that the receiver's responses may depend on."""
        cells, before = 0, -1
        while cells != before:
            before = cells
            for move in self.moves:
                if move.package == self.receiver or self._writes(move) & cells:
                    cells |= self._reads(move)
        return cells

    @cached_property
    def spoken(self) -> int:
        """What the sender writes and another applet reads, on the way to the receiver."""
        cells = 0
        for move in (each for each in self.moves if each.package != self.sender):
            if move.package == self.receiver or self._writes(move) & self.deciding:
                cells |= self._reads(move)
        return self._layers[0] & cells

    @property
    def is_narrow(self) -> bool:
        """Whether each cell that the sender speaks by holds a byte at most."""
        values = map(self.card.heap.stored.get, cells_in(self.spoken))
        return all(each.size <= BYTE.size for each in values if isinstance(each, Numbers))

    @property
    def selection_speaks(self) -> bool:
        own = (each for each in self.moves if each.package == self.sender)
        return any(self._writes(each) & self.spoken for each in own if each.kind is Kind.SELECTION)

    @property
    def signals(self) -> int:
        return self.spoken | sum(self._layers[1:]) & self.deciding

    @property
    def relevant(self) -> list[Move]:
        return [
            each
            for each in self.moves
            if self._writes(each) & self.deciding
            or (each.package == self.receiver and self._reads(each) & self.signals)
        ]

    def way(self) -> list[int]:
        """The cells at each step of the shortest ways."""
        heard = 0
        for move in (each for each in self.moves if each.package == self.receiver):
            heard |= self._reads(move)
        last = next(at for at, each in enumerate(self._layers) if each & heard)
        way = [self._layers[last] & heard]
        for layer in reversed(self._layers[:last]):
            relays = [each for each in self.moves if self._writes(each) & way[0]]
            way.insert(0, 0)
            for move in relays:
                way[0] |= self._reads(move) & layer
        return way


def routes(card: Card) -> Iterator[tuple[Route, Route]]:
    """For each pair that has one: the route by cells that are understood, and that by any."""
    heap, packages = card.heap, packages_of(card)
    opaque = heap.bit(CARD, Part.MEMORY) | heap.bit(ABSENT, Part.STATE)
    passing = sum(1 << at for at, each in enumerate(heap.cells) if each.thing in _PASSING)
    for sender in packages:
        for receiver in (each for each in packages if each != sender):
            anyhow = Route(card, sender, receiver, passing)
            if anyhow.spoken or card.doubt:
                yield Route(card, sender, receiver, passing | opaque), anyhow


def _through(slicer: Slicer, route: Route) -> list[str]:
    names = (slicer.names.of_cell(cell) for cells in route.way() for cell in cells_in(cells))
    return list(dict.fromkeys(names))


class _Question:
    def __init__(self, route: Route) -> None:
        self.route, self.card = route, route.card

    def explore(self, tracked: tuple[int, ...]) -> Arena:
        route = self.route
        watch = Watch(tracked, carriers=route.spoken, signals=route.signals, spoken=route.spoken)
        arena = Arena(self.card, watch)
        arena.moves = [each for each in arena.moves if each.kind is not Kind.SERVICE]
        return arena.explore()

    def changes(self, arena: Arena, edge: Edge) -> bool:
        if not edge.move or edge.move.package != self.route.sender:
            return False
        is_selection = edge.move.kind is Kind.SELECTION
        if is_selection and self.route.spoken & self.card.heap.bit(CARD, Part.SELECTION):
            return True
        values = zip(
            arena.watch.tracked, arena.states[edge.source].cells, edge.world.cells, strict=True
        )
        differ = any(old != new and self.route.spoken >> cell & 1 for cell, old, new in values)
        return differ or bool(edge.world.marks & Mark.CHANGED)

    def hears(self, edge: Edge) -> bool:
        is_other = edge.move and edge.move.package != self.route.sender
        return bool(is_other and edge.world.marks & Mark.HEARD)

    def listening(self, arena: Arena) -> list[Edge]:
        """The receiver's edges that read a signal. Until it has, the sender makes no difference."""
        edges = (each for each in arena.edges if each.world.marks & Mark.SAW)
        return [each for each in edges if each.move and each.move.package == self.route.receiver]

    def responses(self, arena: Arena) -> int | None:
        """The most that one of the receiver's moves can give, once it has read a signal."""
        exceptions, found = self.card.shared.exceptions, dict[Move | None, set[Hashable]]()
        for edge in self.listening(arena):
            world, throws, value, *_ = edge.outcome
            if throws and isinstance(value, frozenset):
                is_exact = all(exceptions.answers.get(each) == 1 for each in value)
                each: list[Hashable] = [*value] if is_exact and not exceptions.are_changed else []
            else:
                is_few = isinstance(value, Numbers) and value.size <= 2
                each = [*value.each()] if isinstance(value, Numbers) and is_few else []
            is_status_only = edge.move and edge.move.kind is not Kind.PLATFORM
            if world.marks & Mark.SENT or not each or not is_status_only:
                return None
            found.setdefault(edge.move, set()).update((one, bool(world.saved)) for one in each)
        return max(map(len, found.values()), default=1)

    def repeating(self, arena: Arena) -> list[Edge]:
        """A cycle of the sender's changes, if they can be read for ever too."""
        if self.responses(arena) == 1 or not arena.cycle(self.hears):
            return []

        def changes(edge: Edge) -> bool:
            return self.changes(arena, edge)

        return arena.cycle(changes, self.hears) or arena.cycle(changes)

    def bits(self, arena: Arena) -> float | None:
        """No more than the responses can hold, nor than the signals can."""
        counts, watch = list[float | None]([self.responses(arena)]), arena.watch
        positions = [at for at, cell in enumerate(watch.tracked) if watch.signals >> cell & 1]
        if len(positions) == watch.signals.bit_count():
            states = {tuple(each.cells[at] for at in positions) for each in arena.states}
            counts.append(sum(math.prod(size_of(e) or math.inf for e in each) for each in states))
        known = [each for each in counts if each and each != math.inf]
        return math.log2(min(known)) if known and not arena.cut else None


def analyse(slicer: Slicer, route: Route, anyhow: Route) -> Channel:
    channel = Channel("shared", "closed", sender=route.sender, receiver=route.receiver)
    if route.spoken:
        _decide(slicer, route, channel)
    if anyhow.spoken and anyhow.signals & route.ignored:
        channel.through = channel.through or _through(slicer, anyhow)
        cell = next(cells_in(anyhow.signals & route.ignored))
        channel.undecided(f"what passes through {slicer.names.of_cell(cell)} is not followed")
    channel.undecided(slicer.card.doubt)
    return channel


def _decide(slicer: Slicer, route: Route, channel: Channel) -> None:
    question = _Question(route)
    arena, cycle, reason = settle(
        slicer,
        question.explore,
        question.repeating,
        reads=route.signals,
        writes=route.spoken,
        first=list(cells_in(route.signals)),
    )
    channel.through = _through(slicer, route)
    channel.commands = names_of(each.move for each in question.listening(arena) if each.move)
    changing = [each for each in arena.edges if question.changes(arena, each)]
    channel.sent_by = names_of(each.move for each in changing if each.move)
    bits = question.bits(arena)
    channel.at_most = Bounds(bits)
    if reason:
        channel.verdict, channel.reason = "unknown", reason
    elif cycle:
        channel.verdict, channel.cycle = "unbounded", [each.name for each in cycle]
    else:
        counts = arena.longest(lambda e: question.changes(arena, e)), arena.longest(question.hears)
        uses = 0 if question.responses(arena) == 1 else min(e for e in counts if e is not None)
        channel.verdict, channel.capacity = "bounded" if uses else "closed", 0.0
        channel.at_most = Bounds(bits, uses) if uses else Bounds(0.0, 0, 0.0)
