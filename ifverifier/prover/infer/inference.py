"""`infer secrets`: a search for further secret fields under which nothing leaks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from ifverifier.analyses.flow.lattice import Label
from ifverifier.policy import FieldKey, Rules
from ifverifier.prover.explain.leaks import Explained, Explainer
from ifverifier.prover.explain.wording import Promotion
from ifverifier.prover.findings import Finding
from ifverifier.prover.link.program import Program

Labels = Mapping[FieldKey, Label]
_MOST_ATTEMPTS = 40
"""Once the promotions that a leak calls for have not been enough."""


@dataclass
class Attempt:
    program: Program
    leaks: list[Explained]
    reasons: dict[FieldKey, Explained]
    """For each promoted field, the leak that called for it."""

    def findings(self) -> list[Finding]:
        """Each is traced back, through the promoted fields, to a secret that the policy names."""
        findings = []
        for leak in self.leaks:
            finding = leak.finding
            for reason in self.history(leak):
                trace = (*reason.finding.trace, *finding.trace)
                finding = replace(finding, secret=reason.finding.secret, trace=trace)
            findings.append(finding)
        return findings

    def history(self, leak: Explained) -> Iterator[Explained]:
        seen = set()
        while leak.origin in self.reasons and leak.origin and leak.origin not in seen:
            seen.add(leak.origin)
            leak = self.reasons[leak.origin]
            yield leak


class Search:
    def __init__(self, rules: Rules, solve: Callable[[Labels], Program]) -> None:
        self._rules, self._solve = rules, solve

    def run(self) -> Attempt:
        if not self._rules.infer:
            return self._attempt(self._rules.labels, {})
        best = self._closure({}, frozenset())
        queue: list[tuple[Attempt, dict[Promotion, Explained], frozenset[FieldKey]]]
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

    def _attempt(self, labels: Labels, reasons: dict[FieldKey, Explained]) -> Attempt:
        program = self._solve(labels)
        return Attempt(program, [] if program.refusals else Explainer(program).explained(), reasons)

    def _is_free(self, attempt: Attempt, key: FieldKey) -> bool:
        is_input = any(cls.name == key[0] for cls in attempt.program.constants)
        return is_input and key not in self._rules.public

    def _closure(self, chosen: dict[Promotion, Explained], banned: frozenset[FieldKey]) -> Attempt:
        """Promotes the fields that a secret is written to, until no more are."""
        labels = dict(self._rules.labels)
        reasons: dict[FieldKey, Explained] = {}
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
        self, attempt: Attempt
    ) -> Iterator[tuple[dict[Promotion, Explained], frozenset[FieldKey]]]:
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
