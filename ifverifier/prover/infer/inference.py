"""`infer secrets`: a search for further secret fields under which nothing leaks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

from ifverifier.analyses.flow.depth import depth_of
from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.certificate.format import Type
from ifverifier.containers.classfile import field_type
from ifverifier.policy import FieldKey, Rules
from ifverifier.prover.infer.forecast import Forecast, Passage

Labels = Mapping[FieldKey, Label]
Promotion = tuple[FieldKey, Label]
"""A higher label for a field."""
_EXACT_ROUNDS = 3
"""Each solution shows one more field on a secret's way. After so many, the rest are foreseen."""
_MOST_CHOICES = 40
"""Once the promotions that a leak calls for have not been enough."""
_MOST_WORK = 40_000
"""Instructions solved, over all attempts. It bounds the search by work, not by the clock, so that
every machine finds the same labels."""
_FEWEST_SOLUTIONS = 4
_MOST_EXPLAINED = 3_000
"""Leaks and their consequences, over all attempts. A label on a scratch buffer makes thousands, and
to explain them takes far longer than to solve the program."""


class Lead(Protocol):
    """What the search needs to know of a leak."""

    @property
    def origin(self) -> FieldKey | None:
        """The secret field that it starts from."""

    @property
    def places(self) -> Sequence[Promotion]:
        """The labels that would make the public place secret, the nearest first."""

    @property
    def hops(self) -> Sequence[Promotion]:
        """Those that would keep the secret apart, in an object that it passes through."""

    @property
    def folded(self) -> Sequence[Self]:
        """The other leaks that have the same cause."""

    @property
    def is_traced(self) -> bool:
        """If not, it stands for any number of leaks."""


_Lead = TypeVar("_Lead", bound=Lead)


@dataclass
class Attempt(Generic[_Lead]):
    flows: Flows
    leaks: list[_Lead]
    reasons: dict[FieldKey, _Lead | Passage]
    """For each promoted field, the leak that called for it, or the way that was foreseen."""
    explained: int = 0
    """How many leaks and consequences the search for it went through."""

    def history(self, leak: _Lead) -> Iterator[_Lead | Passage]:
        """What had the leak's origin promoted, and so on back."""
        return (self.reasons[key] for key in self.promoted_for(leak))

    def promoted_for(self, leak: _Lead) -> list[FieldKey]:
        """The promoted fields on a leak's way, the last first."""
        fields: dict[FieldKey, None] = {}
        key = leak.origin
        while key and key in self.reasons and key not in fields:
            fields[key] = None
            key = self.reasons[key].origin
        return list(fields)


class _Choice(NamedTuple, Generic[_Lead]):
    chosen: dict[Promotion, _Lead | Passage]
    banned: frozenset[FieldKey]


class Search(Generic[_Lead]):
    """The policy's own labels are one of the candidates, so inference never adds to the leaks."""

    def __init__(
        self,
        rules: Rules,
        solve: Callable[[Labels], Flows],
        leaks: Callable[[Flows], list[_Lead]],
        explained: int = 0,
    ) -> None:
        """`explained` is the count of an earlier search of the same program, if there was one."""
        self._rules, self._solve, self._leaks = rules, solve, leaks
        self._explained = explained
        self._solved: dict[frozenset[Promotion], tuple[Flows, list[_Lead]]] = {}
        self._is_worthwhile = rules.infer and explained < _MOST_EXPLAINED
        self._first = self._best = self._attempt(rules.labels, {})

    def run(self) -> Attempt[_Lead]:
        if not (self._is_worthwhile and self._first.leaks):
            return self._first
        queue: list[_Choice[_Lead]] = [_Choice({}, frozenset())]
        tried: set[object] = set()
        for chosen, banned in queue:
            attempt = self._closure(chosen, banned)
            if not self._best.leaks or self._is_spent():
                break
            for more, fewer in self._alternatives(attempt, banned):
                choice = (frozenset(chosen | more), banned | fewer)
                if len(tried) == _MOST_CHOICES:
                    break
                if choice not in tried:
                    tried.add(choice)
                    queue.append(_Choice(chosen | more, banned | fewer))
        return replace(self._best, explained=self._explained)

    def _attempt(self, labels: Labels, reasons: dict[FieldKey, _Lead | Passage]) -> Attempt[_Lead]:
        key = frozenset(labels.items())
        if key not in self._solved:
            flows = self._solve(labels)
            leaks = [] if flows.program.refusals else self._leaks(flows)
            self._solved[key] = flows, leaks
            self._explained += sum(
                1 + len(each.folded) if each.is_traced else _MOST_EXPLAINED for each in leaks
            )
        return Attempt(*self._solved[key], reasons)

    def _is_spent(self) -> bool:
        most = max(_FEWEST_SOLUTIONS, _MOST_WORK // self._size)
        return len(self._solved) >= most or self._explained >= _MOST_EXPLAINED

    @cached_property
    def _size(self) -> int:
        return 1 + sum(len(body.routine.instructions) for body in self._first.flows.program.bodies)

    @cached_property
    def _inputs(self) -> set[str]:
        return {cls.name for cls in self._first.flows.program.references}

    @cached_property
    def _forecast(self) -> Forecast:
        return Forecast(self._first.flows)

    def _is_free(self, key: FieldKey, banned: Container[FieldKey] = ()) -> bool:
        return key[0] in self._inputs and key not in self._rules.public and key not in banned

    def _called_for(self, leak: _Lead, banned: frozenset[FieldKey]) -> dict[Promotion, _Lead]:
        """The nearest label that may be given, for each of the leaks that this one stands for."""
        nearest = (
            (next((p for p in each.places if self._is_free(p[0], banned)), None), each)
            for each in (leak, *leak.folded)
        )
        return {promotion: each for promotion, each in nearest if promotion}

    def _closure(
        self, chosen: dict[Promotion, _Lead | Passage], banned: frozenset[FieldKey]
    ) -> Attempt[_Lead]:
        """Promotes the fields that a secret is written to, until no more are, or one does harm."""
        labels, promotions, rounds = dict(self._rules.labels), chosen, 0
        reasons: dict[FieldKey, _Lead | Passage] = {}
        while True:
            for (key, label), reason in promotions.items():
                labels[key] = max(label, labels.get(key, Label.PUBLIC))
                if key not in self._rules.labels:
                    reasons.setdefault(key, reason)
            attempt = self._attempt(dict(labels), dict(reasons))
            if attempt.flows.program.refusals or self._is_hopeless(attempt, banned):
                return attempt
            needs = [self._called_for(leak, banned) for leak in attempt.leaks]
            promotions = {promotion: leak for each in needs for promotion, leak in each.items()}
            self._consider(attempt, is_final=not promotions)
            # Only labels that could still settle every leak are worth any amount of work.
            is_stopped = self._is_spent() and (chosen or banned or not all(needs))
            if not promotions or is_stopped or self._harmful(attempt, banned):
                return attempt
            if (rounds := rounds + 1) > _EXACT_ROUNDS:
                nearest = [key for key, _ in promotions]
                promotions = self._foreseen(nearest, banned | labels.keys()) | promotions

    def _is_hopeless(self, attempt: Attempt[_Lead], banned: frozenset[FieldKey]) -> bool:
        """Says early what the labels of all its leaks would show, which are costly to find."""
        is_worse = len(attempt.leaks) > len(self._best.leaks)
        needs = (self._called_for(leak, banned) for leak in attempt.leaks)
        return is_worse and self._is_spent() and not all(needs)

    def _consider(self, attempt: Attempt[_Lead], *, is_final: bool) -> None:
        """As many leaks are better once each has been followed to the output that it ends in."""
        if not all(leak.is_traced for leak in attempt.leaks):
            return
        gain = len(self._best.leaks) - len(attempt.leaks)
        if gain > 0 or (gain == 0 and is_final and self._best is self._first):
            self._best = attempt

    def _harmful(self, attempt: Attempt[_Lead], banned: frozenset[FieldKey]) -> frozenset[FieldKey]:
        """The promoted fields that lead to more leaks, which no label mends, than they settled.
        An applet's scratch array is one: every reply passes through it."""
        stuck = (leak for leak in attempt.leaks if not self._called_for(leak, banned))
        caused = Counter(key for leak in stuck for key in attempt.promoted_for(leak)[-1:])
        needs = (self._called_for(leak, banned) for leak in self._first.leaks)
        settled = Counter(key for each in needs for key in {key for key, _ in each})
        return frozenset(key for key, leaks in caused.items() if leaks > max(settled[key], 1))

    def _foreseen(
        self, secrets: Iterable[FieldKey | None], banned: Container[FieldKey]
    ) -> dict[Promotion, _Lead | Passage]:
        reached = self._forecast.reached(secrets, lambda key: self._is_free(key, banned))
        return {(key, _label_for(key)): passage for key, passage in reached.items()}

    def _alternatives(
        self, attempt: Attempt[_Lead], banned: frozenset[FieldKey]
    ) -> Iterator[_Choice[_Lead]]:
        """The likeliest to help come first, since a large program has time for few."""
        if harmful := self._harmful(attempt, banned):
            yield _Choice({}, harmful)
        # A new array is public because of a field that it is stored in, perhaps by another method.
        if any(not leak.places for leak in attempt.leaks):
            labelled = attempt.flows.labels
            unshown = self._foreseen([None, *self._rules.labels], banned | self._forecast.shown())
            if any(key not in labelled for key, _ in unshown):
                yield _Choice(unshown, frozenset())
        # Keep a secret apart, in an object on its way.
        hops: dict[Promotion, _Lead | Passage] = {
            p: leak for leak in attempt.leaks for p in leak.hops if self._is_free(p[0])
        }
        for promotion, reason in hops.items():
            yield _Choice({promotion: reason}, frozenset())
        if len(hops) > 1:
            yield _Choice(hops, frozenset())
        # Label the object in place of its field.
        for key in (key for leak in attempt.leaks for key in attempt.promoted_for(leak)):
            reason = attempt.reasons[key]
            if not isinstance(reason, Passage) and len(reason.places) > 1:
                yield _Choice({}, frozenset((key,)))


def _label_for(key: FieldKey) -> Label:
    return Label.SECRET if depth_of(field_type(key[2])) is Type.VALUE else Label.CONTENTS
