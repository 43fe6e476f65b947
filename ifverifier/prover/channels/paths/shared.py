"""What all the questions about one program have in common."""

from collections.abc import Hashable

from ifverifier.program.hierarchy import Member
from ifverifier.program.names import CONSTRUCTOR
from ifverifier.prover.channels.paths.code import Codes, Undecided
from ifverifier.prover.channels.paths.exceptions import Exceptions
from ifverifier.prover.channels.paths.heap import Heap, Thing, Way
from ifverifier.prover.channels.paths.state import Header
from ifverifier.prover.channels.paths.summary import Summary
from ifverifier.prover.commands.dispatch import providers_of
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.program import Program
from ifverifier.prover.solve.components import components

OWNER_PIN = "javacard/framework/OwnerPIN"
_MOST_WAYS = 24
"""Into one method, while the applets are installed. Further ones are taken together."""


def is_merged(way: Way) -> bool:
    """Whether it stands for any number of calls."""
    return bool(way) and way[0][1] < 0


def makes_pin(method: Member) -> bool:
    is_constructor = method.name == CONSTRUCTOR and method.owner.name == OWNER_PIN
    return is_constructor or method.name == "buildOwnerPIN"


class Shared:
    def __init__(self, program: Program) -> None:
        self.program, self.heap, self.codes = program, Heap(), Codes()
        self.exceptions = Exceptions(program.hierarchy, self.heap)
        self.doubts: dict[str, None] = {}
        """What the program does that is not followed. With any, no bound is given."""
        self.quiet: dict[Hashable, dict[Header | None, Summary]] = {}
        """What calls did while nothing was watched."""
        size = sum(len(body.routine.instructions) for body in program.bodies)
        self.most_contexts = max(4, 100_000 // max(size, 1))
        """Of one method. After so many, its numeric arguments are taken as unknown."""
        self.lent: set[Thing] = set()
        """The arrays that code with no contract has been given, and may change at any time."""
        self._ways: dict[Body, set[Way]] = {}
        self.makes_pins = self._pin_makers()

    def _pin_makers(self) -> set[Body]:
        def callees(body: Body) -> list[Body]:
            links = (call.link for call in body.calls.values() if call.link)
            return [each for link in links for each in providers_of(link) if isinstance(each, Body)]

        def makes(body: Body) -> bool:
            called = (call.link.resolved for call in body.calls.values() if call.link)
            return any(map(makes_pin, filter(None, called)))

        found: set[Body] = set()
        for group in components(self.program.bodies, callees):
            if any(makes(each) or not found.isdisjoint(callees(each)) for each in group):
                found.update(group)
        return found

    def thing(self, made: Thing, installs: bool) -> Thing:
        way = made.way
        made.is_single = installs and not any(
            offset < 0 or self.codes[body].may_repeat(offset) for body, offset in way
        )
        return self.heap.thing((way, installs, made.made, made.cls), made)

    def way_into(self, callee: Body, way: Way, installs: bool) -> Way:
        """How much of the way to a call tells apart the objects that it makes."""
        if any(body is callee for body, _ in way):
            return ((callee, -1),)  # A recursion, whose objects are all taken together.
        if callee in self.makes_pins:
            return way
        if installs:
            known = self._ways.setdefault(callee, set())
            if len(known) < _MOST_WAYS and not is_merged(way):
                known.add(way)
            return way if way in known else ((callee, -1),)
        return way[-1:] if callee.method.name == CONSTRUCTOR else ()


class Budget:
    """The instructions that may still be run."""

    def __init__(self, steps: int) -> None:
        self.steps = steps

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise Undecided("it has too many paths to follow")
