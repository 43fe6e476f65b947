"""A policy as it was written, before its names meet any class."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ifverifier.analyses.flow.lattice import Level

MAX_NAME_PARTS = 64
MAX_TEXT = 1000
"""Characters in one name or reason."""
MAX_CELLS = 0x7FFF
"""Those that a slice may speak of."""


class Name(NamedTuple):
    """A dotted name, and where it stands."""

    parts: tuple[str, ...]
    types: tuple[str, ...] | None
    """A method's parameter types in Java's spelling, if they are given."""
    file: str
    line: int
    cells: tuple[int, int] | None = None
    """The first of an array's slice, and the one after its last."""

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}"

    def __str__(self) -> str:
        if self.cells:
            return f"{'.'.join(self.parts)}[{self.cells[0]}..{self.cells[1] - 1}]"
        return ".".join(self.parts) + ("" if self.types is None else f"({', '.join(self.types)})")


class Calls(NamedTuple):
    """Those of a method in another."""

    method: Name
    within: Name
    at: int = 0


class Declassify(NamedTuple):
    method: Name
    within: Name | None
    reason: str
    at: int = 0
    """Which of the calls in `within`, from 1; 0 is all."""
    of: tuple[Name, ...] = ()
    """The fields, or the slices of them, that are the only secrets that the call may read."""
    of_some: bool = False
    """Whether it may read less than all of a slice."""
    through: tuple[Calls, ...] = ()
    """The only calls by which what is released may leave."""


class Import(NamedTuple):
    name: Name
    is_package: bool


class Path(NamedTuple):
    """A class, then fields, elements and perhaps a method, as in `Card.slots[1].pin.check`."""

    head: Name
    """Up to the first bracket. It holds the parameter types, if the path ends with some."""
    tail: tuple[str | int, ...] = ()

    def __str__(self) -> str:
        steps = "".join(f"[{each}]" if isinstance(each, int) else f".{each}" for each in self.tail)
        types = self.head.types
        return (
            ".".join(self.head.parts) + steps + ("" if types is None else f"({', '.join(types)})")
        )


class Term(NamedTuple):
    """One alternative of a condition. A guard's name is a `bare` test of a path of one word."""

    kind: Literal["start", "inside", "bare", "not", "==", "!=", "has", "returns"]
    path: Path
    number: int = 0
    within: tuple[Name, ...] = ()

    def __str__(self) -> str:
        text = {
            "start": "start",
            "bare": str(self.path),
            "inside": f"inside {self.path}",
            "not": f"not {self.path}",
            "returns": f"{self.path} returns",
        }.get(self.kind, f"{self.path} {self.kind} {self.number}")
        return text + _within(self.within)


Condition = tuple[Term, ...]
"""It holds if any of its terms does."""


class Event(NamedTuple):
    kind: Literal["call", "read", "write", "return"]
    path: Path
    within: tuple[Name, ...] = ()

    def __str__(self) -> str:
        plain = {"call": str(self.path), "return": "return"}
        return plain.get(self.kind, f"{self.kind} {self.path}")


class Require(NamedTuple):
    file: str
    line: int
    events: tuple[Event, ...]
    conditions: tuple[Condition, ...]
    keyword: str = "require"

    def __str__(self) -> str:
        return f"{self.keyword} {events_text(self.events)} after {_all_of(self.conditions)}"


class Never(NamedTuple):
    file: str
    line: int
    events: tuple[Event, ...]
    earlier: tuple[Event, ...]

    def __str__(self) -> str:
        return f"never {events_text(self.events)} after {events_text(self.earlier)}"


class Guard(NamedTuple):
    file: str
    line: int
    name: str
    condition: Condition
    until: tuple[Event, ...]


class Flag(NamedTuple):
    file: str
    line: int
    name: str
    test: Term
    conditions: tuple[Condition, ...]
    persistent: bool

    def __str__(self) -> str:
        text = f"flag {self.name} = {self.test} set after {_all_of(self.conditions)}"
        return text + " persistent" * self.persistent


AccessStatement = Require | Never | Guard | Flag


def events_text(events: tuple[Event, ...]) -> str:
    return ", ".join(map(str, events)) + _within(events[0].within)


def _within(names: tuple[Name, ...]) -> str:
    return f" in {', '.join(map(str, names))}" if names else ""


def _all_of(conditions: tuple[Condition, ...]) -> str:
    """`or` binds tighter than `and`, unlike in Java, so brackets show it where they meet."""
    texts = [(" or ".join(map(str, each)), len(each) > 1) for each in conditions]
    return " and ".join(f"({text})" if many and len(texts) > 1 else text for text, many in texts)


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
    site_sources: list[Calls] = field(default_factory=list)
    sinks: list[Name] = field(default_factory=list)
    releases: list[Declassify] = field(default_factory=list)
    released_reads: list[Declassify] = field(default_factory=list)
    """In these, `method` names a field."""
    limits: list[Declassify] = field(default_factory=list)
    """These have only their `of`, and release nothing."""
    shares: list[tuple[Name, Name]] = field(default_factory=list)
    strict: list[Name] = field(default_factory=list)
    bounded: list[Name] = field(default_factory=list)
    isolated: list[tuple[Name, Name]] = field(default_factory=list)
    """Only `channels` reads these two. They are in no certificate and no floor."""
    outside: list[Name] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    """Each holds for the whole of its own file."""
    access: list[AccessStatement] = field(default_factory=list)
    ports: list[Port] | None = None
    """None unless a RIFL file was read."""
    warnings: list[str] = field(default_factory=list)

    @property
    def outside_packages(self) -> list[str]:
        """Internal names, each with its final slash."""
        return sorted({"/".join(name.parts) + "/" for name in self.outside})
