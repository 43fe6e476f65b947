from ifverifier.analyses.flow import section
from ifverifier.certificate.envelope import attach
from ifverifier.certificate.format import Section


def annotate(cls, claims):
    """The class with a certificate whose only section makes these claims about flows."""
    return attach(cls, {Section.FLOW: section.encoded(cls, claims)})
