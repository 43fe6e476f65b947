"""Refuses the `of`, `limit` and `through` that this proof could not hold the code to."""

from ifverifier.policy import Release
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.program import Program
from ifverifier.prover.link.sites import released_calls, released_reads

_APART = (
    "it was proved apart, so this proof cannot hold it to `of`, `limit` or `through`; give it as "
    "an input, or leave that statement out here"
)


def refuse_unheld(program: Program) -> None:
    rules = program.rules
    stated = [
        e for e in (*rules.releases, *rules.released_reads, *rules.limits) if e.of or e.through
    ]
    for rule in stated:
        name = rule.within or rule.method
        for cls in (each for each in program.published if each.name == name.owner):
            for member in (each for key, each in cls.methods.items() if name.covers(*key)):
                program.refuse_method(member, _APART)
    for body in program.bodies if any(each.through for each in stated) else ():
        _refuse_twice_released(program, body)


def _refuse_twice_released(program: Program, body: Body) -> None:
    at: dict[int, list[Release]] = {}
    for release, offset in (
        *released_calls(body, program.roles),
        *released_reads(body, program.roles),
    ):
        at.setdefault(offset, []).append(release)
    for releases in (each for each in at.values() if any(e.through for e in each)):
        if plain := next((each for each in releases if not each.through), None):
            cause = (
                f"{plain.calls} is released both with `through` and without; keep one of the two"
            )
            program.refuse_method(body.method, cause)
