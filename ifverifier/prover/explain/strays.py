"""Makes a finding of each call that strays from the cells that its release names."""

from collections.abc import Iterable

from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.prover.explain.entrances import Entrances, steps_of
from ifverifier.prover.explain.wording import place_of
from ifverifier.prover.findings import Finding, Remedy, Step
from ifverifier.prover.ranges.limits import Fault, Stray

_ADVICE = {
    Fault.UNKNOWN: "The prover cannot follow ranges here. Leave out `of`, or release another call.",
    Fault.OTHER: "Mend what the call is given, or name those cells too if they may be known.",
    Fault.LESS: "A hash or a comparison of a part lets a secret be guessed piece by piece. Give "
    "the call all of the cells, or write `of some` if that is meant.",
    Fault.NONE: "Give the call those cells, from the field itself.",
}


def findings_of_strays(flows: Flows, strays: Iterable[Stray]) -> list[Finding]:
    entrances = Entrances(flows)
    return [_finding(each, entrances) for each in strays]


def _finding(stray: Stray, entrances: Entrances) -> Finding:
    release, place = stray.release, place_of(stray.body, stray.offset)
    calls, what = entrances.calls_to(stray.body), _what(stray)
    last = Step(place, f"calls {release.method}, which may read {what}")
    return Finding(
        "value",
        place,
        what,
        f"{release.method}, which is limited to {release.limits}",
        str((calls[0][0] if calls else stray.body).method),
        (*steps_of(calls), last),
        remedies=(Remedy(_ADVICE[stray.fault]),),
        commands=entrances.commands_at(calls, stray.body, stray.offset),
        lead_in=len(calls),
    )


def _what(stray: Stray) -> str:
    if stray.fault is Fault.LESS:
        return f"a part of the cells, within {stray.cells}"
    if stray.fault is Fault.NONE:
        return f"something other than {stray.cells}"
    if stray.fault is Fault.UNKNOWN:
        return "any secret"
    where = f"argument {stray.argument}" if stray.argument else "the APDU buffer"
    return str(stray.cells or f"a secret in {where}")
