"""The builds of the firmware, by the analyses that each has."""

from collections.abc import Iterable
from typing import NamedTuple

from ifverifier.certificate.format import FIRST_OPTIONAL_SECTION, Section
from ifverifier.images.records import FLOOR_SECTIONS_SHIFT


class Variant(NamedTuple):
    defines: tuple[str, ...]
    """The macros of ifverifier.h that it is compiled with."""
    sections: tuple[Section, ...]
    """The optional sections that it can check."""


VARIANTS = (
    Variant(("IFV_FLOWS_ONLY",), ()),
    Variant(("IFV_NO_RANGES",), (Section.ACCESS, Section.EXACT)),
    Variant((), (Section.ACCESS, Section.RANGES, Section.EXACT)),
)
"""The smallest first. The last has every analysis."""
OPTIONAL_SECTIONS = VARIANTS[-1].sections


def smallest(floor: bytes, sections: Iterable[Section]) -> Variant:
    """The first that checks all that a compiled policy demands, and that certificates have."""
    demanded = (floor[0] >> FLOOR_SECTIONS_SHIFT if floor else 0) << FIRST_OPTIONAL_SECTION
    present = set(sections)
    needed = {each for each in OPTIONAL_SECTIONS if each in present or demanded >> each & 1}
    return next(each for each in VARIANTS if needed.issubset(each.sections))
