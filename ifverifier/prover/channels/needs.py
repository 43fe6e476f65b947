"""The card's credentials, and which of them a use needs."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ifverifier.prover.channels.arena import Arena
from ifverifier.prover.channels.card import Card
from ifverifier.prover.channels.naming import Names
from ifverifier.prover.channels.paths.credentials import is_mac_check, is_of_pin
from ifverifier.prover.channels.paths.heap import (
    NOTHING,
    SECURE_CHANNEL,
    Part,
    Thing,
    Things,
    as_things,
)
from ifverifier.prover.channels.paths.state import Watch
from ifverifier.prover.channels.slicing import Slicer

_MOST_TRACKED = 6


@dataclass(eq=False)
class Credential:
    name: str
    things: Things
    bit: int
    is_pin: bool
    is_fixed: bool = True
    """If not, it is a MAC under a key that a command may set, which is no barrier to count on."""


def credentials_of(card: Card, names: Names) -> list[Credential]:
    groups: dict[tuple[str, bool], set[Thing]] = {}
    for _, event in (each for move in card.moves for each in move.events):
        is_pin = is_of_pin(event.method)
        if is_pin or is_mac_check(event.method) or event.method.name == "getSecurityLevel":
            for thing in as_things(event.arguments[0]) - NOTHING if event.arguments else ():
                name = names.of_thing(thing)
                name = name if is_pin or thing is SECURE_CHANNEL else f"the check by {name}"
                groups.setdefault((name, is_pin), set()).add(thing)
    found = []
    for position, ((name, is_pin), things) in enumerate(groups.items()):
        keys = (as_things(card.stored(each, Part.HOLDS) or frozenset()) for each in things)
        is_fixed = is_pin or all(each.isdisjoint(card.changing) for each in keys)
        found.append(Credential(name, frozenset(things), 1 << position, is_pin, is_fixed))
    return found


def bits_of(credentials: list[Credential]) -> dict[Thing, int]:
    return {thing: each.bit for each in credentials for thing in each.things}


def needed(
    slicer: Slicer, credentials: list[Credential], watch: Watch, subject: int
) -> list[list[Credential]]:
    """The checks that succeed before any use: one of each list. Some may be missing."""
    card = slicer.card
    others = [each for each in credentials if each.things != watch.pin]
    flags = [cell for cell in slicer.guards(subject, 0) if slicer.is_flag(cell)][:_MOST_TRACKED]
    watch = replace(watch, tracked=tuple(flags), credentials=bits_of(others), secrets=None)

    def is_used(arena: Arena) -> bool:
        return any(each.world.uses for each in arena.edges)

    def suffice(known: int) -> bool:
        arena = Arena(card, watch).explore(known=known, is_enough=is_used)
        return bool(arena.cut) or is_used(arena)

    if not others or suffice(0):
        return []
    reads = 0
    for move in Arena(card, replace(watch, credentials={})).moves:
        reads |= move.summary.reads
    asked = [each for each in others if any(reads & card.noted(thing) for thing in each.things)]
    always = [each for each in asked if len(asked) == 1 or not suffice(~each.bit)]
    base = sum(each.bit for each in always)
    rest = [each for each in asked if each not in always]
    if rest and not (always and suffice(base)):
        enough = [each for each in rest if suffice(base | each.bit)]
        lacking = sum(each.bit for each in enough)
        return [*([each] for each in always), enough if enough and not suffice(~lacking) else rest]
    return [[each] for each in always]
