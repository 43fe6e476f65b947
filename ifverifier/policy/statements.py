"""A policy as it was written, before its names meet any class."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ifverifier.analyses.flow.lattice import Level

MAX_NAME_PARTS = 64
MAX_TEXT = 1000
"""Characters in one name or reason."""


class Name(NamedTuple):
    """A dotted name, and where it stands."""

    parts: tuple[str, ...]
    types: tuple[str, ...] | None
    """A method's parameter types in Java's spelling, if they are given."""
    file: str
    line: int

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}"

    def __str__(self) -> str:
        return ".".join(self.parts) + ("" if self.types is None else f"({', '.join(self.types)})")


class Declassify(NamedTuple):
    method: Name
    within: Name | None
    reason: str


class Port(NamedTuple):
    """A source or sink of a RIFL file."""

    kind: Literal["field", "parameter", "returnvalue"]
    name: Name
    position: int
    """Of a parameter: the first is 1, and `this` is 0."""
    is_source: bool
    is_high: bool


@dataclass
class Policy:
    secrets: list[Name] = field(default_factory=list)
    public: list[Name] = field(default_factory=list)
    infer: bool = False
    level: Level | None = None
    """The highest that a `flows` statement gives."""
    entries: list[Name] = field(default_factory=list)
    sources: list[Name] = field(default_factory=list)
    sinks: list[Name] = field(default_factory=list)
    releases: list[Declassify] = field(default_factory=list)
    shares: list[tuple[Name, Name]] = field(default_factory=list)
    strict: list[Name] = field(default_factory=list)
    outside: list[Name] = field(default_factory=list)
    ports: list[Port] | None = None
    """None unless a RIFL file was read."""
    warnings: list[str] = field(default_factory=list)

    @property
    def outside_packages(self) -> list[str]:
        """Internal names, each with its final slash."""
        return sorted({"/".join(name.parts) + "/" for name in self.outside})
