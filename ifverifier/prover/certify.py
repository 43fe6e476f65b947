"""Writes a solved program's certificates into its classes, or into its packages."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from ifverifier.analyses.access import section as access_section
from ifverifier.analyses.access.plugin import Access
from ifverifier.analyses.access.proofs import parts_of
from ifverifier.analyses.access.section import Part
from ifverifier.analyses.exact import section as exact_section
from ifverifier.analyses.exact.facts import claims_of
from ifverifier.analyses.flow import section
from ifverifier.analyses.flow.rules.certify import excess, section_of
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.analyses.flow.section.package import merged
from ifverifier.certificate.envelope import TooLarge, attach, attach_to_package
from ifverifier.certificate.format import Bounds, Section
from ifverifier.containers.cap import Package
from ifverifier.program.hierarchy import Class
from ifverifier.prover.link.body import Body
from ifverifier.prover.ranges.certify import Sections, sections_of
from ifverifier.prover.ranges.marking import Marking
from ifverifier.prover.solve.progress import Progress, counted

Parts = Sequence[Mapping[Class, Part]]
"""For each book, the classes that carry it."""


def annotated(
    flows: Flows,
    books: Iterable[Access],
    marking: Marking | None,
    bounds: Bounds,
    progress: Progress | None = None,
) -> dict[str, bytes]:
    """By name. There are none if any class is refused, which one that passes `bounds` is. Each
    class of a package has the whole CAP file."""
    program = flows.program
    for body, method in flows.methods.items():
        if cause := excess(method, bounds):
            program.refuse_method(body.method, cause)
    ranges = sections_of(None if program.refusals else marking, flows)
    classes, parts = dict[str, bytes](), [parts_of(each) for each in books if not program.refusals]
    units: dict[object, list[Class]] = {}
    for cls in [] if program.refusals else program.inputs:
        units.setdefault(cls.unit, []).append(cls)
        if len(cls.supertypes) > bounds.supertypes:
            program.refuse(cls.name, None, f"it has over {bounds.supertypes - 1} supertypes")
    for unit, own in counted(list(units.items()), progress, "making certificates"):
        try:
            if isinstance(unit, Package):
                data = _package(flows, parts, ranges, unit, own)
            else:
                data = _class(flows, parts, ranges, *own)
            classes |= dict.fromkeys((cls.name for cls in own), data)
        except TooLarge as cause:
            program.refuse(
                unit.name if isinstance(unit, Package) else own[0].name, None, str(cause)
            )
    return {} if program.refusals else classes


def _class(flows: Flows, parts: Parts, ranges: Sections, cls: Class) -> bytes:
    assert cls.file is not None
    sections = {Section.FLOW: section.encoded(cls.file, section_of(flows, cls))}
    if carried := [each[cls] for each in parts if cls in each]:
        sections[Section.ACCESS] = access_section.encoded(carried)
    if ranged := ranges.of([cls]):
        sections[Section.RANGES] = ranged
    if claims := list(_exact_claims(flows, cls)):
        sections[Section.EXACT] = exact_section.encoded(claims)
    return attach(cls.file, sections)


def _exact_claims(flows: Flows, cls: Class) -> Iterator[exact_section.Claim]:
    for position, member in enumerate(cls.methods.values()):
        body = flows.program.providers.get(member)
        if isinstance(body, Body) and (method := flows.methods[body]).known:
            frames = [frame.offset for frame in method.proof.frames]
            yield from claims_of(body, position, method.known, frames)


def _package(
    flows: Flows, parts: Parts, ranges: Sections, package: Package, own: Sequence[Class]
) -> bytes:
    certificates = {cls.name: section_of(flows, cls) for cls in own}
    labelled, certificate = merged(package, certificates, ranges.claimed(package))
    sections = {
        Section.FLOW: section.encoded(package.whole(labelled), certificate),
        Section.PACKAGE: package.outline(labelled).encoded(),
    }
    carried = [
        access_section.merged(package, {cls.name: each[cls] for cls in own})
        for each in parts
        if own[0] in each
    ]
    if carried:
        sections[Section.ACCESS] = access_section.encoded(carried)
    if ranged := ranges.of(own):
        sections[Section.RANGES] = ranged
    return attach_to_package(package, sections)
