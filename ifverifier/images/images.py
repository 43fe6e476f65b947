"""Compiles what the checker trusts: the platform's contracts, and a store's policy."""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, groupby
from typing import TYPE_CHECKING

from ifverifier.analyses.flow.section.pool import PoolWriter
from ifverifier.analyses.flow.signature import KEY_READER, NATIVE, OUTSIDE, REFLECTION
from ifverifier.analyses.ranges.format import Builtin
from ifverifier.certificate.format import RESULT_SEEN, ClassBit, Role
from ifverifier.certificate.numbers import Cursor, encoded_names
from ifverifier.containers.classfile import ARRAY, encode_name
from ifverifier.errors import InputError
from ifverifier.images import layout
from ifverifier.images.records import (
    BUILT_IN_RELEASE,
    DEFAULT_FLOOR,
    FLOOR_SECTIONS_SHIFT,
    At,
    Name,
    Record,
    Rom,
)
from ifverifier.platform import SETS, platform
from ifverifier.platform.ranges import builtin
from ifverifier.program.hierarchy import Class, Hierarchy, Member
from ifverifier.program.names import OBJECT
from ifverifier.program.symbols import Key

if TYPE_CHECKING:
    from ifverifier.policy import MethodName, Rules

RECORD = struct.Struct(">IHBBHIHHBBH")
"""Next, hash, kind, loader, size, owner, data, flags, groups, captured, item."""
_ROM = 1 << 30
_PAST_ANY_IMAGE = 1 << 20
NO_FLOOR = b"\0"
"""The compiled policy under which each class is held only to the one that it carries."""


def name_hash(text: str) -> int:
    value = 0
    for byte in encode_name(text):
        value = (value * 31 + byte) & 0xFFFF
    return value


def _member_hash(key: Key) -> int:
    return name_hash(key[0]) * 7 + name_hash(key[1])


def contracts_image(sets: Iterable[str] = SETS) -> bytes:
    """The checker's IFV_CONTRACTS area."""
    return _contracts_image(tuple(sets))


@cache
def _contracts_image(sets: tuple[str, ...]) -> bytes:
    return _Contracts(Hierarchy({}, platform(sets))).image()


class RomWriter:
    """A contracts' image: its header, its records and their hash table."""

    def __init__(self, buckets: int, *, has_ranges: bool = True) -> None:
        self.data = bytearray(Rom.OPCODES)
        self.buckets = [0] * buckets
        self._ranges = [builtin(each).encoded() for each in Builtin if has_ranges]

    def ranges(self, contract: Member) -> int:
        """The number of its range signature."""
        if not self._ranges:
            return 0
        data = contract.ranges.signature.encoded()
        if data not in self._ranges:
            self._ranges.append(data)
        return self._ranges.index(data)

    def point(self, field: Rom) -> int:
        """Makes a field of the header the address of what comes next."""
        struct.pack_into(">I", self.data, field, _ROM | len(self.data))
        return _ROM | len(self.data)

    def record(
        self,
        kind: Record,
        hashed: int,
        tail: bytes,
        owner: int = 0,
        data: int = 0,
        flags: int = 0,
        groups: int = 0,
        *,
        captured: int = 0,
        item: int = 0,
    ) -> int:
        at, hashed = _ROM | len(self.data), hashed & 0xFFFF
        bucket = (hashed + kind) % len(self.buckets)
        head = (self.buckets[bucket], hashed, kind, 0, At.NAMES + len(tail))
        self.data += RECORD.pack(*head, owner, data, flags, groups, captured, item) + tail
        self.buckets[bucket] = at
        return at

    def finish(self, fingerprint: int) -> bytes:
        self.point(Rom.RANGES)
        if not self._ranges:  # A checker that looks for them then fails, on reading past the area.
            struct.pack_into(">I", self.data, Rom.RANGES, _ROM | _PAST_ANY_IMAGE)
        ends = accumulate(map(len, self._ranges), initial=2 * len(self._ranges) + 2)
        self.data += b"".join((*(each.to_bytes(2) for each in ends), *self._ranges))
        self.point(Rom.BUCKETS)
        self.data += struct.pack(f">{len(self.buckets)}I", *self.buckets)
        struct.pack_into(">H", self.data, Rom.MASK, len(self.buckets) - 1)
        struct.pack_into(">I", self.data, Rom.LAYOUT, fingerprint)
        struct.pack_into(">I", self.data, Rom.ID, zlib.crc32(self.data))
        return bytes(self.data)


class _Contracts(RomWriter):
    def __init__(self, hierarchy: Hierarchy) -> None:
        self.hierarchy = hierarchy
        self.classes = [hierarchy.find(each) for each in (*hierarchy.platform.names(), ARRAY)]
        self.classes.sort(key=lambda cls: len(cls.supertypes))
        self.addresses: dict[Class, int] = {}
        super().__init__(1 << (sum(len(cls.methods) for cls in self.classes) // 2).bit_length())

    def image(self) -> bytes:
        self.data += layout.opcode_table()
        self.data += b"".join(encoded_names(known.value) for known in Name)
        self.point(Rom.PREFIXES)
        self._prefixes()

        pool = PoolWriter(None)
        special = {Rom.OUTSIDE: OUTSIDE, Rom.NATIVE: NATIVE, Rom.REFLECTION: REFLECTION}
        special[Rom.KEY_READER] = KEY_READER
        contracts = [method.contract for cls in self.classes for method in cls.methods.values()]
        offsets = {each: pool.signature(each) for each in (*special.values(), *contracts) if each}
        pool_at = self.point(Rom.POOL)
        self.data += len(pool.data).to_bytes(2) + pool.data

        for cls in self.classes:
            above = [self.addresses[cls.superclass] if cls.superclass else 0]
            above += (self.addresses[each] for each in cls.supertypes[1:])
            tail = encoded_names(cls.name) + struct.pack(f">{len(above)}I", *above)
            hashed = name_hash(cls.name)
            at = self.record(Record.CLASS, hashed, tail, pool_at, len(above) - 1, cls.flags)
            self.addresses[cls] = at
            for key, method in cls.methods.items():
                assert method.contract is not None
                roles = Role.ENTRY * method.is_entry | BUILT_IN_RELEASE * bool(method.release)
                flags = roles << 8 | method.access & 31
                fields = (at, offsets[method.contract], flags, method.groups)
                head = Record.METHOD, hashed + _member_hash(key), encoded_names(*key)
                self.record(*head, *fields, item=self.ranges(method))
        groups, traits = self.hierarchy.callback_groups(), self.hierarchy.platform.traits
        for key in sorted({*groups, *traits}):
            details = (traits.get(key, 0), groups.get(key, 0))
            self.record(Record.KEY, _member_hash(key), encoded_names(*key), 0, 0, *details)
        owner = self.addresses[self.hierarchy.find(OBJECT)]
        for field, signature in special.items():
            self.point(field)
            self.record(Record.METHOD, 0, encoded_names("", ""), owner, offsets[signature])

        return self.finish(layout.fingerprint())

    def _prefixes(self) -> None:
        prefixes = sorted((*self.hierarchy.platform.prefixes, ARRAY), key=lambda each: each[0])
        for letter, run in groupby(prefixes, key=lambda each: each[0]):
            entries = b"".join(
                encoded_names(prefix) + self.hierarchy.platform_flags(prefix).to_bytes(2)
                for prefix in run
            )
            self.data += letter.encode("ascii") + len(entries).to_bytes(2) + entries
        self.data += bytes(3)


def policy_image(rules: Rules | None) -> bytes:
    """The input of `ifv_format`: the least level, then each rule's role, a number and six names.
    The number is its ports or, with `in`, a call's ordinal. A book of access rules takes the place
    of the second name. No rules give the default floor."""
    if rules is None:
        return bytes((DEFAULT_FLOOR,))
    lines: list[tuple[int, int, tuple[str, ...]]] = []
    for owner, field, with_length in rules.secret_names:
        lines.append((Role.SECRET | Role.LENGTH * with_length, 0, (owner, field)))
    seen = rules.observed.seen_fields if rules.observed else ()
    lines += ((Role.LENGTH, 0, key[:2]) for key in seen)
    lines += ((role, 0, tuple(method)) for method, role in roles_of(rules))
    lines += ((0, ports, tuple(method)) for method, ports in ports_of(rules))
    lines += (
        (Role.ENTRY, ports, ("", *method[1:]))
        if rules.may_be_lambda(method)
        else (Role.ENTRY, 0, (method.owner,))  # The checker then holds it to being a class.
        for method, ports in (*((entry, 0) for entry in rules.entries), *ports_of(rules))
    )
    lines += ((Role.SOURCE, s.ordinal, (*s.method, *s.within)) for s in rules.site_sources)
    lines += (
        (role, each.ordinal, (*each.method, *(each.within or ())))
        for role, named in (
            (Role.RELEASE, rules.releases),
            (Role.RELEASED_READ, rules.released_reads),
        )
        for each in named
        if each.ordinal is not None
    )
    lines += ((Role.SHARES, 0, ("", *pair)) for pair in rules.shares)
    lines += ((Role.STRICT, 0, ("", domain)) for domain in rules.strict)
    lines += ((0, 0, ("", package)) for package in rules.outside)
    level = rules.level | ClassBit.NAMED_ONLY * (rules.observed is not None)
    level |= bool(rules.books) << FLOOR_SECTIONS_SHIFT
    image = bytes((level,)) + b"".join(
        bytes((role, ports)) + _names(rules, role, names)
        for role, ports, names in sorted(set(lines))
    )
    for data in sorted({book.encoded() for book in rules.books}):
        image += (
            bytes((Role.BOOK, 0))
            + encoded_names("")
            + len(data).to_bytes(2)
            + data
            + encoded_names("") * 4
        )
    return image


def _names(rules: Rules, role: int, names: tuple[str, ...]) -> bytes:
    """Rule [slice]. A secret field's public cells take the place of the last name."""
    six = (*names, *[""] * 6)[:6]
    slices = rules.slices.get((six[0], six[1])) if role & Role.SECRET else None
    if not slices:
        return encoded_names(*six)
    ends = b"".join(struct.pack(">2H", *each) for each in slices)
    return encoded_names(*six[:5]) + len(ends).to_bytes(2) + ends


def compiled_rules(image: bytes) -> Iterator[tuple[int, int, list[bytes]]]:
    """The role, the number and the six names of each rule. Raises IndexError if it is cut short."""
    cursor = Cursor(image, 1)
    while cursor.at < len(image):
        yield cursor.byte(), cursor.byte(), [cursor.block() for _ in range(6)]


def roles_of(rules: Rules) -> list[tuple[MethodName, Role]]:
    named = {
        Role.ENTRY: rules.entries,
        Role.SOURCE: rules.sources + rules.loose_sources,
        Role.SINK: rules.sinks + rules.loose_sinks,
    }
    return [(method, role) for role, methods in named.items() for method in methods]


def ports_of(rules: Rules) -> list[tuple[MethodName, int]]:
    if rules.observed is None:
        return []
    ports = [(method, RESULT_SEEN) for method in rules.observed.seen_results]
    for method, position in rules.observed.secret_parameters:
        if 1 << position >= RESULT_SEEN:
            raise InputError(f"{method}: only the first seven parameters can be sources")
        ports.append((method, 1 << position))
    return ports
