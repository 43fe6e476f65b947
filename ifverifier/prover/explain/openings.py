"""The releases that might settle a cause, and how much each would give away."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.depth import depth_of
from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.nodes import DATA, EX, FAULT, POINTS, THROWN, R
from ifverifier.certificate.format import Role, Type
from ifverifier.containers.classfile import field_type, parameter_list
from ifverifier.policy import MethodName
from ifverifier.program import ir
from ifverifier.program.types import ValueType
from ifverifier.prover.commands.dispatch import providers_of
from ifverifier.prover.explain.causes import Cause
from ifverifier.prover.explain.holes import Holes, Spot
from ifverifier.prover.explain.trials import Change, Hiding, Opening, Trials
from ifverifier.prover.explain.ways import Stop
from ifverifier.prover.explain.wording import field_name
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.graph import Link
from ifverifier.prover.link.sites import position

# A rough number of bits for each way in which a call can give something away. It only ranks.
_RESULTS = {"void": 0, "boolean": 1, "byte": 8, "short": 16, "char": 16, "long": 64, "double": 64}
_OUTCOMES = {FAULT: 1, EX: 16, THROWN: 0}
DIGEST = 256
COPY = 4096
"""A platform call passes on the very data that it is given."""
ANYTHING = 2 * COPY
"""A method of the program does, with whatever else it may come to do."""

_NAME = re.compile(r"([\w$]+\.)+([\w$]+|<init>|<clinit>)(\([\w$., \[\]]*\))?")
_SCRAMBLERS = {
    "javacard/security/MessageDigest": ("doFinal",),
    "javacard/security/Signature": ("sign", "signPreComputedHash"),
    "javacardx/crypto/Cipher": ("doFinal",),
    "java/security/MessageDigest": ("digest",),
    "java/security/Signature": ("sign",),
    "javax/crypto/Cipher": ("doFinal",),
    "javax/crypto/Mac": ("doFinal",),
}


class Candidate(NamedTuple):
    change: Change
    breadth: int = 0


class Openings:
    def __init__(self, trials: Trials) -> None:
        self._trials, self._program = trials, trials.flows.program

    def of(self, cause: Cause) -> list[Candidate]:
        """The narrowest first. Of equals, the later on the way, which can tell no more."""
        lead, end = cause.lead, cause.lead.way.index(cause.stop) + 1
        found = [*map(self._at, reversed(lead.way[:end])), _read(lead.way[0])]
        last = lead.onwards[-1]
        if cause.stop == lead.here != last and _scrambles(last.spot):
            # A helper's other calls would be released for all its callers, whatever they hand it.
            found.append(Candidate(Opening(last.trace.body, last.offset), DIGEST))
        if self._trials.may_mark:
            found += map(self._at, reversed(lead.earlier))
            spots = seals(self._trials.navigator.holes, lead.exposed[0]) if lead.exposed else ()
            found += (Candidate(Opening(*each), DIGEST) for each in spots)
        if not (lead.exposed and lead.kind == "value"):  # That would hide any fault in a buffer.
            found.append(self._around(cause))
        usable = (each for each in dict.fromkeys(found) if each and is_writable(each.change))
        return sorted(usable, key=lambda each: each.breadth)

    def distinct(self, candidates: Iterable[Candidate]) -> tuple[Candidate, ...]:
        """A method that is released at every call needs no release at one of them."""
        found = {each.change: each for each in candidates}
        for change in list(found):
            if isinstance(change, Opening) and change.offset is None:
                for call in filter(None, self._calls[change.body]):
                    found.pop(call, None)
        return tuple(found.values())

    def _at(self, stop: Stop) -> Candidate | None:
        trace, offset = stop
        link = trace.body.calls[offset].link if isinstance(stop.instruction, ir.Invoke) else None
        if link is None or link.released:
            return None
        terms = trace.terms(offset, None, trace.secret)
        terms = [each for each in terms if each.direct and not nodes.is_secret(each.target)]
        if not terms or any(each.direct & POINTS for each in terms):
            return None  # A release covers neither the condition of a call, nor an alias.
        written = DIGEST if _scrambles(stop.spot) else COPY if _is_platform(link) else ANYTHING
        breadth = _breadth((each.target for each in terms), link.type.result, written)
        return Candidate(Opening(trace.body, offset), breadth)

    def _around(self, cause: Cause) -> Candidate | None:
        """The method that the cause is in."""
        trace = cause.stop.trace
        body = trace.body
        if not self._may_release(body):
            return None
        writes = (each for each in trace.writes() if each.target < trace.heap.first_private)
        rows = (w.target for w in writes if w.value & trace.secret & DATA)
        breadth = _breadth(rows, body.method.type.result, ANYTHING)
        only, *others = self._calls[body]
        return Candidate(Opening(body) if others or not only else only, breadth)

    def whole(self, body: Body) -> Candidate | None:
        is_usable = self._may_release(body) and is_writable(Opening(body))
        return Candidate(Opening(body), ANYTHING) if is_usable else None

    def _may_release(self, body: Body) -> bool:
        """To release an entry would be to prove nothing."""
        is_channel = self._program.entries.roles.get(body.method, 0) & (Role.SOURCE | Role.SINK)
        return bool(self._calls[body]) and not (
            body.released or is_channel or body in self._entries
        )

    @cached_property
    def _entries(self) -> set[object]:
        return {each.provider for each in self._trials.flows.judge.judged()}

    @cached_property
    def _calls(self) -> defaultdict[object, list[Opening | None]]:
        """Of each method. None stands for one that no `in` could release."""
        calls: defaultdict[object, list[Opening | None]] = defaultdict(list)
        for user in self._trials.users:
            if isinstance(user, Link) and any(each.wrapping for each in user.implementations):
                for callee in providers_of(user):
                    calls[callee].append(None)
            for offset, call in user.calls.items() if isinstance(user, Body) else ():
                assert isinstance(user, Body)
                for callee in providers_of(call.link) if call.link else ():
                    assert call.link is not None
                    is_named = call.link.resolved is callee.member
                    calls[callee].append(Opening(user, offset) if is_named else None)
        return calls


def _read(stop: Stop) -> Candidate | None:
    """The secret field itself, where it is read. That tells more than any call on its way."""
    use = stop.field
    if (
        not (use and stop.label)
        or stop.puts
        or depth_of(field_type(use.symbol.descriptor)) is Type.DEEP
    ):
        return None
    return Candidate(Opening(stop.trace.body, stop.offset), COPY + DIGEST)


def _is_platform(link: Link) -> bool:
    return link.resolved is not None and link.resolved.contract is not None


def seals(holes: Holes, write: Spot) -> Iterator[Spot]:
    """The calls that encrypt, sign or hash what a write puts in a buffer. Until such a call is
    released its output is secret too, so it does not clean the bytes that it overwrites."""
    reached = [write]
    for spot in reached:
        for reader in (each for each in holes.readers(spot) if each not in reached):
            reached.append(reader)
            if _scrambles(reader):
                yield reader


def _scrambles(spot: Spot) -> bool:
    """Whether it calls for a hash, a signature or a ciphertext, which is made to be shown."""
    call = spot[0].calls.get(spot[1])
    method = call.link.resolved if call and call.link and not call.link.released else None
    if method is None or method.contract is None:
        return False
    return any(method.name in _SCRAMBLERS.get(each.name, ()) for each in method.owner.supertypes)


def _breadth(rows: Iterable[int], result: ValueType, written: int) -> int:
    public = {row for row in rows if not nodes.is_secret(row)}
    breadth = sum(bits for row, bits in _OUTCOMES.items() if row in public)
    if R in public:
        breadth += written if result.is_reference else _RESULTS.get(result.element, 32)
    return breadth + written * bool(public - {R, *_OUTCOMES})


def released(opening: Opening) -> MethodName:
    body, offset = opening
    if offset is None:
        return _name_of(body)
    if opening.is_read:
        key = body.fields[offset].key
        assert key is not None
        return MethodName(*key[:2])
    link = body.calls[offset].link
    assert link is not None and link.named is not None and link.resolved is not None
    owner = link.named if link.resolved.is_outside else link.resolved.owner
    return MethodName(owner.name, link.resolved.name)


def is_writable(change: Change) -> bool:
    """A class file may have names that no policy can spell, or that would read as statements."""
    if isinstance(change, Hiding):
        return bool(_NAME.fullmatch(field_name(change.key)))
    return all(_NAME.fullmatch(str(each)) for each in (released(change), _name_of(change.body)))


def statements(changes: Iterable[Change], holes: Holes) -> Iterator[str]:
    """Each release names its call by number, so that it covers none that is added beside it. That
    of a copy names its cells too, so that it does not follow a wrong offset."""
    numbers: dict[tuple[str, str], list[int]] = {}
    for change in changes:
        if isinstance(change, Hiding):
            is_array = field_type(change.key[2]).dimensions > 0
            length = ".length" * (change.label is Label.SECRET and is_array)
            yield f"secret {field_name(change.key)}{length};"
        elif change.offset is None:
            numbers[str(released(change)), ""] = []
        else:
            calls = f"{'read ' * change.is_read}{released(change)} in {_name_of(change.body)}"
            spot = change.body, change.offset
            cells = None if change.is_read or _scrambles(spot) else holes.read_by(spot)
            is_named = cells and _NAME.fullmatch(str(cells._replace(cells=None)))
            of = f" of {cells}" if is_named else ""
            numbers.setdefault((calls, of), []).append(position(*spot)[0])
    for (calls, of), at in numbers.items():
        which = f" at {', '.join(map(str, sorted(at)))}" if at else ""
        yield f'declassify {calls}{which}{of} because "...";'


def _name_of(body: Body) -> MethodName:
    method = body.method
    is_overloaded = sum(name == method.name for name, _ in method.owner.methods) > 1
    parameters = parameter_list(method.type.parameters) if is_overloaded else ""
    return MethodName(method.owner.name, method.name, parameters)
