"""Rule [key-material]: what is compared with a stored secret may be that secret, as a PIN may.

A code that the command has just computed is no stored secret. One that matches it is spent."""

from __future__ import annotations

from collections.abc import Iterator

from ifverifier.prover.ranges.material.backwards import Backwards, Callers
from ifverifier.prover.ranges.material.deeds import Deeds
from ifverifier.prover.ranges.material.origins import Origins
from ifverifier.prover.ranges.material.sought import Sought
from ifverifier.prover.ranges.model import Event


def guesses(deeds: Deeds, origins: Origins, secret: int) -> Iterator[tuple[Event, int]]:
    """Each comparison with the slot of its guess. `secret` are the labelled persistent places."""
    search = Backwards(deeds, origins)

    def is_stored(event: Event, cells: Sought) -> bool:
        """For some caller, if the array is a parameter. Once the steps are spent, all may be."""
        calls = deeds.calls.get(event.method, ()) if cells.parameter is not None else ()
        ways: list[Callers] = [{event.method: [each]} for each in calls] or [{}]
        for callers in ways:
            met = search.run([(event, cells)], callers)
            is_left = any(each.places & secret for each in met.unfound)
            if search.is_spent or (is_left and not met.draws):
                return True
        return False

    for event, deed in deeds.items():
        if not any(each.compares for each in deed.contracts):
            continue
        read = {each.symbol >> 2: deeds.cells.of(event, each) for each in deed.reads}
        for slot, cells in read.items():
            others = [at for at, each in read.items() if at != slot and each.places & ~secret]
            is_secret = others and cells.places & secret and not _is_public(deeds, cells)
            if is_secret and is_stored(event, cells):
                yield event, others[0]
                break


def _is_public(deeds: Deeds, cells: Sought) -> bool:
    """Whether they lie in a slice."""
    scope = deeds.places.numbers.scope
    fields = (each for each in scope.stores if deeds.places.in_field(each) == cells.places)
    slices = (s for e in fields for s in scope.program.rules.slices.get((e.cls.name, e.key[0]), ()))
    return any(first <= cells.least and cells.end <= end for first, end in slices)
