"""How often each release can be used, and how much one use can tell."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

from ifverifier.policy import FieldKey
from ifverifier.program.hierarchy import Member
from ifverifier.program.names import java_name
from ifverifier.prover.channels.arena import Arena, Edge
from ifverifier.prover.channels.card import Card, Move, names_of
from ifverifier.prover.channels.needs import Credential, needed
from ifverifier.prover.channels.paths.calls import BY_PADDING
from ifverifier.prover.channels.paths.credentials import is_mac_check, is_of_pin
from ifverifier.prover.channels.paths.heap import NOTHING, Part, as_numbers, as_things, cells_in
from ifverifier.prover.channels.paths.state import MANY, Mark, Release, Site, Watch
from ifverifier.prover.channels.paths.summary import Event, Summary
from ifverifier.prover.channels.results import Bounds, Channel
from ifverifier.prover.channels.slicing import Slicer, settle
from ifverifier.prover.explain.wording import place_of
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.program import Program

_CIPHER = "javacardx/crypto/Cipher"
_DECRYPT = 1
_UNPADDED = {
    1,
    5,
    12,
    13,
    14,
    16,
    17,
    18,
    19,
    20,
    21,
    28,
    29,
    -16,
    -13,
    -12,
    BY_PADDING,
    BY_PADDING + 1,
}
"""The algorithms, and the paddings, that take any text of the right length."""
_UNPADDED |= {2, 6, 22, 25, BY_PADDING + 2}  # Method 1 of ISO 9797 is not taken off.
_FOLDED = {
    "Cipher": "cipher output",
    "AEADCipher": "cipher output",
    "SecureChannel": "cipher output",
    "KeyAgreement": "key agreement",
    "RandomData": "random output",
    "KeyPair": "public key",
}
"""By the class. What these give away rests on the strength of an algorithm."""


@dataclass(eq=False)
class Subject:
    """A release, and where it is made."""

    release: Release
    named: Member | FieldKey
    sites: dict[Site, None] = field(default_factory=dict)
    is_declared: bool = False
    is_padding: bool = False
    called: str | None = None
    """The name of a method that has no contract."""

    @property
    def name(self) -> str:
        named = self.named
        if isinstance(named, Member):
            return self.called or str(named)
        return f"{java_name(named[0])}.{named[1]}"

    @property
    def folded(self) -> str | None:
        method = self.named
        if not isinstance(method, Member) or not method.release or self.is_padding:
            return None
        if is_mac_check(method):
            return "MAC check"
        if method.name.startswith("sign"):
            return "signature"
        if "what a match owes" in method.release or method.name.startswith("match"):
            return None
        by_class = _FOLDED.get(method.owner.name.rpartition("/")[2])
        return by_class or ("public key" if "public key" in method.release else "other release")


def declared(program: Program) -> dict[Release, Subject]:
    """What the policy releases, whether or not a command reaches it."""
    found: dict[Release, Subject] = {}

    def add(named: Member | FieldKey, *sites: Site) -> None:
        subject = found.setdefault(named, Subject(named, named, is_declared=True))
        subject.sites.update(dict.fromkeys(sites))

    for body in program.bodies:
        if body.released:
            add(body.method)
        for offset in body.released_reads:
            if key := body.fields[offset].key:
                add(key, (body, offset))
        for offset, call in body.calls.items():
            for each in call.link.implementations if call.link else ():
                provider = each.provider
                is_released = each.released or (isinstance(provider, Body) and provider.released)
                member = provider.member
                if is_released and member and not (is_of_pin(member) or member.is_outside):
                    add(member, (body, offset))
    return found


def subjects_of(card: Card) -> list[Subject]:
    found = declared(card.program)
    for summary, event in dict.fromkeys(each for move in card.moves for each in move.events):
        method, site = event.method, (summary.body, event.offset)
        if _may_fail_to_unpad(card, summary, event):
            found.setdefault(site, Subject(site, method, {site: None}, is_padding=True))
        elif (method.release or event.is_declared) and not is_of_pin(method):
            subject = found.setdefault(method, Subject(method, method))
            subject.sites[site] = None
            subject.is_declared |= event.is_declared
            link = summary.body.calls[event.offset].link
            subject.called = link.name if link and method.is_outside else None
    return list(found.values())


def _may_fail_to_unpad(card: Card, summary: Summary, event: Event) -> bool:
    if (event.method.owner.name, event.method.name) != (_CIPHER, "doFinal"):
        return False
    for cipher in as_things(event.arguments[0]) - NOTHING:
        algorithms = as_numbers(card.stored(cipher, Part.SETTING))
        starts = [
            each
            for each in summary.events
            if each.method.name == "init" and each.offset < event.offset
            if cipher in as_things(each.arguments[0])
        ]
        latest = max((each.offset for each in starts), default=None)
        modes = [each.arguments[2] for each in starts if each.offset == latest]
        may_decrypt = any(
            as_numbers(e).has(_DECRYPT) for e in modes or [card.stored(cipher, Part.MODE)]
        )
        if may_decrypt and not (algorithms.size < 256 and _UNPADDED.issuperset(algorithms.each())):
            return True
    return False


def outline(card: Card, subject: Subject) -> Channel:
    """All that takes no search."""
    channel = Channel("release", "unknown", release=subject.name, folded=subject.folded)
    channel.sort = (
        "padding" if subject.is_padding else "declared" if subject.is_declared else "built-in"
    )
    channel.commands = names_of(_users(card, subject))
    channel.places = [place_of(*each) for each in subject.sites]
    channel.reason = "it was not counted"
    return channel


def _users(card: Card, subject: Subject) -> list[Move]:
    bit = card.noted(subject.release)
    return [
        each
        for each in card.moves
        if each.summary.reads & bit or each.request.body.method is subject.release
    ]


def uses_in(edge: Edge) -> int:
    return edge.world.uses


def bits_per_command(arena: Arena) -> float | None:
    answers = [each.world.answers for each in arena.edges if each.world.uses]
    return math.log2(max(answers, default=1)) if all(answers) and not arena.cut else None


def _is_vague(edge: Edge) -> bool:
    return bool(edge.world.uses and edge.world.marks & Mark.CHANGED)


def _repeating(arena: Arena) -> list[Edge]:
    """Best is a cycle that does not rest on a count which is not known."""
    endless = [each for each in arena.edges if each.world.uses == MANY]
    exact = arena.cycle(uses_in, among=lambda each: not _is_vague(each))
    return exact or endless[:1] or arena.cycle(uses_in)


def analyse(
    slicer: Slicer, credentials: list[Credential], subject: Subject, *, is_gated: bool = False
) -> tuple[Channel, Arena]:
    card, channel = slicer.card, outline(slicer.card, subject)
    bit, has_labels = card.noted(subject.release), card.has_labels
    secrets = card.secrets | card.noted(Part.SECRET)
    is_code = isinstance(card.program.providers.get(subject.named), Body)  # type: ignore[arg-type]
    watch = Watch(
        release=subject.release, secrets=secrets if has_labels and is_code else None, hidden=secrets
    )
    arenas = []

    def explore(tracked: tuple[int, ...]) -> Arena:
        followed = replace(watch, tracked=tracked, carriers=sum(1 << each for each in tracked))
        arenas.append(Arena(card, followed).explore(is_enough=_repeating if tracked else _never))
        return arenas[-1]

    arena, cycle, reason = settle(
        slicer,
        explore,
        _repeating,
        reads=bit | _secrets_read(card, subject),
        barred=card.secrets,
        refines=is_gated or subject.is_declared,
    )
    # A cell that is tracked has one value, so a secret one would seem to give only one answer.
    exact = [each for each in arenas if has_labels or not each.watch.tracked]
    bits = min((e for e in map(bits_per_command, exact) if e is not None), default=None)
    if any(map(_is_vague, cycle)):
        reason = reason or "it changes a field that guards it, whose value is not known"
    channel.reason, channel.at_most = reason, Bounds(bits)
    if cycle and not reason:
        channel.verdict, channel.cycle = "unbounded", [each.name for each in cycle]
        channel.reveals = _revealed(slicer, subject)
    elif not reason:
        uses = arena.longest(uses_in) or 0
        channel.verdict, channel.capacity = "bounded" if uses else "closed", 0.0
        channel.at_most = Bounds(bits, uses, _total(arena, bits, is_exact=arena in exact))
    if channel.verdict != "closed":
        channel.needs = [[e.name for e in each] for each in needed(slicer, credentials, watch, bit)]
    channel.undecided(card.doubt or _while_installing(card, bit))
    return channel, arena


def _never(arena: Arena) -> bool:
    return False


def _while_installing(card: Card, bit: int) -> str | None:
    if any(each.reads & bit for each in card.installing):
        return "it is also used while the applet is installed"
    return None


def _total(arena: Arena, bits: float | None, *, is_exact: bool) -> float | None:
    """Thousandths of a bit are counted, rounded up."""
    if bits is None:
        return None
    if not is_exact or bits_per_command(arena) is None:
        return bits * (arena.longest(lambda each: bool(each.world.uses)) or 0)
    total = arena.longest(lambda each: math.ceil(1000 * math.log2(each.world.answers or 1)))
    return (total or 0) / 1000


def _secrets_read(card: Card, subject: Subject) -> int:
    cells = 0
    for summary in (each for move in card.moves for each in move.summaries):
        cells |= summary.reads if summary.body.method is subject.named else 0
    return cells & card.secrets


def _revealed(slicer: Slicer, subject: Subject) -> list[str]:
    card = slicer.card
    if not isinstance(subject.named, Member):
        return [subject.name]
    labelled = {key for key, label in card.program.rules.labels.items() if label}
    cells = (
        e for e in cells_in(_secrets_read(card, subject)) if card.heap.cells[e].member in labelled
    )
    return list(dict.fromkeys(map(slicer.names.of_cell, cells)))
