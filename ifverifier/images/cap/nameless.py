"""Rule [build]: refuses a package whose missing names would let it slip under a floor.

A rule about what is not at hand is left out of a card's floor. But a package with no names may hold
that very class or member, and would then be accepted with its secrets unlabelled.
"""

import re
from collections.abc import Iterator, Sequence

from ifverifier.certificate.book import Book
from ifverifier.certificate.format import Role
from ifverifier.certificate.symbols import Naming
from ifverifier.containers.cap import Package, aids
from ifverifier.containers.classfile import decode_name
from ifverifier.errors import InputError
from ifverifier.images.images import compiled_rules
from ifverifier.platform import platform
from ifverifier.policy.rules import dotted

_PERMITTING = (Role.RELEASE, Role.RELEASED_READ)
_TOKEN_FIELD = re.compile(r"(field|static)\d+")
_TOKEN_METHOD = re.compile(r"(virtual|method|.+_)\d+")
_TOKEN_CLASS = re.compile(r".*/Class\d+")


def require_names(by_names: bytes, packages: Sequence[Package]) -> None:
    """`by_names` is the floor for class files."""
    naming = Naming(packages)
    stripped = [each for each in packages if not each.source.structure.has_debug]
    for name, member in _restricted(by_names):
        for package in () if platform().is_platform(name) else stripped:
            if _may_hide(package, name, member, naming):
                what = dotted(f"{name}.{member}").rstrip(".")
                lack, remedy = "has no names", "its class files too, or a CAP file with Debug"
                if package.source.names:
                    lack, remedy = "lacks some names", "a CAP file with Debug"
                raise InputError(
                    f"{package.origin}: it {lack}, so it may hold {what}, which the policy names;"
                    f" give {remedy}"
                )


def _restricted(by_names: bytes) -> Iterator[tuple[str, str]]:
    """Each class or package that a rule restricts, and the member if it names one."""
    for role, _, parts in compiled_rules(by_names):
        if role == Role.BOOK:
            entries = Book.decoded(parts[1]).entries
            named = [pair for e in entries for pair in ((e.cls, e.member), e.within[:2])]
        else:
            owner, member, _, caller, method = map(decode_name, parts[:5])
            named = [(member, "")] if role == Role.STRICT else [(owner, member), (caller, method)]
        yield from (pair for pair in named if pair[0] and role not in _PERMITTING)


def _may_hide(package: Package, name: str, member: str, naming: Naming) -> bool:
    if name in naming.classes:
        finders = (naming.fields, naming.methods, naming.bodies)
        if not member or any(find(name, member) for find in finders):
            return False
        # Class files name only the members that the code identifies. Without its name, a static
        # member has no known class either.
        return not package.classes.keys().isdisjoint(naming.supertypes(name)) and any(
            any(_TOKEN_FIELD.fullmatch(each.name) for each in cls.fields)
            or any(_TOKEN_METHOD.fullmatch(each.name) for each in cls.methods)
            for cls in package.classes.values()
        )
    text = dotted(name).rstrip(".") + "."
    if text.startswith(tuple(f"{dotted(each)}." for each in naming.classes)):
        return False  # Another reading of a name that is at hand.
    at_hand, is_only_an_aid = naming.packages.values(), bool(aids.aid_of(package.name))
    if name.endswith("/"):
        is_absent = all(name != f"{each.name}/" for each in at_hand)
        return is_only_an_aid and is_absent and not aids.aid_of(name[:-1])
    homes = [each for each in at_hand if _is_in(text, each)]
    is_home = package in homes or (is_only_an_aid and not homes)
    return is_home and any(map(_TOKEN_CLASS.fullmatch, package.classes))


def _is_in(text: str, package: Package) -> bool:
    """`a.b.C.` is in `a.b`, and not in `a`. Only a nested class has a class before its name."""
    prefix = f"{dotted(package.name)}."
    rest = text.removeprefix(prefix)
    return text.startswith(prefix) and (rest.count(".") < 2 or not rest[0].islower())
