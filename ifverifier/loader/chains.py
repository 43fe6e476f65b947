"""The chains of applets along which a secret could reach one that may not have it.

Signatures say whose secret gets to whom, and the calls between domains say by which way.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from ifverifier.analyses.flow.families import Family, FamilyKind, domain_name
from ifverifier.analyses.flow.lattice import Level
from ifverifier.loader.card import Card, Use
from ifverifier.program.hierarchy import Member

_Route = list[list[Use]]
"""From domain to domain. Each step has every use that would do for it."""


@dataclass(frozen=True)
class Hop:
    source: str
    target: str
    user: str | None
    """Which of the two calls the other. None if the code that does so is not at hand."""
    through: tuple[str, ...]
    """The services, or fields, that could carry the secret."""

    def __str__(self) -> str:
        services = " or ".join(self.through)
        if self.user == self.source:
            return f"{self.source} passes it to {services}"
        if self.user == self.target:
            return f"{self.target} gets it from {services}"
        return f"{self.source} makes it known to {self.target}"


@dataclass(frozen=True)
class Chain:
    """From a secret's owner to the first applet that may not have it. Names are Java's."""

    hops: tuple[Hop, ...]

    @property
    def applets(self) -> list[str]:
        return [self.hops[0].source, *(hop.target for hop in self.hops)]

    def __str__(self) -> str:
        return " -> ".join(self.applets)


def chains(card: Card) -> list[Chain]:
    certificates = filter(None, map(card.certificate, card.classes))
    implicit = any(each.level > Level.EXPLICIT for each in certificates)
    found = (
        _chain(card, entry, domain, secret, stranger)
        for entry, domain in card.entries()
        for secret, stranger in dict.fromkeys(_offences(card, entry, domain, implicit))
    )
    return sorted(dict.fromkeys(filter(None, found)), key=str)


def _offences(
    card: Card, entry: Member, domain: str, implicit: bool
) -> Iterator[tuple[Family, str]]:
    """Each secret that an entry could give away, and to whom. If the applets were proved apart,
    its callees may do more than its own signature allows for."""
    seen: dict[str, list[Family]] = {}
    for secret, target, explicit in card.flows(entry, domain):
        if target and secret.readers and (explicit or implicit):
            yield from ((secret, name) for name in target.readers if name not in secret.readers)
            if target.kind is FamilyKind.CODE and target.readers != secret.readers[:1]:
                seen.setdefault(target.text[:-1], []).append(secret)
    foreseen = card.runs(entry) | {domain}
    for use in _reached(card, card.uses(entry, domain)):
        for secret in _given(card, use):
            if secret.readers and use.user not in secret.readers:
                yield secret, use.user
        for name in sorted(card.runs(use.method) - foreseen):
            yield from (
                (each, name) for each in seen.get(use.provider, ()) if name not in each.readers
            )


def _given(card: Card, use: Use) -> list[Family]:
    return [flow.source for flow in card.flows(use.method, use.provider) if flow.target is None]


def _reached(card: Card, uses: list[Use]) -> list[Use]:
    reached = list(uses)
    for use in reached:
        reached += [each for each in card.uses(use.method, use.provider) if each not in reached]
    return reached


def _chain(card: Card, entry: Member, domain: str, secret: Family, stranger: str) -> Chain | None:
    """The secret comes up from its owner as results, and goes down to the stranger as calls."""
    owner, start = secret.readers[0], card.uses(entry, domain)
    up: _Route = []
    if owner != domain:
        up = _route(card, start, lambda use: use.provider == owner and secret in _given(card, use))
        up = up or _route(card, start, lambda use: use.provider == owner)
    down: _Route = []
    if stranger != domain:
        down = _route(card, start, lambda use: use.provider == stranger)
        down = down or _route(card, start, lambda use: stranger in card.runs(use.method))
    steps: list[tuple[str, list[Use]]] = [] if up else [(domain, [])]
    while up and down and set(up[0]) & set(down[0]):
        up, down = up[1:], down[1:]

    steps += [(uses[0].user, uses) for uses in reversed(up)]
    steps += [(uses[0].provider, uses) for uses in down]
    hops, at = [], owner
    for to, uses in [*steps, (stranger, [])]:
        if to != at:
            hops.append(_hop(at, to, uses))
        if to not in secret.readers:
            break
        at = to
    return Chain(tuple(hops)) if hops else None


def _hop(source: str, target: str, uses: list[Use]) -> Hop:
    names = tuple(sorted({use.name for use in uses}))
    return Hop(
        domain_name(source), domain_name(target), domain_name(uses[0].user) if uses else None, names
    )


def _route(card: Card, start: list[Use], is_goal: Callable[[Use], bool]) -> _Route:
    """A shortest one, or nothing."""
    routes: list[tuple[_Route, list[Use]]] = [([], start)]
    seen = set(start)
    for route, uses in routes:
        for provider in dict.fromkeys(use.provider for use in uses):
            step = [use for use in uses if use.provider == provider]
            if goals := list(filter(is_goal, step)):
                return _pruned(card, [*route, goals])
            onwards = (each for use in step for each in card.uses(use.method, provider))
            fresh = [each for each in dict.fromkeys(onwards) if each not in seen]
            seen.update(fresh)
            routes.append(([*route, step], fresh))
    return []


def _pruned(card: Card, route: _Route) -> _Route:
    """Without the uses that do not lead to the next step."""
    route = [list(step) for step in route]
    for later, step in pairwise(reversed(route)):
        step[:] = [use for use in step if set(card.uses(use.method, use.provider)) & set(later)]
    return route
