"""Finds the operations that break a book's rules, and a way to each from an entry."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from ifverifier.analyses.access.breaches import Breach, Site
from ifverifier.analyses.access.matching import Matching
from ifverifier.analyses.access.section import Summary
from ifverifier.analyses.access.state import Cause, Record
from ifverifier.analyses.access.summaries import world
from ifverifier.certificate.book import Book, Does, On
from ifverifier.program.access import ACC_PUBLIC
from ifverifier.program.flags import Is
from ifverifier.program.names import CONSTRUCTOR
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.entries import Entry, Manner
from ifverifier.prover.link.graph import Link, Provider
from ifverifier.prover.link.program import Program

Way = tuple[Site, ...]
_UNSEEN = "this ends a condition, in code that can run in the middle of another command"


class _Outside(NamedTuple):
    """A way in from code that is not checked."""

    provider: Provider
    given: int
    may_kill: bool


class Judge:
    def __init__(
        self,
        program: Program,
        book: Book,
        matching: Matching,
        records: Mapping[Body, Record],
        summary: Callable[[Provider], Summary],
    ) -> None:
        self._program, self._book, self._matching = program, book, matching
        self._records, self._summary = records, summary
        self._found: dict[tuple[Site, Site, int], Breach] = {}

    def breaches(self, *, is_open: bool) -> list[Breach]:
        """One for each entry of the program, operation and rule."""
        for provider, given, may_kill in self._ways_in(is_open):
            for body in _bodies(provider):
                summary = self._summary(body)
                self._follow(body, (), (summary.needs | summary.owed) & ~given)
                if summary.kills and not may_kill:
                    self._follow_kill(body)
        for body, record in self._records.items():
            for (offset, cause, _), (wanted, held) in record.demands.items():
                if ended := wanted & ~world(held, 1):
                    way = (*self._ways.get(body, ()), Site(body.method, offset))
                    for callee in self._reach(cause, way, ended):
                        self._follow(callee, way, ended)
            for (offset, at), text in record.misuses.items():
                self._add(at, 0, (*self._ways.get(body, ()), Site(body.method, offset)), text)
        return list(self._found.values())

    def _ways_in(self, is_open: bool) -> Iterator[_Outside]:
        """Rule [access-entry]."""
        program = self._program
        for entry in program.entries.always:
            member = entry.provider.member
            named = self._matching.named(On.CALL, member.key) if member else []
            if entry.manner is Manner.MAY_BE_CAUGHT or any(
                each.does is Does.REENTERS for _, each in named
            ):
                yield _Outside(entry.provider, 0, False)
            elif not self._is_card_constructor(entry):
                is_shared = entry.provider in program.entries.shared
                yield _Outside(entry.provider, 0 if is_shared else self._book.start, True)
        # Rule [access-unseen]. No instruction calls these, so no claim is made of them.
        unseen = [each.provider for each in program.entries.overrides if is_open]
        unseen += (link for link in program.linker.links.values() if link.group is not None)
        for each in program.references.values():
            unseen += (each.links[number] for number in each.lambdas)
        yield from (_Outside(each, 0, False) for each in unseen)

    def _is_card_constructor(self, entry: Entry) -> bool:
        """On a card, only checked code makes objects."""
        member, entries = entry.provider.member, self._program.entries
        if member is None or member.name != CONSTRUCTOR or member in entries.named:
            return False
        is_public = entries.all_public and member.access & ACC_PUBLIC
        return bool(entry.owner.flags & (Is.APPLET | Is.SHAREABLE)) and not is_public

    def _follow(self, start: Body, before: Way, missing: int) -> None:
        """Finds what in a method, or in its callees, needs conditions that its caller lacks."""
        queue, seen = deque([(start, before, missing)]), {start: missing}
        while queue:
            body, way, missing = queue.popleft()
            for (offset, cause, _), (wanted, held) in self._records[body].demands.items():
                if lacking := missing & wanted & ~world(held, 0) & world(held, 1):
                    further = (*way, Site(body.method, offset))
                    for callee in self._reach(cause, further, lacking):
                        if new := lacking & ~seen.get(callee, 0):
                            seen[callee] = seen.get(callee, 0) | new
                            queue.append((callee, further, new))

    def _reach(self, cause: Cause, way: Way, missing: int) -> list[Body]:
        """Reports an operation, or returns the callees in which to look for it."""
        if isinstance(cause, int):
            self._add(cause, missing, way)
            return []
        callees = [each for each in _bodies(cause) if self._needs(each) & missing]
        if not callees:  # It is in a library, whose certificate says only what it needs.
            demanding = (Does.REQUIRES, Does.SETS_FLAG)
            for at, each in enumerate(self._book.entries):
                if each.does in demanding and each.mask & missing:
                    self._add(at, missing, way, f"{cause.name} was proved to need it")
                    break
        return callees

    def _needs(self, body: Body) -> int:
        summary = self._summary(body)
        return summary.needs | summary.owed

    def _follow_kill(self, start: Body) -> None:
        queue, seen = deque([(start, tuple[Site, ...]())]), {start}
        while queue:
            body, way = queue.popleft()
            for offset, cause in self._records[body].kills:
                further = (*way, Site(body.method, offset))
                callees = [] if isinstance(cause, int) else list(_bodies(cause))
                if not any(self._summary(each).kills for each in callees):
                    first = next(
                        n for n, e in enumerate(self._book.entries) if e.does is Does.KILLS
                    )
                    self._add(cause if isinstance(cause, int) else first, 0, further, _UNSEEN)
                queue += ((each, further) for each in callees if each not in seen)
                seen.update(callees)

    def _add(self, entry: int, missing: int, way: Way, cause: str = "") -> None:
        key = (way[0]._replace(offset=0), way[-1], entry)
        old = self._found.setdefault(key, Breach(self._book, entry, missing, way, cause))
        self._found[key] = old._replace(missing=old.missing | missing)

    @cached_property
    def _ways(self) -> dict[Body, Way]:
        """A shortest way to each method that an entry reaches, from a named entry if possible."""
        entries = self._program.entries
        ways: dict[Body, Way] = {}
        for is_named in (True, False):
            roots = (
                e.provider
                for e in entries.always
                if (e.provider.member in entries.named) == is_named
            )
            queue = deque(body for root in roots for body in _bodies(root) if body not in ways)
            ways |= dict.fromkeys(queue, ())
            while queue:
                body = queue.popleft()
                for offset, call in body.calls.items():
                    for callee in _bodies(call.link) if call.link else ():
                        if callee not in ways:
                            ways[callee] = (*ways[body], Site(body.method, offset))
                            queue.append(callee)
        return ways


def _bodies(provider: Provider) -> Iterator[Body]:
    """The code that it runs, but for what it reaches through a lambda."""
    if isinstance(provider, Body):
        yield provider
    elif isinstance(provider, Link):
        yield from (e.provider for e in provider.implementations if isinstance(e.provider, Body))
