"""Signatures: what a call may write, and what that depends on."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.nodes import DATA, EX, FAULT, FIRST_PARAMETER, POINTS, RESULT, R

OPEN = 1
"""May call the outside world, which may call back any override of a platform method."""
HANDLES_SECRETS = 2
"""Brings in a secret that no field label shows: a key, a PIN, a source."""
FOLDED = 4
"""`p0` stands for all the parameters together."""
COPIES = 8
"""Pointers taken from `p0^p` are its elements, so an array of primitives yields none."""
KEY = 0x80
"""In a guard: it rules out the write to `Static^p`, but not the callbacks."""
ELEMENTS = 0x40
"""In a guard: it is about the elements of an array, as for `String.format`."""
INHERITED = OPEN | HANDLES_SECRETS
"""The flags that a caller takes from its callees."""


class Group(IntEnum):
    """The overrides that a platform method may call back."""

    TEXT = 0
    IDENTITY = 1
    ORDER = 2
    COLLECTION = 3
    STREAM = 4
    THROWABLE = 5
    CHARACTERS = 6
    OTHER = 7


class Signature(NamedTuple):
    """A row that is present is written, and so depends on `Ctx`, even if its value is 0.

    So the row `R` says that the method may return, `EX` that it may throw, `FAULT` may fail.
    """

    rows: tuple[tuple[int, int], ...] = ()
    """(target, value), sorted by target."""
    flags: int = 0
    callbacks: int = 0
    """One bit for each `Group` that is called back."""
    guard: int = 0
    """If not 0: there is no callback, and no write to `Static^p`, when parameter `guard - 1`
    points nowhere, which means that it is null, a string or a box."""

    @staticmethod
    def of(
        rows: Mapping[int, int], flags: int = 0, callbacks: int = 0, guard: int = 0
    ) -> Signature:
        return Signature(tuple(sorted(rows.items())), flags, callbacks, guard)

    def row(self, target: int) -> int | None:
        for node, value in self.rows:
            if node == target:
                return value
        return None

    def names(self, first: int) -> bool:
        """Whether it speaks of any node from `first` on."""
        return any(target >= first or value >> 3 * first for target, value in self.rows)

    def allows(self, other: Signature) -> bool:
        """Whether the other does no more than this one says."""
        joined = self.join(other._replace(guard=0, flags=other.flags & ~COPIES))
        return joined._replace(flags=joined.flags & ~HANDLES_SECRETS | self.flags) == self

    def join(self, other: Signature) -> Signature:
        if self == other or not (other.rows or other.flags):
            return self
        if not (self.rows or self.flags):
            return other
        if (self.flags ^ other.flags) & FOLDED:
            return self.folded().join(other.folded())
        rows = dict(self.rows)
        for target, value in other.rows:
            rows[target] = rows.get(target, 0) | value
        flags = (self.flags | other.flags) & ~COPIES | self.flags & other.flags & COPIES
        guard = self.guard if self.guard == other.guard else 0
        return Signature.of(rows, flags, self.callbacks | other.callbacks, guard)

    def meet(self, other: Signature) -> Signature:
        """What both allow. Of one folded and one plain signature, the plain one's rows remain."""
        theirs = dict(other.rows)
        if self.flags & FOLDED and not other.flags & FOLDED:
            return other.meet(self)
        fold = Renaming(ALL) if other.flags & ~self.flags & FOLDED else Renaming()
        rows = {}
        for target, value in self.rows:
            allowed = theirs.get(fold.node(target))
            if allowed is not None:
                rows[target] = sum(
                    (bits & allowed >> 3 * fold.node(node)) << 3 * node
                    for node, bits in nodes.entries(value)
                )
        flags = self.flags & other.flags | (self.flags | other.flags) & COPIES
        return Signature.of(
            rows, flags, self.callbacks & other.callbacks, self.guard or other.guard
        )

    def folded(self) -> Signature:
        """The same effects, with `p0` for every parameter."""
        if self.flags & FOLDED:
            return self
        return self.renamed(Renaming(ALL))._replace(flags=self.flags & INHERITED | FOLDED)

    def as_callback(self, group: int) -> Signature:
        """Folded, and with what it returns hanging from `p0`, where its caller will find it. Of a
        result in the group TEXT the platform only copies the contents, to the secret part."""
        if group == Group.TEXT:
            copied = DATA & ~nodes.explicit(RESULT)  # A new object holds only what its row says.
            rows = tuple(
                (row, value & copied if row == RESULT else value) for row, value in self.rows
            )
            folded = self._replace(rows=rows).renamed(Renaming(ALL, result=nodes.secret_node(0)))
        else:
            folded = self.renamed(Renaming(ALL, result=nodes.public_node(0)))
        return folded._replace(flags=self.flags & INHERITED | FOLDED)

    def renamed(self, renaming: Renaming) -> Signature:
        rows: dict[int, int] = {}
        for target, value in self.rows:
            node = renaming.node(target)
            rows[node] = rows.get(node, 0) | renaming.value(value)
        return Signature.of(rows, self.flags & INHERITED, self.callbacks)

    def with_nodes(self, name: Callable[[int], int]) -> Signature:
        rows: dict[int, int] = {}
        for target, value in self.rows:
            node = name(target) if target >= 0 else target
            rows[node] = rows.get(node, 0) | nodes.renamed(value, name)
        return self._replace(rows=tuple(sorted(rows.items())))

    def adding(self, target: int, value: int) -> Signature:
        rows = dict(self.rows)
        rows[target] = rows.get(target, 0) | value
        return self._replace(rows=tuple(sorted(rows.items())))

    def released(self) -> Signature:
        """What it gives to places that are not secret goes to `IO^s` instead. Aliases remain."""
        rows, released = [], 0
        for target, value in self.rows:
            if not nodes.is_secret(target):
                released |= value & DATA
                value = ((value & POINTS) >> 2) * 7
            rows.append((target, value))
        rest = self._replace(rows=tuple(rows))
        return rest.adding(nodes.IO_SECRET, released) if released else rest


ALL = 1000
BOTTOM = Signature()


class Renaming(NamedTuple):
    """How the parameters of a method appear in a signature that stands for calls to it."""

    captured: int = -1
    """So many leading parameters are found in `p0`, and the rest follow it. -1 renames nothing."""
    constructs: bool = False
    """The first parameter is a new object, which is the result."""
    result: int = RESULT
    """The node that stands for the result."""

    def node(self, node: int) -> int:
        if node == RESULT:
            return self.result
        if not FIRST_PARAMETER <= node < nodes.FIRST_FAMILY or self.captured < 0:
            return node
        parameter, part = divmod(node - FIRST_PARAMETER, 3)
        if self.constructs and parameter == 0:
            return nodes.SEC if part == 2 else RESULT
        return nodes.value_node(max(parameter - self.constructs - self.captured + 1, 0)) + part

    def value(self, value: int) -> int:
        renamed = 0
        for node, bits in nodes.entries(value):
            new = self.node(node)
            renamed |= bits << 3 * new
            if FIRST_PARAMETER <= new < nodes.FIRST_FAMILY and (new - FIRST_PARAMETER) % 3 == 0:
                renamed |= bits << 3 * (new + 1)  # It may have been captured, or boxed.
        return renamed


_SEEN = nodes.explicit(nodes.value_node(0)) | nodes.explicit(nodes.public_node(0))
_WORLD = nodes.explicit(nodes.IO)
_SHARED = _WORLD | nodes.pointer(nodes.IO)

OUTSIDE = Signature.of(
    {
        FAULT: _WORLD,
        EX: _WORLD,
        R: _WORLD,
        nodes.IO: _SEEN | nodes.pointer(nodes.public_node(0)),
        RESULT: _SHARED,
        nodes.THROWN: _SHARED,
        nodes.public_node(0): _SHARED,
    },
    OPEN | FOLDED,
)
"""A platform method with no contract: it sees and may keep the public parts of its arguments."""

NATIVE = OUTSIDE.join(Signature.of({nodes.IO: nodes.explicit(nodes.SEC)}, FOLDED))
"""Native code: the outside world, able to read any secret."""

KEY_READER = NATIVE._replace(flags=NATIVE.flags | HANDLES_SECRETS)
"""A method with no contract that works on a card's keys, or is given one: it may read any."""

REFLECTION = OUTSIDE.join(Signature.of({nodes.STATIC: 7 << 3 * nodes.SEC}, FOLDED))
"""Reflection, which can also hand out a secret object. No release hides that."""


def _harmless() -> Signature:
    public = (nodes.STATIC, nodes.IO, nodes.public_node(0))
    secret = (nodes.SEC, nodes.STATIC_SECRET, nodes.IO_SECRET, nodes.secret_node(0))
    anything = nodes.explicit(nodes.value_node(0)) | sum(7 << 3 * node for node in public)
    rows = dict.fromkeys((FAULT, EX, R), anything & DATA) | dict.fromkeys(public, anything)
    rows |= {node: anything | 7 << 3 * node for node in (RESULT, nodes.THROWN)}
    rows |= dict.fromkeys(secret, anything & DATA | sum(7 << 3 * node for node in secret))
    return Signature.of(rows, FOLDED)


HARMLESS = _harmless()
"""All that a method can do without leaking, short of calling the outside world. It is assumed of
a method that is yet to be written."""
