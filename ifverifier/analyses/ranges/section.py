"""The bytes of the range section. docs/certificate.md describes them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from ifverifier.analyses.ranges.format import Listed
from ifverifier.analyses.ranges.items import Signature
from ifverifier.analyses.ranges.marks import Marks
from ifverifier.certificate.envelope import TooLarge
from ifverifier.certificate.numbers import Cursor, number


@dataclass
class Table:
    """What a class says of its members, and of those that it uses. Later classes are held to it."""

    may_last: bool = False
    quiet: int = 0
    constants: dict[int, Signature] = field(default_factory=dict)
    methods: dict[int, Signature] = field(default_factory=dict)
    fields: dict[int, Signature] = field(default_factory=dict)

    def kinds(self) -> dict[Listed, dict[int, Signature]]:
        return {
            Listed.CONSTANT: self.constants,
            Listed.METHOD: self.methods,
            Listed.FIELD: self.fields,
        }


def listed(entries: Mapping[int, bytes]) -> bytes:
    """Each that is not empty, after its key and its length."""
    kept = sorted(each for each in entries.items() if each[1])
    return b"".join(number(key) + _counted(data) for key, data in kept)


def _counted(data: bytes) -> bytes:
    return number(len(data)) + data


def proof(
    marks: Mapping[int, bytes],
    pool: bytes,
    colours: Iterable[int],
    frames: Mapping[int, bytes],
    steps: Mapping[int, bytes],
) -> bytes:
    """Of one method. Empty if it says nothing."""
    first, framed, stepped = map(listed, (marks, frames, steps))
    if not (first or framed or stepped):
        return b""
    painted = b"".join(each.to_bytes(3) for each in colours)
    return b"".join(map(_counted, (first, pool, painted, framed))) + stepped


def encoded(table: Table, proofs: Mapping[int, bytes]) -> bytes:
    """Empty if it says nothing."""
    entries = {
        n << 2 | kind: each.encoded()
        for kind, of in table.kinds().items()
        for n, each in of.items()
    }
    kept, rest = listed(entries), listed(proofs)
    if len(kept) > 0xFF00:
        raise TooLarge("the signatures of its ranges take over 64 KB")
    head = bytes((table.may_last, table.quiet))
    return (len(head) + len(kept)).to_bytes(2) + head + kept + rest if kept or rest else b""


def table_of(section: bytes | None) -> Table:
    """Raises IndexError or ValueError if it is malformed."""
    if not section:
        return Table()
    cursor = Cursor(Cursor(section).block())
    table = Table(bool(cursor.byte()), cursor.byte())
    while cursor.at < len(cursor.data):
        key = cursor.number()
        table.kinds()[Listed(key & 3)][key >> 2] = Signature.decoded(cursor.take(cursor.number()))
    return table


def marks_of(section: bytes | None) -> dict[int, dict[int, Marks]]:
    """By method and offset. Raises IndexError or ValueError if it is malformed."""
    if not section:
        return {}
    cursor, found = Cursor(section), {}
    cursor.block()
    for method, data in _entries(cursor):
        inner = Cursor(data)
        marks = _entries(Cursor(inner.take(inner.number())))
        found[method] = {offset: Marks.decoded(each) for offset, each in marks}
    return found


def _entries(cursor: Cursor) -> Iterator[tuple[int, bytes]]:
    while cursor.at < len(cursor.data):
        yield cursor.number(), cursor.take(cursor.number())
