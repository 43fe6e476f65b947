"""Gathers what each class claims under one book, and no more than is of use."""

from collections import defaultdict
from collections.abc import Collection

from ifverifier.analyses.access.facts import ALL, NOTHING, Fact
from ifverifier.analyses.access.method import MethodRules
from ifverifier.analyses.access.plugin import Access
from ifverifier.analyses.access.section import Frame, Part, Summary
from ifverifier.analyses.access.state import Record, State
from ifverifier.analyses.access.summaries import world
from ifverifier.certificate.book import VERDICT, SlotIs
from ifverifier.program.hierarchy import Class
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.graph import Link, Provider
from ifverifier.prover.solve.walker import walk


def parts_of(access: Access) -> dict[Class, Part]:
    """For the classes that must carry the book."""
    program, wanted = access.program, _wanted(access)
    parts = {cls: Part(access.book) for cls in program.references}
    for cls, part in parts.items():
        numbers = (*program.references[cls].fields, *access.links[cls])
        assumed = {number: access.assumed(cls, number) for number in numbers}
        part.assumptions = {number: each for number, each in assumed.items() if each != Summary()}
        for position, member in enumerate(cls.methods.values()):
            if isinstance(body := program.providers.get(member), Body):
                signature = access.signatures[body]
                summary = signature.trimmed(wanted[body] | signature.shown)
                if summary != Summary():
                    part.methods[position] = summary
                if frames := _Proof(access, body, summary).frames():
                    part.proofs[position] = frames
    return {cls: parts[cls] for cls in _carriers(access, parts)}


def _wanted(access: Access) -> dict[Provider, int]:
    """The conditions that each method's callers count on its giving."""
    wanted: dict[Provider, int] = defaultdict(int)
    claims = [(link, each.summary) for link, each in access.signatures.items()]
    claims += ((each.link, access.assumption(each).summary) for each in access.program.assumed)
    for link, summary in claims:
        counted = summary.gives | summary.result.if_equal | summary.result.if_other
        for each in link.implementations if isinstance(link, Link) else ():
            wanted[each.provider] |= counted | VERDICT * bool(summary.must)
    return wanted


def _carriers(access: Access, parts: dict[Class, Part]) -> list[Class]:
    """Rule [access-book]. A class that the book names publishes it. One that does not carry it is
    taken to end every condition that can end, so it must if a class that does may call it."""
    program, book = access.program, access.book
    named = {each.cls for each in book.entries if not program.hierarchy.is_platform(each.cls)}
    units: dict[object, list[Class]] = defaultdict(list)
    for cls in parts:
        units[cls.unit].append(cls)
    needing = (
        cls.unit
        for cls, part in parts.items()
        if part != Part(book) or any(each.name in named for each in cls.supertypes)
    )
    carriers = [cls for unit in dict.fromkeys(needing) for cls in units[unit]]
    if not book.killable:
        return carriers
    called = [each.link for each in program.assumed if each.library in access.published]
    called += (link for link in program.linker.links.values() if link.group is not None)
    called += (link for cls in carriers for link in _links(access, cls))
    for link in called:  # The list grows.
        for implementation, cls in link.origins.items():
            member = implementation.provider.member
            owner = member.owner if member and not implementation.wrapping else cls
            if owner in parts and owner not in carriers:
                carriers += units[owner.unit]
                called += (each for own in units[owner.unit] for each in _links(access, own))
    return carriers


def _links(access: Access, cls: Class) -> list[Link]:
    calls = (link for links in access.links[cls].values() for link in links)
    return [*calls, *access.program.references[cls].links.values()]


class _Proof:
    """The frames of one method, for the summary that it will claim."""

    def __init__(self, access: Access, body: Body, summary: Summary) -> None:
        self._access, self._summary, self._setting = access, summary, access.setting(body)
        self._record = access.records[body]
        self._useful = summary.gives | summary.result.if_equal | summary.result.if_other
        for demand in self._record.demands.values():
            self._useful |= demand.wanted
        slots = self._setting.owed_slots
        self._worlds = {0: ALL & ~summary.needs & ~summary.owed, 1: summary.needs}
        if summary.owed:
            self._worlds[2 + slots.index(summary.owed_slot)] = summary.owed

    def frames(self) -> dict[int, Frame]:
        if not self._setting.live or not (self._useful or self._has_claims()):
            return {}
        states = self._fewest_claims()
        frames, last = {}, Frame()
        for position, offset in enumerate(self._setting.live):
            frame = self._frame(states[offset]) if offset in states else last
            if frame != last:
                frames[position] = last = frame
        return frames

    def _fewest_claims(self) -> dict[int, State]:
        """Most methods need no claim about any slot, and the rest about very few. So slots are
        dropped all at once if that will do, and else by halves."""
        if (states := self._walk(set())) is not None:
            return states
        states = walk(MethodRules(self._setting)).frames
        kept = {at for each in states.values() for at, fact in enumerate(each.slots) if any(fact)}
        groups = [sorted(kept)]
        for group in groups:  # The list grows.
            if set(group) != kept and (fewer := self._walk(kept.difference(group))) is not None:
                states, kept = fewer, kept.difference(group)
            elif len(group) > 1:
                groups += group[: len(group) // 2], group[len(group) // 2 :]
        return states

    def _has_claims(self) -> bool:
        """Without a claim about its slot, a receiver or an index could be taken for another."""
        body, assumed = self._setting.body, self._setting.assumed
        numbers = [use.symbol.number for use in body.fields.values()]
        numbers += (number for number, _ in body.links)
        return bool(self._summary.result.places) or any(assumed(each).may for each in numbers)

    def _walk(self, kept: Collection[int]) -> dict[int, State] | None:
        """The frames, if they show all that they would with every slot kept."""
        rules = MethodRules(self._setting, kept)
        states = walk(rules).frames
        return states if self._faults(rules.record) <= self._faults(self._record) else None

    def _faults(self, record: Record) -> set[object]:
        """What the checker would reject."""
        summary = self._summary
        faults: set[object] = set(record.misuses)
        faults |= {
            key for key, each in record.demands.items() if each.wanted & ~self._own(each.held)
        }
        faults |= {key for key, killed in record.kills.items() if killed & ~summary.kills}
        for offset, (held, fact) in record.returns.items():
            state = self._own(held)
            is_shown = self._access.logic.covers(state, self._own_fact(fact), summary.result)
            if summary.gives & ~state or not is_shown:
                faults.add(offset)
        return faults

    def _own(self, conditions: int) -> int:
        """Each condition from the world that the summary begins in."""
        return sum(world(conditions, number) & mask for number, mask in self._worlds.items())

    def _own_fact(self, fact: Fact) -> Fact:
        return fact.mapped(self._own)

    def _claim(self, fact: Fact, held: int) -> Fact:
        claim = self._own_fact(fact).limited(self._useful & ~held)
        # A fact that the checker finds empty it may give another pivot. STALE keeps it from that.
        is_emptied = any(fact.limited(0xFFFFFFFF)[1:]) and not any(claim[1:])
        return claim._replace(flags=claim.flags | SlotIs.STALE * is_emptied)

    def _frame(self, state: State) -> Frame:
        held = self._own(state.held) & self._useful
        facts = (self._claim(each, held) for each in state.slots)
        return Frame(held, tuple(each for each in enumerate(facts) if each[1] != NOTHING))
