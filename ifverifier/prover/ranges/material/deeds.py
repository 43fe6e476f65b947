"""What each instruction may do to the cells of arrays, as the search for key material sees it.

Unlike a proof of ranges, that search goes into every method that a call may run."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, reduce
from itertools import filterfalse
from operator import or_
from typing import NamedTuple

from ifverifier.analyses.flow.nodes import public_node
from ifverifier.analyses.flow.signature import HANDLES_SECRETS
from ifverifier.analyses.ranges.format import Index, Says
from ifverifier.analyses.ranges.items import Item
from ifverifier.analyses.ranges.terms import Term
from ifverifier.platform.ranges import Ranges
from ifverifier.program import ir
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Member
from ifverifier.program.names import CONSTRUCTOR, INITIALISER
from ifverifier.program.types import OBJECT_TYPE
from ifverifier.prover.link.body import Body, Call
from ifverifier.prover.link.graph import Contract, Implementation, Link, Published
from ifverifier.prover.ranges.closure import closure
from ifverifier.prover.ranges.material.cells import Cells
from ifverifier.prover.ranges.material.rereads import Rereads, accesses
from ifverifier.prover.ranges.material.sought import Sought
from ifverifier.prover.ranges.material.sweeps import Loops
from ifverifier.prover.ranges.model import Event, Method, Value
from ifverifier.prover.ranges.places import UNFOLLOWED, Places

_CONTAINERS = "javacardx/framework/math/Big", "javacardx/framework/nio/", "javacardx/framework/tlv/"
_SECURE_CHANNEL = "org/globalplatform/SecureChannel"
LARGEST_SYMMETRIC_KEY = 32
_LARGEST_KEY = 4096
"""In bytes, and in bits."""
_CIPHERS = "javacardx/crypto/", _SECURE_CHANNEL


class Deed(NamedTuple):
    contracts: list[Ranges]
    runs: list[Method]
    fills: list[int]
    """The operands that code which is not followed may fill, as another applet does."""
    arrays: list[int]
    """All the operands of a call that may be arrays."""
    is_foreign: bool = False
    """Whether it may run code that is not followed, and that has bytes of its own to give."""
    is_known: bool = True
    """Whether it runs nothing but `contracts` and `runs`."""
    guess: int | None = None
    """The operand that it compares with a stored secret. See `guesses.py`."""

    @property
    def may_write(self) -> bool:
        return bool(self.runs or self.fills) or any(
            each.signature.saying(Says.WRITE) for each in self.contracts
        )

    @property
    def reads(self) -> list[Item]:
        return [item for each in self.contracts for item in each.signature.saying(Says.READ)]

    @property
    def kept(self) -> tuple[int, list[Item]] | None:
        """The operand that becomes a key, and the cells of it."""
        if self.guess is not None:
            return self.guess, [each for each in self.reads if each.symbol >> 2 == self.guess]
        setters = (each for each in self.contracts if each.key is not None)
        return next(((e.key or 0, e.signature.saying(Says.READ)) for e in setters), None)

    @property
    def hashes(self) -> bool:
        """Whether it gives out what a digest holds."""
        draws = any(each.draws is not None for each in self.contracts)
        return draws and any(each.symbol >> 2 == 0 for each in self.reads)

    @property
    def only_tries(self) -> bool:
        return all(each.keeps is None for each in self.contracts)


class Deeds(dict[Event, Deed]):
    """Of a whole program, and what they show of its arrays."""

    def __init__(self, places: Places) -> None:
        methods, self.places = places.numbers.methods, places
        self.events = [each for method in methods.values() for each in method.events.values()]
        super().__init__((e, _deed_of(e, methods)) for e in self.events if e.signature)
        self.runs = {event: each.runs for event, each in self.items() if each.runs}
        self.calls: dict[Method, list[Event]] = {}
        """All that may run each method."""
        for event, runs in self.runs.items():
            for each in runs:
                self.calls.setdefault(each, []).append(event)
        self.keepers = dict.fromkeys(e for e, deed in self.items() if deed.arrays and _may_keep(e))
        """The calls of platform objects that may take bytes in one, and give them in another."""
        self.loops = Loops(methods.values())
        self.loads = dict.fromkeys(each for each, deed in self.items() if _is_load(each, deed))
        """The instructions that only make a number of some cells."""
        self.spots = {
            event: (block, position)
            for method in methods.values()
            for block in method.blocks
            for position, event in enumerate(block.events)
        }
        self._filed = [
            (each, each.operands[-1].reference)
            for each in self.events
            if type(each.at) is ir.ArrayStore and not each.at.element
        ]
        """The references that are stored in arrays."""
        getters = (each for call, runs in self.runs.items() if not call.inner for each in runs)
        self.records = reduce(or_, map(places.returned, getters), self._of(self._filed))
        """The places of the arrays that are kept in other arrays, or that one of several
        implementations returns. Code may then have them as ones that are not followed."""
        self.variable = self._variable()
        """The other places are tables: only constants are ever stored in them."""
        self._often = self._made_often()
        self.many = self._of((e, e.result.reference) for e in self._often if e.makes and e.result)
        """The places of several arrays, where a write to one leaves the others as they were."""

    @cached_property
    def key_sizes(self) -> list[int | None]:
        """In bytes, of the keys that are built and may be symmetric. None is not known."""
        built = (e for e in self if (member := _platform_callee(e)) and member.name == "buildKey")
        bits = (e.after.greatest(Term.of(e.result.reference or 0)) for e in built if e.result)
        sizes = (None if each > _LARGEST_KEY else (each + 7) // 8 for each in bits)
        return [each for each in sizes if each is None or 0 < each <= LARGEST_SYMMETRIC_KEY]

    @cached_property
    def touched(self) -> dict[Event, int]:
        """The places that each instruction, with its callees, may read or write."""
        return self._with_callees(self._own(Says.READ, Says.WRITE))

    @cached_property
    def cells(self) -> Cells:
        read, written = accesses(self.places, self._own(Says.READ), self._own(Says.WRITE))
        many = reduce(or_, (written[each] for each in self._stores_to_many()), self.many)
        same = Rereads(self.loops, self._with_callees(read), self._with_callees(written))
        return Cells(self.places, self.loops, same, many)

    def _own(self, *ways: Says) -> dict[Event, int]:
        own = {e: self._of((e, each.reference) for each in _arrays_of(e, self[e])) for e in self}
        for event, deed in self.items():
            items = (each for ranges in deed.contracts for each in ranges.signature.items)
            arrays = (event.subject(each.symbol) for each in items if each.says in ways)
            own[event] |= self._of((event, each) for each in arrays)
        return own

    def _with_callees(self, own: Mapping[Event, int]) -> dict[Event, int]:
        inside = {m: reduce(or_, (own.get(e, 0) for e in m.events.values()), 0) for m in self.calls}
        below = {m: reduce(or_, (inside[e] for e in closure([m], self.callees))) for m in inside}
        return {e: reduce(or_, map(below.__getitem__, self.runs.get(e, ())), own[e]) for e in own}

    @cached_property
    def ends(self) -> list[Event]:
        """Where a command or an installation may end on purpose."""
        entries = set(self.places.numbers.scope.entries)
        return [
            each
            for each in self
            if (type(each.at) is ir.Return and each.method.body in entries)
            or type(each.at) is ir.Throw
            or not (each.completes or each.inner)
        ]

    def read(self, event: Event) -> list[Sought]:
        """The cells that it reads by its contracts."""
        return [self.cells.of(event, each) for each in self[event].reads]

    def written(self, event: Event) -> int:
        """The places that it writes by its contracts."""
        items = (e for each in self[event].contracts for e in each.signature.saying(Says.WRITE))
        return self._of((event, event.subject(each.symbol)) for each in items)

    def callers(self, method: Method) -> Iterator[Method]:
        return (each.method for each in self.calls.get(method, ()))

    def callees(self, method: Method) -> Iterator[Method]:
        return (each for call in method.events.values() for each in self.runs.get(call, ()))

    def _of(self, arrays: Iterable[tuple[Event, int | None]]) -> int:
        return reduce(or_, (self.places.of(event.method, array) for event, array in arrays), 0)

    def _variable(self) -> int:
        arrays: list[tuple[Event, int | None]] = []
        for event, deed in self.items():
            is_variable = event.method.body.method.name != INITIALISER
            term = event.operands[-1].term if type(event.at) is ir.ArrayStore else None
            if is_variable and event.signature and not (term and not term.linear):
                arrays += (
                    (event, event.subject(e.symbol)) for e in event.signature.saying(Says.WRITE)
                )
            arrays += ((event, event.operands[slot].reference) for slot in deed.fills)
            if deed.runs and not event.inner:  # What it does with an array is not followed.
                arrays += ((event, each.reference) for each in event.operands if each.reference)
        written = self._of(arrays)
        return written | self.records * bool(written & UNFOLLOWED)

    def _made_often(self) -> set[Event]:
        looping = self.loops.around
        filed = {(store.method, each) for store, each in self._filed}

        def repeats(call: Event, method: Method) -> bool:
            is_building = method.body.method.name == CONSTRUCTOR
            is_filed = is_building and (call.method, call.operands[0].reference) in filed
            return call in looping or is_filed

        repeated = (m for m, calls in self.calls.items() if calls[1:] or repeats(calls[0], m))
        often = closure(filterfalse(_makes_an_applet, repeated), self.callees)
        return {each for each in self if each in looping or each.method in often}

    def _stores_to_many(self) -> Iterator[Event]:
        """To the fields of a class that may have several instances."""
        builders = {e.method for e in self._often if e.method.body.method.name == CONSTRUCTOR}
        owners = {each.body.method.owner for each in builders}
        for event in (each for each in self if type(each.at) is ir.Put and each.operands[1:]):
            if event.method.body.fields[event.offset].declaring in owners:
                yield event


def _is_load(event: Event, deed: Deed) -> bool:
    call = event.method.body.calls.get(event.offset)
    is_number = event.result is not None and event.result.reference is None
    if not (is_number and deed.reads) or deed.may_write or (call and call.has_receiver):
        return False
    return all(each.symbol >> 2 < Index.GHOST for each in deed.reads)


def _arrays_of(event: Event, deed: Deed) -> list[Value]:
    """Those that a call is given, if no ranges say what it does with them."""
    return [event.operands[slot] for slot in deed.arrays] if deed.fills else []


def _link(event: Event) -> Link | None:
    call = event.method.body.calls.get(event.offset)
    return call.link if call else None


def _platform_callee(event: Event) -> Member | None:
    member = link.resolved if (link := _link(event)) else None
    return member if member and member.contract else None


def reads_a_key(event: Event) -> bool:
    return handles_keys(_platform_callee(event))


def handles_keys(member: Member | None) -> bool:
    return bool(member and member.contract and member.contract.flags & HANDLES_SECRETS)


def is_released(event: Event) -> bool:
    return bool((link := _link(event)) and link.released)


def releases_its_input(event: Event) -> bool:
    return bool((link := _link(event)) and link.releases_its_input)


def decrypts(event: Event) -> bool:
    member = _platform_callee(event)
    return bool(member and is_cipher(member))


def is_cipher(member: Member) -> bool:
    return member.owner.name.startswith(_CIPHERS)


def _may_keep(call: Event) -> bool:
    member = _platform_callee(call)
    return bool(member and member.owner.name.startswith(_CONTAINERS))


def _makes_an_applet(method: Method) -> bool:
    """A command sees the arrays of only one."""
    member = method.body.method
    return member.name == CONSTRUCTOR and bool(member.owner.flags & Is.APPLET)


def _deed_of(event: Event, methods: Mapping[Body, Method]) -> Deed:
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
    is_foreign = not ways or any(_is_foreign(each, call.link.domain) for each in ways)
    return Deed(contracts, runs, fills, list(arrays), is_foreign, is_known)


def _arrays(call: Call) -> Iterator[tuple[int, int]]:
    """The slot of each, and its position among the arguments."""
    for position, (slot, declared) in enumerate(call.arguments):
        is_object = declared == OBJECT_TYPE and position >= call.has_receiver
        if (declared.dimensions or is_object) and slot < Index.GHOST:
            yield slot, position


def _is_foreign(way: Implementation, domain: str | None) -> bool:
    """The code of a library has a search of its own: see `libraries.py`."""
    provider, member = way.provider, way.provider.member
    if isinstance(provider, Published):
        return way.domain not in (None, domain)
    if isinstance(provider, Contract) and member:
        return member.is_outside or member.owner.name.startswith(_SECURE_CHANNEL)
    return not isinstance(provider, Body)


def _may_fill(way: Implementation, position: int, domain: str | None) -> bool:
    member = way.provider.member
    if isinstance(way.provider, Contract) and member and member.contract:
        is_unlisted = bool(member.ranges.signature.writes)
        return is_unlisted and bool(member.is_outside or member.contract.row(public_node(position)))
    return _is_foreign(way, domain)
