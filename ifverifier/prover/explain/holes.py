"""What the range analysis knows that bears on a finding, by the flow analysis's own methods.

key.getKey(buffer, 0);     // makes a hole
if (buffer[0] == 0) ...    // a hidden read: its secret comes from the write that made the hole
apdu.sendBytes(0, 16);     // exposes the hole, so that the write is taken for a public one
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.analyses.ranges.format import Says
from ifverifier.analyses.ranges.marks import NATURAL
from ifverifier.policy import FieldKey
from ifverifier.policy.rules import Slice
from ifverifier.program import ir
from ifverifier.prover.link.body import Body
from ifverifier.prover.ranges.buffers import Why
from ifverifier.prover.ranges.limits import fixed_read
from ifverifier.prover.ranges.model import Event
from ifverifier.prover.ranges.stage import Ranges
from ifverifier.prover.ranges.states import Site

Spot = tuple[Body, int]
"""An instruction."""


class Exposed(NamedTuple):
    """How the cells that a write makes secret come to light."""

    why: Why
    at: Spot
    cells: str | None
    """`byte` or `element`. None if it writes to a digest."""
    first: int | None
    last: int | None


class Material(NamedTuple):
    """A call that makes key material, or a setter that leaves it where it was."""

    slot: int
    setter: Spot
    is_source: bool
    is_guessed: bool = False
    """The search was cut short, so the call may have nothing to do with the setter."""
    is_seed: bool = False
    """The key is only hashed or computed from its output."""


class Holes:
    def __init__(self, ranges: Ranges, flows: Flows) -> None:
        """If `flows` has no marks, it knows of nothing."""
        self._ranges = ranges
        self.marking = marking = ranges.markings.get(flows)
        keys = ranges.keys if marking else None
        self._twins = marking.twins if marking else {}
        self._exposed = self._by_spot(marking.exposed if marking else ())
        self._dirty = self._by_spot(marking.dirty if marking else ())
        self.material: dict[Spot, Material] = {}
        for site in keys.staged if keys else ():
            self.material[self._spot(site)] = Material(site.slot or 0, self._spot(site), False)
        for site, setter in keys.sources.items() if keys else ():
            assert keys is not None
            how = site in keys.guessed, site in keys.seeds
            material = Material(site.slot or 0, self._spot(setter), True, *how)
            self.material[self._spot(site)] = material

    def _spot(self, site: Site) -> Spot:
        return self._twins[site.body], site.offset

    def _by_spot(self, sites: Iterable[Site]) -> dict[Spot, list[Site]]:
        found: dict[Spot, list[Site]] = {}
        for site in sorted(sites, key=_order):
            found.setdefault(self._spot(site), []).append(site)
        return found

    def _event(self, site: Site) -> Event:
        assert self.marking is not None
        return self.marking.colours.places.numbers.methods[site.body].events[site.offset]

    def _places(self, site: Site) -> int:
        assert self.marking is not None and site.slot is not None
        event = self._event(site)
        return self.marking.colours.places.of(event.method, event.operands[site.slot].reference)

    def makers(self, read: Spot) -> list[Spot]:
        """The writes whose holes a hidden read may see. The nearest before it come first."""
        sites = self._dirty.get(read, ())
        writes = {each for site in sites if self.marking for each in self.marking.dirty[site]}
        spots = dict.fromkeys(map(self._spot, sorted(writes, key=_order)))
        before = [each for each in spots if each[0] is read[0] and each[1] < read[1]]
        return list(dict.fromkeys((*reversed(before), *spots)))

    def readers(self, write: Spot) -> list[Spot]:
        """Those that saw a write's hole, for as long as it had one."""
        return self._readers.get(write, [])

    @cached_property
    def _readers(self) -> dict[Spot, list[Spot]]:
        found: dict[Spot, list[Spot]] = {}
        seen = self.marking.seen if self.marking else ()
        for read, write in sorted(seen, key=lambda pair: _order(pair[0])):
            found.setdefault(self._spot(write), []).append(self._spot(read))
        return found

    def exposed_slots(self, write: Spot) -> list[int]:
        return [site.slot or 0 for site in self._exposed.get(write, ())]

    def exposed(self, write: Spot, slot: int) -> Exposed | None:
        site = next((each for each in self._exposed.get(write, ()) if each.slot == slot), None)
        if site is None or self.marking is None:
            return None
        how, places = self.marking.exposed[site], self.marking.colours.places
        at = self._twins[how.body], how.offset
        if not self._places(site) & ~places.digests:
            return Exposed(how.why, at, None, None, None)
        event = self._event(site)
        # Holes are joined where ways meet, so the write's own range may be the narrower.
        lows, highs = zip((how.first, how.last), *_written(event, slot), strict=True)
        first = max((each for each in lows if each is not None), default=None)
        last = min((each for each in highs if each is not None), default=None)
        if first is not None and last is not None and last < first:
            first = last = None
        is_bytes = places.numbers.scope.is_card
        if isinstance(event.at, ir.ArrayStore):
            is_bytes = event.at.element == "byte"
        return Exposed(how.why, at, "byte" if is_bytes else "element", first, last)

    def read_by(self, call: Spot) -> Slice | None:
        """If they are always the same cells."""
        body = next((each for each, twin in self._twins.items() if twin is call[0]), None)
        methods = self.marking.colours.places.numbers.methods if self.marking else {}
        event = methods[body].events.get(call[1]) if body else None
        return fixed_read(event) if event else None

    # For trials

    @cached_property
    def _viewed(self) -> list[Site]:
        """The operands that have a view other than the natural one."""
        return [
            Site(body, offset, slot)
            for body, own in (self.marking.marks if self.marking else {}).items()
            for offset, marks in own.items()
            for slot, views in enumerate(marks.operands)
            if views != NATURAL
        ]

    @property
    def has_any(self) -> bool:
        return bool(self._exposed or self._viewed)

    def is_followed(self, spot: Spot) -> bool:
        """Whether the instruction makes a hole that another reads, or reads one."""
        return spot in self._readers or any(spot in each for each in self._readers.values())

    def held_by(self, key: FieldKey) -> int:
        """The places of the arrays or digests that a field may hold."""
        return self.marking.colours.places.held_by({key}) if self.marking else 0

    def is_split_by(self, key: FieldKey) -> bool:
        """Whether a label would undo a mark: an operand that is only maybe labelled has none."""
        held = self.held_by(key)
        return any(each & held and each & ~held for each in map(self._places, self._viewed))

    def chosen_anew(self, flows: Flows) -> Holes:
        """Marks and solves the same program under another policy, as a new proof would."""
        self._ranges.mark(flows)
        return Holes(self._ranges, flows)


def _order(site: Site) -> tuple[object, ...]:
    method = site.body.method
    return method.owner.name, method.key, site.offset, site.slot or 0


def _written(event: Event, slot: int) -> Iterator[tuple[int | None, int | None]]:
    """The first and last index that an instruction may write through an operand."""
    items = event.signature.saying(Says.WRITE) if event.signature else []
    own = [each for each in items if each.symbol >> 2 == slot]
    if len(own) == 1:
        _, low, high = event.span(own[0])
        last = event.started.greatest(high) - 1 if high else None
        first = max(event.started.least(low), 0) if low else None
        yield first, last if last is not None and last < 0x7000 else None
