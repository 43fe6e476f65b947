"""Items, of which signatures and a proof's states are made, and their bytes."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ifverifier.analyses.ranges.format import Colour, Flag, Says, When
from ifverifier.analyses.ranges.terms import Term
from ifverifier.certificate.numbers import Cursor, number


class Item(NamedTuple):
    says: Says
    symbol: int = 0
    """Of all but a FACT and an EQUALS."""
    terms: tuple[Term, ...] = ()
    other: int = 0
    """The colours, or a field's holder."""
    field: int = 0
    """Its identity."""
    when: When = When.ALWAYS

    @property
    def low(self) -> Term:
        return self.terms[0]

    @property
    def high(self) -> Term:
        return self.terms[1]

    @property
    def symbols(self) -> list[int]:
        found = [name for term in self.terms for name, _ in term.linear]
        if self.says not in _ONLY_TERMS:
            found.append(self.symbol)
        return [*found, self.other] if self.says is Says.FIELD else found

    def renamed(self, name: Callable[[int], int]) -> Item:
        terms = tuple(renamed(each, name) for each in self.terms)
        symbol = 0 if self.says in _ONLY_TERMS else name(self.symbol)
        other = name(self.other) if self.says is Says.FIELD else self.other
        return self._replace(symbol=symbol, terms=terms, other=other)

    def encoded(self) -> bytes:
        data = bytes((self.when << 4 | self.says,))
        if self.says is Says.FACT:
            data += bytes((len(self.terms),))
        elif self.says is not Says.EQUALS:
            data += number(self.symbol)
        if self.says in (Says.FIELD, Says.COLOURS):
            data += number(self.other)
        if self.says is Says.FIELD:
            data += self.field.to_bytes(4)
        return data + b"".join(map(encoded_term, self.terms))


_ONLY_TERMS = (Says.FACT, Says.EQUALS)


def fact(term: Term) -> Item:
    return Item(Says.FACT, 0, (term,))


def renamed(term: Term, name: Callable[[int], int]) -> Term:
    return Term(term.constant, tuple(sorted((name(each), n) for each, n in term.linear)))


def _signed(value: int) -> bytes:
    return number(value << 1 if value >= 0 else ~value << 1 | 1)


def encoded_term(term: Term) -> bytes:
    pairs = (number(name) + _signed(each) for name, each in term.linear)
    return bytes((len(term.linear),)) + _signed(term.constant) + b"".join(pairs)


class Signature(NamedTuple):
    """What a call does to arrays and numbers. A field has one too, of what a read gives."""

    flags: int = Flag.SENDS | Flag.FORGETS | Flag.THROWS
    reads: int = Colour.ANY
    writes: int = Colour.ANY
    """The colours that it may touch anywhere, beyond the ranges that its items name."""
    items: tuple[Item, ...] = ()
    unset: int = 0
    """Of a constructor: a bit for each of the fields that it must assign."""

    def saying(self, says: Says, when: When | None = None) -> list[Item]:
        return [each for each in self.items if each.says is says and when in (None, each.when)]

    def encoded(self) -> bytes:
        """The colours are those that it spares, since they are few."""
        if self == DEFAULT:
            return b""
        head = self.flags, Colour.ANY ^ self.reads, Colour.ANY ^ self.writes, self.unset
        if self.flags & Flag.CONTRACT:
            head = self.flags, self.reads, self.writes, self.unset
        return b"".join((*map(number, head), *(each.encoded() for each in self.items)))

    @staticmethod
    def decoded(data: bytes) -> Signature:
        """Raises IndexError or ValueError if it is malformed."""
        if not data:
            return DEFAULT
        cursor = Cursor(data)
        flags, reads, writes, unset = (cursor.number() for _ in range(4))
        spared = 0 if flags & Flag.CONTRACT else Colour.ANY
        items = []
        while cursor.at < len(data):
            items.append(_read_item(cursor))
        return Signature(flags, reads ^ spared, writes ^ spared, tuple(items), unset)


DEFAULT = Signature()
"""Of all code that says nothing: it may touch any array, so none may have a hole."""


def _read_signed(cursor: Cursor) -> int:
    value = cursor.number()
    return ~(value >> 1) if value & 1 else value >> 1


def _read_term(cursor: Cursor) -> Term:
    count, constant = cursor.byte(), _read_signed(cursor)
    return Term(constant, tuple((cursor.number(), _read_signed(cursor)) for _ in range(count)))


def _read_item(cursor: Cursor) -> Item:
    head = cursor.byte()
    says, when = Says(head & 15), When(head >> 4)
    count = cursor.byte() if says is Says.FACT else 2 * (says >= Says.HOLE) + (says is Says.EQUALS)
    symbol = 0 if says in _ONLY_TERMS else cursor.number()
    other = cursor.number() if says in (Says.FIELD, Says.COLOURS) else 0
    field = cursor.fixed(4) if says is Says.FIELD else 0
    return Item(says, symbol, tuple(_read_term(cursor) for _ in range(count)), other, field, when)
