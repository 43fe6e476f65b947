"""The components of a CAP file, and the two ways to hold them: an archive, and a load file."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum

from .cursor import Cursor, Malformed

MAGIC = b"\xde\xca\xff\xed"
FIRST_CUSTOM = 0x80
MAX_INFO = 0xFFFF
EXTENDED = "it has the extended CAP format, which is not supported; convert it to the compact one"

_EXTENDED_FLAG = 8
_is_component = re.compile(r"(?i)(?:(.*)/)?javacard/([^/.][^/]*)\.capx?").fullmatch
# A Header component, bare or inside GlobalPlatform's tag for a load file.
_load_file = re.compile(rb"(\xc4(?:[\0-\x7f]|\x81.|\x82..|\x83...))?\x01..\xde\xca\xff\xed", re.S)


class Tag(IntEnum):
    """The members are in the order of loading, and have the names of the archive's files."""

    Header = 1
    Directory = 2
    Import = 4
    Applet = 3
    Class = 6
    Method = 7
    StaticField = 8
    Export = 10
    ConstantPool = 5
    RefLocation = 9
    StaticResources = 13
    Descriptor = 11
    Debug = 12


OFF_CARD = (Tag.Descriptor, Tag.Debug)
"""A card needs neither, so a load file that is written here has neither."""
_OPTIONAL = (Tag.Applet, Tag.Export, Tag.StaticResources, *OFF_CARD)
_ORDER = {tag: position for position, tag in enumerate(Tag)}


@dataclass(frozen=True)
class Components:
    infos: Mapping[int, bytes]
    """By tag, without the tag and the size that start each."""
    folder: str | None = None
    """In an archive, the path of the package. None for a load file."""
    names: Mapping[int, str] = field(default_factory=dict)
    """In an archive, the path of each component."""
    others: Mapping[str, bytes] = field(default_factory=dict)
    """In an archive, its other files."""

    def cursor(self, tag: Tag, at: int = 0) -> Cursor:
        return Cursor(self.infos.get(tag, b""), f"the {tag.name} component", at)

    def with_infos(self, changed: Mapping[int, bytes | None]) -> "Components":
        """None removes one."""
        infos = {**self.infos, **changed}
        return replace(self, infos={tag: info for tag, info in infos.items() if info is not None})

    def load_file(self, *, whole: bool = False) -> bytes:
        """`whole` keeps the components that a card does not need."""
        return b"".join(self._whole(tag) for tag in self._tags() if whole or tag not in OFF_CARD)

    def files(self, package: str, custom_name: str) -> dict[str, bytes]:
        """Those of an archive. `custom_name` is for a custom component that has no path yet."""
        folder = f"{package if self.folder is None else self.folder}/javacard/".lstrip("/")

        def path(tag: int) -> str:
            name = custom_name if tag >= FIRST_CUSTOM else Tag(tag).name
            return self.names.get(tag, f"{folder}{name}.cap{'x' * (tag == Tag.StaticResources)}")

        return {**self.others, **{path(tag): self._whole(tag) for tag in self._tags()}}

    def _tags(self) -> list[int]:
        return sorted(self.infos, key=lambda tag: _ORDER.get(tag, tag))  # type: ignore[call-overload]

    def _whole(self, tag: int) -> bytes:
        return bytes((tag,)) + len(self.infos[tag]).to_bytes(_size_width(tag)) + self.infos[tag]


def is_load_file(start: bytes) -> bool:
    return bool(_load_file.match(start))


def is_archive(paths: Iterable[str]) -> bool:
    """Whether a zip with these files is a CAP file."""
    return any(map(_is_component, paths))


def from_load_file(data: bytes) -> Components:
    start = _load_file.match(data)
    if start is None:
        raise Malformed("not a CAP file or a load file")
    wrapping = start[1] or b""
    if wrapping and int.from_bytes(wrapping[2:] or wrapping[1:]) != len(data) - len(wrapping):
        raise Malformed("the load file does not have the length that it states")
    _refuse_extended(data[len(wrapping) :])
    cursor, infos = Cursor(data, "the load file", len(wrapping)), dict[int, bytes]()
    while not cursor.is_done:
        _take(cursor, infos)
    return _complete(Components(infos))


def from_archive(files: Iterable[tuple[str, bytes]]) -> Components:
    others, parts = {}, []
    for path, data in files:
        if match := _is_component(path):
            parts.append((path, match[1] or "", match[2], data))
            _refuse_extended(data)
        else:
            others[path] = data
    folders = {folder for _, folder, _, _ in parts}
    if len(folders) != 1:
        raise Malformed(
            "it has the components of several packages" if folders else "not a CAP file"
        )
    infos, names = dict[int, bytes](), {}
    standard = {tag.name.lower(): tag for tag in Tag}
    for path, _, name, data in parts:
        cursor = Cursor(data, path)
        tag = _take(cursor, infos)
        cursor.finish()
        # A loader picks the files by their names, and a card goes by their tags.
        if standard.get(name.lower(), FIRST_CUSTOM) != min(tag, FIRST_CUSTOM):
            raise cursor.fault("holds another component than its name says")
        names[tag] = path
    return _complete(Components(infos, folders.pop(), names, others))


def _refuse_extended(header: bytes) -> None:
    """This comes first, since that format gives other components wider sizes."""
    if is_load_file(header) and header[0] == Tag.Header and sum(header[9:10]) & _EXTENDED_FLAG:
        raise Malformed(EXTENDED)


def _size_width(tag: int) -> int:
    return 4 if tag == Tag.StaticResources else 2


def _take(cursor: Cursor, infos: dict[int, bytes]) -> int:
    tag = cursor.u1()
    if tag < FIRST_CUSTOM and tag not in _ORDER:
        raise cursor.fault(f"has a component with the unknown tag {tag}")
    if tag in infos:
        raise Malformed(f"it has two components with the tag {tag}")
    infos[tag] = cursor.take(int.from_bytes(cursor.take(_size_width(tag))))
    return tag


def _complete(components: Components) -> Components:
    for tag in Tag:
        if tag not in components.infos and tag not in _OPTIONAL:
            raise Malformed(f"it has no {tag.name} component")
    return components
