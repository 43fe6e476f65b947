"""Lays out the drawing of a card: a box for each applet, with its secrets and its services.

Arrows on the left say where secrets may go, and must not. Those on the right are the calls.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ifverifier.analyses.flow.families import FamilyKind, domain_name
from ifverifier.loader.card import Card, Use, implementations
from ifverifier.loader.chains import Chain
from ifverifier.program.access import ACC_STATIC
from ifverifier.program.names import java_name
from ifverifier.text import printable

WIDTH = 440
HEAD = 34
ROW = 22
_LANE = 30
_GAP = 28
_PORT = 12
_CHARACTERS = 48
_MOST_SECRETS = 8


class Row(NamedTuple):
    role: str
    """`secret`, `shared` (a secret that others may read), `service`, `field` or `more`."""
    name: str
    note: str = ""


@dataclass
class Box:
    name: str
    rows: list[Row] = field(default_factory=list)
    top: int = 0
    ports: int = 0
    """How many arrows on the left start or end here."""

    @property
    def height(self) -> int:
        return max(HEAD + ROW * len(self.rows) + 8 * bool(self.rows), _PORT * (self.ports + 2))

    def middle(self, row: int) -> int:
        return self.top + HEAD + ROW * row + ROW // 2 + 4


class Arrow(NamedTuple):
    role: str
    """On the left, `allowed` or `forbidden`. On the right, `call`, or `carrier` in a chain."""
    title: str
    start: int
    end: int
    edge: int
    """Where the boxes' side is, across the page."""
    lane: int
    """And where the arrow runs."""


class Drawing(NamedTuple):
    boxes: list[Box]
    arrows: list[Arrow]
    left: int
    width: int
    height: int


def draw(card: Card, chains: Sequence[Chain]) -> Drawing | None:
    """Nothing, for a lone applet that offers no service."""
    uses = {use: None for entry in card.entries() for use in card.uses(*entry)}
    flows = {
        (domain_name(owner), domain_name(reader)): "allowed" for owner, reader in card.shares
    } | {(chain.applets[0], chain.applets[-1]): "forbidden" for chain in chains}
    domains = (card.domain(cls) for cls in card.classes)
    names = [name for chain in chains for name in chain.applets]
    names += [name for pair in flows for name in pair]
    names += sorted(domain_name(domain) for domain in domains if domain is not None)
    boxes = {name: Box(name) for name in names}
    if len(boxes) < 2 and not card.services():
        return None
    for name, row in dict.fromkeys((*_secrets(card), *_services(card, list(uses)))):
        if name in boxes:
            boxes[name].rows.append(row)

    starts = [_port(boxes[owner]) for owner, _ in reversed(flows)][::-1]  # So that they nest.
    ends = [_port(boxes[reader]) for _, reader in flows]
    top = 1
    for box in boxes.values():
        box.top, top = top, top + box.height + _GAP
    arrows = []
    for lane, ((owner, reader), role) in enumerate(flows.items()):
        verb = "may reach" if role == "allowed" else "could reach, but must not,"
        start, end = boxes[owner].top + starts[lane], boxes[reader].top + ends[lane]
        title = f"Secrets of {owner} {verb} {reader}"
        arrows.append(Arrow(role, title, start, end, 0, -_LANE * (lane + 1)))
    calls = _calls(boxes, list(uses), chains)
    left, right = _LANE * len(flows) + _PORT, _LANE * len(calls) + _PORT
    return Drawing([*boxes.values()], arrows + calls, -left, left + WIDTH + right, top - _GAP + 1)


def fitted(name: str, applet: str = "") -> str:
    """Without the applet's package, and cut at the front if it is still too long."""
    text = printable(name.removeprefix(f"{applet}.") if applet else name)
    return text if len(text) <= _CHARACTERS else f"\N{HORIZONTAL ELLIPSIS}{text[1 - _CHARACTERS :]}"


def _port(box: Box) -> int:
    box.ports += 1
    return _PORT * box.ports + 5


def _secrets(card: Card) -> Iterator[tuple[str, Row]]:
    owned: dict[str, list[Row]] = {}
    for name, family in card.secrets():
        if family.readers:
            owner, *others = map(domain_name, family.readers)
            notes = [f"also read by {', '.join(others)}"] * bool(others)
            notes += ["kept by each instance"] * (family.kind is FamilyKind.OWN)
            row = Row("shared" if others else "secret", name, "; ".join(notes))
            owned.setdefault(owner, []).append(row)
    for owner, rows in owned.items():
        rows.sort(key=lambda row: row.role != "shared")
        if len(rows) > _MOST_SECRETS + 1:
            rows[_MOST_SECRETS:] = [Row("more", f"and {len(rows) - _MOST_SECRETS} more secrets")]
        yield from ((owner, row) for row in rows)


def _services(card: Card, uses: list[Use]) -> Iterator[tuple[str, Row]]:
    for service in card.services():
        for provider in map(card.domain, implementations(service) or [service]):
            for method in service.methods.values():
                if provider is not None and not method.access & ACC_STATIC:
                    name = f"{java_name(service.name)}.{method.name}"
                    yield domain_name(provider), Row("service", name)
    for use in uses:
        yield domain_name(use.provider), _row(use)


def _row(use: Use) -> Row:
    return Row("service" if use.method else "field", use.name)


def _calls(boxes: dict[str, Box], uses: list[Use], chains: Sequence[Chain]) -> list[Arrow]:
    """The shortest run nearest to the boxes, so that few cross."""
    hops = [hop for chain in chains for hop in chain.hops]
    carriers = {(hop.user, name) for hop in hops for name in hop.through}
    arrows = set()
    for use in uses:
        user, provider = boxes[domain_name(use.user)], boxes[domain_name(use.provider)]
        role = "carrier" if (user.name, use.name) in carriers else "call"
        start, end = user.top + HEAD // 2, provider.middle(provider.rows.index(_row(use)))
        start += 6 if end > start else -6
        arrows.add(Arrow(role, f"{user.name} uses {use.name}", start, end, WIDTH, 0))
    ordered = sorted(arrows, key=lambda arrow: (abs(arrow.end - arrow.start), arrow))
    return [arrow._replace(lane=WIDTH + _LANE * at) for at, arrow in enumerate(ordered, 1)]
