"""What the flow analysis keeps about one method from one walk to the next."""

from collections.abc import Mapping
from typing import NamedTuple

from ifverifier.analyses.exact.facts import Known
from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.depth import depth_of
from ifverifier.analyses.flow.rules import exact
from ifverifier.analyses.flow.rules.secrets import Secrets
from ifverifier.analyses.flow.section.model import Proof
from ifverifier.analyses.ranges.format import Safe
from ifverifier.analyses.ranges.marks import Marks
from ifverifier.certificate.format import RESULT_SEEN, Exact, Type
from ifverifier.program import ir
from ifverifier.program.refusal import Unresolved
from ifverifier.prover.link.body import Body


class Exits(NamedTuple):
    """The ways in which an instruction can end."""

    completes: bool
    throws: bool
    faults: bool


class RegionEnds(NamedTuple):
    exits: dict[int, Exits]
    """Those of the calls, by offset, that the rest was computed from."""
    ends: dict[int, int]
    """For each branch, the offset where its region ends, or EXIT."""
    rank: dict[int, int]
    """For each end, a number that is the higher the further out it lies."""


class MethodFacts:
    """An int that is a key here is an instruction's offset."""

    def __init__(self, body: Body, secrets: Secrets) -> None:
        """Raises Unresolved if a signature could not name all the parameters."""
        self.body, self.secrets = body, secrets
        method, routine = body.method, body.routine
        self.has_this = not method.is_static and secrets.domains.is_strict(method.owner)
        """Whether `this` is told from other instances: only in a strict class."""
        self.arity = method.arity
        self.result_type = depth_of(method.type.result)
        self.entry_slots = self._entry_slots()
        for each in routine.instructions:
            is_call = type(each) is ir.Invoke
            if is_call and len(body.calls[each.offset].arguments) > nodes.MAX_PARAMETERS:
                raise Unresolved(f"it makes a call with over {nodes.MAX_PARAMETERS} arguments")
        self.labels = {
            offset: secrets.label(use.declaring, use.symbol.key, body.domain)
            for offset, use in body.fields.items()
        }

        self.agreed = exact.agreed_constants(routine) if routine.targets else {}
        self.throws = exact.exact_throws(routine) if routine.handlers else {}
        self.on_this = {} if method.is_static else exact.uses_of_this(routine)
        self.on_new = exact.uses_of_this(routine, of_new=True) if method.owner.by_words else {}
        """A load file does not say what a constructor is, so its checker follows new objects."""
        self.known: Known = {}
        self.marks: Mapping[int, Marks] = {}
        self.is_watched = False
        """Whether a walk notes what the marks are chosen by."""

        self.placement: dict[int, int] = {}
        """The visible node of the objects made at an offset, or below 0 a shared private one."""
        self.region_ends: RegionEnds | None = None
        self.proof = Proof()
        self.solved = 0
        """How many times."""
        self.steps = 0
        """The instructions that the last walk stepped over."""

    def knows(self, kind: Exact, offset: int) -> int:
        """The value of a claim in the exact section, or 0."""
        return self.known.get((kind, offset), 0) if self.known else 0

    def safety(self, offset: int) -> int:
        """Rule [safe]."""
        return self.marks[offset].safe if offset in self.marks else 0

    def may_have_null_receiver(self, offset: int) -> bool:
        """Rule [fault], for a call or a use of a field. A constructor's receiver is new."""
        is_followed = offset in self.on_this or offset in self.on_new
        if self.knows(Exact.FRESH, offset):  # Rule [fresh-not-null].
            return False
        if self.safety(offset) & Safe.NOT_NULL:
            return False
        if call := self.body.calls.get(offset):
            constructs = call.constructs and not self.body.method.owner.by_words
            return call.has_receiver and not constructs and not is_followed
        return not is_followed

    def exact_class(self, offset: int) -> str | None:
        """Of what is thrown at an offset, if it is known."""
        return self.throws[offset].class_name if offset in self.throws else None

    def _entry_slots(self) -> list[int]:
        """Each parameter has its own value, and points into its own public part."""
        body, slots = self.body, []
        if self.arity > nodes.MAX_PARAMETERS:
            raise Unresolved(f"it has over {nodes.MAX_PARAMETERS} parameters")
        shapes = [(depth_of(each), each.size) for each in body.method.type.parameters]
        code = body.method.declaration and body.method.declaration.code
        if code and (numbers := code.numbers) is not None:
            shapes = [
                (Type.VALUE if numbers >> at & 1 else Type.DEEP, 1) for at in range(len(shapes))
            ]
        if not body.method.is_static:
            # In a strict class, the lack of the DEEP bit is what marks a value as `this`.
            shapes.insert(0, (Type.FLAT if self.has_this else Type.DEEP, 1))
        for position, (kind, size) in enumerate(shapes):
            value = nodes.explicit(nodes.value_node(position))
            if (body.ports & ~RESULT_SEEN) >> position & 1:  # Rule [port].
                value |= nodes.explicit(nodes.SEC)
            if kind is not Type.VALUE:
                value |= nodes.pointer(nodes.public_node(position))
            slots += [value | nodes.IS_DEEP * (kind is Type.DEEP)] * size
        return slots + [0] * (body.routine.max_locals - len(slots))
