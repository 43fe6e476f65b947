"""Puts each leak in words: the calls from the entry, the secret's way, and what follows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from ifverifier.analyses.access.breaches import Site
from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.rules.judge import Leak
from ifverifier.analyses.ranges.format import Index
from ifverifier.policy import FieldKey
from ifverifier.program import ir
from ifverifier.program.names import java_name
from ifverifier.prover.commands.dispatch import is_process
from ifverifier.prover.commands.naming import is_dispatched, listed, names_of
from ifverifier.prover.explain import sights, wording
from ifverifier.prover.explain.entrances import Call, Entrances, steps_of
from ifverifier.prover.explain.leads import Lead
from ifverifier.prover.explain.leaks import Explained
from ifverifier.prover.explain.remedies import remedies_for
from ifverifier.prover.explain.sequels import sequels_in
from ifverifier.prover.explain.ways import Stop, Way, stop_of
from ifverifier.prover.explain.wording import field_name, line_of, place_of, step_at
from ifverifier.prover.findings import Finding, LeakKind, Place, Remedy, Step
from ifverifier.prover.infer.forecast import Passage
from ifverifier.prover.infer.inference import Attempt
from ifverifier.prover.link.body import Body
from ifverifier.prover.solve.progress import Progress, counted

_REREAD = "reads it from that buffer"
_SETTLE_FIRST = Remedy("Settle the other leaks, or name fewer entries, and prove again.")


def findings_of(
    attempt: Attempt[Explained], progress: Progress | None = None, remedy: Remedy | None = None
) -> list[Finding]:
    """With a `remedy`, each has that one, and no other is looked for."""
    sequels = sequels_in(attempt.leaks, progress)
    leaks = [each for each in attempt.leaks if each not in sequels]
    teller, traced = _Teller(attempt, sequels), [each for each in leaks if each.is_traced]
    told = {each: teller.finding(each) for each in counted(traced, progress, "explaining")}
    offered = [(remedy,)] * len(leaks) if remedy else remedies_for(leaks, sequels, progress)
    remedies = zip(leaks, offered, strict=True)
    findings = [replace(told[each], remedies=own) for each, own in remedies if each in told]
    if untraced := [_untraced(each.leak) for each in attempt.leaks if not each.is_traced]:
        first, *others = sorted(untraced, key=lambda each: each.entry)
        steps = tuple(each.trace[0] for each in others)
        findings.append(
            replace(first, alike=tuple(others), consequences=steps, remedies=(_SETTLE_FIRST,))
        )
    return findings


class _Teller:
    def __init__(self, attempt: Attempt[Explained], sequels: Mapping[Explained, Explained]) -> None:
        self._attempt, self._flows, self._sequels = attempt, attempt.flows, sequels
        self._entrances = Entrances(attempt.flows)

    def finding(self, explained: Explained) -> Finding:
        if explained.lead is None:
            return _without_code(explained.leak)
        found = _bare(explained.lead)
        found = replace(
            found,
            consequences=wording.apart_from(list(self._consequences(explained)), found.place),
            alike=tuple(_bare(each.shown) for each in explained.alike),
        )
        return self._traced_back(explained, self._by_commands(explained.lead, found))

    def _consequences(self, explained: Explained) -> Iterator[Step]:
        """The other crossings, and then where the public places are read or sent."""
        told = [each for cause in explained.causes for each in (cause.lead, *cause.others)]
        lines = {line_of(explained.shown.place)}
        later = [each for cause in explained.causes for each in cause.followers]
        later += (each.shown for each, cause in self._sequels.items() if cause is explained)
        for lead in (*told, *later):
            if (line := line_of(lead.place)) not in lines:
                lines.add(line)
                sight = sights.sight_of(lead) if lead.kind != "implicit" else None
                yield Step(lead.place, sight.text if sight else f"reaches {self._target(lead)}")
        copies = [e for e in told if e.kind != "implicit" and e.holders and not e.exposed]
        for lead in copies:
            yield from wording.sends(lead.here, lead.holders[0])
        for key in dict.fromkeys(each.holders[0].field_key for each in copies):
            for body, offset in self._reads.get(key, ()) if key else ():
                assert key is not None
                yield Step(place_of(body, offset), f"uses {field_name(key)}")

    def _target(self, lead: Lead) -> str:
        """One decision may have hundreds of crossings behind it, so those are not followed on."""
        if lead.kind != "implicit":
            return lead.target
        own = [lead.here] * lead.here.puts
        return wording.target(self._flows, lead.leak, lead.route, lead.here, own, False)

    @cached_property
    def _reads(self) -> dict[FieldKey | None, list[tuple[Body, int]]]:
        reads: dict[FieldKey | None, list[tuple[Body, int]]] = {}
        for body in self._flows.program.bodies:
            for at in body.routine.instructions:
                if type(at) is ir.Get:
                    reads.setdefault(body.fields[at.offset].key, []).append((body, at.offset))
        return reads

    def _by_commands(self, lead: Lead, found: Finding) -> Finding:
        """Names all the commands that reach the crossing. The trace has those that go its way."""
        calls, here = _calls_to(lead), lead.here
        entry = calls[0][0] if calls else here.trace.body
        commands = self._entrances.commands_at(calls, here.trace.body, here.offset)
        if not is_process(entry.method):
            return replace(found, commands=commands)
        first = lead.way[0]
        way = [Site(body.method, offset) for body, offset, _ in calls]
        reaching = self._entrances.dispatch.along(
            [*way, Site(first.trace.body.method, first.offset)]
        )
        steps = list(found.trace)
        if reaching[-1] and is_dispatched(reaching[-1]):
            at = reaching.index(reaching[-1])
            names = listed(names_of(entry.method, reaching[-1]))
            steps[at] = replace(steps[at], text=f"for {names}, {steps[at].text}")
        return replace(found, trace=tuple(steps), commands=commands)

    def _traced_back(self, explained: Explained, found: Finding) -> Finding:
        """Through the inferred fields, to a secret that the policy names."""
        history = list(self._attempt.history(explained))
        parts, lead_in, secret = [found.trace], found.lead_in, found.secret
        for reason in history:
            if isinstance(reason, Passage):
                secret = field_name(reason.origin) if reason.origin else "a source or a key"
                text = (
                    f"{secret} reaches {field_name(reason.field)}, which is inferred to be secret"
                )
                calls = self._entrances.calls_to(reason.body) if reason is history[-1] else []
                lead_in = len(calls)
                parts.append((*steps_of(calls), Step(place_of(reason.body, reason.offset), text)))
            else:
                earlier = _bare(reason.shown)
                lead_in, secret = earlier.lead_in, earlier.secret
                parts.append(earlier.trace)
        trace = tuple(step for part in reversed(parts) for step in part)
        return replace(found, secret=secret, trace=trace, lead_in=lead_in)


def _calls_to(lead: Lead) -> list[Call]:
    """From the entry down to the crossing's method, and on down to where the secret is read."""
    stops = [stop_of(each) for each in lead.route.sites()][::-1]
    inwards = () if lead.keeps_public else lead.way[::-1]
    pairs = [*pairwise(stops), *((a, b) for a, b in pairwise(inwards) if a.trace is not b.trace)]
    return [(call.trace.body, call.offset, inner.trace.body) for call, inner in pairs]


def _step_after(previous: Stop | None, stop: Stop) -> Step:
    if previous and previous.trace is not stop.trace:
        return step_at(stop, f"comes back from {previous.trace.body.method}")
    return step_at(stop)


def _steps_along(way: Way) -> Iterator[Step]:
    return map(_step_after, (None, *way), way)


def _arrival(lead: Lead) -> str:
    """The last step may have named the public place already."""
    last = lead.onwards[-1]
    if (
        last.puts
        and last.field_key
        and lead.target == f"the public field {field_name(last.field_key)}"
    ):
        return "which is public"
    if lead.target == f"the output of {last.callee}":
        return "which is an output"
    if lead.keeps_public:
        return f"which then holds {lead.target}"
    return f"which {'decides' if lead.leak.target == nodes.FAULT else 'reaches'} {lead.target}"


def _bare(lead: Lead) -> Finding:
    way = (lead.here,) if lead.keeps_public else lead.way
    steps = [*_steps_along(lead.earlier), *_steps_along(way), *map(step_at, lead.onwards[1:])]
    if lead.earlier:
        write, read = steps[len(lead.earlier) - 1 : len(lead.earlier) + 1]
        steps[len(lead.earlier) - 1 : len(lead.earlier) + 1] = (
            replace(write, text=f"{write.text}, which puts it in a buffer"),
            step_at(way[0], f"{read.text} on those bytes" if way[0].callee else _REREAD),
        )
    if lead.material and lead.material.is_source:
        setter = wording.line_name(lead.material.setter, lead.start.trace.body)
        why = "its output becomes a key at"
        if lead.material.slot == Index.RESULT or not lead.start.callee:
            why = "that is part of a key at"
        if lead.material.is_seed:
            why = f"a key is made from {'its output' if lead.start.callee else 'that'} at"
        if lead.material.is_guessed:
            why = "the prover could not rule out that its output becomes a key at"
        steps[0] = replace(steps[0], text=f"{steps[0].text} ({why} {setter})")
    elif lead.material:
        steps[0] = replace(
            steps[0], text=f"{steps[0].text} (what it is given is a key from here on)"
        )
    steps[-1] = replace(steps[-1], text=f"{steps[-1].text}, {_arrival(lead)}")
    calls = steps_of(_calls_to(lead))
    return Finding(
        lead.kind,
        lead.place,
        lead.secret,
        lead.target,
        str(lead.leak.entry.provider.member or "a lambda"),
        (*calls, *wording.one_to_a_line(steps), *sights.last_step(lead)),
        lead_in=len(calls),
        sight=sights.sight_of(lead),
    )


def _untraced(leak: Leak) -> Finding:
    return _at_entry(leak, "has the flow. It was not traced, as there are so many")


def _without_code(leak: Leak) -> Finding:
    return _at_entry(leak, "has no code here, and its signature has the flow")


def _at_entry(leak: Leak, text: str) -> Finding:
    member, cls = leak.entry.provider.member, java_name(leak.entry.owner.name)
    name, descriptor = (member.name, member.descriptor) if member else ("a lambda", "")
    place = Place(cls, name, descriptor, None, None, 0)
    if isinstance(leak.entry.provider, Body):
        place = place_of(leak.entry.provider, 0)
    step = Step(place, text)
    kind: LeakKind = "value" if leak.bits & nodes.EXPLICIT else "implicit"
    return Finding(kind, place, "a secret", "a public place", f"{cls}.{name}", (step,))
