"""Traces a leak back, through the inferred fields, to a secret that the policy names."""

from dataclasses import replace
from typing import Protocol, TypeVar

from ifverifier.prover.explain.wording import field_name, place_of
from ifverifier.prover.findings import Finding, Step
from ifverifier.prover.infer.forecast import Passage
from ifverifier.prover.infer.inference import Attempt, Lead


class _Found(Lead, Protocol):
    @property
    def finding(self) -> Finding: ...


_Leak = TypeVar("_Leak", bound=_Found)


def traced_back(attempt: Attempt[_Leak], leak: _Leak) -> Finding:
    finding = leak.finding
    for reason in attempt.history(leak):
        if isinstance(reason, Passage):
            secret = field_name(reason.origin) if reason.origin else "a source or a key"
            text = f"{secret} reaches {field_name(reason.field)}, which is inferred to be secret"
            steps: tuple[Step, ...] = (Step(place_of(reason.body, reason.offset), text),)
        else:
            secret, steps = reason.finding.secret, reason.finding.trace
        finding = replace(finding, secret=secret, trace=(*steps, *finding.trace))
    return finding
