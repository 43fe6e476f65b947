"""Reads the checker's store, to show what is in its two dictionaries."""

from collections.abc import Iterator
from typing import NamedTuple

from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.section.pool import PoolReader
from ifverifier.analyses.flow.signature import Signature
from ifverifier.certificate.format import Claim
from ifverifier.certificate.numbers import Cursor
from ifverifier.containers.classfile import decode_name, java_name
from ifverifier.images.images import RECORD
from ifverifier.images.records import STORE_SLOT_BYTES, At, Record, Store
from ifverifier.platform import platform

_OFFSET = (1 << 30) - 1
_NAMES = {Record.CLASS: 1, Record.METHOD: 2, Record.FIELD: 2, Record.ASSUMPTION: 3}
_NAMES |= {Record.DEMAND: 2, Record.OFFER: 2}


class _Entry(NamedTuple):
    kind: int
    loader: int
    owner: int
    data: int
    flags: int
    names: tuple[str, ...]


def _text(name: bytes) -> str:
    """The checker compares names as bytes, and leaves their spelling to the VM."""
    try:
        return decode_name(name)
    except ValueError:
        return name.decode("ascii", "backslashreplace")


def read(image: bytes, parents: bytes = b"") -> "Dictionaries":
    """`parents` is the tree of loaders, if there is more than one."""
    return Dictionaries(image, parents)


class Dictionaries:
    def __init__(self, image: bytes, parents: bytes) -> None:
        self._image, self._parents = image, parents
        self._entries = dict(self._records()) if image else {}
        self._defined = {(entry.names[0], entry.loader) for entry in self._of(Record.CLASS)}

    def classes(self, loader: int = 0) -> list[str]:
        names = (entry.names[0] for entry in self._of(Record.CLASS, loader))
        return [name for name in names if not platform().is_platform(name)]

    def certified(self, loader: int = 0) -> dict[str, Signature | Label]:
        return {
            self._key(self._class_name(entry), *entry.names): self._content(entry)
            for kind in (Record.FIELD, Record.METHOD)
            for entry in self._of(kind, loader)
        }

    def temp(self, loader: int = 0) -> dict[str, Signature | Label]:
        """Each assumption is kept and checked apart, which comes to checking their meet."""
        meets: dict[str, Signature | Label] = {}
        for entry in self._waiting(loader):
            if not entry.flags & Claim.INERT:
                key, content = self._key(*entry.names), self._content(entry)
                earlier = meets.get(key)
                if isinstance(earlier, Signature) and isinstance(content, Signature):
                    content = earlier.meet(content)
                meets[key] = content
        return meets

    def pending(self) -> list[str]:
        return sorted({self._key(*entry.names) for entry in self._waiting(None)})

    def explain(self, record: int) -> str:
        """What a rejected class conflicts with. Nothing, if the record was the class's own."""
        entry = self._entries.get(record)
        if entry is None or entry.kind == Record.CLASS or not entry.names:
            return ""
        owner = java_name(self._class_name(entry))
        if entry.kind == Record.ASSUMPTION:
            return f"{owner} assumes otherwise of {self._key(*entry.names)}"
        if entry.kind in (Record.METHOD, Record.FIELD):
            return f"see {owner}.{entry.names[0]}"
        what = entry.names[0] or "the platform's callbacks"
        return f"{owner} {'calls' if entry.kind == Record.DEMAND else 'implements'} {what}"

    def _records(self) -> Iterator[tuple[int, _Entry]]:
        image = self._image
        slot = Store.SLOTS + bool(image[Store.DIRTY]) * STORE_SLOT_BYTES
        end = Cursor(image, slot).fixed(4) & _OFFSET
        at = Store.BUCKETS + 4 * (Cursor(image, Store.MASK).fixed(2) + 1)
        while at < end:
            _, _, kind, loader, size, owner, data, flags, *_ = RECORD.unpack_from(image, at)
            cursor = Cursor(image, at + At.NAMES)
            names = tuple(_text(cursor.block()) for _ in range(_NAMES.get(kind, 0)))
            yield at, _Entry(kind, loader, owner & _OFFSET, data, flags, names)
            at += max(size, At.NAMES)

    def _of(self, kind: Record, loader: int | None = None) -> Iterator[_Entry]:
        entries = self._entries.values()
        return (each for each in entries if each.kind == kind and loader in (None, each.loader))

    def _waiting(self, loader: int | None) -> Iterator[_Entry]:
        for entry in self._of(Record.ASSUMPTION, loader):
            name, at = entry.names[0], entry.loader
            while (name, at) not in self._defined and 0 < at < len(self._parents):
                at = self._parents[at]
            if (name, at) not in self._defined and not platform().is_platform(name):
                yield entry

    def _class_name(self, entry: _Entry) -> str:
        return self._entries[entry.owner].names[0]

    def _content(self, entry: _Entry) -> Signature | Label:
        if entry.kind == Record.FIELD or (
            entry.kind != Record.METHOD and entry.flags & Claim.FIELD
        ):
            return Label(entry.data & 3)
        pool = Cursor(self._image, self._entries[entry.owner].owner).block()
        return PoolReader(pool).signature(entry.data)

    @staticmethod
    def _key(owner: str, name: str, descriptor: str) -> str:
        return f"{java_name(owner)}.{name or '<clinit>'}{descriptor * descriptor.startswith('(')}"
