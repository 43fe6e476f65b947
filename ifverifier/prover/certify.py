"""Writes a solved program's certificates into its classes."""

from ifverifier.analyses.flow import section
from ifverifier.analyses.flow.rules.certify import excess, section_of
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.certificate.envelope import TooLarge, attach
from ifverifier.certificate.format import Bounds, Section


def annotated(flows: Flows, bounds: Bounds) -> dict[str, bytes]:
    """By name. There are none if any class is refused, which one that passes `bounds` is."""
    program = flows.program
    for body, method in flows.methods.items():
        if cause := excess(method, bounds):
            program.refuse_method(body.method, cause)
    classes = {}
    for cls in program.inputs if not program.refusals else ():
        assert cls.file is not None
        try:
            if len(cls.supertypes) > bounds.supertypes:
                raise TooLarge(f"it has over {bounds.supertypes - 1} supertypes")
            sections = {Section.FLOW: section.encoded(cls.file, section_of(flows, cls))}
            classes[cls.name] = attach(cls.file, sections)
        except TooLarge as cause:
            program.refuse(cls.name, None, str(cause))
    return {} if program.refusals else classes
