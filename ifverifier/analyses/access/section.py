"""The access section of a certificate: what it holds, and its bytes."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ifverifier.analyses.access.facts import NOTHING, Fact
from ifverifier.certificate import envelope, token_book
from ifverifier.certificate.book import Book
from ifverifier.certificate.format import Section
from ifverifier.certificate.numbers import Cursor, number
from ifverifier.certificate.symbols import Naming
from ifverifier.containers.cap import CapClass, Package
from ifverifier.containers.classfile import ClassFile

_HAS_RESULT = 0x80


class Summary(NamedTuple):
    """What a method does, or is assumed to do. Of a field, only the first two count."""

    may: int = 0
    must: int = 0
    """In an assumption: the book's classes whose member it may be, and must be."""
    needs: int = 0
    kills: int = 0
    gives: int = 0
    owed: int = 0
    owed_slot: int = 0
    """`owed` is needed only if the argument in this slot is not zero."""
    result: Fact = NOTHING


class Frame(NamedTuple):
    state: int = 0
    slots: tuple[tuple[int, Fact], ...] = ()


@dataclass
class Part:
    """What one class claims under one book. Whatever is left out claims nothing."""

    book: Book
    assumptions: dict[int, Summary] = field(default_factory=dict)
    """By the number of a method's or a field's symbol."""
    methods: dict[int, Summary] = field(default_factory=dict)
    """By position in the class."""
    proofs: dict[int, dict[int, Frame]] = field(default_factory=dict)
    """By the positions of the method and of the frame. Each goes for the frames after it too."""


def encoded(parts: Iterable[Part]) -> bytes:
    data = b""
    for part in parts:
        summaries = {at << 1: _summary(each) for at, each in part.assumptions.items()}
        summaries |= {at << 1 | 1: _summary(each) for at, each in part.methods.items()}
        proofs = {
            method: _list({at: _frame(each) for at, each in frames.items()})
            for method, frames in part.proofs.items()
        }
        for block in (part.book.encoded(), _list(summaries), _list(proofs)):
            if len(block) > 0xFF00:
                raise envelope.TooLarge("its proofs of access rules take more than 64 KB")
            data += len(block).to_bytes(2) + block
    return data


def merged(package: Package, parts: Mapping[str, Part]) -> Part:
    """A package's part, from those of its classes by name."""
    whole = Part(next(iter(parts.values())).book)
    for name, part in parts.items():
        positions = package.positions(name)
        whole.assumptions |= part.assumptions
        whole.methods |= {positions[at]: each for at, each in part.methods.items()}
        whole.proofs |= {positions[at]: each for at, each in part.proofs.items()}
    return whole


def _share_of(cls: CapClass, whole: Part) -> Part:
    """The inverse of `merged`."""
    positions, used = cls.package.positions(cls.name), cls.symbols.by_number
    return Part(
        whole.book,
        {number: each for number, each in whole.assumptions.items() if number in used},
        {at: whole.methods[each] for at, each in enumerate(positions) if each in whole.methods},
        {at: whole.proofs[each] for at, each in enumerate(positions) if each in whole.proofs},
    )


def read(cls: ClassFile) -> list[Part]:
    """Nothing here is checked."""
    found = envelope.opened(cls)
    cursor, parts = Cursor(found.sections.get(Section.ACCESS, b"") if found else b""), []
    try:
        while cursor.at < len(cursor.data):
            parts.append(part := Part(_book(cls, cursor.block())))
            for item, data in _items(cursor.block()):
                (part.methods if item & 1 else part.assumptions)[item >> 1] = _read_summary(data)
            for method, data in _items(cursor.block()):
                part.proofs[method] = {at: _read_frame(each) for at, each in _items(data.data)}
    except (IndexError, ValueError):
        raise envelope.malformed(cls) from None
    return [_share_of(cls, each) for each in parts] if isinstance(cls, CapClass) else parts


def _book(cls: ClassFile, data: bytes) -> Book:
    if isinstance(cls, CapClass):
        return token_book.decoded(data, Naming(cls.package.linked))
    return Book.decoded(data)


def _list(items: Mapping[int, bytes]) -> bytes:
    return b"".join(number(key) + number(len(data)) + data for key, data in sorted(items.items()))


def _items(data: bytes) -> Iterator[tuple[int, Cursor]]:
    cursor = Cursor(data)
    while cursor.at < len(data):
        yield cursor.number(), Cursor(cursor.take(cursor.number()))


def _sparse(numbers: tuple[int, ...], present: int = 0) -> bytes:
    """A byte that says which are not zero, and then those."""
    present |= sum(bool(each) << at for at, each in enumerate(numbers))
    return bytes((present,)) + b"".join(number(each & 0xFFFF) for each in numbers if each)


def _read_sparse(cursor: Cursor, present: int, count: int) -> list[int]:
    return [cursor.number() if present >> at & 1 else 0 for at in range(count)]


def _fact(fact: Fact) -> bytes:
    data = _sparse((*fact[1:5], fact.flags, len(fact.cases)))
    return data + b"".join(number(each & 0xFFFF) + number(shown) for each, shown in fact.cases)


def _read_fact(cursor: Cursor) -> Fact:
    pivot, if_equal, if_other, places, flags, count = _read_sparse(cursor, cursor.byte(), 6)
    cases = tuple((_signed(cursor.number()), cursor.number()) for _ in range(count))
    return Fact(flags, _signed(pivot), if_equal, if_other, places, cases)


def _signed(short: int) -> int:
    return (short ^ 0x8000) - 0x8000


def _summary(summary: Summary) -> bytes:
    if summary.result == NOTHING:
        return _sparse(summary[:7])
    return _sparse(summary[:7], _HAS_RESULT) + _fact(summary.result)


def _read_summary(cursor: Cursor) -> Summary:
    present = cursor.byte()
    may, must, needs, kills, gives, owed, slot = _read_sparse(cursor, present, 7)
    result = _read_fact(cursor) if present & _HAS_RESULT else NOTHING
    return Summary(may, must, needs, kills, gives, owed, slot, result)


def _frame(frame: Frame) -> bytes:
    return number(frame.state) + b"".join(number(at) + _fact(fact) for at, fact in frame.slots)


def _read_frame(cursor: Cursor) -> Frame:
    state, slots = cursor.number(), []
    while cursor.at < len(cursor.data):
        slots.append((cursor.number(), _read_fact(cursor)))
    return Frame(state, tuple(slots))
