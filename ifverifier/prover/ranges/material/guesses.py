"""Rule [key-material]: what is compared with a stored secret may be that secret, as a PIN may.

A code that the command has just computed is no stored secret. One that matches it is spent."""

from __future__ import annotations

from collections.abc import Iterator

from ifverifier.prover.ranges.material.deeds import Deeds
from ifverifier.prover.ranges.material.order import after
from ifverifier.prover.ranges.model import Event


def guesses(deeds: Deeds, secret: int) -> Iterator[tuple[Event, int]]:
    """Each comparison with the slot of its guess. `secret` are the labelled persistent places."""
    draws = [e for e, deed in deeds.items() if any(c.draws is not None for c in deed.contracts)]
    for event, deed in deeds.items():
        if not any(each.compares for each in deed.contracts):
            continue
        places = {each.symbol >> 2: deeds.cells.of(event, each).places for each in deed.reads}
        others = [slot for slot, each in places.items() if each & ~secret]
        stored = next((each for each in places.values() if each and not each & ~secret), 0)
        if stored and others:
            computing = [each for each in draws if deeds.written(each) & stored]
            if event not in after(deeds, computing):
                yield event, others[0]
