"""Finds what would leak under a slightly different policy, solving again only what that touches."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.rules.callees import Callees
from ifverifier.analyses.flow.rules.judge import Judge
from ifverifier.analyses.flow.rules.method import MethodFacts
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.analyses.flow.rules.secrets import Secrets
from ifverifier.analyses.flow.signature import Signature
from ifverifier.policy import FieldKey
from ifverifier.prover.explain.crossings import Navigator
from ifverifier.prover.explain.leaks import Explained, are_traced, explained_by
from ifverifier.prover.explain.tracing import Trace
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.graph import Provider
from ifverifier.prover.solve import fixpoint
from ifverifier.prover.solve.interface import Signatures

_LEAST_WORK = 150_000
_WORK_AN_INSTRUCTION = 2
"""A round of trials may step over so many instructions, and so many more for each one of the
program. The bound is not the clock, so that every machine offers the same remedies."""
_WORK_A_SITE = 2
"""To look at a site, while finding the causes again, takes about as long as so many steps."""
_MOST_MARKED = 8_000
"""Instructions, over all the trials that choose the marks anew. Each takes as long as a proof."""


class Opening(NamedTuple):
    """A release of the call or the read at an offset. With None, of the method at every call."""

    body: Body
    offset: int | None = None

    @property
    def is_read(self) -> bool:
        return self.offset in self.body.fields


class Hiding(NamedTuple):
    """A label."""

    key: FieldKey
    label: Label


Change = Opening | Hiding


def _size(flows: Flows) -> int:
    return sum(len(body.routine.instructions) for body in flows.program.bodies)


def is_small(flows: Flows) -> bool:
    """Whether there is time for trials that choose the marks anew."""
    return _size(flows) <= _MOST_MARKED // 2


class _SpentError(Exception):
    pass


@dataclass
class _Solved:
    """A method, under the labels and the callees' signatures that it had in some trial."""

    method: MethodFacts
    signature: Signature
    trace: Trace | None = None


class Trials:
    """Most keep the marks as they are. Those hold whatever is released, so the leaks that such a
    trial settles stay settled in a new proof, whose own marks may settle more."""

    def __init__(self, navigator: Navigator) -> None:
        self.navigator, self.flows = navigator, navigator.flows
        self.solved: dict[object, _Solved] = {}
        self.ignored: set[tuple[Body, int]] = set()
        """The causes that only follow from another, and so are no leaks of their own."""
        self._size = _size(self.flows)
        self._markable = _MOST_MARKED if navigator.holes.marking and is_small(self.flows) else 0
        self.renew()

    def renew(self) -> None:
        self.left = _LEAST_WORK + _WORK_AN_INSTRUCTION * self._size

    @property
    def may_mark(self) -> bool:
        return self._markable >= self._size

    def _wants_marks(self, labels: Collection[FieldKey], opened: Collection[Opening]) -> bool:
        """Half of the time is kept for the changes that can do little without new marks."""
        holes = self.navigator.holes
        if any(map(holes.held_by, labels)) or any(
            offset is not None and holes.is_followed((body, offset)) for body, offset in opened
        ):
            return self.may_mark
        return holes.has_any and self._markable - self._size >= _MOST_MARKED // 2

    @property
    def is_spent(self) -> bool:
        return self.left < 0

    def spend(self, work: int) -> None:
        self.left -= work

    @cached_property
    def users(self) -> dict[Provider, list[Provider]]:
        """Of all that an entry may run."""
        program = self.flows.program
        entries = (*program.entries.always, *program.entries.overrides, *self.flows.judge.misfits)
        users: dict[Provider, list[Provider]] = {each.provider: [] for each in entries}
        pending = list(users)
        for provider in pending:
            for each in program.needs(provider):
                if each not in users:
                    pending.append(each)
                users.setdefault(each, []).append(provider)
        return users

    @cached_property
    def _field_users(self) -> dict[FieldKey | None, list[Body]]:
        found: dict[FieldKey | None, list[Body]] = {}
        for body in (each for each in self.users if isinstance(each, Body)):
            for key in dict.fromkeys(use.key for use in body.fields.values()):
                found.setdefault(key, []).append(body)
        return found

    @contextmanager
    def applied(
        self, changes: Collection[Change], *, anew: bool = False
    ) -> Iterator[list[Explained] | None]:
        """The leaks that would be left. They can be looked into until the block ends, when the
        program is as before. None if the work is spent, or some code would be refused. With
        `anew` the marks are chosen anew, however long that takes."""
        program = self.flows.program
        openings = [each for each in changes if isinstance(each, Opening)]
        before = {body: (body.calls, body.released, body.released_reads) for body, _ in openings}
        refusals = dict(program.refusals)
        try:
            for each in openings:
                self._open(each)
            labels = {each.key: each.label for each in changes if isinstance(each, Hiding)}
            found = None if self.is_spent else self._leaks(labels, openings, anew)
            yield found if program.refusals == refusals else None
        finally:
            program.refusals = refusals
            for body, saved in before.items():
                body.calls, body.released, body.released_reads = saved

    def _open(self, opening: Opening) -> None:
        body, offset = opening
        if offset is None:
            body.released = True
            return
        if opening.is_read:
            body.released_reads = body.released_reads | {offset}
            return
        linker, call = self.flows.program.linker, body.calls[offset]
        assert call.link and call.link.named and call.link.resolved
        link = linker.link(
            call.link.named, call.link.resolved.key, call.link.mode, call.link.domain, True
        )
        linker.close()
        body.calls = {**body.calls, offset: call._replace(link=link)}

    def _leaks(
        self, labels: dict[FieldKey, Label], opened: list[Opening], anew: bool
    ) -> list[Explained] | None:
        touched = [each.body for each in opened]
        touched += (body for key in labels for body in self._field_users.get(key, ()))
        pending: list[Provider] = list(touched)
        above = dict.fromkeys(pending)
        for provider in pending:
            fresh = [each for each in self.users.get(provider, ()) if each not in above]
            above |= dict.fromkeys(fresh)
            pending += fresh
        holes, is_marked = self.navigator.holes, anew or self._wants_marks(labels, opened)
        if not is_marked and any(map(holes.is_split_by, labels)):
            return None
        altered = (_Unmarked if is_marked else _Altered)(
            self, labels, any(each.is_read for each in opened)
        )
        if (
            altered.secrets.families[: len(self.flows.secrets.families)]
            != self.flows.secrets.families
        ):
            return None  # The signatures at hand would name the wrong nodes.
        try:
            self.spend(len(above))
            fixpoint.solve_again(altered, set(touched), above)
            if is_marked:
                self._markable -= self._size
                navigator = Navigator(altered, holes.chosen_anew(altered), self.navigator)
            else:
                navigator = _Retracing(self, altered)
            found = explained_by(navigator)
            self.spend(_WORK_A_SITE * navigator.worked)
        except _SpentError:
            return None
        own = [each for each in found if not (each.spots and each.spots <= self.ignored)]
        return own if are_traced(found) else None


class _Altered(Flows):
    """A copy of the solved analysis, which shares all that the trial does not solve again."""

    def __init__(self, trials: Trials, labels: dict[FieldKey, Label], opens_read: bool) -> None:
        flows = trials.flows
        vars(self).update(vars(flows), _last={})
        self._trials, self._added = trials, labels
        self._moves = opens_read or bool(labels)
        """Whether a new object may now belong elsewhere. A released call moves no pointer."""
        self.again: dict[Body, _Solved] = {}
        self.methods, self.signatures = dict(flows.methods), Signatures(self.initial)
        self.signatures.update(flows.signatures)
        if labels:
            self.labels = {**flows.labels, **labels}
            self.secrets = Secrets(self.program, self.published, self.labels, flows.secrets.chosen)
        self.callees = Callees(self.program.linker, self.signatures)
        self.judge = Judge(self.program, self.secrets, self.signatures)
        self.judge.misfits = flows.judge.misfits

    def solve(self, body: Body) -> Signature:
        """Most trials give a method's callers the same signature as some earlier one did."""
        keys = (use.key for use in body.fields.values()) if self._added else ()
        labels = frozenset((key, self._added[key]) for key in keys if key and key in self._added)
        links = tuple(call.link for call in body.calls.values())
        callees = tuple(map(self.signatures.__getitem__, self.program.needs(body)))
        key = body, body.released, frozenset(body.released_reads), labels, links, callees
        if key not in self._trials.solved:
            if self._trials.is_spent:
                raise _SpentError
            self.methods[body] = method = self._unsolved(body)
            signature = super().solve(body)
            self._trials.solved[key] = _Solved(method, signature)
            self._trials.spend(self._last.pop(body).walked.steps)
        self.again[body] = solved = self._trials.solved[key]
        self.methods[body] = solved.method
        return solved.signature

    def _unsolved(self, body: Body) -> MethodFacts:
        method = copy(self._trials.flows.methods[body])
        method.secrets, method.throws = self.secrets, dict(method.throws)
        method.placement = {} if self._moves else dict(method.placement)
        if self._added:
            method.labels = {
                offset: self.secrets.label(use.declaring, use.symbol.key, body.domain)
                for offset, use in body.fields.items()
            }
        return method


class _Unmarked(_Altered):
    """One whose marks are to be chosen anew. It shares no method, since choosing changes them."""

    def __init__(self, trials: Trials, labels: dict[FieldKey, Label], opens_read: bool) -> None:
        super().__init__(trials, labels, opens_read)
        self.methods = {body: self._unsolved(body) for body in self.methods}

    def solve(self, body: Body) -> Signature:
        return Flows.solve(self, body)

    def settled(self, body: Body) -> None:
        """No proof is wanted."""
        del self._last[body]


class _Retracing(Navigator):
    def __init__(self, trials: Trials, altered: _Altered) -> None:
        super().__init__(altered, trials.navigator.holes, trials.navigator)
        self._trials, self._again = trials, altered.again

    def _traced(self, body: Body) -> Trace:
        solved = self._again.get(body)
        if solved is None:
            return self._trials.navigator.trace(body)
        if solved.trace is None:
            solved.trace = super()._traced(body)
            self._trials.spend(solved.trace.steps)
        return solved.trace
