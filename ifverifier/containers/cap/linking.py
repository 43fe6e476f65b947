"""Links packages to each other and to the API, and gives their classes."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from ifverifier.errors import InputError
from ifverifier.program.names import java_name

from . import aids, gaps
from .api import api_packages
from .classes import package_of
from .cursor import Malformed
from .exports import Exports
from .heights import infer_results
from .members import Offer
from .model import Package
from .structure import Import
from .unit import Source, Unit


@contextmanager
def naming(origin: str) -> Iterator[None]:
    """Turns what is wrong with a file into the one line that says so."""
    try:
        yield
    except Malformed as cause:
        raise InputError(f"{origin}: {cause}") from None


def link(sources: Sequence[Source], export_files: Iterable[Exports] = ()) -> list[Package]:
    """Each package after those that it imports. An import that is not at hand gets the names of
    its tokens."""
    linker = _Linker(sources, export_files)
    units = list(linker.units.values())
    for step in (gaps.name_abstract_methods, infer_results, gaps.settle_fields):
        for unit in units:
            with naming(unit.source.origin):
                step(unit)
    shapes = [each for unit in units for each in unit.shapes.values()]
    shapes += (each for offer in linker.offers.values() for each in offer.classes.values())
    gaps.keep_names_apart(each for shape in shapes for each in shape.virtual_methods.values())
    for unit in units:
        gaps.keep_constructors_apart(unit)
    known = {aid: each.name for aid, each in linker.described.items()}
    known |= {aid: offer.name for aid, offer in linker.offers.items()}
    packages, by_name = [], {each.name: each for each in shapes}
    for unit in units:
        with naming(unit.source.origin):
            gaps.check_fields(unit)
            gaps.check_interfaces(unit, by_name)
            packages.append(package_of(unit, known))
    for package, unit in zip(packages, units, strict=True):
        foreign = (o for o in unit.imports if o.aid not in (*linker.units, *api_packages()))
        package.linked = packages
        package.vendors = [linker.described.get(each.aid) or each.exports() for each in foreign]
    return packages


class _Linker:
    def __init__(self, sources: Sequence[Source], export_files: Iterable[Exports]) -> None:
        self.described = {each.aid: each for each in export_files} | dict(api_packages())
        self.offers: dict[bytes, Offer] = {}
        self.units: dict[bytes, Unit] = {}
        self._sources: dict[bytes, Source] = {}
        for source in sources:
            aid = source.structure.aid
            if aid in api_packages():
                name = java_name(api_packages()[aid].name)
                raise InputError(f"{source.origin}: it has the AID of {name}, which is the card's")
            if (first := self._sources.setdefault(aid, source)) is not source:
                cause = f"package {aids.spelt(aid)} is defined twice, also in {first.origin}"
                raise InputError(f"{source.origin}: {cause}")
        for source in sources:
            self._link(source, ())

    def _link(self, source: Source, above: tuple[bytes, ...]) -> Offer:
        aid = source.structure.aid
        if aid not in self.units:
            with naming(source.origin):
                if aid in above:
                    raise Malformed("it imports a package that imports it")
                if not source.structure.classes:
                    raise Malformed("it has no classes")
                imports = [self._offer(each, (*above, aid)) for each in source.structure.imports]
                self.units[aid] = unit = Unit(source, imports)
                gaps.settle_methods(unit)
                self._add(unit.offer)
        return self.offers[aid]

    def _offer(self, wanted: Import, above: tuple[bytes, ...]) -> Offer:
        aid, major = wanted
        if aid in self._sources:
            self._link(self._sources[aid], above)
        elif aid not in self.offers:
            absent = Offer(aids.name_of(aid), aid, major, {}, is_open=True)
            self._add(Offer.of(self.described[aid]) if aid in self.described else absent)
        offer = self.offers[aid]
        if offer.major != major:
            name = java_name(offer.name)
            raise Malformed(f"it imports version {major} of {name}, and not version {offer.major}")
        return offer

    def _add(self, offer: Offer) -> None:
        for other in self.offers.values():
            if other.name == offer.name:
                both = f"{aids.spelt(other.aid)} and {aids.spelt(offer.aid)}"
                raise Malformed(f"packages {both} have one name, {java_name(offer.name)}")
        self.offers[offer.aid] = offer
