"""Searches for the changes to a policy that settle each leak, by trying them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

from ifverifier.containers.classfile import field_type
from ifverifier.prover.explain.causes import Cause
from ifverifier.prover.explain.leads import Lead
from ifverifier.prover.explain.leaks import Explained, are_traced
from ifverifier.prover.explain.openings import (
    ANYTHING,
    COPY,
    DIGEST,
    Candidate,
    Openings,
    is_writable,
)
from ifverifier.prover.explain.trials import Change, Hiding, Opening, Trials
from ifverifier.prover.link.body import Body
from ifverifier.prover.solve.progress import Progress, counted

_MOST_TRIALS = 4
"""For one remedy."""
_MOST_NEW = 8
"""A label that brings more causes to light is on a buffer that is meant to be seen."""
_MOST_SHORTFALL = 3
"""If the releases would take so many times the work that is left, they are tried together."""
_MOST_CHANNELS = 1
"""Decryptions whose release is tried. Each takes as long as a proof."""

_Spot = tuple[Body, int]
"""Where a cause is. It stays the same from one trial to the next."""


class Plan(NamedTuple):
    """Changes that settled a leak."""

    left: int
    breadth: int
    parts: tuple[Candidate, ...]
    is_alone: bool = True
    """If not, it was tried along with the releases of other leaks, and `left` is only a guess."""

    @property
    def rank(self) -> tuple[int, int]:
        return self.left, self.breadth


def plans_for(
    leaks: Sequence[Explained], sequels: Iterable[Explained], progress: Progress | None
) -> dict[Explained, list[Plan]]:
    """The best first. A leak for which there was no time to try anything is left out. The
    `sequels` go when the `leaks` do."""
    placed = [each for each in leaks if each.lead]
    if not (placed and are_traced(leaks)):
        return {}
    trials = Trials(placed[0].shown.ways.navigator)
    trials.ignored.update(*(each.spots for each in sequels))
    planner = _Planner(trials, leaks)
    plans: dict[Explained, list[Plan | None]] = {each: [] for each in placed}
    waiting = dict.fromkeys(placed)

    def try_labels(*, on_arrays: bool) -> None:
        chosen = [each for each in placed if _is_in_array(each.shown) == on_arrays]
        for each in counted(chosen, progress, "trying labels"):
            plans[each].append(None if trials.is_spent else planner.by_label(each))

    for each in [each for each in placed if each.commands][:_MOST_CHANNELS]:
        plans[each].append(plan := planner.by_decryption(each))
        trials.renew()
        if plan:
            del waiting[each]
    placed = list(waiting)

    # Releases can still be tried all at once when the work runs out, so they wait for the labels
    # that are likely to help. One on an array is mostly on a buffer that half the program uses.
    try_labels(on_arrays=False)
    before = trials.left
    for done, each in enumerate(counted(placed, progress, "trying releases")):
        foreseen = (before - trials.left) * len(waiting) // max(done, 1)
        if trials.is_spent or foreseen > _MOST_SHORTFALL * trials.left:
            break
        plans[each].append(plan := planner.by_release(each))
        if plan or not trials.is_spent:
            del waiting[each]
    if waiting:
        trials.renew()
        for each, plan in planner.together(list(waiting), progress).items():
            plans[each].append(plan)
            del waiting[each]
    else:
        try_labels(on_arrays=True)
    return {
        each: sorted(filter(None, found), key=lambda plan: plan.rank)
        for each, found in plans.items()
        if any(found) or each not in waiting
    }


def _is_in_array(lead: Lead) -> bool:
    return any(field_type(key[2]).dimensions for key, _ in lead.places[:1])


def _causes(leaks: Iterable[Explained]) -> dict[_Spot, Cause]:
    return {cause.stop.spot: cause for each in leaks for cause in each.causes}


class _Draft:
    """A plan in the making: for each secret that reaches a cause, the choices that are left.

        byte[] key = verified ? first : second;
        hmac(key, reply);

    If a trial releases `first` and the cause stays for `second`, the release was not in vain."""

    def __init__(self, label: Candidate | None = None) -> None:
        self.label = label
        self._choices: dict[tuple[_Spot, Opening], list[Candidate]] = {}

    def move_on(self, cause: Cause, choices: list[Candidate]) -> None:
        """To the first choice for a cause, or to the next if it has outlived one."""
        start = cause.lead.way[0]
        key = cause.stop.spot, Opening(start.trace.body, start.offset)
        self._choices[key] = self._choices[key][1:] if key in self._choices else choices

    @property
    def is_stuck(self) -> bool:
        return not all(self._choices.values())

    def firsts(self) -> list[Candidate]:
        """A secret that is released where it is read needs no release further on its way."""
        firsts = [(start, each[0]) for (_, start), each in self._choices.items()]
        at_start = {start for start, first in firsts if first.change == start}
        kept = (first for start, first in firsts if first.change == start or start not in at_start)
        return [*filter(None, [self.label]), *kept]


class _Planner:
    def __init__(self, trials: Trials, leaks: Sequence[Explained]) -> None:
        self._trials, self._openings, self._count = trials, Openings(trials), len(leaks)
        self._known = _causes(leaks).keys()
        self._useless: set[Change] = set()
        self._labelled: dict[Change, tuple[Plan, Set[_Spot]]] = {}
        """One label often settles several leaks. Each plan comes with the causes that it left."""

    def by_release(self, leak: Explained) -> Plan | None:
        draft = _Draft()
        for cause in _causes([leak]).values():
            draft.move_on(cause, self._openings.of(cause))
        found = self._by_format_check(leak) or self._tried(leak, draft)
        return found[0] if found else None

    def _by_format_check(self, leak: Explained) -> tuple[Plan, Set[_Spot]] | None:
        """One that rewrites the bytes is seen in many places, which only new marks settle."""
        check = leak.format_check if leak.alike or leak.shown.exposed else None
        release = self._openings.whole(check) if check else None
        return self._tried(leak, _Draft(release), anew=True) if release else None

    def by_decryption(self, leak: Explained) -> Plan | None:
        assert leak.commands is not None
        release = Candidate(Opening(*leak.commands), DIGEST)
        if not is_writable(release.change):
            return None
        with self._trials.applied([release.change], anew=True) as left:
            is_fair = left is not None and len(left) <= self._count
            return Plan(len(left or ()), release.breadth, (release,)) if is_fair else None

    def by_label(self, leak: Explained) -> Plan | None:
        label = self._label(leak.shown)
        if label is None or label.change in self._useless:
            return None
        found = self._labelled.get(label.change)
        if found is None or not found[1].isdisjoint(_causes([leak])):
            found = self._tried(leak, _Draft(label))
        if found is None:
            return None
        self._labelled[label.change] = found
        return found[0]

    def together(
        self, leaks: Sequence[Explained], progress: Progress | None
    ) -> dict[Explained, Plan | None]:
        """Tries a release for every leak in the same trial. That cannot show what else the release
        of a whole method would hide, so none is among the choices."""
        drafts = {each: _Draft() for each in leaks}
        plans: dict[Explained, Plan | None] = {}

        def move_on(causes: dict[_Spot, Cause]) -> None:
            for leak, draft in list(drafts.items()):
                unsettled = [causes[at] for at in _causes([leak]) if at in causes]
                for cause in unsettled:
                    choices = self._openings.of(cause)
                    draft.move_on(cause, [each for each in choices if each.breadth < ANYTHING])
                if draft.is_stuck or not unsettled:
                    plans[leak] = None if unsettled else self._plan(self._count - 1, draft, False)
                    del drafts[leak]

        move_on(_causes(leaks))
        for _ in counted(range(_MOST_TRIALS), progress, "trying the other releases together"):
            changes = {each.change: None for draft in drafts.values() for each in draft.firsts()}
            if not changes:
                break
            with self._trials.applied(changes) as left:
                if left is None:
                    break
                move_on(_causes(left))
        return plans

    def _label(self, lead: Lead) -> Candidate | None:
        program = self._trials.flows.program
        for key, label in lead.places[:1]:
            is_open = any(cls.name == key[0] for cls in program.references)
            if is_open and key not in program.rules.public and is_writable(Hiding(key, label)):
                return Candidate(Hiding(key, label))
        return None

    def _plan(self, left: int, draft: _Draft, is_alone: bool = True) -> Plan:
        parts = self._openings.distinct(draft.firsts())
        return Plan(left, sum(each.breadth for each in parts), parts, is_alone)

    def _tried(
        self, leak: Explained, draft: _Draft, *, anew: bool = False
    ) -> tuple[Plan, Set[_Spot]] | None:
        """Tries the first choice for each cause, and then the next for each that is still there. A
        label moves a secret on, so the causes that it brings to light are settled along with it."""
        own = _causes([leak]).keys()
        best: tuple[Plan, Set[_Spot]] | None = None
        for _ in range(_MOST_TRIALS):
            if draft.is_stuck:
                break
            plan = self._plan(self._count, draft)
            with self._trials.applied([each.change for each in plan.parts], anew=anew) as left:
                if left is None:
                    break
                plan, causes = plan._replace(left=len(left)), _causes(left)
                is_better = best is None or plan.rank < best[0].rank
                if is_better and own.isdisjoint(causes) and self._is_fair(plan, own, causes.keys()):
                    best = plan, set(causes)
                unsettled = [at for at in causes if at in own or at not in self._known]
                if not unsettled:
                    break
                if draft.label and len(unsettled - own) > _MOST_NEW:
                    self._useless.add(draft.label.change)
                    break
                for at in unsettled:
                    draft.move_on(causes[at], self._choices(causes[at], draft.label))
        return best

    def _is_fair(self, plan: Plan, own: Set[_Spot], left: Set[_Spot]) -> bool:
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
