"""A certificate's envelope: its format, and one tagged section for each analysis."""

from collections.abc import Mapping
from typing import NamedTuple

from ifverifier.certificate.format import ATTRIBUTE, CERTIFICATE_VERSION, MAX_SECTION, Section
from ifverifier.certificate.numbers import Cursor, number
from ifverifier.containers.classfile import ClassFile, with_attribute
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
    return with_attribute(cls, ATTRIBUTE, sealed(sections))


def opened(cls: ClassFile) -> Envelope | None:
    """Nothing here is checked. Format 1 had no tags, and was all one flow section."""
    bodies = [each.data for each in cls.attributes if each.name == ATTRIBUTE]
    if not bodies:
        return None
    try:
        (body,) = bodies
        if body[0] > CERTIFICATE_VERSION:
            raise InputError(f"{cls.origin}: its certificate has a later format, {body[0]}")
        sections = {Section.FLOW: body[1:]} if body[0] == 1 else _sections(body)
    except (IndexError, ValueError):
        raise malformed(cls) from None
    return Envelope(body[0], sections, len(body) + _WRAPPING)


def has_section(cls: ClassFile, section: Section) -> bool:
    """False if the certificate cannot be read: it is for the checker to say why."""
    try:
        found = opened(cls)
    except InputError:
        return False
    return found is not None and section in found.sections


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
