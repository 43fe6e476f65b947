"""Where a key, a cipher or a PIN came from, so that a report can say which one is used."""

from typing import NamedTuple

from ifverifier.policy import FieldKey
from ifverifier.program.hierarchy import Hierarchy
from ifverifier.program.names import SECURITY_PACKAGE
from ifverifier.program.refusal import Unresolved
from ifverifier.program.types import ValueType

PIN = "javacard/framework/PIN"
PRIVATE_KEY = "javacard/security/PrivateKey"
_NEVER_PRIVATE = ("javacard/security/SecretKey", "javacard/security/PublicKey")
_FOLLOWED = (SECURITY_PACKAGE, "javacardx/crypto/", PIN)


class Origin(NamedTuple):
    is_private: bool | None
    """Whether it is the private key of a pair. None if no type on its way says."""
    field: FieldKey | None = None
    element: int | None = None
    """Its index in the field's array, if that is known."""


Origins = frozenset[Origin]


def supertypes(hierarchy: Hierarchy, declared: ValueType) -> list[str]:
    """Of a class, or of an array's elements."""
    try:
        found = hierarchy.find(declared.element).supertypes if declared.is_class else []
    except Unresolved:
        return []  # A field's type need not be among the classes given.
    return [each.name for each in found]


def typed(hierarchy: Hierarchy, declared: ValueType, origins: Origins) -> Origins | None:
    """Adds what a type says. None if objects of that type are not followed."""
    names = supertypes(hierarchy, declared)
    if not any(name.startswith(_FOLLOWED) for name in names):
        return None
    origins = origins or frozenset({Origin(None)})
    if PRIVATE_KEY in names or any(name in names for name in _NEVER_PRIVATE):
        return frozenset(each._replace(is_private=PRIVATE_KEY in names) for each in origins)
    return origins
