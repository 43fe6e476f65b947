"""A certificate's envelope: its format, and one tagged section for each analysis."""

from collections.abc import Mapping
from typing import NamedTuple

from ifverifier.certificate.format import ATTRIBUTE, CERTIFICATE_VERSION, MAX_SECTION, Section
from ifverifier.certificate.numbers import Cursor, number
from ifverifier.containers.cap import CapClass, Package
from ifverifier.containers.cap.carriers import WRAPPING, DoesNotFit
from ifverifier.containers.cap.cursor import Malformed
from ifverifier.containers.cap.outline import Outline
from ifverifier.containers.cap.output import certified
from ifverifier.containers.classfile import ClassFile, JvmClass, with_attribute
from ifverifier.errors import InputError

_WRAPPING = 6 + 3 + len(ATTRIBUTE)
"""The attribute's header, and its name in the constant pool."""


class TooLarge(Exception):
    """The certificate passes a limit of the format. The message says which."""


class Envelope(NamedTuple):
    version: int
    sections: dict[Section, bytes]
    size: int
    """The bytes that it adds to its class."""


def sealed(sections: Mapping[Section, bytes]) -> bytes:
    if any(len(data) > MAX_SECTION for data in sections.values()):
        raise TooLarge(f"its proofs take more than {MAX_SECTION} bytes")
    parts = (bytes((tag,)) + number(len(data)) + data for tag, data in sorted(sections.items()))
    return bytes((CERTIFICATE_VERSION,)) + b"".join(parts)


def attach(cls: ClassFile, sections: Mapping[Section, bytes]) -> bytes:
    """The class, with these as its only certificate."""
    assert isinstance(cls, JvmClass)
    return with_attribute(cls, ATTRIBUTE, sealed(sections))


def attach_to_package(package: Package, sections: Mapping[Section, bytes]) -> bytes:
    """The CAP file, with these as its only certificate."""
    try:
        return certified(package, sealed(sections))
    except DoesNotFit as cause:
        raise TooLarge(str(cause)) from None


def certificates(cls: ClassFile) -> list[bytes]:
    """Those of the class, or of its package. Any number but one is a fault."""
    if isinstance(cls, CapClass):
        return [] if cls.package.certificate is None else [cls.package.certificate]
    assert isinstance(cls, JvmClass)
    return [each.data for each in cls.attributes if each.name == ATTRIBUTE]


def opened(cls: ClassFile) -> Envelope | None:
    """Nothing here is checked. Format 1 had no tags, and was all one flow section."""
    bodies = certificates(cls)
    if not bodies:
        return None
    try:
        (body,) = bodies
        if body[0] > CERTIFICATE_VERSION:
            raise InputError(f"{cls.origin}: its certificate has a later format, {body[0]}")
        is_old = body[0] == 1 and isinstance(cls, JvmClass)
        sections = {Section.FLOW: body[1:]} if is_old else _sections(body)
    except (IndexError, ValueError):
        raise malformed(cls) from None
    wrapping = WRAPPING if isinstance(cls, CapClass) else _WRAPPING
    return Envelope(body[0], sections, len(body) + wrapping)


def outline_in(certificate: bytes) -> Outline | None:
    """None if it cannot be read: it is for the checker to say why."""
    try:
        return Outline.decoded(_sections(certificate)[Section.PACKAGE])
    except (LookupError, ValueError, Malformed):
        return None


def has_section(cls: ClassFile, section: Section) -> bool:
    """False if the certificate cannot be read: it is for the checker to say why."""
    try:
        found = opened(cls)
    except InputError:
        return False
    return found is not None and section in found.sections


def section_size(cls: ClassFile, section: Section) -> int:
    """With its tag and its length; 0 if there is none."""
    found = opened(cls)
    data = found.sections.get(section) if found else None
    return 0 if data is None else 1 + len(number(len(data))) + len(data)


def malformed(cls: ClassFile) -> InputError:
    return InputError(f"{cls.origin}: its certificate is malformed")


def _sections(body: bytes) -> dict[Section, bytes]:
    cursor, sections = Cursor(body, 1), {}
    while cursor.at < len(body):
        tag = Section(cursor.byte())
        sections[tag] = cursor.take(cursor.number())
    if Section.FLOW not in sections or body[0] != CERTIFICATE_VERSION:
        raise ValueError("no flow section")
    return sections
