"""Signatures and proofs in the talk's notation."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.depth import depth_of
from ifverifier.analyses.flow.families import Family
from ifverifier.analyses.flow.lattice import Kind, Part, flow, join, kind_of
from ifverifier.analyses.flow.section.decode import read
from ifverifier.analyses.flow.section.model import Proof, Regions
from ifverifier.analyses.flow.signature import Signature
from ifverifier.certificate.format import Type
from ifverifier.containers.classfile import (
    ClassFile,
    Code,
    lower,
    mnemonics,
)
from ifverifier.program import ir
from ifverifier.program.control import EXIT
from ifverifier.program.types import OBJECT_TYPE

_P, _S = Part.PUBLIC, Part.SECRET
_FIXED = {
    nodes.STATIC: ("Static", _P),
    nodes.STATIC_SECRET: ("Static", _S),
    nodes.IO: ("IO", _P),
    nodes.IO_SECRET: ("IO", _S),
    nodes.RESULT: ("R", _P),
    nodes.THROWN: ("Ex", _P),
    nodes.SEC: ("Sec", _S),
    nodes.R: ("R.value", _P),
    nodes.EX: ("Ex.value", _P),
    nodes.FAULT: ("Fault", _P),
}
_VALUE = ".value"
_FROM_SECRET = flow(_P, _S, Kind.REFERENCE) | flow(_S, _S, Kind.REFERENCE)


class MethodView(NamedTuple):
    name: str
    descriptor: str
    flows: list[str]
    proof: list[str]


def _root(node: int, families: Sequence[Family]) -> tuple[str, Part]:
    if node in _FIXED:
        return _FIXED[node]
    if 0 <= node - nodes.FIRST_FAMILY < len(families):
        return str(families[node - nodes.FIRST_FAMILY]), _S
    parameter, part = divmod(node - nodes.FIRST_PARAMETER, 3)
    return f"p{parameter}{'' if part else _VALUE}", _S if part == 2 else _P


def triples(signature: Signature, families: Sequence[Family] = ()) -> dict[tuple[str, str], int]:
    """The flow byte from each root to each root that it depends on, the additions included."""
    found: dict[tuple[str, str], int] = {}
    for target, value in signature.rows:
        root, part = _root(target, families)
        sources = [(("Ctx", _P), Kind.IMPLICIT)]
        sources += ((_root(n, families), Kind(b.bit_length())) for n, b in nodes.entries(value))
        for (source, source_part), kind in sources:
            found[root, source] = join(found.get((root, source), 0), flow(part, source_part, kind))
    return found


def _as_in_the_talk(
    flows: dict[tuple[str, str], int], objects: set[str]
) -> dict[tuple[str, str], int]:
    """A value is its root's public part. A reference that only selects an object is left out."""
    plain: dict[tuple[str, str], int] = {}
    for (target, source), byte in flows.items():
        has_own_part = any(
            a == target and b != "Sec" and f & _FROM_SECRET for (a, b), f in flows.items()
        )
        if source == "Ctx" or target == "Fault" or (source == "Sec" and has_own_part):
            continue
        key = target.removesuffix(_VALUE), source.removesuffix(_VALUE)
        selects = key[1] in objects and source.endswith(_VALUE)
        if selects and ((target, key[1]) in flows or not target.endswith(_VALUE)):
            continue
        plain[key] = join(plain.get(key, 0), byte)
    return plain


def _spelt(root: str, part: Part) -> str:
    whole = root in ("Ctx", "Fault") or root.endswith((_VALUE, ")")) or root == "Sec"
    return root if whole else f"{root}^{part.letter}"


def lines(flows: dict[tuple[str, str], int]) -> list[str]:
    return [
        f"{_spelt(target, to)} -{kind.letter}-> {_spelt(source, of)}"
        for (target, source), byte in sorted(flows.items())
        for to in Part
        for of in Part
        if (kind := kind_of(byte, to, of))
    ]


def describe(cls: ClassFile, *, additions: bool, proofs: bool) -> list[MethodView]:
    certificate = read(cls)
    if certificate is None:
        return []
    views = []
    for method, own in zip(cls.methods, certificate.methods, strict=True):
        flows = triples(own.signature, certificate.families)
        types = (method.type.by_words() if cls.by_words else method.type).parameters
        types = (OBJECT_TYPE,) * (method.arity - len(types)) + types
        if not additions:
            objects = {
                f"p{at}" for at, each in enumerate(types) if depth_of(each) is not Type.VALUE
            }
            flows = _as_in_the_talk(flows, objects)
        listing = _Listing(nodes.value_node(len(types)), certificate.families)
        proof = listing.of(cls, method.code, own.proof) if proofs and method.code else []
        views.append(MethodView(method.name, method.descriptor, lines(flows), proof))
    return views


def _targets(instruction: ir.Instruction) -> Sequence[int]:
    return instruction.targets if isinstance(instruction, ir.Jump) else ()


class _Listing:
    """A method's code, with the proof's frames, regions and placements beside it."""

    def __init__(self, first_private: int, families: Sequence[Family]) -> None:
        self.first_private, self.families = first_private, families

    def node(self, node: int) -> str:
        if self.first_private <= node < nodes.FIRST_FAMILY:
            return f"n{node - self.first_private}"
        return _spelt(*_root(node, self.families))

    def value(self, value: int) -> str:
        parts = []
        for node, bits in nodes.entries(value):
            if bits & 3:
                parts.append(f"{Kind((bits & 3).bit_length()).letter} {self.node(node)}")
            if bits & 4 and node != nodes.DEEP:
                parts.append(f"r {self.node(node)}")
        return "{" + ", ".join(parts) + "}"

    def regions(self, regions: Regions) -> str:
        return ", ".join(
            f"{self.value(condition)} until {'the exit' if end == EXIT else end}"
            for end, condition in regions
        )

    def of(self, cls: ClassFile, code: Code, proof: Proof) -> list[str]:
        listing = [f"n{at} holds {self.value(row)}" for at, row in enumerate(proof.private_rows)]
        frames = {frame.offset: frame for frame in proof.frames}
        names = mnemonics(code)
        for instruction in lower(cls, code).instructions:
            offset = instruction.offset
            if offset not in names:  # It is a later part of the last instruction.
                continue
            if frame := frames.get(offset):
                slots = (
                    f"{f'local{at}' if at < code.max_locals else f'stack{at - code.max_locals}'} "
                    + self.value(value)
                    for at, value in enumerate(frame.slots)
                    if value is not None
                )
                under = f"; under {self.regions(frame.regions)}" if frame.regions else ""
                listing.append(f"Q{offset}: {', '.join(slots) or 'nothing live'}{under}")
            words = [f"{offset:5}:", names[offset], *map(str, _targets(instruction))]
            if offset in proof.places:
                words.append(f" ; new objects go in {self.node(proof.places[offset])}")
            if offset in proof.branches:
                words.append(f" ; opens {self.regions(proof.branches[offset])}")
            listing.append(" ".join(words))
        return listing
