"""Reads the components that a card needs, apart from the code. Nothing here has a name.

A *class reference* is two bytes: an offset in the Class component, or, with the top bit set, an
import's number and a token.
"""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from .components import MAGIC, Components, Tag
from .cursor import Cursor, Malformed
from .directory import Directory

EXTERNAL = 0x8000
INHERITED = 0xFFFF
"""In a table of methods: the one that a class of an import has for this token."""
PACKAGE_TOKEN = 0x80
"""Virtual methods that only their own package sees have tokens from here up."""

_HAS_EXPORT, _HAS_APPLET = 2, 4
_REMOTE, _SHAREABLE, _INTERFACE = 0x20, 0x40, 0x80
ELEMENTS = {2: "boolean", 3: "byte", 4: "short", 5: "int"}
"""By the number that the StaticField and Descriptor components give each."""


class Kind(IntEnum):
    """Of a constant."""

    CLASS = 1
    INSTANCE_FIELD = 2
    VIRTUAL_METHOD = 3
    SUPER_METHOD = 4
    STATIC_FIELD = 5
    STATIC_METHOD = 6
    """Also a constructor, or a private method."""

    @property
    def is_field(self) -> bool:
        return self in (Kind.INSTANCE_FIELD, Kind.STATIC_FIELD)


class Constant(NamedTuple):
    kind: Kind
    cls: int | None
    """A class reference. None for a static member of this package."""
    item: int
    """A token; or, with no class, an offset among the static fields or in the Method component."""


class Import(NamedTuple):
    aid: bytes
    major: int


@dataclass
class ClassInfo:
    is_interface: bool
    is_shareable: bool
    superclass: int | None = None
    interfaces: dict[int, bytes] = field(default_factory=dict)
    """For each, the virtual token of each of its methods. An interface has none for its own."""
    cells: int = 0
    """The words that its own instance fields take. A field's token is its first word."""
    references: range = range(0)
    """The tokens of those that are references."""
    methods: dict[int, int] = field(default_factory=dict)
    """The offset of the method for each token in its tables."""


class Exported(NamedTuple):
    """A class, and the offsets of its static members by their tokens."""

    cls: int
    static_fields: tuple[int, ...]
    static_methods: tuple[int, ...]


class Statics(NamedTuple):
    """The image of the static fields. The references come first, and of those the arrays."""

    references: int
    arrays: tuple[tuple[int, bytes], ...]
    """The type and the values of each that is initialised."""
    zeros: int
    values: bytes

    @property
    def size(self) -> int:
        return 2 * self.references + self.zeros + len(self.values)

    @property
    def summary(self) -> tuple[int, int, int]:
        """As in the Directory component."""
        return self.size, len(self.arrays), sum(len(values) for _, values in self.arrays)

    def initial(self, offset: int, size: int) -> bytes | None:
        """The bytes of the field there, or of its array. None if it is left null or zero."""
        if offset // 2 < len(self.arrays):
            return self.arrays[offset // 2][1]
        end = offset + size - (self.size - len(self.values))
        return self.values[max(end - size, 0) : end].rjust(size, b"\0") if end > 0 else None

    def encoded(self) -> bytes:
        data = self.size.to_bytes(2) + self.references.to_bytes(2) + len(self.arrays).to_bytes(2)
        for element, values in self.arrays:
            data += bytes((element,)) + len(values).to_bytes(2) + values
        return data + self.zeros.to_bytes(2) + len(self.values).to_bytes(2) + self.values


class Structure:
    def __init__(self, components: Components) -> None:
        """Raises Malformed."""
        self.components = components
        flags = self._read_header(components.cursor(Tag.Header))
        self.directory = Directory.read(components, self.minor)
        self.directory.check(components)
        for flag, tag in ((_HAS_EXPORT, Tag.Export), (_HAS_APPLET, Tag.Applet)):
            if bool(flags & flag) != (tag in components.infos):
                raise Malformed(f"the Header component is wrong about the {tag.name} component")
        self.imports = self._read_imports(components.cursor(Tag.Import))
        self.installs = self._read_applets(components.cursor(Tag.Applet))
        """The offset of each applet's `install` method."""
        self.statics = self._read_statics(components.cursor(Tag.StaticField))
        stated = self.directory.imports, self.directory.applets, self.directory.statics
        if stated != (len(self.imports), len(self.installs), self.statics.summary):
            raise Malformed("the Directory component has the wrong counts")
        self.classes = self._read_classes(components.cursor(Tag.Class))
        """By offset. Supertypes come first."""
        self.constants = self._read_constants(components.cursor(Tag.ConstantPool))
        self.exported = self._read_exports(components.cursor(Tag.Export))
        """By token."""

    @property
    def has_descriptor(self) -> bool:
        return Tag.Descriptor in self.components.infos

    @property
    def has_debug(self) -> bool:
        return Tag.Debug in self.components.infos

    def checked_class(self, reference: int, cursor: Cursor) -> int:
        is_imported = 0 <= (reference >> 8) - (EXTERNAL >> 8) < len(self.imports)
        if not is_imported and reference not in self.classes:
            raise cursor.fault("refers to a class that is not there")
        return reference

    def _read_header(self, cursor: Cursor) -> int:
        if cursor.take(4) != MAGIC:
            raise Malformed("not a CAP file: its Header component has the wrong magic number")
        self.minor, major, flags = cursor.take(3)
        if major != 2 or not 1 <= self.minor <= 3:
            raise Malformed(f"it has CAP format {major}.{self.minor}, and 2.1 to 2.3 are read")
        _, self.major = cursor.take(2)
        self.aid = cursor.aid()
        self.name = cursor.text(cursor.u1()) if self.minor > 1 else ""
        cursor.finish()
        return flags

    def _read_imports(self, cursor: Cursor) -> tuple[Import, ...]:
        def one() -> Import:
            _, major = cursor.take(2)
            return Import(cursor.aid(), major)

        imports = cursor.many(cursor.u1(), one)
        cursor.finish()
        if len({self.aid, *(each.aid for each in imports)}) <= len(imports):
            raise cursor.fault("lists a package twice, or the package itself")
        return imports

    def _read_applets(self, cursor: Cursor) -> tuple[int, ...]:
        applets = cursor.many(
            cursor.u1() if cursor.data else 0, lambda: (cursor.aid(), cursor.u2())
        )
        cursor.finish()
        return tuple(offset for _, offset in applets)

    def _read_statics(self, cursor: Cursor) -> Statics:
        size, references = cursor.u2(), cursor.u2()
        arrays = cursor.many(cursor.u2(), lambda: (cursor.u1(), cursor.take(cursor.u2())))
        statics = Statics(references, arrays, cursor.u2(), cursor.take(cursor.u2()))
        cursor.finish()
        if size != statics.size or len(arrays) > references:
            raise cursor.fault("has the wrong counts")
        if any(element not in ELEMENTS for element, _ in arrays):
            raise cursor.fault("has an array of an unknown type")
        return statics

    def _read_classes(self, cursor: Cursor) -> dict[int, ClassInfo]:
        self.classes = {}
        if self.minor > 1:
            cursor.take(cursor.u2())  # The types of remote methods.
        while not cursor.is_done:
            offset, bits = cursor.at, cursor.u1()
            if bits & _REMOTE:
                raise Malformed("it has a remote (RMI) class, which is not supported")
            if bits & _INTERFACE:
                above = (self.checked_class(cursor.u2(), cursor) for _ in range(bits & 15))
                info = ClassInfo(
                    True, bool(bits & _SHAREABLE), interfaces=dict.fromkeys(above, b"")
                )
            else:
                info = self._read_class(cursor, bits)
            if offset >= EXTERNAL:
                raise cursor.fault("is too long")
            self.classes[offset] = info
        return self.classes

    def _read_class(self, cursor: Cursor, bits: int) -> ClassInfo:
        superclass = self.checked_class(cursor.u2(), cursor)
        info = ClassInfo(False, bool(bits & _SHAREABLE), superclass, cells=cursor.u1())
        first, references, public_base, publics, package_base, privates = cursor.take(6)
        info.references = range(first, first + references)
        if references and first + references > info.cells:
            raise cursor.fault("has more reference fields than fields")
        for start, base, count in (
            (0, public_base, publics),
            (PACKAGE_TOKEN, package_base, privates),
        ):
            if base + count > PACKAGE_TOKEN:
                raise cursor.fault("has too many virtual methods in a class")
            info.methods |= enumerate(cursor.many(count, cursor.u2), start + base)
        for _ in range(bits & 15):
            interface = self.checked_class(cursor.u2(), cursor)
            if interface in info.interfaces:
                raise cursor.fault("has a class that implements an interface twice")
            info.interfaces[interface] = cursor.take(cursor.u1())
        if self.minor > 2:
            self._read_token_mapping(cursor, public_base + publics)
        return info

    def _read_token_mapping(self, cursor: Cursor, count: int) -> None:
        """For each token, the superclass's token of the same method, or none."""
        if any(above not in (token, 0xFF) for token, above in enumerate(cursor.take(count))):
            raise Malformed("it gives inherited methods new tokens, which is not supported")
        cursor.u1()

    def _read_constants(self, cursor: Cursor) -> tuple[Constant, ...]:
        def one() -> Constant:
            tag, reference, last = cursor.u1(), cursor.u2(), cursor.u1()
            if not Kind.CLASS <= tag <= Kind.STATIC_METHOD:
                raise cursor.fault(f"has a constant with the unknown tag {tag}")
            if tag >= Kind.STATIC_FIELD and reference >> 8 == 0:
                return Constant(Kind(tag), None, reference << 8 | last)
            if tag >= Kind.STATIC_FIELD and reference < EXTERNAL:
                raise cursor.fault("refers to a member that is not there")
            return Constant(Kind(tag), self.checked_class(reference, cursor), last)

        constants = cursor.many(cursor.u2(), one)
        cursor.finish()
        return constants

    def _read_exports(self, cursor: Cursor) -> tuple[Exported, ...]:
        def one() -> Exported:
            cls, fields, methods = cursor.u2(), cursor.u1(), cursor.u1()
            if cls not in self.classes:
                raise cursor.fault("refers to a class that is not there")
            return Exported(cls, cursor.many(fields, cursor.u2), cursor.many(methods, cursor.u2))

        exported = cursor.many(cursor.u1() if cursor.data else 0, one)
        cursor.finish()
        return exported
