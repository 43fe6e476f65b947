"""What would settle each leak. A statement is offered only if it did so when it was tried."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from ifverifier.analyses.flow import nodes
from ifverifier.containers.classfile import field_type
from ifverifier.prover.explain import sights
from ifverifier.prover.explain.holes import Holes
from ifverifier.prover.explain.leads import Lead
from ifverifier.prover.explain.leaks import Explained
from ifverifier.prover.explain.openings import ANYTHING, COPY, released, statements
from ifverifier.prover.explain.plans import Plan, plans_for
from ifverifier.prover.explain.trials import Hiding, Opening, is_small
from ifverifier.prover.explain.wording import field_name
from ifverifier.prover.findings import Remedy
from ifverifier.prover.ranges.buffers import Why
from ifverifier.prover.solve.progress import Progress

_KEY = re.compile(r"javacard/\w+/\w*(Key|KeyPair|PIN\w*)")
_UNTRIED = "No statement was tried, as there are so many leaks. Settle the earlier ones first."
_SALT = (
    "If this is only a salt or a serial number, label the secret that it is mixed with, "
    "or release the call that draws or stores it."
)
_TOGETHER = "This was tried along with the releases for other leaks."


def remedies_for(
    leaks: Sequence[Explained], sequels: Iterable[Explained], progress: Progress | None
) -> list[tuple[Remedy, ...]]:
    plans = plans_for(leaks, sequels, progress)
    return [tuple(_remedies(each, plans.get(each))) if each.lead else () for each in leaks]


def _remedies(leak: Explained, plans: list[Plan] | None) -> Iterator[Remedy]:
    """`plans` is None if there was no time to try any."""
    lead = leak.shown
    fields = (each.field for each in (*lead.way, *lead.onwards) if each.field and each.label)
    held = next((each.key for each in fields if _KEY.fullmatch(each.symbol.type.element)), None)
    if held and (lead.kind == "reference" or "KeyPair" in field_type(held[2]).element):
        yield Remedy(
            f"What a key or a PIN holds is secret anyway: {field_name(held)} needs no label."
        )
    mending, navigator = sights.mending(lead), lead.ways.navigator
    last = [each for each in plans or () if mending and _hides_a_fault(leak, each)]
    yield from (_stated(each, navigator.holes) for each in plans or () if each not in last)
    if mending:
        yield mending
    if lead.material and lead.material.is_seed:
        yield Remedy(_SALT)
    if not any(isinstance(part.change, Hiding) for each in plans or () for part in each.parts):
        yield from sights.untried_label(lead)
    if not is_small(navigator.flows):
        yield from sights.untried_seals(lead, navigator.holes)
    if not (lead.is_key and _is_left_behind(lead)):
        narrow = (each for each in last if all(part.breadth < ANYTHING for part in each.parts))
        yield from (_stated(each, navigator.holes) for each in narrow)
    is_narrow = any(all(each.breadth < COPY for each in plan.parts) for plan in plans or ())
    if lead.kind == "reference":
        yield Remedy("Copy the data, so that the two places share no object.")
    elif nodes.is_secret(lead.leak.target):
        yield Remedy("Only its owner may share a secret, or release it. Keep it from there.")
    elif not (is_narrow or mending) and lead.kind == "value" and not lead.here.puts:
        yield Remedy("Work on it in a secret array, and send only what may be known.")
    elif not (is_narrow or mending):
        yield Remedy(
            "If this may be known, compute it in a method of its own, and declassify that."
        )
    if plans is None:
        yield Remedy(_UNTRIED)


def _hides_a_fault(leak: Explained, plan: Plan) -> bool:
    """Whether it lets out a key itself, or a secret that was never meant to be sent."""
    lead, is_whole = leak.shown, any(each.breadth >= COPY for each in plan.parts)
    if lead.is_key and not (leak.commands or leak.format_check):
        return is_whole or any(each.change == lead.start.spot for each in plan.parts)
    return is_whole and _is_left_behind(lead)


def _is_left_behind(lead: Lead) -> bool:
    """Bytes that are sent may be meant to be, and so may those that the proof loses sight of."""
    return lead.exposed is not None and lead.exposed[1].why not in (Why.SENT, Why.LOST, Why.CALLED)


def _stated(plan: Plan, holes: Holes) -> Remedy:
    lines = "\n".join(statements((each.change for each in plan.parts), holes))
    if plan.is_alone:
        return Remedy(_offer(plan), lines, plan.left)
    return Remedy(f"{_offer(plan)} {_TOGETHER}", lines)


def _offer(plan: Plan) -> str:
    """The condition is for the reader to judge. No trial can tell what is meant to be known."""
    changes = [each.change for each in plan.parts]
    fields = [field_name(each.key) for each in changes if isinstance(each, Hiding)]
    verb, it = ("are", "them") if fields[1:] else ("is", "it")
    hide = f"If {_listed(fields)} {verb} never shown, label {it} secret." if fields else ""
    openings = [each for each in changes if isinstance(each, Opening)]
    if not openings:
        return hide
    release = _release(openings, max(each.breadth for each in plan.parts))
    return f"{hide} If {release} too." if fields else f"If {release}."


def _release(openings: list[Opening], widest: int) -> str:
    names = {f"{'the read of ' * each.is_read}{released(each)}": None for each in openings}
    listed, several = _listed(names), len(names) > 1
    it = "them" if several else "it"
    if widest >= ANYTHING:
        return f"all that {listed} can do with secrets may be known, release {it}"
    if widest >= COPY:
        return f"the secret itself may be known here, release {listed}"
    return f"what {listed} {'give' if several else 'gives'} here may be known, release {it}"


def _listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
