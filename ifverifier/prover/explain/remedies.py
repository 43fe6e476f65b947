"""What would settle each leak. A statement is offered only if it did so when it was tried."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.containers.classfile import field_type
from ifverifier.prover.explain.causes import Cause
from ifverifier.prover.explain.leads import Lead
from ifverifier.prover.explain.leaks import Explained
from ifverifier.prover.explain.openings import (
    ANYTHING,
    COPY,
    Candidate,
    Openings,
    is_writable,
    released,
    statements,
)
from ifverifier.prover.explain.trials import Change, Hiding, Opening, Trials
from ifverifier.prover.explain.wording import field_name
from ifverifier.prover.findings import Remedy
from ifverifier.prover.link.body import Body
from ifverifier.prover.solve.progress import Progress, counted

_MOST_TRIALS = 4
"""For one remedy."""
_MOST_NEW = 8
"""A label that brings more causes to light is on a buffer that is meant to be seen."""
_KEY = re.compile(r"javacard/\w+/\w*(Key|KeyPair|PIN\w*)")
_UNTRIED = "No statement was tried, as there are so many leaks. Settle the earlier ones first."

_Spot = tuple[Body, int]
"""Where a cause is. It stays the same from one trial to the next."""


class _Plan(NamedTuple):
    """Changes that settled a finding. Plans are ranked by the first two fields."""

    left: int
    breadth: int
    parts: tuple[Candidate, ...]


def remedies_for(leaks: Sequence[Explained], progress: Progress | None) -> list[tuple[Remedy, ...]]:
    placed = [each for each in leaks if each.lead]
    plans: dict[Explained, list[_Plan]] = {}
    if placed:
        planner = _Planner(Trials(placed[0].shown.ways.navigator), leaks)
        # A label touches many methods. So if the work runs out, each leak has at least its release.
        jobs = [(each, job) for job in (planner.by_release, planner.by_label) for each in placed]
        for each, job in counted(jobs, progress, "trying remedies"):
            plan = None if planner.trials.is_spent else job(each)
            if plan or not planner.trials.is_spent:
                plans.setdefault(each, []).extend(filter(None, [plan]))
    return [tuple(_remedies(each.lead, plans.get(each))) if each.lead else () for each in leaks]


def _spot(cause: Cause) -> _Spot:
    return cause.stop.trace.body, cause.stop.offset


class _Planner:
    def __init__(self, trials: Trials, leaks: Sequence[Explained]) -> None:
        self.trials, self._openings, self._count = trials, Openings(trials), len(leaks)
        self._known = {_spot(cause) for each in leaks for cause in each.causes}
        self._useless: set[Change] = set()

    def by_release(self, leak: Explained) -> _Plan | None:
        return self._plan(leak, None, {_spot(c): self._openings.of(c) for c in leak.causes})

    def by_label(self, leak: Explained) -> _Plan | None:
        label = self._label(leak.shown)
        return self._plan(leak, label, {}) if label and label.change not in self._useless else None

    def _label(self, lead: Lead) -> Candidate | None:
        program = self.trials.flows.program
        for key, label in lead.places[:1]:
            is_open = any(cls.name == key[0] for cls in program.references)
            if is_open and key not in program.rules.public and is_writable(Hiding(key, label)):
                return Candidate(Hiding(key, label))
        return None

    def _plan(
        self, leak: Explained, label: Candidate | None, choices: dict[_Spot, list[Candidate]]
    ) -> _Plan | None:
        """Tries the first choice for each cause, and then the next for each that is still there. A
        label moves a secret on, so the causes that it brings to light are settled along with it."""
        own, best = {_spot(cause) for cause in leak.causes}, None
        for _ in range(_MOST_TRIALS):
            if not all(choices.values()):
                break
            firsts = (label, *(each[0] for each in choices.values()))
            parts = self._openings.distinct(filter(None, firsts))
            with self.trials.applied([each.change for each in parts]) as left:
                if left is None:
                    break
                causes = {_spot(cause): cause for each in left for cause in each.causes}
                plan = _Plan(len(left), sum(each.breadth for each in parts), parts)
                if own.isdisjoint(causes) and self._is_fair(plan, own, causes.keys()):
                    best = min(best or plan, plan, key=lambda each: each[:2])
                unsettled = [at for at in causes if at in own or at not in self._known]
                if not unsettled:
                    break
                if label and len(set(unsettled) - own) > _MOST_NEW:
                    self._useless.add(label.change)
                    break
                for at in unsettled:
                    rest = choices.get(at)
                    choices[at] = rest[1:] if rest else self._choices(causes[at], label)
        return best

    def _is_fair(self, plan: _Plan, own: set[_Spot], left: Set[_Spot]) -> bool:
        """It may add no finding. Nor may it release a whole method that has another one in it."""
        is_sweeping = any(each.breadth >= ANYTHING for each in plan.parts)
        return plan.left <= self._count and not (is_sweeping and self._known - own - left)

    def _choices(self, cause: Cause, label: Candidate | None) -> list[Candidate]:
        """There is no gain in a label whose secret must then be released whole."""
        found = self._openings.of(cause)
        if label is None:
            return found
        further = self._label(cause.lead)
        return [*(each for each in found if each.breadth < COPY), *filter(None, [further])]


def _remedies(lead: Lead, plans: list[_Plan] | None) -> Iterator[Remedy]:
    """`plans` is None if there was no time to try any."""
    fields = (each.field for each in (*lead.way, *lead.onwards) if each.field and each.label)
    held = next((each.key for each in fields if _KEY.fullmatch(each.symbol.type.element)), None)
    if held and (lead.kind == "reference" or "KeyPair" in field_type(held[2]).element):
        yield Remedy(
            f"What a key or a PIN holds is secret anyway: {field_name(held)} needs no label."
        )
    for plan in sorted(plans or (), key=lambda each: each[:2]):
        lines = statements(each.change for each in plan.parts)
        yield Remedy(_offer(plan), "\n".join(lines), plan.left)
    is_narrow = any(all(each.breadth < COPY for each in plan.parts) for plan in plans or ())
    if lead.kind == "reference":
        yield Remedy("Copy the data, so that the two places share no object.")
    elif nodes.is_secret(lead.leak.target):
        yield Remedy("Only its owner may share a secret, or release it. Keep it from there.")
    elif not is_narrow and lead.kind == "value" and not lead.here.puts:
        yield Remedy("Work on it in a secret array, and send only what may be known.")
    elif not is_narrow:
        yield Remedy(
            "If this may be known, compute it in a method of its own, and declassify that."
        )
    if plans is None:
        yield Remedy(_UNTRIED)


def _offer(plan: _Plan) -> str:
    """The condition is for the reader to judge. No trial can tell what is meant to be known."""
    changes = [each.change for each in plan.parts]
    fields = [field_name(each.key) for each in changes if isinstance(each, Hiding)]
    opened = {str(released(each)): None for each in changes if isinstance(each, Opening)}
    methods, widest = " and ".join(opened), max(each.breadth for each in plan.parts)
    if widest >= ANYTHING:
        release = f"all that {methods} does with secrets may be known, release it"
    elif widest >= COPY:
        release = f"the secret itself may be known here, release {methods}"
    else:
        release = (
            f"what {methods} {'give' if len(opened) > 1 else 'gives'} here may be known, release it"
        )
    if not fields:
        return f"If {release}."
    verb, it = ("are", "them") if fields[1:] else ("is", "it")
    hide = f"If {' and '.join(fields)} {verb} never shown, label {it} secret."
    return f"{hide} If {release} too." if opened else hide
