"""The floor that a checker enforces, read back from the compiled policy that it was given."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from ifverifier.analyses.flow.families import domain_name
from ifverifier.analyses.flow.lattice import Level
from ifverifier.certificate.book import Book
from ifverifier.certificate.format import MIXED, Role
from ifverifier.containers.classfile import decode_name
from ifverifier.errors import InputError
from ifverifier.images.images import NO_FLOOR, compiled_rules, policy_image
from ifverifier.policy import MethodName
from ifverifier.policy.access.describe import restricted
from ifverifier.policy.rules import dotted
from ifverifier.policy.slices import spelt

_LEVEL = 3
_DEFAULT = 4


@dataclass
class Floor:
    """What every class must have been proved under, at the least. Names are Java's, with dots."""

    origin: Literal["policy", "default", "none"] = "none"
    """`default` takes each class's own entries and labels. `none` is an old store with no floor."""
    flows: str | None = None
    secrets: list[str] = field(default_factory=list)
    public: list[str] = field(default_factory=list)
    entries: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    sinks: list[str] = field(default_factory=list)
    ports: list[str] = field(default_factory=list)
    """The methods with a parameter or a result that a RIFL file names."""
    releases: list[str] = field(default_factory=list)
    readers: list[str] = field(default_factory=list)
    strict: list[str] = field(default_factory=list)
    outside: list[str] = field(default_factory=list)
    access: list[str] = field(default_factory=list)
    """Each operation or flag that an access rule restricts."""


def read_floor(image: bytes) -> Floor:
    """The inverse of `policy_image`."""
    if image == NO_FLOOR:
        return Floor()
    image = image or policy_image(None)
    try:
        level = Level(image[0] & _LEVEL).name.lower()
        floor = Floor("default" if image[0] & _DEFAULT else "policy", level)
        books: list[Book] = []
        for role, ports, names in dict.fromkeys(_rules(image, books)):
            _add(floor, role, ports, names)
        floor.access = list(dict.fromkeys(each for book in books for each in restricted(book)))
    except (ValueError, IndexError, struct.error) as error:
        raise InputError("the store's compiled policy is damaged") from error
    return floor


def level_of(image: bytes) -> Level:
    return Level((image or policy_image(None))[0] & _LEVEL)


def methods_with(image: bytes, role: Role) -> list[MethodName]:
    """The methods that a compiled policy gives just this role, by their internal names."""
    return [
        MethodName(*map(decode_name, parts[:3]))
        for each, _, parts in compiled_rules(image)
        if each == role and parts[0] and not parts[3]
    ]


def _rules(image: bytes, books: list[Book]) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    """A name such as `a.B` is compiled both as `a/B` and as `a$B`. Here they are one again."""
    for role, ports, parts in compiled_rules(image):
        if role == Role.BOOK:
            books.append(Book.decoded(parts[1]))
            continue
        if role & Role.SECRET:
            parts[5] = spelt(tuple(struct.iter_unpack(">2H", parts[5]))).encode()
        names = list(map(decode_name, parts))
        names[0], names[3] = dotted(names[0]), dotted(names[3])
        yield role, ports, tuple(names)


def _at(ordinal: int) -> str:
    if ordinal & MIXED:
        return f" at use {ordinal - MIXED} of that name, whatever its class"
    return f" at {ordinal}" if ordinal else ""


def _add(floor: Floor, role: int, ports: int, names: tuple[str, ...]) -> None:
    owner, member = names[:2]
    if role == Role.SHARES and not owner:
        floor.readers.append(f"{domain_name(member)} shares with {domain_name(names[2])}")
    elif role == Role.STRICT:
        floor.strict.append(domain_name(member))
    elif not (role or ports or owner):
        floor.outside.append(domain_name(member))
    elif not (owner and member):
        return  # It repeats an entry, for lambdas or to say that its owner is a class.
    elif role & (Role.SECRET | Role.LENGTH):
        fields = floor.secrets if role & Role.SECRET else floor.public
        length = " with its length" if role == Role.SECRET | Role.LENGTH else ""
        fields.append(f"{owner}.{member}{length}" + f" but for cells {names[5]}" * bool(names[5]))
    elif names[3]:
        rules = floor.sources if role == Role.SOURCE else floor.releases
        name = "read " * (role == Role.RELEASED_READ) + str(MethodName(*names[:3]))
        if ports != MIXED:  # That one only stands behind another, which has the number.
            rules.append(f"{name} in {MethodName(*names[3:])}{_at(ports)}")
    elif role == Role.RELEASE:
        floor.releases.append(str(MethodName(*names[:3])))
    else:
        lists = {Role.ENTRY: floor.entries, Role.SOURCE: floor.sources, Role.SINK: floor.sinks}
        methods = next((each for bit, each in lists.items() if role & bit), floor.ports)
        if (name := str(MethodName(*names[:3]))) not in methods:
            methods.append(name)
