"""The contracts, keyed by AID and token. Each token's contract is found here, by its name, so the
checker needs neither names nor the rules for inherited contracts."""

import struct
from collections.abc import Iterable, Mapping
from functools import cache

from ifverifier.analyses.flow.section.pool import PoolWriter
from ifverifier.analyses.flow.signature import REFLECTION
from ifverifier.certificate.format import Role
from ifverifier.certificate.numbers import encoded_names
from ifverifier.certificate.symbols import package_name
from ifverifier.containers.cap.api import api_packages
from ifverifier.containers.cap.exports import ExportedClass, Exports
from ifverifier.containers.classfile import method_type
from ifverifier.images import layout
from ifverifier.images.cap import records
from ifverifier.images.cap.records import NO_METHOD, STAND_IN, Catches, Result
from ifverifier.images.images import RomWriter, name_hash
from ifverifier.images.records import BUILT_IN_RELEASE, Access, Record, Rom
from ifverifier.platform import platform
from ifverifier.program import names
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Hierarchy
from ifverifier.program.symbols import Key

_ROW = struct.Struct(">BBBBHBB")
"""The two bytes of the type, access, roles, signature, callback groups and ranges."""
_BUCKETS = 64
_MOST_USED = ("java/lang", "javacardx/crypto", "javacard/security", "javacard/framework")
"""The checker searches the packages from the last, so these are written last."""
_NO_TOKEN = 0xFF
_INHERITED_FLAGS = Is.APPLET | Is.SHAREABLE | Is.THROWABLE | Is.KEY


def cap_contracts(vendors: Iterable[Exports] = (), *, has_ranges: bool = True) -> bytes:
    """The IFV_CONTRACTS area of a card that has the standard API, and these packages too.
    A checker that is built without the range analysis needs no range signatures."""
    vendors = sorted(vendors, key=lambda each: each.aid)
    return _Contracts(vendors, has_ranges).image() if vendors else _standard(has_ranges)


@cache
def _standard(has_ranges: bool) -> bytes:
    return _Contracts([], has_ranges).image()


def _catches(name: str) -> int:
    """Rule [handler]: the VM raises only the platform's exceptions, and never a status word."""
    stops_all = name == names.THROWABLE
    stops_faults = stops_all or name in (names.EXCEPTION, names.RUNTIME_EXCEPTION)
    note = Catches.ERRORS | Catches.FAULTS * (name != names.STATUS_WORD)
    return note | Catches.EVERY_FAULT * stops_faults | Catches.EVERYTHING * stops_all


def _table(entries: Mapping[int, int]) -> bytes:
    tokens = range(min(entries), max(entries) + 1) if entries else range(0)
    positions = (entries.get(token, NO_METHOD).to_bytes(2) for token in tokens)
    return bytes((tokens.start, len(tokens))) + b"".join(positions)


def _tokens_for(cls: ExportedClass, interface: ExportedClass) -> bytes:
    """The class's token for each of the interface's."""
    own = {key: token for token, key in cls.virtual_methods.items()}
    tokens = range(max(interface.virtual_methods, default=-1) + 1)
    keys = (interface.virtual_methods.get(token) for token in tokens)
    return bytes((len(tokens), *(own.get(key, _NO_TOKEN) if key else _NO_TOKEN for key in keys)))


class _Contracts(RomWriter):
    def __init__(self, vendors: list[Exports], has_ranges: bool) -> None:
        super().__init__(_BUCKETS, has_ranges=has_ranges)
        self.packages = [*api_packages().values(), *vendors]
        self.vendors = {each.aid for each in vendors}
        known = platform().with_outside(f"{each.name}/" for each in self.packages)
        self.hierarchy = Hierarchy({}, known, by_words=True)
        self.classes = {
            cls.name: (package, token, cls)
            for package in self.packages
            for token, cls in package.classes.items()
        }
        self.pool = PoolWriter(None)
        self.rows: dict[bytes, int] = {}
        self.addresses: dict[str | bytes, int] = {}

    def image(self) -> bytes:
        self.data += records.FIXED_PART
        tables = {name: self._tables(cls) for name, (_, _, cls) in self.classes.items()}
        reflection = self.pool.signature(REFLECTION)
        self.point(records.METHODS)
        self.data += b"".join(self.rows)
        pool_at = self.point(Rom.POOL)
        self.data += len(self.pool.data).to_bytes(2) + self.pool.data
        self.point(Rom.REFLECTION)
        self.record(Record.METHOD, 0, b"", 0, reflection)
        for package in sorted(self.packages, key=lambda each: each.name in _MOST_USED):
            name = package_name(package.aid)
            self.addresses[package.aid] = self.record(
                Record.PACKAGE, name_hash(name), encoded_names(name), pool_at, package.major
            )
        for name in self.classes:
            self._add_class(name, tables, pool_at)
        return self.finish(layout.cap_fingerprint())

    def _position(self, cls: ExportedClass, key: Key, *, is_virtual: bool) -> int:
        """Of the row for what a call of this method of the class runs."""
        (member,) = self.hierarchy.select(self.hierarchy.find(cls.name), key, named=True)[0]
        assert member.contract is not None
        is_static = not is_virtual and key[0] != names.CONSTRUCTOR
        called = method_type(key[1]).by_words()
        result = Result.REFERENCE if called.result.is_reference else called.result.size
        access = member.access & Access.FINAL | Access.STATIC * is_static
        roles = Role.ENTRY * member.is_entry | BUILT_IN_RELEASE * bool(member.release)
        roles |= STAND_IN * member.is_outside
        type_ = result | records.STATIC_TYPE * is_static, len(called.parameters)
        signature = self.pool.signature(member.contract)
        row = _ROW.pack(*type_, access, roles, signature, member.groups, self.ranges(member))
        return self.rows.setdefault(row, len(self.rows))

    def _virtual(self, cls: ExportedClass) -> dict[int, int]:
        methods = cls.virtual_methods.items()
        return {token: self._position(cls, key, is_virtual=True) for token, key in methods}

    def _superclass(self, cls: ExportedClass) -> ExportedClass | None:
        if cls.is_interface or cls.name == names.OBJECT:
            return None
        return self.classes.get(cls.superclass or "", self.classes[names.OBJECT])[2]

    def _tables(self, cls: ExportedClass) -> bytes:
        above = self._superclass(cls)
        inherited = self._virtual(above) if above else {}
        virtual = {at: row for at, row in self._virtual(cls).items() if inherited.get(at) != row}
        static = cls.static_methods.items()
        statics = {token: self._position(cls, key, is_virtual=False) for token, key in static}
        return b"".join(map(_table, (virtual, {}, statics, {})))

    def _flags(self, cls: ExportedClass) -> int:
        """The tokens' table knows the supertypes of an API class that has no contract."""
        flags = self.hierarchy.find(cls.name).flags & ~(Is.UNKNOWN | Is.INTERFACE)
        above = self._superclass(cls)
        for each in (above, *(self.classes[n][2] for n in cls.interfaces if n in self.classes)):
            flags |= self._flags(each) & _INHERITED_FLAGS if each else 0
        is_vendors = self.classes[cls.name][0].aid in self.vendors
        return flags | Is.INTERFACE * cls.is_interface | Is.UNKNOWN * is_vendors

    def _add_class(self, name: str, tables: Mapping[str, bytes], pool_at: int) -> int:
        """After its supertypes. Returns its address."""
        if name in self.addresses:
            return self.addresses[name]
        package, token, cls = self.classes[name]
        above = self._superclass(cls)
        superclass = self._add_class(above.name, tables, pool_at) if above else 0
        added = set(cls.interfaces).difference(above.interfaces if above else ())
        interfaces = [
            self._add_class(each, tables, pool_at).to_bytes(4)
            + _tokens_for(cls, self.classes[each][2])
            for each in sorted(added & self.classes.keys())
        ]
        head = struct.pack(">II", self.addresses[package.aid], superclass)
        self.addresses[name] = self.record(
            Record.CLASS,
            name_hash(package_name(package.aid)) + token,
            head + tables[name] + b"".join(interfaces),
            pool_at,
            _catches(name) << 8 | len(interfaces),
            self._flags(cls),
            groups=max(cls.instance_fields, default=-1) + 1,
            captured=token,
            item=NO_METHOD,
        )
        return self.addresses[name]
