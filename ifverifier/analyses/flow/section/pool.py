"""A pool: labels, values and signatures, each stored once and named by its offset."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.families import Family, FamilyKind
from ifverifier.analyses.flow.lattice import Kind
from ifverifier.analyses.flow.nodes import FIRST_FAMILY, FIRST_PARAMETER
from ifverifier.analyses.flow.section.bits import (
    WIDEST_GAP,
    ValueEntry,
    pack_entries,
    unpack_entries,
)
from ifverifier.analyses.flow.signature import FOLDED, OPEN, Signature
from ifverifier.certificate.format import Row
from ifverifier.certificate.numbers import Cursor, encoded_names, number

_ROW_SHIFT = Row.R - nodes.R


@lru_cache(maxsize=1 << 16)
def _value_bytes(value: int, in_signature: bool) -> bytes:
    entries, previous = [], 0
    for node, bits in nodes.entries(value):
        kinds = [bits.bit_length()]
        if not in_signature and bits > 4:  # In a proof, a pointer says nothing of data.
            kinds.insert(0, (bits & 3).bit_length())
        for kind in kinds:
            while node - previous > WIDEST_GAP:
                entries.append(ValueEntry(WIDEST_GAP, False, 0))
                previous += WIDEST_GAP
            entries.append(ValueEntry(node - previous, False, kind))
            previous = node
    if entries:
        entries[-1] = entries[-1]._replace(is_last=True)
    return pack_entries(entries)


def place(block: bytearray, data: bytes, start: int) -> int:
    """The offset of `data` in the block, from `start` on. A reader stops by itself, so the bytes
    may be a part of something else, or begin in the end of it. Only what is missing is added."""
    found = block.find(data, start)
    if found >= 0:
        return found
    longest = min(len(data) - 1, len(block) - start)
    shared = next((size for size in range(longest, 0, -1) if block.endswith(data[:size])), 0)
    block += data[shared:]
    return len(block) - len(data)


def value_size(value: int, in_signature: bool) -> int:
    return len(_value_bytes(value, in_signature))


class PoolWriter:
    def __init__(self, domain: str | None, families: Sequence[tuple[int, Family]] = ()) -> None:
        """`families` are those that are used, each with its node, in the order to store them."""
        self._families = {node: FIRST_PARAMETER + at for at, (node, _) in enumerate(families)}
        self.data = bytearray((len(families),))
        for family in (Family.of(domain), *(family for _, family in families)):
            self.data += bytes((family.kind,)) + encoded_names(family.text)
        self._offsets, self._start = {b"": 0}, len(self.data)

    def node(self, node: int) -> int:
        if node < 0:
            return node + _ROW_SHIFT
        if node >= FIRST_FAMILY:
            return self._families[node]
        return node if node < FIRST_PARAMETER else node + len(self._families)

    def label(self, family: int) -> int:
        return self._families[family] - FIRST_PARAMETER + 1 if family else 0

    def value(self, value: int, in_signature: bool = False) -> int:
        if self._families:
            value = nodes.renamed(value, self.node)
        return self._intern(_value_bytes(value, in_signature))

    def signature(self, signature: Signature) -> int:
        rows, flags, callbacks, guard = signature
        rare = flags & ~(OPEN | FOLDED)
        extended = bool(rare or callbacks or guard)
        head = number(len(rows) << 3 | extended << 2 | bool(flags & FOLDED) << 1 | flags & OPEN)
        if extended:
            head += bytes((rare, callbacks, guard))
        return self._intern(head + self._rows(rows, True))

    def private_rows(self, first: int, values: Sequence[int]) -> int:
        """They have a signature's form, but a pointer in them says nothing of data."""
        rows = [(node, value) for node, value in enumerate(values, first) if value]
        return self._intern(number(len(rows) << 3) + self._rows(rows, False)) if rows else 0

    def _rows(self, rows: Iterable[tuple[int, int]], in_signature: bool) -> bytes:
        return b"".join(
            bytes((self.node(target),)) + number(self.value(value, in_signature))
            for target, value in rows
        )

    def _intern(self, data: bytes) -> int:
        if data not in self._offsets:
            self._offsets[data] = place(self.data, data, self._start)
        return self._offsets[data]


class PoolReader:
    def __init__(self, data: bytes, seen: Callable[[int, int], None] | None = None) -> None:
        """`seen` is told where each value and signature that is read starts and ends."""
        self._data, self._seen = data, seen
        cursor = Cursor(data)
        count = cursor.byte()
        own, *self.families = (
            Family(FamilyKind(cursor.byte()), cursor.name()) for _ in range(count + 1)
        )
        self.domain = own.text[:-1] if own.text else None

    def node(self, node: int) -> int:
        if node >= Row.FAULT:
            return node - _ROW_SHIFT
        if node < FIRST_PARAMETER:
            return node
        if node < FIRST_PARAMETER + len(self.families):
            return node - FIRST_PARAMETER + FIRST_FAMILY
        return node - len(self.families)

    def family(self, label: int) -> int:
        if label > len(self.families):
            raise IndexError(label)
        return FIRST_FAMILY + label - 1 if label else 0

    def value(self, offset: int, in_signature: bool = False) -> int:
        if not offset:
            return 0
        value, node, end = 0, 0, offset
        for gap, _, kind in unpack_entries(self._data, offset):
            node, end = node + gap, end + 1
            if node >= Row.FAULT:
                raise IndexError(node)
            bits = 4 if kind == Kind.REFERENCE and not in_signature else (1 << kind) - 1
            value |= bits << 3 * self.node(node)
        self._note(offset, end)
        return value

    def signature(self, offset: int, in_signature: bool = True) -> Signature:
        if not offset:
            return Signature()
        cursor = Cursor(self._data, offset)
        head = cursor.number()
        flags, callbacks, guard = cursor.take(3) if head & 4 else (0, 0, 0)
        rows: dict[int, int] = {}
        for _ in range(head >> 3):
            target = self.node(cursor.byte())
            rows[target] = rows.get(target, 0) | self.value(cursor.number(), in_signature)
        self._note(offset, cursor.at)
        return Signature.of(
            rows, flags | head & OPEN | (FOLDED if head & 2 else 0), callbacks, guard
        )

    def _note(self, start: int, end: int) -> None:
        if self._seen:
            self._seen(start, end)
