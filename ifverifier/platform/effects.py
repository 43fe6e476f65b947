"""Compiles the right-hand side of a contract, its effects, into a signature."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.lattice import Kind
from ifverifier.analyses.flow.nodes import (
    DATA,
    DEPENDS,
    EX,
    FAULT,
    FIRST_PARAMETER,
    RESULT,
    THROWN,
    R,
)
from ifverifier.analyses.flow.signature import (
    COPIES,
    ELEMENTS,
    HANDLES_SECRETS,
    KEY,
    OUTSIDE,
    REFLECTION,
    Group,
    Signature,
)
from ifverifier.program.types import ValueType

_BOXES = ("Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double")
IMMUTABLE = frozenset(ValueType(f"java/lang/{name}", True) for name in ("String", *_BOXES))
"""Types whose objects are values: nothing points into them."""

_FIXED_NODES = {
    "R": R,
    "R^p": RESULT,
    "Ex": EX,
    "Ex^p": THROWN,
    "Fault": FAULT,
    "Static": nodes.STATIC,
    "IO": nodes.IO,
    "Sec": nodes.SEC,
}
_KINDS = {"i": Kind.IMPLICIT, "v": Kind.VALUE, "r": Kind.REFERENCE}
_FLAGS = {"secret": HANDLES_SECRETS, "elementwise": COPIES}
_WORLDS = {"outside": OUTSIDE, "reflection": REFLECTION}

_CLAUSE = re.compile(r'(?:[^;"]|"[^"]*")+')
_FLOW = re.compile(r"(.+?) -([ivr])->(.*)")
_USE = re.compile(r"(\w+)(?:\((.*)\))?")
_NODE = re.compile(r"(\w+)(\^p|\^s|\*|)")


class Effect(NamedTuple):
    """A named list of clauses. Each parameter stands for a list of nodes."""

    parameters: tuple[str, ...]
    clauses: str


class Compiled(NamedTuple):
    signature: Signature
    group: Group | None
    entry: bool
    release: str | None


class _Mark(Enum):
    NEVER = auto()
    TOTAL = auto()
    ENTRY = auto()


def compile_contract(
    text: str,
    parameters: Sequence[ValueType],
    result: ValueType,
    static: bool,
    effects: Mapping[str, Effect],
) -> Compiled:
    """The receiver is the first of the parameters. Raises ValueError on a bad clause."""
    builder = _Builder(parameters, result, static)
    for clause in expanded(text, effects):
        builder.add(clause)
    return builder.finish()


def group_named(name: str) -> Group:
    if name not in Group.__members__:
        raise ValueError(f"no group is named {name}")
    return Group[name]


def expanded(
    text: str, effects: Mapping[str, Effect], within: tuple[str, ...] = ()
) -> Iterator[str]:
    """The clauses of a text, with each named effect replaced by its own."""
    for raw in _CLAUSE.findall(text):
        clause = " ".join(raw.split())
        use = _USE.fullmatch(clause)
        if use is None or use[1] not in effects:
            if clause:
                yield clause
            continue
        name, effect = use[1], effects[use[1]]
        arguments = [] if use[2] is None else use[2].split(",")
        if name in within:
            raise ValueError(f"the effect {name} uses itself")
        if len(arguments) != len(effect.parameters):
            raise ValueError(f"the effect {name} takes ({', '.join(effect.parameters)})")
        bound = dict(zip(effect.parameters, arguments, strict=True))
        yield from expanded(_substitute(effect.clauses, bound), effects, (*within, name))


def _substitute(text: str, bound: Mapping[str, str]) -> str:
    def replace(node: re.Match[str]) -> str:
        if node[1] not in bound:
            return node[0]
        return " ".join(word + node[2] for word in bound[node[1]].split())

    return _NODE.sub(replace, text) if bound else text


class _Builder:
    """Gathers one method's clauses, then adds the flows that every contract implies."""

    def __init__(self, parameters: Sequence[ValueType], result: ValueType, static: bool) -> None:
        self.parameters = parameters
        self.result = result
        self.static = static
        self.rows: dict[int, int] = {}
        self.marks: set[_Mark] = set()
        self.flags = self.callbacks = self.guard = 0
        self.world: Signature | None = None
        self.group: Group | None = None
        self.release: str | None = None

    def add(self, clause: str) -> None:
        word, _, rest = clause.partition(" ")
        if word == "releases":
            self.release = rest.strip('"')
        elif flow := _FLOW.fullmatch(clause):
            self._add_flow(flow[1], _KINDS[flow[2]], flow[3])
        elif word == "calls":
            for name in rest.split():
                self.callbacks |= 1 << group_named(name)
        elif word in ("guard", "key"):
            self.guard = self._positions(rest.removesuffix("[]"))[0] + 1 | KEY * (word == "key")
            self.guard |= ELEMENTS * rest.endswith("[]")
        elif word == "group":
            self.group = group_named(rest)
        elif clause in _FLAGS:
            self.flags |= _FLAGS[clause]
        elif clause in _WORLDS:
            self.world = _WORLDS[clause]
        elif clause in ("never", "total", "entry"):
            self.marks.add(_Mark[clause.upper()])
        else:
            raise ValueError(f"no effect is named {clause}")

    def finish(self) -> Compiled:
        if self.world and (self.rows or self.flags or self.callbacks):
            raise ValueError("outside and reflection stand alone")
        signature = self.world or Signature.of(
            self._completed(), self.flags, self.callbacks, self.guard
        )
        return Compiled(signature, self.group, _Mark.ENTRY in self.marks, self.release)

    def _add_flow(self, targets: str, kind: Kind, sources: str) -> None:
        value = 0
        for source in self._nodes(sources):
            if source < 0:
                raise ValueError("R, Ex and Fault cannot be read")
            most = Kind.REFERENCE if self._is_place(source) else Kind.VALUE
            value |= nodes.with_kind(source, min(kind, most))
        for target in self._nodes(targets):
            if target >= 0 and _value_of(target) == target:
                raise ValueError("the value of a parameter cannot be written")
            self.rows[target] = self.rows.get(target, 0) | (value & DATA if target < 0 else value)

    def _nodes(self, words: str) -> Iterator[int]:
        for word in words.split():
            match = _NODE.fullmatch(word)
            if word in _FIXED_NODES:
                yield _FIXED_NODES[word]
            elif match is None:
                raise ValueError(f"no node is named {word}")
            elif word != "Ctx":
                for position in self._positions(match[1]):
                    yield from self._parts(position, match[2], named=match[1][0] == "p")

    def _positions(self, name: str) -> range:
        count = len(self.parameters)
        if name in ("all", "args"):
            return range(name == "args" and not self.static, count)
        if not re.fullmatch(r"p\d+", name) or int(name[1:]) >= count:
            raise ValueError(f"no node is named {name}")
        return range(int(name[1:]), int(name[1:]) + 1)

    def _parts(self, position: int, suffix: str, named: bool) -> Iterator[int]:
        if suffix in ("", "*"):
            yield nodes.value_node(position)
        if suffix and self.parameters[position].is_reference:
            yield nodes.secret_node(position) if suffix == "^s" else nodes.public_node(position)
        elif suffix.startswith("^") and named:
            raise ValueError(f"p{position} is not a reference")

    def _is_place(self, node: int) -> bool:
        """Whether anything can point into a node."""
        if node < FIRST_PARAMETER:
            return True
        position, part = divmod(node - FIRST_PARAMETER, 3)
        return part > 0 and self.parameters[position] not in IMMUTABLE

    def _completed(self) -> dict[int, int]:
        rows = self.rows
        if _Mark.NEVER not in self.marks:
            rows.setdefault(R, 0)
            self._settle_result()
        elif R in rows:
            raise ValueError("a method that never returns has no R")
        if (EX in rows) != (THROWN in rows):
            raise ValueError("Ex and Ex^p go together")
        if FAULT not in rows and _Mark.TOTAL not in self.marks:
            rows[FAULT] = self._all_that_is_read()
        for target, value in rows.items():
            rows[target] = value | _ways(target, value)
        decides = rows.get(EX, 0) & DEPENDS
        for target, value in rows.items():
            if not _only_points(target, value):
                rows[target] = value | decides
        for place, root in ((RESULT, R), (THROWN, EX)):
            if _only_points(place, rows.get(place, 0)) and place in rows:
                rows[root] |= _ways(root, rows[place])
        return rows

    def _settle_result(self) -> None:
        """A primitive, a string or a box holds its contents in its value; all else points."""
        if not self.result.is_reference or self.result in IMMUTABLE:
            self.rows[R] |= self.rows.pop(RESULT, 0) & DATA & ~(7 << 3 * RESULT)
        elif not self.rows.get(RESULT, 0) & nodes.POINTS:
            raise ValueError("R^p must say where the result points")

    def _all_that_is_read(self) -> int:
        read = sum(nodes.explicit(nodes.value_node(p)) for p in range(len(self.parameters)))
        for value in self.rows.values():
            read |= value & DATA
        return read & ~(7 << 3 * RESULT | 7 << 3 * THROWN)


def _value_of(node: int) -> int | None:
    """The value node of the parameter that a node belongs to."""
    return node - (node - FIRST_PARAMETER) % 3 if node >= FIRST_PARAMETER else None


def _only_points(target: int, value: int) -> bool:
    """Whether a row names old objects that are returned or thrown, and so writes nothing."""
    return target in (RESULT, THROWN) and not value & nodes.pointer(target)


def _ways(target: int, value: int) -> int:
    """The references through which a row is read and written: they choose the objects."""
    if _only_points(target, value):
        return 0
    written = _value_of(target)
    ways = 0 if written is None else nodes.explicit(written)
    for node, bits in nodes.entries(value & DATA):
        if (read := _value_of(node)) is not None:
            ways |= bits << 3 * read
    return ways
