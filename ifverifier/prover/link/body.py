"""A method's code, with what each of its symbols resolves to. No analysis changes any of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ifverifier.program import ir
from ifverifier.program.hierarchy import Class, Member
from ifverifier.program.symbols import FieldSymbol
from ifverifier.program.types import ValueType
from ifverifier.prover.link.graph import Link, Provider
from ifverifier.prover.link.handlers import Catch


class FieldUse(NamedTuple):
    symbol: FieldSymbol
    declaring: Class | None
    """None if the field is the platform's."""

    @property
    def key(self) -> tuple[str, str, str] | None:
        """As a policy's rules name it."""
        return (self.declaring.name, *self.symbol.key) if self.declaring else None


class Call(NamedTuple):
    link: Link | None
    """None if it makes a lambda, and so runs nothing yet."""
    arguments: tuple[tuple[int, ValueType], ...]
    """The receiver first: where each is among the slots that the call takes, and its type."""
    result: ValueType
    has_receiver: bool = False
    constructs: bool = False


@dataclass(eq=False, kw_only=True)
class Body(Provider):
    method: Member
    routine: ir.Routine = field(repr=False)
    domain: str | None
    released: bool
    ports: int
    """Its secret parameters, and whether its result is seen, as a RIFL file says."""

    # `References.link_body` fills in the rest. An int is an instruction's offset.
    calls: dict[int, Call] = field(default_factory=dict, repr=False)
    fields: dict[int, FieldUse] = field(default_factory=dict, repr=False)
    initialising: set[int] = field(default_factory=set, repr=False)
    """The instructions that may run a class initialiser which is not inert."""
    catches: Sequence[Catch] = field(default=(), repr=False)
    links: dict[tuple[int, bool], Link] = field(default_factory=dict, repr=False)
    """By the number of a method's symbol, and whether the call is special."""
    sites: dict[int, Link] = field(default_factory=dict, repr=False)
    """The calls that do not go by `links`, since each has an assumption of its own."""
    released_reads: set[int] = field(default_factory=set, repr=False)

    def assume_at(self, offset: int, link: Link) -> None:
        """Rule [call-site]. The link must lead to the same methods as the call's ordinary one."""
        self.sites[offset] = link
        self.calls[offset] = self.calls[offset]._replace(link=link)

    def covering(self, offset: int) -> list[Catch]:
        """The handlers of an instruction, in the order in which they are tried."""
        return [each for each in self.catches if each.start <= offset < each.end]
