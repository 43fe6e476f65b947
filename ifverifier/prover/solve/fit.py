"""Holds the new classes to what the libraries that are proved already assumed of their overrides.

The checker does so when the classes load, so `prove` must not pass what breaks an assumption.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ifverifier.program.hierarchy import Class
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.graph import Link, Provider
from ifverifier.prover.solve.interface import ProgramAnalysis, Summary


class Misfit(NamedTuple):
    cls: Class
    method: str | None
    cause: str
    code: Provider | None = None
    """Set if the code is new, and not just inherited by a new class or wrapped in its lambda."""


def misfits(analysis: ProgramAnalysis[Summary]) -> Iterator[Misfit]:
    """Once the program is solved."""
    program = analysis.program
    for assumed in program.assumed:
        link = assumed.link
        for implementation in link.implementations:
            if not (cause := analysis.misfit(assumed, implementation)):
                continue
            if body := _body_of(implementation.provider):
                yield Misfit(body.method.owner, body.method.name, cause, implementation.provider)
            elif (cls := link.origins.get(implementation)) and cls in program.references:
                yield Misfit(cls, link.resolved.name if link.resolved else None, cause)


def _body_of(provider: Provider) -> Body | None:
    """The new code that it runs: a method, or a lambda's target."""
    inner = provider.implementations if isinstance(provider, Link) else ()
    candidates = (provider, *(each.provider for each in inner))
    return next((each for each in candidates if isinstance(each, Body)), None)
