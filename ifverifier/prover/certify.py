"""Writes a solved program's certificates into its classes."""

from collections.abc import Iterable

from ifverifier.analyses.access import section as access_section
from ifverifier.analyses.access.plugin import Access
from ifverifier.analyses.access.proofs import parts_of
from ifverifier.analyses.flow import section
from ifverifier.analyses.flow.rules.certify import excess, section_of
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.certificate.envelope import TooLarge, attach
from ifverifier.certificate.format import Bounds, Section
from ifverifier.prover.solve.progress import Progress, counted


def annotated(
    flows: Flows, books: Iterable[Access], bounds: Bounds, progress: Progress | None = None
) -> dict[str, bytes]:
    """By name. There are none if any class is refused, which one that passes `bounds` is."""
    program = flows.program
    for body, method in flows.methods.items():
        if cause := excess(method, bounds):
            program.refuse_method(body.method, cause)
    classes, parts = {}, [parts_of(each) for each in books if not program.refusals]
    for cls in counted([] if program.refusals else program.inputs, progress, "making certificates"):
        assert cls.file is not None
        try:
            if len(cls.supertypes) > bounds.supertypes:
                raise TooLarge(f"it has over {bounds.supertypes - 1} supertypes")
            sections = {Section.FLOW: section.encoded(cls.file, section_of(flows, cls))}
            if carried := [each[cls] for each in parts if cls in each]:
                sections[Section.ACCESS] = access_section.encoded(carried)
            classes[cls.name] = attach(cls.file, sections)
        except TooLarge as cause:
            program.refuse(cls.name, None, str(cause))
    return {} if program.refusals else classes
