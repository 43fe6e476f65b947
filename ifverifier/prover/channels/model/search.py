"""Finds commands that take an applet on different paths.

A command starts as zeros. Where a number from it is compared with another, that other is tried in
its place. So a class byte, a length, a parameter or a PIN is found in one step.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

from ifverifier.program.names import package_of
from ifverifier.prover.channels.card import Card, Kind, Move
from ifverifier.prover.channels.model.api import OFFSET_DATA, OFFSET_LC, Unassigned
from ifverifier.prover.channels.model.card import Model, Step
from ifverifier.prover.channels.model.values import (
    COUNT,
    ELEMENTS,
    PIN,
    SELECTED,
    Instance,
    State,
    Unsupported,
)
from ifverifier.prover.channels.paths.code import Undecided
from ifverifier.prover.channels.paths.heap import Part, cells_in
from ifverifier.prover.channels.paths.shared import Budget
from ifverifier.prover.link.body import Body

_T = TypeVar("_T")
_MOST_COMMANDS = 70
"""That are kept, for one move."""
_MOST_INSTRUCTIONS = 4
_LONGEST_DATA = 120
_USUAL = (1, 2, 3)
_MOST_MODELS = 24


def on_model(card: Card, budget: Budget, find: Callable[[Model], _T | None]) -> _T | None:
    """A class file does not say which AID an applet has. So each that the program names is given
    to each applet in turn, and then to none, until something is found."""
    pending: list[Mapping[bytes, Body | None]] = [{}]
    for _ in range(_MOST_MODELS):
        if not pending:
            break
        given = pending.pop()
        try:
            if found := find(Model(card, given, budget)):
                return found
        except Unassigned as asked:
            serving = sorted(asked.applets, key=lambda each: _serves(card, each))
            pending += ({**given, asked.aid: each} for each in (None, *serving))
        except Unsupported:
            continue
        except Undecided:
            break
    return None


def _serves(card: Card, install: Body) -> bool:
    classes = (each.member.owner for each in card.program.entries.shared if each.member)
    return any(package_of(each.name) == package_of(install.method.owner.name) for each in classes)


def patched(command: bytes, at: int, data: bytes) -> bytes | None:
    """None if a terminal cannot send that, or it is another move."""
    header, rest = bytearray(command[:OFFSET_LC]), bytearray(command[OFFSET_DATA:])
    for position, byte in enumerate(data, at):
        if position < OFFSET_LC:
            header[position] = byte
        elif position == OFFSET_LC:
            rest = rest.ljust(byte, b"\0")[:byte]
        else:
            rest = rest.ljust(position - OFFSET_LC, b"\0")
            rest[position - OFFSET_DATA] = byte
    is_basic_channel = not header[0] & 0x43
    is_runtimes = header[0] < 0x80 and (header[1] == 0x70 or header[1:3] == b"\xa4\x04")
    if header[1] != command[1] or not is_basic_channel or is_runtimes or len(rest) > _LONGEST_DATA:
        return None
    return bytes(header + bytes([len(rest)]) + rest if rest else header)


class Terminal:
    """It knows the PINs that it is told, and keeps the commands that it has found useful."""

    def __init__(
        self,
        model: Model,
        moves: Iterable[Move],
        knows: Callable[[Instance], bool],
        cells: int = -1,
    ) -> None:
        """States that differ only outside these cells count as one."""
        self.model, self._knows = model, knows
        self.commands: dict[tuple[Move, Body], list[bytes]] = {}
        self._paths: set[Hashable] = set()
        for move in (each for each in moves if each.kind is Kind.COMMAND):
            allowed = [each for each in move.instructions if each >> 4 not in (6, 9)]
            if applet := model.applet_of(move):
                chosen = allowed[: _MOST_INSTRUCTIONS if move.is_dispatched else 1]
                self.commands[move, applet] = [bytes([0x80, each, 0, 0]) for each in chosen]
        self._fields: Collection[Hashable] | None = None
        if cells != -1:
            named = [model.card.heap.cells[each] for each in cells_in(cells)]
            self._fields = {each.member for each in named if isinstance(each.member, tuple)}
            parts = (each.thing for each in named if isinstance(each.member, int | Part))
            self._sites = {each.way[-1:] for each in parts}

    def key(self, state: State) -> Hashable:
        return frozenset(item for item in state.items() if item[1] and self._counts(*item[0]))

    def _counts(self, thing: Instance, member: Hashable) -> bool:
        if self._fields is None or member == SELECTED:
            return member != COUNT
        return (
            thing.way[-1:] in self._sites if member in (ELEMENTS, PIN) else member in self._fields
        )

    def steps(self, state: State, *, varies: bool = False) -> Iterator[tuple[Move, Step]]:
        """With `varies`, it also tries every value of each byte that the card keeps."""
        for (move, applet), commands in self.commands.items():
            results: set[Hashable] = set()
            queue = [(each, True) for each in commands]
            for command, is_wanted in queue:
                try:
                    step = self.model.send(state, applet, command)
                except Unsupported:
                    continue
                path = move, command[1], frozenset(step.trace.path)
                result = self.key(step.state), step.exchanges[-1].response
                is_new = is_wanted or path not in self._paths or (varies and result not in results)
                if command not in commands:
                    if not is_new or len(commands) >= _MOST_COMMANDS:
                        continue
                    commands.append(command)
                if path not in self._paths:
                    self._paths.add(path)
                    near = self._near(command, step, varies).items()
                    queue += (each for each in near if each[0] not in commands)
                results.add(result)
                yield move, step

    def _near(self, command: bytes, step: Step, varies: bool) -> dict[bytes, bool]:
        """Commands to try, and whether each is to be kept even if it does nothing new just now."""
        hints = [each for each in step.trace.hints if not each.pin or self._knows(each.pin)]
        found = {patched(command, each.at, each.data): False for each in hints}
        for at in sorted(step.trace.stored):
            for byte in range(1, 0x100) if varies else _USUAL:
                found[patched(command, at, bytes([byte]))] = byte in _USUAL
        return {each: is_wanted for each, is_wanted in found.items() if each}
