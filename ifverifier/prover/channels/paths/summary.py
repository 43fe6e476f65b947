"""A call of a method, and what it was seen to do."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ifverifier.program.hierarchy import Member
from ifverifier.prover.channels.paths.heap import Value, Way
from ifverifier.prover.channels.paths.state import Header, Outcome, World
from ifverifier.prover.link.body import Body


class Request(NamedTuple):
    body: Body
    arguments: tuple[Value, ...]
    """By slot."""
    way: Way
    installs: bool
    """It runs once, while the applets are loaded or installed."""
    assigned: int
    header: Header
    world: World


class Event(NamedTuple):
    """A call of the platform, or of a release."""

    offset: int
    method: Member
    arguments: tuple[Value, ...]
    """By slot, with the receiver first."""
    is_declared: bool
    """The policy releases it."""


@dataclass(eq=False)
class Summary:
    """A dict's key is an offset."""

    body: Body
    arguments: tuple[Value, ...]
    outcomes: list[Outcome] = field(default_factory=list)
    reads: int = 0
    writes: int = 0
    """These two include what its callees do."""
    touches: dict[int, tuple[int, int]] = field(default_factory=dict)
    """What each of its own instructions reads and writes."""
    callees: dict[int, dict[Summary, None]] = field(default_factory=dict)
    events: dict[Event, None] = field(default_factory=dict)
    passed: set[int] = field(default_factory=set)
    """The calls that may return."""
    blocks: set[int] = field(default_factory=set)
    """The positions at which straight runs of code were started."""
    is_running: bool = True


def closure(roots: Iterable[Summary]) -> Iterator[Summary]:
    """Those, and all that they call."""
    found = list(dict.fromkeys(roots))
    seen = set(found)
    for summary in found:
        yield summary
        for callees in summary.callees.values():
            fresh = [each for each in callees if each not in seen]
            seen.update(fresh)
            found += fresh
