"""A policy once its names are resolved. Class names here are internal ones, with slashes."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ifverifier.analyses.flow.lattice import Label, Level
from ifverifier.certificate.book import Book
from ifverifier.containers.classfile import (
    field_type,
    has_parameters,
    parameter_types,
)
from ifverifier.platform import Trait, platform
from ifverifier.policy.slices import spelt
from ifverifier.policy.statements import Name
from ifverifier.program.names import CARD_PACKAGES, java_name
from ifverifier.program.supertypes import Direct

FieldKey = tuple[str, str, str]
"""The declaring class, the name and the descriptor."""


class MethodName(NamedTuple):
    owner: str
    """The class as the user named it, which may only inherit the method."""
    name: str
    parameters: str = ""
    """A `parameter_list`, or nothing for every overload."""

    def covers(self, name: str, descriptor: str) -> bool:
        return name == self.name and has_parameters(descriptor, self.parameters)

    def __str__(self) -> str:
        name = f"{java_name(self.owner)}.{self.name}"
        if not self.parameters:
            return name
        return f"{name}({', '.join(map(str, parameter_types(self.parameters)))})"


class Slice(NamedTuple):
    """Of the array in a field."""

    owner: str
    field: str
    cells: tuple[int, int] | None
    """The first, and the one after the last. None is all."""

    def holds(self, other: "Slice") -> bool:
        if (self.owner, self.field) != (other.owner, other.field):
            return False
        if self.cells and other.cells:
            return self.cells[0] <= other.cells[0] and other.cells[1] <= self.cells[1]
        return not self.cells

    def __str__(self) -> str:
        cells = f"[{spelt((self.cells,))}]" if self.cells else ""
        return f"{java_name(self.owner)}.{self.field}{cells}"


class Release(NamedTuple):
    """Both methods are named by the class that declares them."""

    method: MethodName
    within: MethodName | None
    reason: str
    at: int = 0
    """Which of the calls in `within`, as the policy counts; 0 is all."""
    ordinal: int | None = 0
    """The same as the checker counts: see `sites.py`. None if there is no such call."""
    of: tuple[Slice, ...] = ()
    of_some: bool = False
    through: tuple["Release", ...] = ()
    """These three are as in `Declassify`. Only the prover holds a release to them."""

    @property
    def calls(self) -> str:
        """As a policy names them."""
        name = f"{self.method} in {self.within}" if self.within else str(self.method)
        return f"{name} at {self.at}" if self.at else name

    @property
    def limits(self) -> str:
        """What follows `of`."""
        return "some " * self.of_some + ", ".join(map(str, self.of))

    @property
    def exits(self) -> str:
        """What follows `through`."""
        return " or ".join(dict.fromkeys(each.calls for each in self.through))


class SiteSource(NamedTuple):
    """A source at the calls in one method. With no class, it is for receivers that have a supertype
    with no contract."""

    method: MethodName
    within: MethodName
    at: int = 0
    ordinal: int = 0


@dataclass
class Observed:
    """What a RIFL file names: "secret" for a high source, "seen" for a low sink.

    A parameter's index is as in signatures: `this` is 0, and only instance methods have it.
    """

    secret_parameters: set[tuple[MethodName, int]] = field(default_factory=set)
    seen_parameters: set[tuple[MethodName, int]] = field(default_factory=set)
    secret_results: set[MethodName] = field(default_factory=set)
    seen_results: set[MethodName] = field(default_factory=set)
    secret_fields: set[FieldKey] = field(default_factory=set)
    seen_fields: set[FieldKey] = field(default_factory=set)


@dataclass
class Rules:
    labels: dict[FieldKey, Label] = field(default_factory=dict)
    """The secret fields. Every other field is public, unless inferred."""
    public: set[FieldKey] = field(default_factory=set)
    """Fields that inference must leave public."""
    infer: bool = False
    level: Level = Level.FAULTS
    secret_names: list[tuple[str, str, bool]] = field(default_factory=list)
    """(class, field, whether its length is secret too), also for classes not seen."""
    slices: dict[tuple[str, str], tuple[tuple[int, int], ...]] = field(default_factory=dict)
    """For some of those, the cells that are public: each a first one and an end."""
    entries: list[MethodName] = field(default_factory=list)
    sources: list[MethodName] = field(default_factory=list)
    site_sources: list[SiteSource] = field(default_factory=list)
    sinks: list[MethodName] = field(default_factory=list)
    loose_sources: list[MethodName] = field(default_factory=list)
    loose_sinks: list[MethodName] = field(default_factory=list)
    """With no class: these hold in every class that has a supertype with no contract."""
    stated_sources: list[tuple[str, str, list[MethodName]]] = field(
        default_factory=list, compare=False, repr=False
    )
    """Each name after `source`, where it stands, and what it covers."""
    releases: list[Release] = field(default_factory=list)
    released_reads: list[Release] = field(default_factory=list)
    """In these, `method` names a field, by the class that declares it."""
    limits: list[Release] = field(default_factory=list)
    """These have only their `of`, and release nothing."""
    exits: list[Release] = field(default_factory=list)
    """Of the releases, those that stand in for one with `through`, in a proof that is not kept."""
    shares: list[tuple[str, str]] = field(default_factory=list)
    """(owner, reader). Here and in `strict`, a package's name ends in a slash."""
    strict: list[str] = field(default_factory=list)
    bounded: list[Name] = field(default_factory=list)
    isolated: list[tuple[Name, Name]] = field(default_factory=list)
    """These two stay as written, since what they name is known only once the applets have run."""
    outside: list[str] = field(default_factory=list)
    """The packages that count as a part of the platform with no contract."""
    books: list[Book] = field(default_factory=list)
    """The access rules."""
    trusted: list[str] = field(default_factory=list)
    """The program's fields and methods that access rules use as tests, and take on trust."""
    stubs: dict[str, Direct[str]] = field(default_factory=dict, compare=False, repr=False)
    """The supertypes of the platform's classes with no contract, where a file at hand has them."""
    warnings: list[str] = field(default_factory=list)
    observed: Observed | None = None
    """Set if the policy includes a RIFL file."""
    is_interface: dict[str, bool] = field(default_factory=dict, compare=False, repr=False)
    """For each class at hand, by its `dotted` name, which is the same for every reading of it."""

    def may_be_lambda(self, method: MethodName) -> bool:
        return self.is_interface.get(dotted(method.owner), True)


def dotted(name: str) -> str:
    return name.replace("/", ".").replace("$", ".")


def secret_label(descriptor: str, with_length: bool = False) -> Label:
    """Rule [field-label]: what `secret` hides in a field of this type.

    Of an array or a card's object it hides the contents, and not the length or whether it is there.
    Of anything else it hides the value. Rule [bare-keys]: keys and PINs keep what they hold secret
    by contract, so an array of them needs no label. The prover adds one if the program can get
    round those contracts.
    """
    holds_keys = platform().has_trait(("", descriptor), Trait.KEY_ARRAY)
    if holds_keys and not with_length:
        return Label.PUBLIC
    declared = field_type(descriptor)
    container = declared.dimensions or declared.element.startswith(CARD_PACKAGES)
    return Label.CONTENTS if container and not with_length else Label.SECRET
