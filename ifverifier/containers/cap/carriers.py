"""How a CAP file carries its certificate.

A custom component is the plain way, but stock loaders do not send one. So the certificate can also
be embedded among the static fields: as the first array of an applet's package, or as the last
shorts of a library, which may not initialise arrays. No method changes.
"""

from enum import Enum, auto
from typing import NamedTuple

from ifverifier.program.access import ACC_PRIVATE, ACC_STATIC

from .components import FIRST_CUSTOM, MAX_INFO, Components, Tag
from .cursor import Malformed
from .debug import Debug, FieldRow
from .descriptor import PRIMITIVE, ClassEntry, Descriptor, FieldEntry
from .directory import Custom
from .exports import NO_TOKEN
from .structure import EXTERNAL, Constant, Kind, Statics, Structure

MAGIC = b"IFVC"
COMPONENT_NAME = "IFVerifier"
_TAG = 0xC9
_AID = b"\xf0IFVerifier"
"""One that starts with F needs no registration."""
_HEAD = len(MAGIC) + 4
WRAPPING = _HEAD + 3
"""The bytes that a carrier adds to its component, or nearly."""
_BYTE, _SHORT = 3, 4
_LONGEST_ARRAY = 0x7FFF
_REFERENCE = 2
"""The bytes that the array takes in the image, where it comes before every other field."""
_LANGUAGE = bytes.fromhex("A0000000620001")
_ONLY_EQUALS = bytes((0, NO_TOKEN, 0, 1, 0, 0, 0))
"""The counts of a class that has no field, and no method but the one of Object."""
_MAPS_EQUALS = bytes((0, 1))


class Carrier(Enum):
    COMPONENT = auto()
    ARRAY = auto()
    SHORTS = auto()


_DEBUG_KEYS = {Carrier.ARRAY: [COMPONENT_NAME, "[B"], Carrier.SHORTS: [COMPONENT_NAME, "S"]}


class Carried(NamedTuple):
    carrier: Carrier
    certificate: bytes
    statics: range = range(0)
    """The offsets that it takes among the static fields."""


class DoesNotFit(Exception):
    """The message completes "it is refused as"."""


def carried(structure: Structure) -> Carried | None:
    found = [
        Carried(Carrier.COMPONENT, _unwrapped(info))
        for tag, info in structure.components.infos.items()
        if tag >= FIRST_CUSTOM and info.startswith(MAGIC)
    ]
    statics = structure.statics
    for element, values in statics.arrays[:1]:
        if element == _BYTE and values.startswith(MAGIC):
            found.append(Carried(Carrier.ARRAY, _unwrapped(values), range(_REFERENCE)))
    distance = int.from_bytes(statics.values[-2:])
    if _HEAD + 2 <= distance <= len(statics.values) and statics.values[-distance:].startswith(
        MAGIC
    ):
        taken = range(statics.size - distance, statics.size)
        found.append(Carried(Carrier.SHORTS, _unwrapped(statics.values[-distance:-2]), taken))
    if len(found) > 1:
        raise Malformed("it carries two certificates")
    return found[0] if found else None


def with_certificate(structure: Structure, certificate: bytes, *, embed: bool) -> Components:
    """It takes the place of any old one. Raises DoesNotFit."""
    payload = MAGIC + len(certificate).to_bytes(4) + certificate
    structure = without_certificate(structure)
    edit = _Edit(_with_class(structure) if embed else structure)
    if not embed:
        edit.infos[_TAG] = payload
    elif structure.installs:
        edit.add_array(payload)
    else:
        payload += bytes(len(payload) % 2)
        edit.add_shorts(payload + min(len(payload) + 2, MAX_INFO).to_bytes(2))
    return edit.finished()


def without_certificate(structure: Structure) -> Structure:
    old = carried(structure)
    edit = _Edit(structure)
    # A load file may have lost the component that its Directory still lists.
    for tag, custom in structure.directory.customs.items():
        info = structure.components.infos.get(tag)
        if info.startswith(MAGIC) if info else custom.aid == _AID:
            edit.infos[tag] = None
    if old and old.statics:
        edit.remove_statics(old)
    return Structure(edit.finished()) if edit.infos or old else structure


def _with_class(structure: Structure) -> Structure:
    """An interface can declare no static field, so a package of those gets an empty class."""
    if not all(each.is_interface for each in structure.classes.values()):
        return structure
    edit = _Edit(structure)
    edit.add_class()
    return Structure(edit.finished())


def _unwrapped(payload: bytes) -> bytes:
    size = int.from_bytes(payload[len(MAGIC) : _HEAD])
    if len(payload) < _HEAD + size:
        raise Malformed("its certificate is cut short")
    return payload[_HEAD : _HEAD + size]


class _Edit:
    def __init__(self, structure: Structure) -> None:
        self._structure, self._statics = structure, structure.statics
        present = structure.components.infos
        self._descriptor = Descriptor(structure) if Tag.Descriptor in present else None
        self._debug = Debug(structure.components) if Tag.Debug in present else None
        self.infos: dict[int, bytes | None] = {}
        """The components that change. None removes one."""

    def add_class(self) -> None:
        structure = self._structure
        imported = [each.aid for each in structure.imports]
        if _LANGUAGE not in imported:
            raise DoesNotFit("it does not import java.lang, so it cannot embed a certificate")
        classes = structure.components.infos[Tag.Class]
        root = (EXTERNAL | imported.index(_LANGUAGE) << 8).to_bytes(2)
        mapping = _MAPS_EQUALS * (structure.minor > 2)
        self.infos[Tag.Class] = classes + b"\0" + root + _ONLY_EQUALS + mapping
        if self._descriptor:
            self._descriptor.classes += (ClassEntry(NO_TOKEN, 0, len(classes), b"", [], []),)
        if self._debug:
            self._debug.add_class(COMPONENT_NAME, len(classes))

    def add_array(self, payload: bytes) -> None:
        if len(payload) > _LONGEST_ARRAY:
            raise DoesNotFit(f"its certificate has over {_LONGEST_ARRAY} bytes, too many to embed")
        old = self._statics
        arrays = ((_BYTE, payload), *old.arrays)
        self._resize(old._replace(references=old.references + 1, arrays=arrays))
        self._move(_REFERENCE)
        self._declare(range(1), Carrier.ARRAY)

    def add_shorts(self, payload: bytes) -> None:
        old = self._statics
        self._resize(old._replace(values=old.values + payload))
        self._declare(range(old.size, self._statics.size, 2), Carrier.SHORTS)

    def remove_statics(self, old: Carried) -> None:
        structure, statics = self._structure, self._statics
        used = [each.item for each in structure.constants if _is_own_static(each)]
        used += (offset for each in structure.exported for offset in each.static_fields)
        if any(offset in old.statics for offset in used):
            raise Malformed("its code uses the static field that holds its certificate")
        self._undeclare(old)
        if old.carrier is Carrier.SHORTS:
            self._statics = statics._replace(values=statics.values[: -len(old.statics)])
        else:
            self._statics = Statics(statics.references - 1, statics.arrays[1:], *statics[2:])
            self._move(-_REFERENCE)

    def finished(self) -> Components:
        structure = self._structure
        changed = {**self.infos, Tag.StaticField: self._statics.encoded()}
        if self._descriptor:
            changed[Tag.Descriptor] = self._descriptor.encoded()
        if self._debug:
            changed[Tag.Debug] = self._debug.encoded()
        directory = structure.directory.copy()
        directory.statics = self._statics.summary
        for tag, info in changed.items():
            if info is None:
                del directory.customs[tag]
            elif len(info) > MAX_INFO:
                name = "custom" if tag >= FIRST_CUSTOM else Tag(tag).name
                raise DoesNotFit(f"its certificate does not fit in the {name} component")
            elif tag >= FIRST_CUSTOM:
                directory.customs[tag] = Custom(len(info), _AID)
            else:
                directory.sizes[Tag(tag)] = len(info)
        directory.sizes[Tag.Directory] = len(directory.encoded())
        return structure.components.with_infos({**changed, Tag.Directory: directory.encoded()})

    def _resize(self, statics: Statics) -> None:
        if max(statics.size, statics.summary[2]) > MAX_INFO:
            raise DoesNotFit("its certificate does not fit in the StaticField component")
        self._statics = statics

    def _declare(self, offsets: range, carrier: Carrier) -> None:
        """An off-card verifier wants each static field to be one that a class declares."""
        owner = next(at for at, each in self._structure.classes.items() if not each.is_interface)
        access = ACC_PRIVATE | ACC_STATIC
        if descriptor := self._descriptor:
            is_array = carrier is Carrier.ARRAY
            of_type = descriptor.add_type(_BYTE) if is_array else PRIMITIVE | _SHORT
            (entry,) = (each for each in descriptor.classes if each.offset == owner)
            entry.fields += (
                FieldEntry(NO_TOKEN, access, at.to_bytes(3), of_type) for at in offsets
            )
        if (debug := self._debug) and owner in debug.classes:
            name = len(debug.strings)
            debug.strings += _DEBUG_KEYS[carrier]
            debug.classes[owner].fields += (
                FieldRow(name, name + 1, access, 0, at) for at in offsets
            )

    def _undeclare(self, old: Carried) -> None:
        if descriptor := self._descriptor:
            for entry in descriptor.classes:
                entry.fields = [each for each in entry.fields if each.offset not in old.statics]
            if old.carrier is Carrier.ARRAY:
                descriptor.drop_type(_BYTE)
        if debug := self._debug:
            for row in debug.classes.values():
                row.fields = [f for f in row.fields if debug.static_offset(f) not in old.statics]
            if debug.strings[-2:] == _DEBUG_KEYS[old.carrier]:
                del debug.strings[-2:]

    def _move(self, distance: int) -> None:
        """Changes the offset of every static field, wherever a component has one."""
        structure = self._structure
        constants = enumerate(structure.constants)
        places = {
            Tag.ConstantPool: [4 * at + 4 for at, each in constants if _is_own_static(each)],
            Tag.Export: _exported_offsets(structure),
        }
        for tag in filter(places.__getitem__, places):
            info = bytearray(structure.components.infos[tag])
            for at in places[tag]:
                info[at : at + 2] = _moved(int.from_bytes(info[at : at + 2]), distance).to_bytes(2)
            self.infos[tag] = bytes(info)
        for entry in self._descriptor.classes if self._descriptor else ():
            for at, field in enumerate(entry.fields):
                if field.offset is not None:
                    place = _moved(field.offset, distance).to_bytes(3)
                    entry.fields[at] = field._replace(place=place)
        if debug := self._debug:
            for row in debug.classes.values():
                for at, each in enumerate(row.fields):
                    if debug.static_offset(each) is not None:
                        row.fields[at] = each._replace(place=_moved(each.place, distance))


def _moved(offset: int, distance: int) -> int:
    if not 0 <= offset + distance <= MAX_INFO:
        raise Malformed("it refers to a static field that is not there")
    return offset + distance


def _is_own_static(constant: Constant) -> bool:
    return constant.kind is Kind.STATIC_FIELD and constant.cls is None


def _exported_offsets(structure: Structure) -> list[int]:
    """Where in the Export component each static field's offset is."""
    places, at = list[int](), 1
    for _, fields, methods in structure.exported:
        places += range(at + 4, at + 4 + 2 * len(fields), 2)
        at += 4 + 2 * (len(fields) + len(methods))
    return places
