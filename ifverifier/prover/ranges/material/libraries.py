"""Rule [key-material], where a library draws a key or sets it.

The search runs on a program of its own, in which the libraries' code counts as input. A library
gets no marks, so what is found there is marked at the calls that lead into it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ifverifier.analyses.flow.nodes import R
from ifverifier.analyses.ranges.format import Index, Says
from ifverifier.containers.classfile import ClassFile
from ifverifier.program.hierarchy import Class
from ifverifier.prover.link.graph import Contract, Link
from ifverifier.prover.link.program import Program
from ifverifier.prover.ranges.callees import Scope
from ifverifier.prover.ranges.marking import name_of
from ifverifier.prover.ranges.material.keys import Keys, sets_keys
from ifverifier.prover.ranges.material.met import Copy
from ifverifier.prover.ranges.model import Event, Method
from ifverifier.prover.ranges.numbers import Numbers
from ifverifier.prover.ranges.places import Places
from ifverifier.prover.ranges.states import Site

_CARD = ("javacard/", "javacardx/", "org/globalplatform/")


def with_libraries(program: Program, libraries: Mapping[str, ClassFile]) -> Program | None:
    """None if they can have no part in making a key."""
    files = {cls.name: cls.file for cls in program.classes if cls.file}
    if len(files) == len(program.inputs) or not any(map(_uses_a_card, program.classes)):
        return None
    whole = Program(files, libraries, {}, program.rules, ())
    return whole if sets_keys(whole) else None


def _uses_a_card(cls: Class) -> bool:
    return bool(cls.file) and any(name.startswith(_CARD) for name in cls.referenced())


def _never_returns(link: Link) -> bool:
    providers = [each.provider for each in link.implementations]
    contracts = [e.member.contract for e in providers if isinstance(e, Contract) and e.member]
    return 0 < len(contracts) == len(providers) and all(e and e.row(R) is None for e in contracts)


class Libraries:
    def __init__(self, whole: Program, own: Numbers) -> None:
        links = (link for each in whole.references.values() for link in each.links.values())
        numbers = Numbers(Scope(whole, is_needed=True), set(filter(_never_returns, links)))
        self._places, self._methods = Places(numbers), numbers.methods
        self._keys = Keys(self._places)
        self._own = {name_of(body.method): method for body, method in own.methods.items()}
        self._inputs = {cls.name for cls in own.scope.program.inputs}
        self._proved = {cls.name for cls in own.scope.program.published}
        self._labels = {key for key, label in whole.rules.labels.items() if label} | {
            (cls.name, *key)
            for cls, claims in own.scope.program.published.items()
            for key, position in cls.fields.items()
            if position in claims.secret_fields
        }

    def add_to(self, keys: Keys) -> None:
        for site in self._keys.staged:
            for event, slot in self._operands(self._event(site), site.slot or 0):
                places = self._places.of(event.method, event.operands[slot].reference)
                if not self._is_own(site) and self._keys.is_stage(places):
                    keys.staged += (e for e in self._site(event, slot) if e not in keys.staged)
        for site, setter in self._keys.sources.items():
            source, sets = self._event(site), self._ways_in(self._event(setter))
            operands = self._operands(source, site.slot or 0)
            if not operands and set(sets).isdisjoint(self._ways_in(source)):
                operands = list(self._outputs(source))
            if not any(self._site(*each) for each in operands):
                operands = [
                    e for each in self._keys.copies.get(site, ()) for e in self._given(each)
                ]
            for event, slot in operands:
                if event in sets and site.body.method.owner.name in self._proved:
                    continue  # The library's own proof has seen both.
                for each in self._site(event, slot):
                    named = (own for call in sets for own in self._site(call, None))
                    keys.sources.setdefault(each, next(named, each))

    def _given(self, copy: Copy) -> list[tuple[Event, int]]:
        """The library keeps what it copies in a field or an array of its own. Unless that has a
        label, the key is marked where the inputs read it or hand it over."""
        writer, slot = copy.written
        if slot == Index.RESULT:
            use = writer.method.body.fields[writer.offset]
            is_labelled = use.key in self._labels
        else:
            is_labelled = not copy.into & ~self._places.held_by(self._labels)
        if is_labelled:
            return []
        reader, slot, _ = copy.use
        return (
            [(reader, Index.RESULT)]
            if self._is_own(reader.method)
            else self._operands(reader, slot)
        )

    def _event(self, site: Site) -> Event:
        return self._methods[site.body].events[site.offset]

    def _is_own(self, site: Site | Method) -> bool:
        return site.body.method.owner.name in self._inputs

    def _site(self, event: Event, slot: int | None) -> list[Site]:
        """The same in the program that is proved, if it can be reached there."""
        method = self._own.get(name_of(event.method.body.method))
        is_reached = method is not None and event.offset in method.events
        return [Site(method.body, event.offset, slot)] if method and is_reached else []

    def _operands(self, event: Event, slot: int) -> list[tuple[Event, int]]:
        """Those of the inputs' calls that hand the array down to this one."""
        found = [(event, slot)]
        if slot == Index.RESULT:  # A number, which can be marked only where it is.
            return [] if event.method.body.method.owner.name in self._proved else found
        for each, at in found:
            array = each.operands[at].reference
            if not self._is_own(each.method) and array in each.method.parameters:
                calls = self._keys.calls.get(each.method, ())
                found += [(call, array >> 2) for call in calls if (call, array >> 2) not in found]
        return [each for each in found if self._is_own(each[0].method)]

    def _ways_in(self, event: Event) -> list[Event]:
        found = [event]
        for each in found:
            calls = () if self._is_own(each.method) else self._keys.calls.get(each.method, ())
            found += [call for call in calls if call not in found]
        return [each for each in found if self._is_own(each.method)]

    def _outputs(self, source: Event) -> Iterator[tuple[Event, int]]:
        """The library draws into an array of its own, so it may copy to any that it writes."""
        calls = self._ways_in(source)
        for method in (each for each in self._methods.values() if not self._is_own(each)):
            for event in method.events.values():
                for item in event.signature.saying(Says.WRITE) if event.signature else ():
                    if (slot := item.symbol >> 2) < len(event.operands):
                        yield from (e for e in self._operands(event, slot) if e[0] in calls)
