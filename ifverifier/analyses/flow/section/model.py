"""What a certificate holds. Values number their nodes as `flows.nodes` does, with a method's
private nodes straight after its parameters'."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ifverifier.analyses.flow.families import Family
from ifverifier.analyses.flow.lattice import Label, Level
from ifverifier.analyses.flow.signature import Signature
from ifverifier.certificate.format import Init, Mode

Regions = tuple[tuple[int, int], ...]
"""The open regions, outermost first: the offset where each ends, or EXIT, and its condition."""


class Frame(NamedTuple):
    offset: int
    regions: Regions
    slots: tuple[int | None, ...]
    """The locals, then the stack. None is a local that is not read again."""
    constants: tuple[tuple[int, int], ...] = ()
    """The slots that every edge sets to the same byte, with that byte. Their values are 0."""


@dataclass
class Proof:
    private_rows: list[int] = field(default_factory=list)
    catch_node: int = 0
    """Where caught exceptions are placed."""
    frames: list[Frame] = field(default_factory=list)
    branches: dict[int, Regions] = field(default_factory=dict)
    """The regions that are open after an instruction, if it changes them."""
    places: dict[int, int] = field(default_factory=dict)
    """The node for the objects that an instruction makes."""
    followed: set[int] = field(default_factory=set)
    """The instructions whose exact class, or whose constant, the proof relies on."""


class Assumption(NamedTuple):
    mode: Mode
    signature: Signature | None
    """None stands for the platform's contract."""
    released: bool = False
    """Of a lambda, which cannot be released, it says that it is an entry."""


class FieldLabel(NamedTuple):
    label: Label = Label.PUBLIC
    family: int = 0
    """The node that holds it, or 0 for the secret part of its object."""


@dataclass
class MethodCertificate:
    signature: Signature
    roles: int = 0
    assumptions: dict[tuple[int, bool], Assumption] = field(default_factory=dict)
    """Where it differs from its class: by constant, and whether the call is special."""
    proof: Proof = field(default_factory=Proof)
    ports: int = 0
    """Its secret parameters, and whether its result is seen."""
    sites: dict[int, Assumption] = field(default_factory=dict)
    """Where one call differs from the rest of the method: by offset."""


@dataclass
class Certificate:
    level: Level
    all_public: bool = False
    """Whether every public method is an entry."""
    strict: bool = False
    domain: str | None = None
    families: Sequence[Family] = ()
    labels: list[FieldLabel] = field(default_factory=list)
    methods: list[MethodCertificate] = field(default_factory=list)
    # What it assumes of others, by constant:
    initialisers: dict[int, Init] = field(default_factory=dict)
    fields: dict[int, FieldLabel] = field(default_factory=dict)
    assumptions: dict[int, Assumption] = field(default_factory=dict)
    callbacks: dict[int, Signature] = field(default_factory=dict)
    """By `Group`."""
    named_only: bool = False
    keeps_this: bool = False
    walled: bool = False

    @property
    def signatures(self) -> list[Signature]:
        return [method.signature for method in self.methods]
