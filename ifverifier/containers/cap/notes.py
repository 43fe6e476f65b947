"""What a CAP file's optional parts say of its classes and members: names, types and lines.

A card checks none of it, so linking holds each note to the code that it is about.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from ifverifier.program.symbols import Key


class Local(NamedTuple):
    slot: int
    start: int
    end: int
    name: str


class Note(NamedTuple):
    """On a member."""

    owner: int
    """The offset of its class."""
    name: str | None
    descriptor: str
    access: int
    lines: tuple[tuple[int, int], ...] = ()
    """The offset where each run of code starts, and its line in the source."""
    locals: tuple[Local, ...] = ()


class ClassNote(NamedTuple):
    name: str
    source_file: str | None = None
    abstract_methods: tuple[Key, ...] = ()
    """In order. Nothing says which token each has."""
    constants: tuple[Note, ...] = ()
    """The fields whose values are copied into the code."""


@dataclass
class Notes:
    package: str | None = None
    classes: dict[int, ClassNote] = field(default_factory=dict)
    methods: dict[int, Note] = field(default_factory=dict)
    """By offset."""
    interface_methods: dict[tuple[int, int], Note] = field(default_factory=dict)
    """By the interface's offset, and token."""
    fields: dict[tuple[int, int], Note] = field(default_factory=dict)
    """By the class's offset, and token."""
    statics: dict[int, Note] = field(default_factory=dict)
    """By offset."""
    constants: dict[int, str] = field(default_factory=dict)
    """The descriptor of the member that a constant refers to, by index."""
    abstract: tuple[int, ...] = ()
    """The classes that are declared so."""
