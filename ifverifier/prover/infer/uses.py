"""What a program does with each field, from which `init` guesses its secrets.

An applet passes most of its data through a few scratch arrays. Whatever is once copied into one
would seem to take part in every use of it. So a copy counts only for what the same method goes on
to do with it:

    Util.arrayCopy(seed, 0, scratch, 0, 16);  key.setKey(scratch, 0);    // seed is fed to a key
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.analyses.flow.signature import Signature
from ifverifier.policy import FieldKey
from ifverifier.program import ir
from ifverifier.program.actions import Operator
from ifverifier.prover.infer.copies import KEY, OUTPUT, UNKNOWN, Copies, Walk, each_place
from ifverifier.prover.link.body import Body, Call


class Use(Enum):
    """The surest sign of a secret comes first."""

    KEY = "fed to a key or a PIN"
    FROM_KEY = "filled from a key"
    HMAC = "mixed with HMAC's pads"
    RANDOM = "filled at random"
    COMPARED = "compared with input"
    DIGESTED = "fed to a digest, a MAC or a cipher"


class Usage(NamedTuple):
    uses: tuple[Use, ...] = ()
    is_written: bool = False
    """With anything but constants."""
    takes_input: bool = False
    is_sent: bool = False
    """Some method copies it to an output."""
    may_be_sent: bool = False
    """It is sent, or copied to something that may be."""
    is_lasting: bool = False
    """It holds an array that is not transient."""
    kept_in: tuple[FieldKey, ...] = ()
    """The other fields of its type that its array is assigned to."""


_ENGINES = {"Cipher", "Mac", "MessageDigest", "Signature", "SignatureMessageRecovery"}
_FEEDS = {"update", "updateAAD", "doFinal", "digest", "sign", "signPreComputedHash"}
_GENERATORS = {"RandomData", "Random"}
_KEY_PARTS = {"Key", "S", "X", "Exponent", "P", "Q", "DP1", "DQ1", "PQ"}
_KEY_SPECS = {"SecretKeySpec", "PBEKeySpec", "PKCS8EncodedKeySpec"}
_COMPARISONS = {("Util", "arrayCompare"), ("Arrays", "equals"), ("MessageDigest", "isEqual")}
_EQUALITIES = (Operator.EQ, Operator.NE, Operator.XOR)
"""A comparison in constant time gathers the XOR of each pair of bytes."""
_HMAC_PADS = (0x36, 0x5C)
"""Many cards have no HMAC, so applets make their own. They XOR the key with these."""


def usage_of(flows: Flows) -> dict[FieldKey, Usage]:
    graph = _Uses(flows)
    graph.follow([*graph.entries(), *flows.program.bodies])
    graph.enter()
    return dict(graph.usages())


class _Uses(Copies):
    """Each use is one more place. What is used is copied to it, or filled from it."""

    def __init__(self, flows: Flows) -> None:
        super().__init__(flows)
        self.marks = {use: KEY if use is Use.KEY else self.new_place() for use in Use}
        self.sides: dict[tuple[Body, int], tuple[int, int]] = defaultdict(
            lambda: (self.new_place(), self.new_place())
        )
        """A place for each of the two things that an instruction compares."""

    def walk_of(self, body: Body) -> Walk:
        return _UseWalk(self, body)

    def usages(self) -> Iterator[tuple[FieldKey, Usage]]:
        for pair in self.sides.values():
            for side, other in (pair, pair[::-1]):
                if self.sources[other] & OUTPUT:
                    self.sources[self.marks[Use.COMPARED]] |= self.sources[side]
        shown = self.closure(OUTPUT, 0, self.sources)
        keys = {field: key for key, field in self.fields.items()}
        kept_in: dict[FieldKey, list[FieldKey]] = defaultdict(list)
        for key, field in self.fields.items():
            for held in filter(None, map(keys.get, each_place(self.held.get(field, 0) & ~field))):
                kept_in[held] += [key] * (held[2] == key[2])
        for key, field in self.fields.items():
            arrays, written = self.closure(field, 0, self.held), 0
            for place in each_place(arrays):
                written |= self.sources[place]
            marks = self.marks.items()
            usage = Usage(
                tuple(use for use, mark in marks if self.sources[mark] & field or written & mark),
                is_written=bool(written),
                takes_input=bool(written & OUTPUT),
                is_sent=bool(self.sources[OUTPUT] & field),
                may_be_sent=bool(shown & field),
                is_lasting=bool(arrays & self.lasting),
                kept_in=tuple(kept_in[key]),
            )
            yield key, usage


class _UseWalk(Walk):
    graph: _Uses

    def __init__(self, graph: _Uses, body: Body) -> None:
        super().__init__(graph, body)
        code = body.routine.instructions
        self._staged: dict[int, int] = {}
        """For each place, what this method has copied there so far."""
        self._cases = {at for each in code if isinstance(each, ir.Switch) for at in each.targets}
        self._tests = _element_tests(code)
        self._pads = {
            second.offset
            for first, second in pairwise(code)
            if isinstance(first, ir.Number) and first.value in _HMAC_PADS
            if isinstance(second, ir.Compute) and second.operator is Operator.XOR
        }

    def resume(self, offset: int, frame: list[int]) -> list[int]:
        if offset in self._cases:  # One command's copies say nothing of the next one's uses.
            self._staged.clear()
        return super().resume(offset, frame)

    def copies(self, targets: int, sources: int) -> None:
        for place in each_place(sources):
            sources |= self._staged.get(place, 0)
        # A nonce or a pad takes up a small part of a scratch array, and is rarely what is kept.
        passing = self.graph.marks[Use.RANDOM] | self.graph.marks[Use.HMAC]
        for place in each_place(targets):
            self._staged[place] = self._staged.get(place, 0) | sources & ~passing
        super().copies(targets, sources)

    def step(self, at: ir.Instruction, slots: list[int]) -> None:
        if at.offset in self._tests:
            self._compares(at.offset, slots[-2:])
        super().step(at, slots)
        if at.offset in self._pads:
            self.copies(self.graph.marks[Use.HMAC], slots[-1])
            slots[-1] = self.graph.marks[Use.HMAC]

    def _compares(self, offset: int, operands: list[int]) -> None:
        for side, operand in zip(self.graph.sides[self.body, offset], operands, strict=False):
            self.copies(side, operand)

    def call_signature(
        self, signature: Signature, call: Call, offset: int, arguments: list[int]
    ) -> int:
        link, marks = call.link, self.graph.marks
        typed = zip(arguments, call.arguments, strict=True)
        arrays = [place for place, (_, declared) in typed if declared.dimensions]
        if not (link and link.named and link.resolved and arrays):
            return super().call_signature(signature, call, offset, arguments)
        types = {each.name.rpartition("/")[2] for each in link.named.supertypes if not each.file}
        method = link.resolved.name
        is_key = bool(types & {"SecretKey", "PrivateKey"})
        if any((name, method) in _COMPARISONS for name in types):
            self._compares(offset, arrays)
        elif types & _ENGINES and method in _FEEDS:
            self.copies(marks[Use.DIGESTED], arrays[0])
            for output in arrays[1:]:  # What comes out is not what went in.
                self.copies(output, UNKNOWN)
        elif types & _GENERATORS and method in ("generateData", "nextBytes"):
            self.copies(arrays[0], marks[Use.RANDOM])
        elif (is_key and method.removeprefix("get") in _KEY_PARTS) or method == "generateSecret":
            self.copies(arrays[-1], marks[Use.FROM_KEY])
        elif types & _KEY_SPECS:
            self.copies(KEY, arrays[0])
        else:
            return super().call_signature(signature, call, offset, arguments)
        return 0


def _element_tests(code: Sequence[ir.Instruction]) -> set[int]:
    """Where a loop compares two arrays by hand, as in `a[i] != b[i]`."""
    jumps = (each for each in code if isinstance(each, ir.Jump))
    loops = [range(target, jump.offset) for jump in jumps for target in jump.targets]
    return {
        test.offset
        for load, test in pairwise(code)
        if isinstance(load, ir.ArrayLoad) and isinstance(test, ir.Branch | ir.Compute)
        if test.takes == 2 and test.operator in _EQUALITIES
        if any(test.offset in loop for loop in loops)
    }
