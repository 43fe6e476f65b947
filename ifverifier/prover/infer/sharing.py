"""Chooses the readers of each secret field of a domain that shares, or is shared with.

A field gets the fewest that its uses call for, so that it can take in the most. To find them, the
program is first solved with a family of its own for each such field.
"""

from __future__ import annotations

from collections.abc import Callable

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.families import Family, FamilyKind
from ifverifier.analyses.flow.lattice import Level
from ifverifier.analyses.flow.rules.judge import goes_to_caller
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.analyses.flow.rules.secrets import Readers
from ifverifier.policy import FieldKey
from ifverifier.prover.link.entries import Manner

_Need = tuple[str, bool]
"""A domain that reads a secret, or with True that releases it."""


def _needs(family: Family) -> set[_Need]:
    releasers = () if family.kind is FamilyKind.CODE else family.releasers
    return {(name, False) for name in family.readers} | {(name, True) for name in releasers}


def _fed_by_others(
    flows: list[tuple[Family, Family]],
    fields: dict[str, FieldKey],
    owners: dict[FieldKey, str],
    entered: set[str],
) -> set[FieldKey]:
    """The fields that another domain's secret may reach. Any other stays its owner's to release,
    so that its label is the same whether or not the other applets are proved with it."""
    fed, count = entered & fields.keys(), -1
    while count != len(fed):
        count = len(fed)
        for place, source in flows:
            if place.text in fields:
                is_foreign = source.readers[:1] != [owners[fields[place.text]]]
                if is_foreign or source.text in fed:
                    fed.add(place.text)
    return {fields[text] for text in fed}


def choose_readers(unsolved: Flows, solve: Callable[[Readers], Flows]) -> Readers:
    sharing, rules = (
        unsolved.program.domains.sharing | unsolved.secrets.readers,
        unsolved.program.rules,
    )
    owners = {
        key: name
        for key, name in unsolved.secrets.owners.items()
        if name is not None and name in sharing
    }
    if not owners:
        return {}
    texts = {key: f"{owner};{number};" for number, (key, owner) in enumerate(owners.items())}
    fields: dict[str, FieldKey] = {text: key for key, text in texts.items()}
    solved = solve(texts)
    shared = {
        key: {(to, False) for of, to in rules.shares if of == owner}
        for key, owner in owners.items()
    }
    needs: dict[FieldKey, set[_Need]] = {key: {(owner, False)} for key, owner in owners.items()}

    flows: list[tuple[Family, Family]] = []
    entered: set[str] = set()
    readers = solved.secrets.readers
    for entry in solved.judge.judged():
        domain = solved.program.domains.of(entry.owner)
        for target, value in solved.signatures[entry.provider].rows:
            if entry.manner is Manner.SHARED and nodes.is_secret(target) and domain in readers:
                entered.add(solved.secrets.family(target, domain).text)
            is_returned = entry.manner is Manner.SHARED and goes_to_caller(target)
            is_returned &= target != nodes.FAULT or rules.level is Level.FAULTS
            for node, bits in nodes.entries(value):
                source = solved.secrets.family(node, domain)
                if nodes.is_secret(target) and nodes.is_secret(node):
                    place = solved.secrets.family(target, domain)
                    flows += [(place, source), (source, place)][: 1 + (bits == 7)]
                elif is_returned and source.text in fields:
                    needs[fields[source.text]] |= shared[fields[source.text]]

    for key in owners.keys() - _fed_by_others(flows, fields, owners, entered):
        needs[key].add((owners[key], True))
    changed = True
    while changed:
        changed = False
        for place, source in flows:
            if source.text in fields:
                key = fields[source.text]
                wanted = needs[fields[place.text]] if place.text in fields else _needs(place)
                granted = wanted & (shared[key] | {(owners[key], True)}) - needs[key]
                needs[key] |= granted
                changed |= bool(granted)
    return {
        key: Family.read_by(
            FamilyKind.PLAIN,
            owner,
            (owner, True) in needs[key],
            {name for name, _ in needs[key]} - {owner},
        ).text
        for key, owner in owners.items()
    }
