"""A script, before its items have registers and its symbols their final numbers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ifverifier.analyses.ranges.format import Command, Part, Says
from ifverifier.analyses.ranges.items import Item
from ifverifier.prover.ranges.callees import Field
from ifverifier.prover.ranges.model import Value

UNSENT = Item(Says.COLOURS)
"""Stands, among the items that a proof needs, for the reply not having begun."""


class Use(NamedTuple):
    """The number of an item's register."""

    item: Item


class Hold(NamedTuple):
    """Nothing is written, but the checker will look for the item."""

    item: Item


class Put(NamedTuple):
    """A command, unless it names a field that has a name."""

    command: Command
    item: Item


class Name(NamedTuple):
    symbol: int


class Spelt(NamedTuple):
    """A value's cell."""

    value: Value


class ByRegister(NamedTuple):
    """Some tokens for each of some items, in the order of their registers."""

    parts: Mapping[Item, Tokens]
    is_numbered: bool = False


class Aside(NamedTuple):
    """The script of an edge, after which the registers are as before."""

    key: int
    tokens: Tokens


Token = int | Use | Hold | Put | Name | Spelt | ByRegister | Aside
Tokens = Sequence[Token]


@dataclass
class FramePlan:
    items: dict[Item, None] = field(default_factory=dict)
    cells: dict[int, Value] = field(default_factory=dict)
    """By slot."""
    unset: frozenset[Field] = frozenset()
    scripts: list[tuple[int, Part, Tokens]] = field(default_factory=list)
    """Those of its block, in the order in which the checker runs them; each with an offset."""


class UnprovedError(Exception):
    """The analysis took something to hold of which no proof fits the checker."""
