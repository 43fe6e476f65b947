"""The check of the whole card: adds to the checker's verdict what no single class shows."""

from collections.abc import Iterable, Iterator, Mapping

from ifverifier.analyses.flow.families import domain_name
from ifverifier.containers.cap import packages_of
from ifverifier.containers.classfile import ClassFile, java_name
from ifverifier.loader.card import Card
from ifverifier.loader.chains import chains
from ifverifier.loader.verdicts import MissingService, Rejection, Service, Verdict

_OVER_SHARING = ("NOT_SHARED", "LEAK", "BAD_ASSUMPTION", "BAD_LABEL")


def missing_services(card: Card) -> list[MissingService]:
    return [
        MissingService(java_name(service), tuple(map(java_name, users)))
        for service, users in card.missing_services()
    ]


def _rejected(card: Card, rejections: Iterable[Rejection]) -> set[str | None]:
    """A package of a card is rejected whole, under its own name or that of one of its classes."""
    names = {each.class_name for each in rejections}
    for package in packages_of(card.files.values()):
        own = set(map(java_name, package.classes))
        names |= own if names & {java_name(package.name), *own} else set()
    return names


def _services(card: Card, verdict: Verdict) -> Iterator[Service]:
    """A class that extends a rejected one is rejected too, so each speaks for itself."""
    rejected = _rejected(card, verdict.rejections)
    for service in sorted(card.services(), key=lambda cls: cls.name):
        names = list(map(java_name, card.providers(service)))
        yield Service(
            java_name(service.name),
            tuple(name for name in names if name not in rejected),
            tuple(name for name in names if name in rejected),
        )


def survey(classes: Mapping[str, ClassFile], verdict: Verdict) -> None:
    """`classes` are all that the card would hold, the rejected ones too."""
    card = Card(classes)
    verdict.services = list(_services(card, verdict))
    verdict.missing_services = missing_services(card)
    rejected = _rejected(card, (r for r in verdict.rejections if r.status in _OVER_SHARING))
    domains = (card.domain(cls) for cls in card.classes if java_name(cls.name) in rejected)
    if applets := {domain_name(domain) for domain in domains if domain is not None}:
        verdict.chains = [chain for chain in chains(card) if applets.intersection(chain.applets)]
