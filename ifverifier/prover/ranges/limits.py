"""Holds a call to the cells that its `limit`, or its release's `of`, names."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from enum import Enum, auto
from typing import NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.analyses.ranges.format import Colour, Flag, Index, Says
from ifverifier.analyses.ranges.items import Item
from ifverifier.analyses.ranges.terms import APDU, ZERO, Term
from ifverifier.policy import Release
from ifverifier.policy.rules import Slice
from ifverifier.policy.statements import MAX_CELLS
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.sites import limited_calls
from ifverifier.prover.ranges.buffers import Buffers, ColoursOf
from ifverifier.prover.ranges.chains import Cells
from ifverifier.prover.ranges.heat import Heat
from ifverifier.prover.ranges.marking import Marking, watched
from ifverifier.prover.ranges.model import Event
from ifverifier.prover.ranges.states import State
from ifverifier.prover.ranges.touches import Cutter, Sites
from ifverifier.prover.ranges.tours import Tours


class Fault(Enum):
    UNKNOWN = auto()
    """What the call reads cannot be followed."""
    OTHER = auto()
    """It may read another secret."""
    LESS = auto()
    """It may read less than all of the cells."""
    NONE = auto()
    """It is not shown to read them at all."""


class Stray(NamedTuple):
    """A call that is not shown to keep to its release's cells."""

    release: Release
    body: Body
    offset: int
    fault: Fault
    cells: Slice | None = None
    """Those that it reads, if they are a field's. For `NONE`, those that it should."""
    argument: int | None = None
    """The one through which it reads them, from 1."""


class _Read(NamedTuple):
    slot: int | None
    """None if the callee gets the array by itself."""
    cells: Cells
    readers: Sites
    """The operands that are marked if it may see a hole."""


def strays(flows: Flows, marking: Marking | None) -> Iterator[Stray]:
    program = flows.program
    judge = marking and _Judge(flows, marking)
    for body in program.bodies:
        for release, offset in limited_calls(body, program.roles):
            if judge:
                yield from filter(None, [judge.stray(release, body, offset)])
            else:
                yield Stray(release, body, offset, Fault.UNKNOWN)


class _Judge:
    def __init__(self, flows: Flows, marking: Marking) -> None:
        self._marking, self._heat = marking, Heat(flows, watched(flows, marking, marking.twins))
        self._leaks = any(flows.judge.leaks())
        self._own = {twin: body for body, twin in marking.twins.items()}
        # With no marks and every colour active, a method's summary has all that it reads.
        self._colours = copy(marking.colours)
        self._colours.is_used = True
        self._buffers = Buffers(
            marking.slices, self._colours, {}, marking.is_total, marking.helpers
        )
        self._buffers.active = Colour.ANY
        Tours().run(self._buffers)

    def stray(self, release: Release, body: Body, offset: int) -> Stray | None:
        unknown = Stray(release, body, offset, Fault.UNKNOWN)
        if body not in self._own:
            return unknown
        call = self._buffers.numbers.methods[self._own[body]].events.get(offset)
        if call is None:  # It is never reached.
            return None
        if not call.is_markable:
            return unknown
        first, reads = int(body.calls[offset].has_receiver), list(self._reads(call))
        for one in reads:
            slot, read = one.slot, _slice_of(call, one.cells)
            if read and any(each.holds(read) for each in release.of):
                continue
            is_named = read and any(each[:2] == read[:2] for each in release.of)
            is_given = slot is not None or one.cells.subject == APDU
            if (is_given or is_named) and not self._is_public(body, call, one):
                argument = None if slot is None else slot - first + 1
                return Stray(release, body, offset, Fault.OTHER, read, argument)
        for slot in range(first, len(call.operands)):
            if self._is_given(body, offset, nodes.value_node(slot)):
                return Stray(release, body, offset, Fault.OTHER, None, slot - first + 1)
        lacks = (_lack(call, release, named, reads) for named in release.of)
        return next((Stray(release, body, offset, *each) for each in lacks if each), None)

    def _reads(self, call: Event) -> Iterator[_Read]:
        summary, colours = self._buffers.summary(call), ColoursOf(self._colours, call.method)
        first = int(call.method.body.calls[call.offset].has_receiver)
        for item in (e for e in summary.reads if isinstance(e, Item) and e.symbol >> 2 >= first):
            array, low, high = call.span(item)
            cells = Cells(array, low, high, Colour.ANY if array is None else colours[array])
            slot = item.symbol >> 2 if item.symbol >> 2 < Index.GHOST else None
            yield _Read(slot, cells, self._buffers.readers(call, item, summary.reads[item]))
        anywhere = [(mask, e) for mask, e in summary.reads.items() if isinstance(mask, int)]
        for slot, array in enumerate(each.reference for each in call.operands):
            for mask, readers in anywhere if slot >= first else ():
                if array is not None and colours[array] & mask:
                    yield _Read(slot, Cells(array, ZERO, Term.of(array), colours[array]), readers)

    def _is_public(self, body: Body, call: Event, read: _Read) -> bool:
        walk = self._marking.walks.get(call.method.body)
        state = walk.trails[call].before if walk and call in walk.trails else State()
        cutter = Cutter(call.started, ColoursOf(self._colours, call.method))
        if cutter.seen(state, read.cells):
            return False
        if cutter.is_covered(state, read.cells, Says.SHOWN):
            return True
        is_rewritten = cutter.is_covered(state, read.cells, Says.CLEAN)
        if not (is_rewritten or read.readers.isdisjoint(self._marking.dirty)):
            return False  # A caller has left a hole there.
        if read.slot is None:
            return read.cells.subject == APDU
        return not self._is_given(body, call.offset, nodes.public_node(read.slot))

    def _is_given(self, body: Body, offset: int, node: int) -> bool:
        """A secret that has leaked is in public fields, so it is not followed on from `this`."""
        has_leaked = self._leaks and not body.method.is_static
        fields = nodes.span(nodes.value_node(0), nodes.secret_node(0)) if has_leaked else 0
        return bool(self._heat.given(body, offset, node) & ~fields)


def fixed_read(call: Event) -> Slice | None:
    """If it is a platform call that reads the same cells of one field's array each time, and no
    other array."""
    signature = call.signature
    if not (signature and signature.flags & Flag.CONTRACT) or signature.reads:
        return None
    has_receiver = call.method.body.calls[call.offset].has_receiver
    reads = [each for each in signature.saying(Says.READ) if each.symbol >> 2 or not has_receiver]
    if len(reads) != 1:
        return None
    cells = Cells(*call.span(reads[0]), Colour.ANY)
    is_fixed = all(each is not None and not each.linear for each in (cells.low, cells.high))
    return _slice_of(call, cells) if is_fixed else None


def _lack(
    call: Event, release: Release, named: Slice, reads: list[_Read]
) -> tuple[Fault, Slice] | None:
    """If the call does not read as much of the named cells as it must."""
    slices = [(each.cells, _slice_of(call, each.cells)) for each in reads]
    near = [(cells, read) for cells, read in slices if read and read[:2] == named[:2]]
    own = [(cells, read) for cells, read in near if named.holds(read)]
    if not own:
        return (Fault.OTHER, near[0][1]) if near else (Fault.NONE, named)
    needs_all = named.cells and not release.of_some and not _is_copy(call)
    if needs_all and not any(_spans(call, cells, named) for cells, _ in own):
        return Fault.LESS, own[0][1]
    return None


def _is_copy(call: Event) -> bool:
    """A send is one. Of the platform's static methods, only they read one array and write one."""
    signature = call.signature
    if not (signature and signature.flags & Flag.CONTRACT):
        return False
    is_static = not call.method.body.calls[call.offset].has_receiver
    return bool(signature.flags & Flag.SENDS or (is_static and signature.saying(Says.WRITE)))


def _spans(call: Event, cells: Cells, named: Slice) -> bool:
    """Where the callee decides how much it reads, as a key's setter does, its most counts."""
    assert named.cells is not None
    (first, end), facts = named.cells, call.started
    if not (cells.low and cells.high):
        return False
    reach = facts.greatest if call.extent in cells.high.symbols else facts.least
    return facts.greatest(cells.low) <= first and reach(cells.high) >= end


def _slice_of(call: Event, cells: Cells) -> Slice | None:
    """What the cells lie within, if their array comes straight from a field."""
    if cells.array is None:
        return None
    held = call.method.held.get(cells.array)
    field = held.field if held else call.method.read_from(cells.array)
    if field is None:
        return None
    first = max(call.started.least(cells.low or ZERO), 0)
    end = min(map(call.started.greatest, filter(None, (cells.high, cells.length))))
    return Slice(field.cls.name, field.key[0], (first, end) if first < end <= MAX_CELLS else None)
