"""What each instruction may do to the cells of arrays, as the search for key material sees it.

Unlike a proof of ranges, that search goes into every method that a call may run."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ifverifier.analyses.flow.nodes import public_node
from ifverifier.analyses.ranges.format import Index, Says
from ifverifier.analyses.ranges.items import Item
from ifverifier.platform.ranges import Ranges
from ifverifier.program import ir
from ifverifier.program.types import OBJECT_TYPE
from ifverifier.prover.link.body import Body, Call
from ifverifier.prover.link.graph import Contract, Implementation, Published
from ifverifier.prover.ranges.model import Event, Method


class Deed(NamedTuple):
    contracts: list[Ranges]
    runs: list[Method]
    fills: list[int]
    """The operands that code which is not followed may fill, as another applet does."""
    arrays: list[int]
    """All the operands of a call that may be arrays."""
    is_known: bool = True
    """Whether it runs nothing but `contracts` and `runs`."""

    @property
    def may_write(self) -> bool:
        return bool(self.runs or self.fills) or any(
            each.signature.saying(Says.WRITE) for each in self.contracts
        )

    @property
    def kept(self) -> tuple[int, list[Item]] | None:
        """The operand that becomes a key, and the cells of it."""
        setters = (each for each in self.contracts if each.keeps is not None)
        return next(((e.keeps or 0, e.signature.saying(Says.READ)) for e in setters), None)


def deed_of(event: Event, methods: Mapping[Body, Method]) -> Deed:
    assert event.signature is not None
    call = event.method.body.calls.get(event.offset)
    if type(event.at) is not ir.Invoke or call is None or call.link is None:
        return Deed([Ranges(event.signature)], [], [], [])
    ways = [each for each in call.link.implementations if not each.wrapping]
    providers = list(dict.fromkeys(each.provider for each in ways))
    members = (each.member for each in providers if isinstance(each, Contract))
    contracts = list(dict.fromkeys(each.ranges for each in members if each))
    runs = [methods[each] for each in providers if isinstance(each, Body) and each in methods]
    arrays = dict(_arrays(call))
    fills = [
        slot
        for slot, position in arrays.items()
        if not ways or any(_may_fill(each, position, call.link.domain) for each in ways)
    ]
    is_known = all(isinstance(each, Body | Contract) for each in providers)
    return Deed(contracts, runs, fills, list(arrays), is_known)


def _arrays(call: Call) -> Iterator[tuple[int, int]]:
    """The slot of each, and its position among the arguments."""
    for position, (slot, declared) in enumerate(call.arguments):
        if (declared.dimensions or declared == OBJECT_TYPE) and slot < Index.GHOST:
            yield slot, position


def _may_fill(way: Implementation, position: int, domain: str | None) -> bool:
    """The code of a library has a search of its own: see `libraries.py`."""
    provider, member = way.provider, way.provider.member
    if isinstance(provider, Body):
        return False
    if isinstance(provider, Published):
        return way.domain not in (None, domain)
    if isinstance(provider, Contract) and member and member.contract:
        is_unlisted = bool(member.ranges.signature.writes)
        return is_unlisted and bool(member.is_outside or member.contract.row(public_node(position)))
    return True
