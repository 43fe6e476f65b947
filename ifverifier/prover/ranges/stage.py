"""The range analysis as a stage of a proof, which may link and solve a program many times."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from weakref import WeakKeyDictionary

from ifverifier.analyses.flow.nodes import R
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.containers.classfile import ClassFile
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.program import Program
from ifverifier.prover.ranges.callees import Scope
from ifverifier.prover.ranges.limits import Stray, strays
from ifverifier.prover.ranges.marking import Marker, Marking, Toured
from ifverifier.prover.ranges.material.keys import Keys, sets_keys
from ifverifier.prover.ranges.material.libraries import Libraries, with_libraries
from ifverifier.prover.ranges.numbers import Numbers
from ifverifier.prover.ranges.places import Places
from ifverifier.prover.ranges.slices import Slices
from ifverifier.prover.ranges.values import SideEntryError, StackHeightError
from ifverifier.prover.solve.progress import Progress, begin
from ifverifier.prover.solve.walker import ILL_FORMED


class Ranges:
    """What holds of a program's values does not depend on its labels, so it is found once."""

    def __init__(self, libraries: Mapping[str, ClassFile], progress: Progress | None) -> None:
        self._libraries, self._progress = libraries, progress
        self._first: Flows | None = None
        self._refused: tuple[Body, str] | None = None
        self._sets_keys: bool | None = None
        self._whole: Program | None = None
        self._toured: Toured = {}
        self.markings = WeakKeyDictionary[Flows, Marking]()

    def sharpen(self, flows: Flows) -> None:
        """Solves `flows` again with key material as a secret and, if it leaks, with marks."""
        program = flows.program
        if program.refusals:
            return
        self._look_for_keys(program)
        if not (self._sets_keys or any(flows.judge.leaks())):
            return
        self._first = self._first or flows
        if self._places is None:
            if self._refused:
                program.refuse_method(self._refused[0].method, self._refused[1])
            return
        begin(self._progress, "following ranges")
        for member, cause in self._slices.refusals():
            program.refuse_method(member, cause)
        if program.refusals:
            return
        self.mark(flows)

    def strays(self, flows: Flows) -> list[Stray]:
        """It may mark `flows`, so their certificates must have been written."""
        rules = flows.program.rules
        if flows.program.refusals or not any(e.of for e in (*rules.releases, *rules.limits)):
            return []
        self._first = self._first or flows
        marking = self.markings.get(flows)
        if marking is None and self._places:
            marking = Marker(self._places, self._slices, flows, self.keys, self._toured).run()
        return list(strays(flows, marking))

    def _look_for_keys(self, program: Program) -> None:
        if self._sets_keys is None:
            self._whole = with_libraries(program, self._libraries)
            self._sets_keys = bool(self._whole) or sets_keys(program)

    def mark(self, flows: Flows) -> None:
        """As `sharpen`, for a program that has been through that under another policy."""
        assert self._places is not None
        keys = self.keys
        if (keys and (keys.sources or keys.staged)) or any(flows.judge.leaks()):
            self.markings[flows] = Marker(
                self._places, self._slices, flows, keys, self._toured
            ).run()

    @cached_property
    def _places(self) -> Places | None:
        assert self._first is not None
        program, signatures = self._first.program, self._first.signatures
        scope = Scope(program, is_needed=bool(self._sets_keys))
        if not scope.bodies:
            return None
        begin(self._progress, "finding bounds")
        links = (link for each in scope.program.references.values() for link in each.links.values())
        try:
            numbers = Numbers(scope, {link for link in links if signatures[link].row(R) is None})
        except StackHeightError as error:
            self._refused = error.body, ILL_FORMED
            return None
        except SideEntryError as error:
            if self._sets_keys:  # Without ranges, key material would go unseen.
                self._refused = error.body, "it jumps into the middle of a loop"
            return None
        return Places(numbers)

    @cached_property
    def _slices(self) -> Slices:
        assert self._places is not None
        return Slices(self._places)

    @cached_property
    def keys(self) -> Keys | None:
        places = self._places if self._first else None
        keys = Keys(places) if places and self._sets_keys else None
        if keys and places and self._whole:
            Libraries(self._whole, places.numbers).add_to(keys)
        return keys
