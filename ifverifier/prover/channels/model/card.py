"""The model card, as a terminal sees it: installed, and then given one command at a time."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from ifverifier.program.names import INITIALISER, STATUS_WORD, java_name
from ifverifier.prover.channels.card import Card, Move, presets_of, starts_of
from ifverifier.prover.channels.model.api import Registry, Runtime
from ifverifier.prover.channels.model.values import (
    APDU,
    ELEMENTS,
    PIN,
    SELECTED,
    STATICS,
    State,
    Thrown,
    Trace,
    Unsupported,
)
from ifverifier.prover.channels.paths.shared import Budget
from ifverifier.prover.channels.results import Exchange, Install
from ifverifier.prover.commands.values import signed
from ifverifier.prover.link.body import Body

_SELECT = bytes.fromhex("00A40400")
_FINE, _UNKNOWN = 0x9000, 0x6F00
_CLEAR_ON_DESELECT = 2
_DATA = b"".join(b"%d" % each for each in range(1, 60))
"""Digits, in which no four in a row come twice near the start. So each PIN is well formed."""
_LENGTHS = (64, *range(64))


class Step(NamedTuple):
    """A command, with the SELECT that it needed."""

    exchanges: tuple[Exchange, ...]
    state: State
    trace: Trace
    command: bytes = b""
    """Without Le. Empty for a SELECT or a reset."""


class Model:
    """Raises Unsupported if an applet cannot be installed, and Unassigned to ask about an AID."""

    def __init__(self, card: Card, given: Mapping[bytes, Body | None], budget: Budget) -> None:
        self.card, self.budget, self.registry = card, budget, Registry(given)
        self.installs: list[Install] = []
        self.start: State = {}
        starts = starts_of(card.program)
        installers = [each for each in starts if each.method.name != INITIALISER]
        named = {applet: aid for aid, applet in given.items()}
        spare = (bytes([0xF1, 0, 0, 0, number]) for number in range(1, 0x100))
        for each in installers:
            self.registry.aids[each] = named.get(each) or next(e for e in spare if e not in given)
        runtime = self._runtime(self.start, installers[0])
        for key, value in presets_of(card.program):
            self.start[STATICS, key] = value if isinstance(value, int) else runtime.make(None)
            if isinstance(value, tuple):
                self.start[self.start[STATICS, key], ELEMENTS] = value
        for each in (body for body in starts if body not in installers):
            if self._call(self._runtime(self.start, installers[0]), each, [])[0]:
                raise Unsupported
        # One that looks for a service as it is installed must come after the server.
        for each in sorted(installers, key=lambda body: body not in named):
            self._install(each)

    def _runtime(self, state: State, owner: Body) -> Runtime:
        return Runtime(self.card.shared, state, self.registry, owner)

    def _call(self, runtime: Runtime, body: Body, given: list[Any]) -> tuple[int, list[Any]]:
        """The status word if it fails, or else 0, and its result."""
        try:
            status, result = 0, runtime.call(body, given)
        except Thrown as thrown:
            cls = thrown.exception.cls
            is_status = cls and any(each.name == STATUS_WORD for each in cls.supertypes)
            status, result = (
                runtime.reason(thrown.exception) & 0xFFFF if is_status else _UNKNOWN,
                [],
            )
            if not status:
                raise Unsupported from None
        finally:
            self.budget.spend(runtime.steps + 20)
        if runtime.end() and not status:
            raise Unsupported
        return status, result

    def _install(self, body: Body) -> None:
        """As GlobalPlatform does, with data of whatever length the applet takes."""
        aid = self.registry.aids[body]
        for length in _LENGTHS:
            parameters = bytes([len(aid), *aid, 0, length, *_DATA[:length]])
            runtime = self._runtime(dict(self.start), body)
            array = runtime.make_array(len(parameters), 0)
            runtime.put_elements(array, 0, tuple(signed(each, 8) for each in parameters))
            if not self._call(runtime, body, [array, 0, len(parameters)])[0]:
                self.start = runtime.state
                self.installs.append(Install(aid, java_name(body.method.owner.name), parameters))
                return
            self.registry.applets.pop(body, None)
        raise Unsupported

    def applet_of(self, move: Move) -> Body | None:
        ways = ((body, each.way) for body, each in self.registry.applets.items())
        return next((body for body, way in ways if move.applet and way == move.applet.way), None)

    def send(self, state: State, applet: Body, command: bytes) -> Step:
        before: tuple[Exchange, ...] = ()
        if state.get((STATICS, SELECTED)) is not applet:
            before, state, selecting, _ = self.select(state, applet)
            if selecting.uses:
                raise Unsupported
        exchanges, state, trace, _ = self._process(dict(state), applet, command, is_selecting=False)
        return Step(before + exchanges, state, trace, command)

    def select(self, state: State, applet: Body) -> Step:
        state = dict(state)
        if selected := state.get((STATICS, SELECTED)):
            self._notify(state, selected, "deselect")
            _clear(state, _CLEAR_ON_DESELECT)
        if self._notify(state, applet, "select") in ([0], []):
            raise Unsupported
        state[STATICS, SELECTED], aid = applet, self.registry.aids[applet]
        return self._process(state, applet, bytes([*_SELECT, len(aid), *aid]), is_selecting=True)

    def reset(self, state: State) -> Step:
        state = {**state, (STATICS, SELECTED): None}
        _clear(state, None)
        for cell in (each for each in state if each[1] == PIN):
            state[cell] = state[cell]._replace(is_validated=False)
        return Step((Exchange("", b"", b""),), state, Trace())

    def _notify(self, state: State, applet: Body, name: str) -> list[Any] | None:
        runtime, instance = self._runtime(state, applet), self.registry.applets[applet]
        runtime.begin(_SELECT)
        body = runtime.method(instance, name, 1)
        result = self._call(runtime, body, [instance])[1] if body else None
        runtime.end()
        return result

    def _process(self, state: State, applet: Body, command: bytes, *, is_selecting: bool) -> Step:
        runtime, instance = self._runtime(state, applet), self.registry.applets[applet]
        runtime.is_selecting = is_selecting
        runtime.begin(command)
        body = runtime.method(instance, "process", 2)
        if not body or not instance.cls:
            raise Unsupported
        status = self._call(runtime, body, [instance, APDU])[0]
        if status and runtime.sent:
            raise Unsupported  # Cards differ on whether the data is sent.
        response = bytes(runtime.sent or ()) + (status or _FINE).to_bytes(2)
        command += b"\0" * (runtime.sent is not None)
        name, calls = java_name(instance.cls.name), tuple(runtime.trace.calls)
        return Step(
            (Exchange(name, command, response, is_selecting, "", calls),), state, runtime.trace
        )


def _clear(state: State, event: int | None) -> None:
    for (array, member), elements in state.items():
        if member == ELEMENTS and isinstance(array.detail, int) and event in (None, array.detail):
            state[array, member] = tuple(0 if isinstance(each, int) else None for each in elements)
