"""Which handlers an instruction's failure can reach. Rule [handler].

There are three ways to fail. Code *throws* an object. The VM *faults* an instruction because of its
operands, such as a null. And the VM raises an *error* of its own, such as for lack of memory.
"""

from collections.abc import Iterable
from typing import NamedTuple

from ifverifier.program import ir, names
from ifverifier.program.hierarchy import Hierarchy


class Catch(NamedTuple):
    """A handler, and what its type says of the failures that it may get, and is sure to get."""

    start: int
    end: int
    target: int
    type: str | None
    catches_errors: bool
    catches_faults: bool
    stops_faults: bool
    stops_all: bool

    @staticmethod
    def of(handler: ir.Handler, hierarchy: Hierarchy) -> "Catch":
        name = handler.type
        stops_all = name in (None, names.THROWABLE)
        stops_faults = stops_all or name in (names.EXCEPTION, names.RUNTIME_EXCEPTION)
        # The VM makes only the platform's exceptions, and never a card's status word.
        errors = name is None or hierarchy.is_platform(name)
        faults = errors and name != names.STATUS_WORD
        return Catch(*handler, errors, faults, stops_faults, stops_all)


class Route(NamedTuple):
    handlers: list[tuple[int, bool, bool]]
    """Each one's offset, and whether it may get what is thrown, and a fault."""
    throws: bool
    faults: bool
    """Whether each may leave the method."""


def route(
    covering: Iterable[Catch], throws: bool, faults: bool, errs: bool, thrown: str | None = None
) -> Route:
    """Where an instruction goes if it may fail in these ways. `thrown` is the exact class of what
    it throws, if that is known."""
    handlers = []
    for each in covering:
        if throws or (each.catches_faults and faults) or (each.catches_errors and errs):
            handlers.append((each.target, throws, faults and each.catches_faults))
        faults &= not each.stops_faults
        if each.stops_all:
            throws = errs = False
        if thrown and each.type == thrown:
            throws = False
    return Route(handlers, throws, faults)
