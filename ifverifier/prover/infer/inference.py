"""`infer secrets`: a search for further secret fields under which nothing leaks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, Self, TypeVar

from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.policy import FieldKey, Rules

Labels = Mapping[FieldKey, Label]
Promotion = tuple[FieldKey, Label]
"""A higher label for a field."""
_MOST_ATTEMPTS = 40
"""Once the promotions that a leak calls for have not been enough."""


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


_Lead = TypeVar("_Lead", bound=Lead)


@dataclass
class Attempt(Generic[_Lead]):
    flows: Flows
    leaks: list[_Lead]
    reasons: dict[FieldKey, _Lead]
    """For each promoted field, the leak that called for it."""

    def history(self, leak: _Lead) -> Iterator[_Lead]:
        """The leak that had its origin promoted, and so on back."""
        seen = set()
        while leak.origin in self.reasons and leak.origin and leak.origin not in seen:
            seen.add(leak.origin)
            leak = self.reasons[leak.origin]
            yield leak


class Search(Generic[_Lead]):
    def __init__(
        self, rules: Rules, solve: Callable[[Labels], Flows], leaks: Callable[[Flows], list[_Lead]]
    ) -> None:
        self._rules, self._solve, self._leaks = rules, solve, leaks

    def run(self) -> Attempt[_Lead]:
        if not self._rules.infer:
            return self._attempt(self._rules.labels, {})
        best = self._closure({}, frozenset())
        queue: list[tuple[Attempt[_Lead], dict[Promotion, _Lead], frozenset[FieldKey]]]
        queue = [(best, {}, frozenset())]
        tried: set[object] = set()
        for attempt, chosen, banned in queue:
            for more, fewer in self._alternatives(attempt):
                choice = (frozenset(chosen | more), banned | fewer)
                if not best.leaks or len(tried) == _MOST_ATTEMPTS:
                    return best
                if choice not in tried:
                    tried.add(choice)
                    result = self._closure(chosen | more, choice[1])
                    best = min(best, result, key=lambda each: len(each.leaks))
                    queue.append((result, chosen | more, choice[1]))
        return best

    def _attempt(self, labels: Labels, reasons: dict[FieldKey, _Lead]) -> Attempt[_Lead]:
        flows = self._solve(labels)
        return Attempt(flows, [] if flows.program.refusals else self._leaks(flows), reasons)

    def _is_free(self, attempt: Attempt[_Lead], key: FieldKey) -> bool:
        is_input = any(cls.name == key[0] for cls in attempt.flows.program.references)
        return is_input and key not in self._rules.public

    def _closure(
        self, chosen: dict[Promotion, _Lead], banned: frozenset[FieldKey]
    ) -> Attempt[_Lead]:
        """Promotes the fields that a secret is written to, until no more are."""
        labels = dict(self._rules.labels)
        reasons: dict[FieldKey, _Lead] = {}
        promotions = chosen
        while True:
            for (key, label), reason in promotions.items():
                labels[key] = max(label, labels.get(key, Label.PUBLIC))
                if key not in self._rules.labels:
                    reasons.setdefault(key, reason)
            attempt = self._attempt(dict(labels), dict(reasons))
            promotions = {}
            for leak in (each for first in attempt.leaks for each in (first, *first.folded)):
                free = [
                    p for p in leak.places if p[0] not in banned and self._is_free(attempt, p[0])
                ]
                promotions.update(dict.fromkeys(free[:1], leak))
            if not promotions:
                return attempt

    def _alternatives(
        self, attempt: Attempt[_Lead]
    ) -> Iterator[tuple[dict[Promotion, _Lead], frozenset[FieldKey]]]:
        """Keep a secret apart in an object on its way, or leave a promoted field public."""
        hops = {
            p: leak for leak in attempt.leaks for p in leak.hops if self._is_free(attempt, p[0])
        }
        for promotion, leak in hops.items():
            yield {promotion: leak}, frozenset()
        if len(hops) > 1:
            yield hops, frozenset()
        for leak in attempt.leaks:
            for step in (leak, *attempt.history(leak)):
                reason = attempt.reasons.get(step.origin) if step.origin else None
                if step.origin and reason and len(reason.places) > 1:
                    yield {}, frozenset((step.origin,))
