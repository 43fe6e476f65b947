"""Applies a callee's signature at a call."""

from __future__ import annotations

from functools import lru_cache

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.nodes import (
    DATA,
    DEPENDS,
    EX,
    FAULT,
    FIRST_FAMILY,
    FIRST_PARAMETER,
    IS_DEEP,
    POINTS,
    RESULT,
    STATIC,
    THROWN,
    R,
)
from ifverifier.analyses.flow.rules.heap import CATCH, Heap
from ifverifier.analyses.flow.signature import COPIES, ELEMENTS, FOLDED, KEY, Signature
from ifverifier.analyses.ranges.format import View
from ifverifier.analyses.ranges.marks import Views
from ifverifier.certificate.format import Exact

Row = tuple[int, list[tuple[int, int]]]
"""The part that means the same to every caller, and the other nodes, each with a mask."""

_MASKS = {1: DEPENDS, 3: DATA, 7: -1}
_FIRST_PUBLIC = nodes.public_node(0)


class Plan:
    """A signature, taken apart to be applied quickly."""

    def __init__(self, signature: Signature) -> None:
        self.signature = signature
        self.rows: dict[int, Row] = {}
        self.allocating = set()
        """The nodes in which the callee may put new objects."""
        for target, value in signature.rows:
            fixed, varying = 0, []
            for node, bits in nodes.entries(value):
                if node < FIRST_PARAMETER and node not in (RESULT, THROWN):
                    fixed |= bits << 3 * node
                else:
                    varying.append((node, _MASKS[(1 << bits.bit_length()) - 1]))
                if node == target and bits & 4:
                    self.allocating.add(node)
            self.rows[target] = fixed, varying
        self.writes = [
            target
            for target in self.rows
            if target >= 0 and (target in self.allocating or target not in (RESULT, THROWN))
        ]


plan_of = lru_cache(maxsize=1 << 14)(Plan)


class Application:
    """What the nodes of one signature stand for at one call."""

    __slots__ = (
        "arguments",
        "covered",
        "fits",
        "heap",
        "known",
        "offset",
        "on_this",
        "plan",
        "skipped",
        "views",
    )

    def __init__(
        self,
        heap: Heap,
        plan: Plan,
        offset: int,
        arguments: list[int],
        covered: bool,
        on_this: bool = False,
    ) -> None:
        """`covered` says that the call has a handler, and `on_this` that its receiver is `this`."""
        self.heap, self.plan, self.offset, self.arguments = heap, plan, offset, arguments
        self.covered, self.on_this = covered, on_this and not plan.signature.flags & FOLDED
        self.known: dict[int, int] = {}
        self.skipped = -1
        self.views: dict[int, Views] = {}
        """Rule [mark]. By the node of an operand's cells."""
        self.fits = False
        """Rule [safe]. A key's number fits its array, however long it is."""

    def argument(self, position: int) -> int:
        return self.arguments[position] if position < len(self.arguments) else 0

    def expand(self, node: int) -> int:
        """The nodes that a node of the callee stands for, and what is in them."""
        value = self.known.get(node)
        if value is None:
            value = self.known[node] = self._expand(node)
        return value

    def source(self, node: int) -> int:
        """What a read of a node of the callee gives here. Rule [mark]: only the operand is shown,
        and not new arrays that share its node; and it stays where it is, if it is returned."""
        cells = self.expand(node)
        view = self.views[node].read if node in self.views else View.NATURAL
        if view is View.NATURAL or (view is View.SHOWN and node in self.plan.allocating):
            return cells
        return self.heap.read_through(self.views[node], cells) | cells & self.heap.pointers

    def destination(self, node: int) -> int:
        """Where a write to a node of the callee goes here."""
        if node in self.views:
            return self.heap.written_through(self.views[node], self.expand(node))
        return self.expand(node)

    def _expand(self, node: int) -> int:
        heap = self.heap
        if FIRST_PARAMETER <= node < FIRST_FAMILY:
            position, part = divmod(node - FIRST_PARAMETER, 3)
            argument = self.argument(position)
            if not part:
                return argument & DATA
            value = argument & (heap.pointers | heap.riders)
            if not argument & heap.pointers:
                if node - part + 1 in self.plan.allocating:
                    value |= heap.place(self.offset)
                elif node in self.plan.allocating:
                    value |= nodes.pointer(nodes.SEC)
            value = heap.reach(value)
            return value if part == 1 else heap.secret_part(value)
        if node not in (RESULT, THROWN):
            return 7 << 3 * (node + (not self.on_this and heap.is_own(node)))
        if node not in self.plan.allocating:
            return 0
        if node == RESULT or self.covered:
            return heap.reach(heap.place(self.offset if node == RESULT else CATCH))
        heap.allow(THROWN)
        return 7 << 3 * THROWN

    def terms(self, target: int) -> list[tuple[int, int]]:
        """The varying part of a row, less what does not apply at this call."""
        terms = self.plan.rows[target][1]
        if self.fits and target == FAULT:
            return [term for term in terms if term[0] != nodes.secret_node(0)]
        if self.plan.signature.flags & COPIES:  # Rule [flat-copy].
            if not self.argument(0) & IS_DEEP and not self.heap.method.has_this:
                kept = 0 if target == FAULT else DATA
                return [
                    (node, mask & kept if node == _FIRST_PUBLIC else mask) for node, mask in terms
                ]
        elif target >= FIRST_FAMILY and not self.on_this and self.heap.is_own(target):
            return [term for term in terms if term[0] != target]
        return terms

    def evaluate(self, target: int) -> int:
        if target not in self.plan.rows:
            return 0
        value, known = self.plan.rows[target][0], {} if self.views else self.known
        if self.fits and target == FAULT:
            value &= ~(7 << 3 * nodes.SEC)
        for node, mask in self.terms(target):
            if mask:
                value |= (known.get(node) or self.source(node)) & mask
        return value

    def guard(self) -> bool:
        """Rule [guard]. If the guarded argument is null, a string or a box, the platform calls no
        override of it and writes no public state. Returns whether the callbacks are ruled out."""
        guard = self.plan.signature.guard
        if not guard:
            return False
        guarded = self.argument((guard & ~(KEY | ELEMENTS)) - 1)
        if not (self.heap.load(guarded) if guard & ELEMENTS else guarded) & self.heap.pointers:
            self.skipped = STATIC
        return self.skipped == STATIC and not guard & KEY

    def write(self, context: int) -> None:
        for target in self.plan.writes:
            if target != self.skipped:
                value = self.evaluate(target)
                if target == _FIRST_PUBLIC and self._fills_new_object():
                    self.heap.store(
                        (self.argument(0) | value) & self.heap.pointers, context | value
                    )
                else:
                    self.heap.store(self.destination(target), context | value)

    def _fills_new_object(self) -> bool:
        """Rule [fresh-empty]. A constructor that keeps its new object nowhere else can reach
        through it only what it links to it."""
        method, signature = self.heap.method, self.plan.signature
        return (
            bool(method.knows(Exact.FRESH, self.offset))
            and method.body.calls[self.offset].constructs
            and not (signature.flags & FOLDED or signature.callbacks)
            and not any(value & nodes.pointer(_FIRST_PUBLIC) for _, value in signature.rows)
        )

    def thrown(self) -> int:
        return self.evaluate(EX) & DATA | self.evaluate(THROWN) & POINTS

    def result(self) -> int:
        return self.evaluate(R) & DATA | self.evaluate(RESULT) & POINTS
