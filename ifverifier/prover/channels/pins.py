"""How often a PIN can be guessed.

A right PIN refills its own counter, so a plain search for cycles would find one for each. Here the
card answers "wrong" to each credential that the terminal lacks, and the game ends when the PIN is
given another value. The terminal wins if it can both guess and refill the counter, for ever.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from ifverifier.program.hierarchy import Member
from ifverifier.program.names import INITIALISER
from ifverifier.prover.channels.arena import Arena, Edge
from ifverifier.prover.channels.card import Move, names_of
from ifverifier.prover.channels.needs import Credential, bits_of, needed
from ifverifier.prover.channels.paths.code import Undecided
from ifverifier.prover.channels.paths.credentials import CHECKS, REFILLS, UPDATE, is_of_pin
from ifverifier.prover.channels.paths.heap import (
    FOREIGN,
    GLOBAL_PIN,
    Made,
    Part,
    Thing,
    Things,
    as_numbers,
    as_things,
    cells_in,
)
from ifverifier.prover.channels.paths.numbers import Numbers
from ifverifier.prover.channels.paths.state import MANY, Mark, Site, Watch
from ifverifier.prover.channels.releases import bits_per_command, uses_in
from ifverifier.prover.channels.results import Bounds, Channel, Unblocker
from ifverifier.prover.channels.slicing import Settled, Slicer, settle
from ifverifier.prover.explain.wording import place_of

PIN_CHECK = "javacard.framework.PIN.check"
GLOBAL_PIN_CHECK = "org.globalplatform.CVM.verify"
_MOST_TRIES = 0x7F
_SEVERAL = "it may be refilled, and the PINs in {} are not told apart"
_FLAG_METHODS = ("getValidatedFlag", "setValidatedFlag")


@dataclass(eq=False)
class Pin:
    credential: Credential
    calls: dict[Site, Member] = field(default_factory=dict)
    alone: Settled | None = None
    """The game of a terminal that has no credential."""
    helped: dict[Credential, Settled] = field(default_factory=dict)
    """Those that are won, or left open, with one."""
    plain: Arena | None = None
    """What a terminal with every credential can do."""

    def sites(self, names: tuple[str, ...]) -> list[Site]:
        return [site for site, method in self.calls.items() if method.name in names]


def _takes_bytes(method: Member) -> bool:
    return is_of_pin(method) and method.name in (*CHECKS, UPDATE)


def _refills(edge: Edge) -> int:
    """Those after the last guess of a PIN that is then replaced do not count."""
    world = edge.world
    return min(world.refills, world.uses + (edge.target is not None))


def _winning(arena: Arena) -> list[Edge]:
    endless = [each for each in arena.edges if _refills(each) >= MANY]
    return endless[:1] or arena.cycle(uses_in, _refills)


class Game:
    def __init__(self, slicer: Slicer, credentials: list[Credential]) -> None:
        self.slicer, self.card, self.credentials = slicer, slicer.card, credentials
        self.pins = {each: Pin(each) for each in credentials if each.is_pin}
        for summary, event in (each for move in self.card.moves for each in move.events):
            for pin in self.pins.values() if is_of_pin(event.method) else ():
                if as_things(event.arguments[0]) & pin.credential.things:
                    pin.calls[summary.body, event.offset] = event.method
        self._starts: dict[tuple[int, ...], Arena] = {}

    @cached_property
    def _kept(self) -> Things:
        """The arrays that may hold a copy of a PIN.

        A public constant, such as a default PIN, is none. Nor is working space: a transient array
        that `install` leaves alone, or one that other commands write too, and that each command
        which reads it and uses a PIN writes as well.
        """
        card, heap = self.card, self.card.heap
        users = [e for e in card.moves if any(_takes_bytes(event.method) for _, event in e.events)]
        others = [each for each in card.moves if each not in users]
        installers = [each for each in card.installing if each.body.method.name != INITIALISER]

        def is_kept(array: Thing) -> bool:
            whole, some = heap.bit(array, Part.ALL), heap.bit(array, Part.SOME)
            is_installed = any(each.writes & whole for each in installers)
            if array.is_transient and not is_installed:
                return False
            if not is_installed and array not in card.changing:
                return bool(card.secrets & whole)
            readers = (each for each in users if each.summary.reads & (whole | some))
            is_filled = all(each.summary.writes & whole for each in readers)
            return not (is_filled and any(each.summary.writes & whole for each in others))

        arrays = (each for each in heap.things.values() if each.made is Made.ARRAY)
        return frozenset(filter(is_kept, arrays))

    @cached_property
    def _kept_numbers(self) -> int:
        """The secret fields that hold a number, and so may hold a PIN."""
        heap = self.card.heap
        fields = (e for e in cells_in(self.card.secrets) if isinstance(heap.cells[e].member, tuple))
        return sum(1 << each for each in fields if isinstance(heap.stored.get(each), Numbers))

    def _is_several(self, credential: Credential) -> bool:
        is_pair = sum(each.is_single for each in credential.things) > 1
        return is_pair or any(map(self.slicer.names.is_several, credential.things))

    def watch(self, pin: Pin) -> Watch:
        fixed = [each for each in self.credentials if each.is_fixed]
        return Watch(
            pin=pin.credential.things,
            refills=tuple(pin.calls),
            kept=self._kept,
            kept_numbers=self._kept_numbers,
            credentials=bits_of(fixed),
            learns=True,
        )

    def _explore(self, pin: Pin, known: int, tracked: tuple[int, ...]) -> Arena:
        """From any state in which the holder of every credential may have left the card."""
        if tracked not in self._starts:
            self._starts[tracked] = Arena(self.card, Watch(tracked)).explore()
        before = self._starts[tracked]
        arena = Arena(self.card, replace(self.watch(pin), tracked=tracked))
        try:
            starts = [] if before.cut else before.after_power_up(arena.moves)
        except Undecided as cause:
            before.cut = str(cause)
        return before if before.cut else arena.explore(starts, known, _winning)

    def _play(self, pin: Pin, known: int) -> Settled:
        reads = sum(map(self.card.noted, pin.credential.things))
        others = (thing for each in self.pins for thing in each.things)
        writes = sum(self.card.heap.bit(each, Part.STATE) for each in others)
        explore = partial(self._explore, pin, known)
        return settle(self.slicer, explore, _winning, reads=reads, writes=writes, is_hasty=True)

    def _replay(self, pin: Pin, known: int) -> Settled:
        """With the cells that were tracked for the terminal that has no credential."""
        assert pin.alone is not None
        arena = self._explore(pin, known, pin.alone.arena.watch.tracked)
        return Settled(arena, cycle := _winning(arena), None if cycle else arena.cut)

    def _decide(self, pin: Pin) -> None:
        others = [e for e in self.credentials if e is not pin.credential and e.is_fixed]
        everything = sum(each.bit for each in others)
        pin.alone = self._play(pin, 0)
        if pin.alone.cycle or pin.alone.reason or not others:
            return
        together = self._replay(pin, everything)
        if not (together.cycle or together.reason):
            return
        for other in others:
            game = together if len(others) == 1 else self._replay(pin, other.bit)
            if game.cycle or game.reason:
                pin.helped[other] = game
        if not pin.helped:
            things = frozenset(thing for each in others for thing in each.things)
            name = "several credentials together"
            pin.helped[Credential(name, things, everything, is_pin=False)] = together

    def channels(self) -> list[tuple[Pin, Channel, Arena]]:
        checked = [each for each in self.pins.values() if each.sites(CHECKS)]
        for pin in checked:
            self._decide(pin)
        return [(pin, *self._channel(pin)) for pin in checked]

    def _undermined(self, pin: Pin, *, is_sure: bool) -> Credential | None:
        """A credential that refills this PIN and is no unblocking code, because it can be guessed
        for ever itself, or is refilled by this PIN in turn."""

        def helpers(each: Pin) -> list[Credential]:
            return [other for other, game in each.helped.items() if not (is_sure and game.reason)]

        for first in helpers(pin):
            queue = [first]
            for other in filter(None, map(self.pins.get, queue)):
                alone = other.alone
                is_open = alone and (
                    not alone.reason and alone.cycle if is_sure else alone.cycle or alone.reason
                )
                if other is pin or is_open:
                    return first
                queue += (each for each in helpers(other) if each not in queue)
        return None

    def _strongest(self, pin: Pin) -> tuple[Settled, list[Credential]]:
        """The game of a terminal that has each credential which is no barrier, and those."""
        assert pin.alone is not None
        if pin.alone.cycle or pin.alone.reason:
            return pin.alone, []
        if helper := self._undermined(pin, is_sure=True):
            game = self._play(pin, helper.bit)  # Fields may rule out what was only replayed.
            if game.cycle or game.reason:
                return game, [helper]
        weak = [
            each.credential
            for each in self.pins.values()
            if each is not pin and each.alone
            if each.alone.cycle or each.alone.reason or self._undermined(each, is_sure=False)
        ]
        if not weak:
            return pin.alone, []
        game = self._play(pin, sum(each.bit for each in weak))
        if game.cycle:
            return game._replace(reason=f"{weak[0].name} may not be bounded, and refills it"), weak
        return game, weak

    def _limit(self, pin: Pin) -> int:
        limits = (
            as_numbers(self.card.stored(each, Part.SETTING)) for each in pin.credential.things
        )
        return min(max(each.high for each in limits), _MOST_TRIES)

    def _guesses(self, pin: Pin, game: Settled | None) -> int | None:
        if not game or game.cycle or game.reason or self._doubt(pin):
            return None
        arena = game.arena
        by_counter = self._limit(pin) * (1 + (arena.longest(_refills, loop=1) or 0))
        is_endless = any(each.world.uses == MANY for each in arena.edges)
        by_path = None if is_endless else arena.longest(uses_in)
        # With another credential, the terminal may reach guesses that this game does not.
        plain = self._plain(pin)
        is_reached = not plain.cut and any(map(uses_in, plain.edges))
        if by_path is None or (is_reached and len(self.credentials) > 1):
            return by_counter
        return min(by_counter, by_path)

    def _plain(self, pin: Pin) -> Arena:
        pin.plain = pin.plain or Arena(self.card, Watch(pin=pin.credential.things)).explore()
        return pin.plain

    def _doubt(self, pin: Pin) -> str | None:
        things = pin.credential.things
        if GLOBAL_PIN in things:
            return "the issuer sets its limit, and any applet with the privilege may refill it"
        if FOREIGN in things:
            return "it belongs to code that was not given"
        classes = (cls for each in things if each.cls for cls in each.cls.chain() if cls.file)
        if any(each.name in _FLAG_METHODS for cls in classes for each in cls.methods.values()):
            return "its class overrides the validated flag"
        if self._is_several(pin.credential) and pin.sites(REFILLS):
            return _SEVERAL.format(pin.credential.name)
        return self.card.doubt

    def _confusion(self, pin: Pin, game: Settled) -> str | None:
        """A cycle may rest only on one PIN being taken for another."""
        known = game.arena.states[game.cycle[0].source].known if game.cycle else 0
        used = (each for each in self.pins if each.bit & known or each is pin.credential)
        several = [each for each in used if self._is_several(each)]
        return _SEVERAL.format(several[0].name) if several and game.cycle else None

    def _channel(self, pin: Pin) -> tuple[Channel, Arena]:
        card, credential, plain = self.card, pin.credential, self._plain(pin)
        release = GLOBAL_PIN_CHECK if GLOBAL_PIN in credential.things else PIN_CHECK
        channel = Channel("release", "bounded", release=release, object=credential.name, sort="pin")
        moves: list[Move] = [each.move for each in plain.edges if each.move and each.world.uses]
        channel.commands = names_of(moves)
        channel.places = [place_of(*each) for each in pin.sites(CHECKS)]
        reads = sum(map(card.noted, credential.things))
        needs = needed(self.slicer, self.credentials, Watch(pin=credential.things), reads)
        channel.needs = [[each.name for each in some] for some in needs]
        bits, (game, helpers) = bits_per_command(plain), self._strongest(pin)
        channel.refilled_with = [each.name for each in helpers] if game.cycle else []
        game = game._replace(reason=game.reason or self._confusion(pin, game))
        reason = game.reason or self._doubt(pin)
        channel.at_most = Bounds(bits)
        if game.cycle and not game.reason:
            self._describe_cycle(pin, game, channel)
        elif reason:
            channel.verdict, channel.reason = "unknown", reason
        else:
            guesses = self._guesses(pin, game) or 0
            channel.at_most, channel.capacity = Bounds(bits, guesses, math.log2(guesses + 1)), 0.0
            channel.verdict = "bounded" if guesses else "closed"
            for other in pin.helped:
                code = self.pins.get(other)
                tries = self._guesses(code, code.alone) if code else None
                channel.unblockers.append(Unblocker(other.name, tries))
        return channel, game.arena

    def _describe_cycle(self, pin: Pin, game: Settled, channel: Channel) -> None:
        first, *rest = game.cycle
        is_plain = first.source == first.target and not _refills(first)
        guesses = self._limit(pin) if is_plain and self._limit(pin) < 10 else 1
        channel.verdict = "unbounded"
        channel.cycle = [first.name] * guesses + [each.name for each in rest]
        marks = 0
        for edge in game.cycle:
            marks |= edge.world.marks
        marked = (site for at, site in enumerate(pin.calls) if marks & Mark.FIRST_REFILL << at)
        channel.refills = [place_of(*each) for each in marked]
