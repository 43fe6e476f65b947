"""The words for a secret in a buffer: which bytes, what sees them, and how to mend the code."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ifverifier.program import ir
from ifverifier.prover.explain.holes import Exposed, Holes, Spot
from ifverifier.prover.explain.leads import Lead
from ifverifier.prover.explain.openings import seals
from ifverifier.prover.explain.wording import field_name, line_name, named_holder, place_of
from ifverifier.prover.findings import Remedy, Sight, SightKind, Step
from ifverifier.prover.link.body import Body
from ifverifier.prover.ranges.buffers import Why


class _Words(NamedTuple):
    kind: SightKind
    clause: str
    step: str
    remedy: str


_WORDS = {
    Why.SENT: _Words(
        "sent",
        "{what} may send {them}",
        "may send {them}",
        "{Wipe} before {what}, or send only the bytes that may be known.",
    ),
    Why.READ: _Words(
        "read",
        "{what} may read {them}",
        "may read {them}",
        "{Wipe} before {what}, or keep the secret in other bytes.",
    ),
    Why.CALLED: _Words(
        "called",
        "{they_are} still there when {what} runs code that may read any array",
        "runs code that may read {them}",
        "{Wipe} before {what}.",
    ),
    Why.RETURNS: _Words(
        "returns",
        "{they_are} still there when {method} returns at {line}",
        "returns, and leaves {them} there",
        "{Wipe} after the last use, in a `finally` block.",
    ),
    Why.FAILS: _Words(
        "fails",
        "{they_are} still there if {what} fails",
        "may fail, and leave {them} there",
        "{Wipe} in a handler too: put {what} in a `try` with a `finally` block.",
    ),
    Why.LOST: _Words(
        "lost",
        "{they_are} still there at {line}, past which the proof cannot tell where",
        "is as far as the proof can follow {them}",
        "{Wipe} in the method that writes {them}, through the same variable or field.",
    ),
    Why.LATE: _Words(
        "late",
        "the reply may have begun by {line}, and a card can transmit until `process` returns",
        "may come after the reply has begun",
        "Finish with the secret before the first send, or keep it in another array.",
    ),
}
_SPECIAL = {"<init>": "the constructor", "<clinit>": "the class's initialiser"}


def sight_of(lead: Lead) -> Sight | None:
    if lead.exposed is None:
        return None
    write, exposed = lead.exposed
    holder, words = named_holder(lead.holders), _WORDS[exposed.why]
    where = "an array" if exposed.cells else "a digest"
    # The APDU buffer may keep a secret to the end, so then it is some other caller's array.
    if holder and (holder.field or exposed.why not in (Why.RETURNS, Why.FAILS)):
        where = holder.field.symbol.name if holder.field else "the APDU buffer"
        where = where if exposed.cells else f"the digest {where}"
    body = lead.here.trace.body
    material = lead.ways.navigator.holes.material.get(write)
    deed = "writes, as a secret decides, to" if lead.kind == "implicit" else "puts a secret in"
    if material:
        deed = "puts key material in" if material.is_source else "leaves key material in"
    text = f"{_named(write, body)} {deed} {_cells(exposed)}{where}"
    text += f", and {_filled(words.clause, exposed, body)}."
    if material and material.is_source and not material.is_guessed:
        fate = "A key is made from these bytes" if material.is_seed else "These bytes become a key"
        text += f" {fate} at {line_name(material.setter, body)}."
    return Sight(words.kind, place_of(*exposed.at), exposed.first, exposed.last, text)


def last_step(lead: Lead) -> Iterator[Step]:
    if lead.exposed:
        _, exposed = lead.exposed
        call = _callee(exposed.at) if exposed.why is not Why.LOST else None
        text = _filled(_WORDS[exposed.why].step, exposed, lead.here.trace.body)
        yield Step(place_of(*exposed.at), f"calls {call}, which {text}" if call else text)


def mending(lead: Lead) -> Remedy | None:
    """The change to the code. No policy can stand in for it."""
    body, holder = lead.here.trace.body, named_holder(lead.holders)
    if lead.exposed and lead.kind == "value":
        _, exposed = lead.exposed
        return Remedy(_filled(_WORDS[exposed.why].remedy, exposed, body))
    if lead.is_key and lead.kind == "value" and holder and holder.field:
        return Remedy("Put a key only in a transient array, and wipe it there after use.")
    getter = (_callee(lead.start.spot) or "").rpartition(".")[2].startswith("get")
    if lead.is_key and lead.kind == "value" and getter:
        return Remedy("Get the key into a transient array of its own, and wipe it there after use.")
    return None


def untried_label(lead: Lead) -> Iterator[Remedy]:
    """For a work buffer whose label, by itself, would bring more findings to light."""
    for key, _ in lead.places[:1] if lead.exposed or lead.is_key else ():
        yield Remedy(
            f"If {field_name(key)} is meant to hold secrets, label it secret. "
            "What is read from it is then judged where it goes."
        )


def untried_seals(lead: Lead, holes: Holes) -> Iterator[Remedy]:
    """Where it would take too long to try their release, they are only pointed out."""
    found = list(seals(holes, lead.exposed[0])) if lead.exposed else []
    if found:
        what = _named(found[0], lead.here.trace.body)
        yield Remedy(f"If what {what} makes of it may be known, release that call.")


def _callee(spot: Spot) -> str | None:
    call = spot[0].calls.get(spot[1])
    return call.link.name if call and call.link else None


def _named(spot: Spot, within: Body) -> str:
    """Such as `getKey at line 40`."""
    at = next((each for each in spot[0].routine.instructions if each.offset == spot[1]), None)
    kinds = {ir.ArrayStore: "the store", ir.ArrayLoad: "the load", ir.Throw: "the throw"}
    name = next((words for kind, words in kinds.items() if type(at) is kind), "the code")
    if callee := _callee(spot):
        owner, _, name = callee.rpartition(".")
        name = f"new {owner.rpartition('.')[2]}" if name == "<init>" else name
    return f"{name} at {line_name(spot, within)}"


def _cells(exposed: Exposed) -> str:
    cell, first, last = exposed.cells, exposed.first or 0, exposed.last
    if cell is None:
        return ""
    if last is None:
        return f"the {cell}s from {first} on of " if first else f"some {cell}s of "
    return f"{cell} {first} of " if first == last else f"{cell}s {first} to {last} of "


def _filled(words: str, exposed: Exposed, within: Body) -> str:
    is_one = exposed.cells is None or exposed.last == (exposed.first or 0)
    them = "it" if is_one else "them"
    return words.format(
        what=_named(exposed.at, within),
        line=line_name(exposed.at, within),
        method=_SPECIAL.get(exposed.at[0].method.name, exposed.at[0].method.name),
        them=them,
        they_are="it is" if is_one else "they are",
        Wipe=f"Wipe {them}" if exposed.cells else "Reset the digest",
    )
