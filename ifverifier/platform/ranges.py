"""The range signatures of the instructions and of the platform's methods, from `ranges.table`."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow import signature as flow
from ifverifier.analyses.ranges.format import Builtin, Colour, Flag, Index, Says, Sort, When
from ifverifier.analyses.ranges.items import DEFAULT, Item, Signature
from ifverifier.analyses.ranges.terms import APDU, Term, symbol
from ifverifier.containers.descriptors import method_type
from ifverifier.platform.effects import Effect, expanded
from ifverifier.platform.statements import statements

_TABLE = "ranges.table"
_EFFECT = re.compile(r"effect (\w+)(?:\(([\w, ]+)\))?")
_RANGE = re.compile(r"(\w+)\[(.+), (.+)\]")
_ADDEND = re.compile(r"([+-]?)(\d*)(\|\w+\||[A-Za-z]\w*|)")
_INDEXES = {"R": Index.RESULT, "X": Index.EXTENT}
_FLAGS = {"nothing": 0, "faultless": Flag.FAULTLESS, "whole": Flag.WHOLE, "sends": Flag.SENDS}
_FLAGS |= {"throws": Flag.THROWS, "measures": Flag.MEASURES}
_TOUCHES = {
    "reads": (Says.READ, When.ALWAYS),
    "writes": (Says.WRITE, When.ALWAYS),
    "defines": (Says.CLEAN, When.RETURNED),
    "resets": (Says.RESET, When.RETURNED),
}
_EXTENT = symbol(Index.EXTENT, Sort.INT)


class Ranges(NamedTuple):
    signature: Signature
    keeps: int | None = None
    """The operand whose bytes become a key or a PIN."""
    tries: int | None = None
    """The operand whose bytes are compared with a PIN, and so may be that PIN."""
    draws: int | None = None
    """The operand that gets bytes which the terminal may never have seen."""
    compares: bool = False
    """Whether it tells if the two ranges that it reads hold the same."""

    @property
    def key(self) -> int | None:
        return self.tries if self.keeps is None else self.keeps


def _reference(name: str) -> int:
    return APDU if name == "APDU" else _number(name) | Sort.REFERENCE


def _number(name: str) -> int:
    return symbol(_INDEXES[name] if name in _INDEXES else int(name.removeprefix("p")), Sort.INT)


def _term(text: str) -> Term:
    total = Term(0)
    for sign, digits, name in _ADDEND.findall(text):
        times = int(sign + (digits or "1"))
        if name:
            named = _reference(name.strip("|")) if name[0] in "|A" else _number(name)
            total = total.plus(Term.of(named), times)
        elif digits:
            total = total.moved(times)
    return total


def _comparison(text: str) -> Iterator[Term]:
    """The terms that `a <= b <= c` or `a == b` says are not negative."""
    sides = [_term(each) for each in re.split(" [<=]= ", text)]
    if len(sides) < 2:
        raise ValueError(f"no clause is named {text}")
    for low, high in pairwise(sides):
        yield high.minus(low)
        if "==" in text:
            yield low.minus(high)


def _range(text: str) -> tuple[int, tuple[Term, Term]]:
    found = _RANGE.fullmatch(text)
    if found is None:
        raise ValueError("expected ARRAY[OFFSET, LENGTH]")
    return _reference(found[1]), (_term(found[2]), _term(found[2]).plus(_term(found[3])))


class _Builder:
    def __init__(self) -> None:
        self.flags, self.writes = int(Flag.CONTRACT), 0
        self.items: dict[Item, None] = {}
        self.roles: dict[str, int] = {}
        self.compares = False

    def add(self, clause: str) -> None:
        word, _, rest = clause.partition(" ")
        if clause in _FLAGS:
            self.flags |= _FLAGS[clause]
        elif clause == "compares":
            self.compares = True
        elif clause == "rolls back":
            self.writes = Colour.PLAIN | Colour.LASTING
            self.flags |= Flag.FORGETS
        elif word in _TOUCHES:
            says, when = _TOUCHES[word]
            self._say(Item(says, *_range(rest), when=when))
        elif word == "within":
            array, (low, high) = _range(rest)
            for when in (When.NEEDED, When.RETURNED):
                self._say(Item(Says.NOT_NULL, array, when=when))
                for term in (low, high.minus(low), Term.of(array).minus(high)):
                    self._fact(term, when=when)
        elif word in ("gives", "makes"):
            colours = sum(Colour[each] for each in rest.split() if each != "nothing")
            self._say(Item(Says.COLOURS, _reference("R"), other=colours))
            self.flags |= Flag.MAKES * (word == "makes")
        elif word == "raw":
            self._say(Item(Says.COLOURS, _reference(rest), other=Colour.ANY | Colour.CLOSED))
        elif word in ("keeps", "tries", "draws"):
            self.roles[word] = _number(rest) >> 2
        elif word == "notnull" or (word == "needs" and " " not in rest):
            when = When.NEEDED if word == "needs" else When.RETURNED
            self._say(Item(Says.NOT_NULL, _reference(rest), when=when))
        elif word == "needs":
            for term in _comparison(rest):
                self._fact(term, when=When.NEEDED)
        elif clause.startswith("R = "):
            self._say(Item(Says.EQUALS, terms=(_term(clause[4:]),), when=When.RETURNED))
        else:
            condition, _, conclusion = clause.removeprefix("if ").rpartition(": ")
            guards = [t for each in filter(None, condition.split(", ")) for t in _comparison(each)]
            for term in _comparison(conclusion):
                # Only what bounds the extent from above is sure to hold of a call that fails.
                bounds_extent = dict(term.linear).get(_EXTENT, 0) < 0
                self._fact(term, *guards, when=When.STARTED if bounds_extent else When.RETURNED)

    def _fact(self, *terms: Term, when: When) -> None:
        is_sure = when is When.NEEDED and terms[0].lone == _EXTENT  # No extent is negative.
        if terms[0].linear and not is_sure:
            self._say(Item(Says.FACT, terms=terms, when=when))

    def _say(self, item: Item) -> None:
        self.items[item] = None
        self.flags |= Flag.EXTENT * (_EXTENT in item.symbols)
        self.flags |= Flag.OFFSETS * (item.says in (Says.READ, Says.WRITE))
        if item.says in (Says.READ, Says.WRITE) and item.symbol != APDU:  # It keeps no array.
            self._say(Item(Says.COLOURS, item.symbol, other=Colour.ANY | Colour.CLOSED))

    def finish(self) -> Ranges:
        needs = self.flags & (Flag.FAULTLESS | Flag.MEASURES)
        items = tuple(each for each in self.items if needs or each.when is not When.NEEDED)
        signature = Signature(self.flags, 0, self.writes, items)
        return Ranges(signature, compares=self.compares, **self.roles)


class _Table:
    def __init__(self) -> None:
        self.effects: dict[str, Effect] = {}
        self.rows: dict[tuple[str, str], str] = {}
        """By a class's simple name, and a method's name: alone, with its descriptor, or with `/`
        and the number of its parameters."""
        text = Path(__file__).with_name(_TABLE).read_text(encoding="utf-8")
        for statement in statements(text, _TABLE):
            left, _, clauses = " ".join(statement.text.split()).partition(" = ")
            if effect := _EFFECT.fullmatch(left):
                parameters = (effect[2] or "").replace(",", " ").split()
                self.effects[effect[1]] = Effect(tuple(parameters), clauses)
                continue
            classes, _, methods = left.replace("instruction", "instruction:").partition(":")
            for key in ((cls, method) for cls in classes.split() for method in methods.split()):
                self.rows[key] = clauses


table = cache(_Table)


@cache
def _compiled(clauses: str) -> Ranges:
    builder = _Builder()
    for clause in expanded(clauses, table().effects):
        builder.add(clause)
    return builder.finish()


@cache
def builtin(which: Builtin) -> Signature:
    if which is Builtin.DEFAULT:
        return DEFAULT
    return _compiled(table().rows["instruction", which.name]).signature


def ranges_of(owner: str, name: str, descriptor: str, contract: flow.Signature) -> Ranges:
    """Of a platform method."""
    simple, rows = owner.rpartition("/")[2], table().rows
    is_listed = owner.startswith(("javacard", "org/globalplatform/", "java/lang/", "java/util/Arr"))
    arity = len(method_type(descriptor).parameters)
    names = name + descriptor, f"{name}/{arity}", name
    clauses = next((rows[simple, each] for each in names if (simple, each) in rows), None)
    if clauses and is_listed and not contract.flags & flow.OPEN:
        return _compiled(clauses)
    if contract.flags & (flow.OPEN | flow.FOLDED) or contract.callbacks:
        return Ranges(DEFAULT)
    if any(_may_hold_array(node) for node in _named(contract)):
        return Ranges(Signature(Flag.SENDS * (simple == "APDU") | Flag.THROWS))
    if contract.row(nodes.EX) is not None:
        return _compiled("throws")
    return _compiled("faultless" if contract.row(nodes.FAULT) is None else "nothing")


def _named(contract: flow.Signature) -> Iterator[int]:
    for target, value in contract.rows:
        yield target
        yield from (node for node, _ in nodes.entries(value))


def _may_hold_array(node: int) -> bool:
    is_part = node >= nodes.FIRST_PARAMETER and (node - nodes.FIRST_PARAMETER) % 3
    return bool(is_part) or node == nodes.IO
