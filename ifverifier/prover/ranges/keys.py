"""Rule [key-material]: finds the bytes that become a key or a PIN, and the calls that make them.

From each setter it searches backwards, through the writes that may reach the cells which it reads.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ifverifier.analyses.ranges.format import Index, Says
from ifverifier.analyses.ranges.items import Item
from ifverifier.analyses.ranges.marks import NONE, Marks
from ifverifier.analyses.ranges.terms import Term
from ifverifier.program import ir
from ifverifier.program.names import INITIALISER
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.graph import Contract
from ifverifier.prover.link.program import Program
from ifverifier.prover.ranges.facts import Facts
from ifverifier.prover.ranges.model import Block, Event, Method, Value
from ifverifier.prover.ranges.places import APDU_BUFFER, UNFOLLOWED, Places
from ifverifier.prover.ranges.states import Site

_LONGEST = 1 << 16
_MOST_STEPS = 200_000


def sets_keys(program: Program) -> bool:
    members = (each for each in program.linker.contracts if each.contract)
    return any(each.ranges.keeps is not None for each in members)


class _Sought(NamedTuple):
    """Some cells, by constant bounds and, while the search stays in one method, by terms too."""

    places: int
    least: int
    end: int
    low: Term | None = None
    high: Term | None = None
    facts: Facts | None = None

    @property
    def bare(self) -> _Sought:
        return _Sought(self.places, self.least, self.end)


def _sought(event: Event, item: Item, places: int) -> _Sought:
    low, high = (term.mapped(event.meaning) for term in item.terms)
    least = max(event.after.least(low), 0) if low else 0
    end = min(event.after.greatest(high), _LONGEST) if high else _LONGEST
    return _Sought(places, least, end, low, high, event.after)


def _is_apart(one: _Sought, other: _Sought) -> bool:
    if not (one.places & other.places or (one.places | other.places) & UNFOLLOWED):
        return True
    if one.end <= other.least or other.end <= one.least:
        return True
    pairs = ((one.high, other.low), (other.high, one.low))
    return any(one.facts and a and b and one.facts.is_below(a, b) for a, b in pairs)


class Keys:
    def __init__(self, places: Places) -> None:
        self._places, self._numbers = places, places.numbers
        self.sources: dict[Site, Site] = {}
        """Each call that makes key material, with a setter that it reaches."""
        self.staged: list[Site] = []
        """The operands that hold a key after it has been set."""
        self._steps = _MOST_STEPS
        self._through: dict[object, list[_Sought]] = {}
        self._makers: dict[Method, dict[Value, Event]] = {}
        self._variable = self._variable_places()
        self._setter = Site(self._numbers.scope.order[0], 0, None)
        self._found = False
        """Whether the setter's own method makes the bytes."""
        for method in self._numbers.methods.values():
            for event in method.events.values():
                for slot, items in _kept(event):
                    self._from_setter(event, slot, items)

    def marks(self) -> dict[Body, dict[int, Marks]]:
        marks: dict[Body, dict[int, Marks]] = {}
        for body, offset, slot in self.sources:
            marks.setdefault(body, {})[offset] = Marks(drawn=slot)
        for body, offset, slot in self.staged:
            own = marks.setdefault(body, {})
            own[offset] = own.get(offset, NONE)._replace(keyed=slot)
        return marks

    def _variable_places(self) -> int:
        """The others are tables: only constants are ever stored in them."""
        places = 0
        for method in self._numbers.methods.values():
            for event in method.events.values() if method.body.method.name != INITIALISER else ():
                term = event.operands[-1].term if type(event.at) is ir.ArrayStore else None
                if event.signature and not (term and not term.linear):
                    for item in event.signature.saying(Says.WRITE):
                        places |= self._places.of(method, event.subject(item.symbol))
        return places

    def _from_setter(self, event: Event, slot: int, items: list[Item]) -> None:
        self._setter, self._found = Site(event.method.body, event.offset, slot), False
        self._through.clear()
        places = self._places.of(event.method, event.operands[slot].reference)
        seen: set[tuple[Event, _Sought]] = set()
        pending = [(event, _sought(event, item, places)) for item in items]
        for start, sought in pending:
            for left in self._back(start.method, [(start, sought)], {}):
                calls = (
                    []
                    if start.method.body in self._numbers.scope.recursive
                    else self._numbers.calls_of(start.method.body)
                )
                for each in ((call, _in_caller(call, left)) for call in calls):
                    if (each[0], each[1].bare) not in seen:
                        seen.add((each[0], each[1].bare))
                        pending.append(each)
        self._stage(event, slot, self._found)

    def _stage(self, event: Event, slot: int, is_made_here: bool) -> None:
        """What the terminal has sent stays public in the APDU buffer and the installation's
        parameters, and so does a table. So if the operand may be those, its method's callers each
        have their own say."""
        method, array = event.method, event.operands[slot].reference
        places = self._places.of(method, array)
        is_mixed = places & UNFOLLOWED or (places & self._variable and places & ~self._variable)
        if is_mixed and array in method.parameters:
            for call in self._numbers.calls_of(method.body):
                self._stage(call, array >> 2, is_made_here)
        elif places & (UNFOLLOWED | self._variable & ~APDU_BUFFER | APDU_BUFFER * is_made_here):
            self.staged.append(Site(method.body, event.offset, slot))

    def _back(
        self, method: Method, starts: list[tuple[Event, _Sought]], given: Mapping[int, int]
    ) -> list[_Sought]:
        """Returns what is still sought at the method's entry. `given` has its arguments' places."""
        blocks = {event: block for block in method.blocks for event in block.events}
        pending: list[tuple[Block, int, _Sought]] = [
            (blocks[event], blocks[event].events.index(event), sought) for event, sought in starts
        ]
        seen, left = set(pending), []

        def add(block: Block, position: int, sought: _Sought) -> None:
            if (block, position, sought) not in seen:
                seen.add((block, position, sought))
                pending.append((block, position, sought))

        while pending and self._steps > 0:
            block, position, sought = pending.pop()
            for event in reversed(block.events[:position]):
                self._steps -= 1
                stops, more = self._over(event, sought, given) if event.signature else (False, [])
                for start, each in more:
                    add(blocks[start], blocks[start].events.index(start), each)
                if stops:
                    break
            else:
                left += [sought] * (not block.incoming)
                for edge in block.incoming:
                    events = edge.source.events
                    end = events.index(edge.event) + 1 if edge.event else len(events)
                    is_renamed = not block.named.keys().isdisjoint(_symbols(sought))
                    add(edge.source, end, sought.bare if is_renamed or block.is_loop else sought)
        return left

    def _of(self, method: Method, array: int | None, given: Mapping[int, int]) -> int:
        return (
            given[array] if array in given and array is not None else self._places.of(method, array)
        )

    def _over(
        self, event: Event, sought: _Sought, given: Mapping[int, int]
    ) -> tuple[bool, list[tuple[Event, _Sought]]]:
        """Whether the instruction gives all the cells their values; and what else to seek, and
        before which instruction."""
        assert event.signature is not None
        if event.inner:
            return self._into(event, event.inner, sought, given)
        method, stops, more = event.method, False, list[tuple[Event, _Sought]]()
        contract = event.callee.contract if event.callee else None
        for item in event.signature.saying(Says.WRITE):
            slot = item.symbol >> 2
            places = self._of(method, event.subject(item.symbol), given)
            if slot >= Index.GHOST or not places & ~self._places.digests:
                continue
            written = _sought(event, item, places)
            if _is_apart(sought, written):
                continue
            is_sure = places == sought.places and not places & UNFOLLOWED
            stops |= is_sure and _fills(written, sought)
            if contract and contract.draws == slot:
                self.sources.setdefault(Site(method.body, event.offset, slot), self._setter)
                self._found |= method.body is self._setter.body
                continue
            reads = [event] if event.signature.saying(Says.READ) else self._loads(event)
            for read in reads:
                assert read.signature is not None
                for each in read.signature.saying(Says.READ):
                    source = _sought(read, each, self._of(method, read.subject(each.symbol), given))
                    more.append(
                        (read, _shifted(source, written, sought) if read is event else source)
                    )
        return stops, more

    def _into(
        self, call: Event, inner: Method, sought: _Sought, given: Mapping[int, int]
    ) -> tuple[bool, list[tuple[Event, _Sought]]]:
        passed = {
            n: self._of(call.method, call.operands[n >> 2].reference, given)
            for n in inner.parameters
            if n & 3 == 3
        }
        key = inner, sought.bare, tuple(passed.values())
        if key not in self._through:
            self._through[key] = self._back(
                inner, [(each, sought.bare) for each in inner.returns()], passed
            )
        left = self._through[key]
        others = [(call, _in_caller(call, each)) for each in left if each != sought.bare]
        return sought.bare not in left, others

    def _loads(self, store: Event) -> Iterator[Event]:
        """Those that a stored number is computed from."""
        method = store.method
        if method not in self._makers:
            events = method.events.values()
            self._makers[method] = {
                e.result: e for e in events if e.result and type(e.at) is not ir.Cast
            }
            self._makers[method] |= {
                f.new: self._makers[method][f.old]
                for e in events
                for f in e.fits
                if f.old in self._makers[method]
            }
        pending = [store.operands[-1]] if store.operands[-1].reference is None else []
        for value in pending:
            maker = self._makers[method].get(value)
            if maker and maker.signature and maker.signature.saying(Says.READ) and not maker.inner:
                yield maker
            elif maker and isinstance(maker.at, ir.Compute | ir.Divide | ir.Increment):
                pending += (each for each in maker.operands if each not in pending)
            elif not maker:
                frames = (
                    (b, s) for b in method.blocks for s in b.named.values() if b.slots[s] is value
                )
                pending += (
                    e.slots[s] for b, s in frames for e in b.incoming if e.slots[s] not in pending
                )


def _kept(event: Event) -> Iterator[tuple[int, list[Item]]]:
    """Whatever else the call may run, and whatever the platform may call back."""
    call = event.method.body.calls.get(event.offset)
    providers = (each.provider for each in call.link.implementations) if call and call.link else ()
    contracts = (
        each.member.ranges for each in providers if isinstance(each, Contract) and each.member
    )
    for ranges in dict.fromkeys(contracts):
        if ranges.keeps is not None:
            yield ranges.keeps, ranges.signature.saying(Says.READ)
            return


def _symbols(sought: _Sought) -> list[int]:
    return [name for term in (sought.low, sought.high) if term for name in term.symbols]


def _fills(written: _Sought, sought: _Sought) -> bool:
    """A key that starts where an output starts is taken to be that output."""
    if written.low and written.low == sought.low:
        return written.end - written.least > 2
    is_fixed = bool(
        written.low and written.high and not written.low.linear and not written.high.linear
    )
    starts = bool(written.low and not written.low.linear) and written.least == sought.least
    return (is_fixed and written.least <= sought.least and sought.end <= written.end) or (
        starts and not is_fixed
    )


def _shifted(source: _Sought, written: _Sought, sought: _Sought) -> _Sought:
    """The part of a copy's source that goes to the cells sought, if the offsets are constants."""
    if not (source.low and written.low) or source.low.linear or written.low.linear:
        return source
    shift = source.least - written.least
    least, end = max(source.least, sought.least + shift), min(source.end, sought.end + shift)
    return (
        source if (least, end) == (source.least, source.end) else _Sought(source.places, least, end)
    )


def _in_caller(call: Event, sought: _Sought) -> _Sought:
    assert call.inner is not None
    if not all(name in call.inner.parameters for name in _symbols(sought)):
        low = (
            sought.low
            if sought.low and all(n in call.inner.parameters for n in sought.low.symbols)
            else None
        )
        sought = sought._replace(low=low, high=None)
    low, high = (term and term.mapped(call.meaning) for term in (sought.low, sought.high))
    least = max(call.before.least(low), sought.least) if low else sought.least
    end = min(call.before.greatest(high), sought.end) if high else sought.end
    return _Sought(sought.places, least, end, low, high, call.before)
