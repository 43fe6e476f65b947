"""Finds and reads CAP files, load files and export files."""

import os
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from ifverifier.containers.classfile import parse
from ifverifier.containers.classfile.sources import BROKEN_JAR, InputFile, Sources, is_class
from ifverifier.containers.model import ClassFile
from ifverifier.errors import InputError

from . import exports
from .carriers import carried
from .components import Components, from_archive, from_load_file, is_archive, is_load_file
from .cursor import Malformed
from .exports import Exports, read_exports
from .linking import naming
from .outline import Outline
from .structure import Structure
from .unit import Source

SUFFIXES = (".cap", ".ijc")
_EXPORT_SUFFIX = ".exp"
_ZIP_MAGIC = b"PK"
_HEAD = 16
_PACKED_CLASSES = "APPLET-INF/classes/"

OutlineOf = Callable[[bytes], Outline | None]
"""Gives the outline in a certificate, if that can be read."""


class CardFile(NamedTuple):
    path: Path
    content: Source | Exports


def is_card_file(path: Path) -> bool:
    """Whether it is named as one of the three kinds, or starts as one."""
    if not path.is_file():
        return False
    if path.suffix.lower() in (*SUFFIXES, _EXPORT_SUFFIX):
        return True
    try:
        with path.open("rb") as file:
            start = file.read(_HEAD)
        if not start.startswith(_ZIP_MAGIC):
            return is_load_file(start) or start.startswith(exports.MAGIC)
        with zipfile.ZipFile(path) as archive:
            return is_archive(archive.namelist())
    except BROKEN_JAR:
        return False  # It is read as a jar, which says what is wrong.


def card_files_in(folder: Path) -> tuple[list[Path], bool]:
    """Those under a folder, by their names; and whether it has class files too."""
    found, has_classes = list[Path](), False
    for here, folders, names in os.walk(folder):
        folders[:] = sorted(each for each in folders if not each.startswith("."))
        has_classes |= any(map(is_class, names))
        wanted = (each for each in sorted(names) if not each.startswith("."))
        found += (Path(here, n) for n in wanted if n.lower().endswith((*SUFFIXES, _EXPORT_SUFFIX)))
    return found, has_classes


def read_card_file(path: Path, sources: Sources, outline_of: OutlineOf) -> CardFile:
    try:
        data = sources.file(path, path.name).data
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror})") from None
    if data.startswith(exports.MAGIC) or path.suffix.lower() == _EXPORT_SUFFIX:
        with naming(str(path)):
            return CardFile(path, read_exports(data))
    return CardFile(path, source_of(data, str(path), outline_of, sources))


def source_of(
    data: bytes, origin: str, outline_of: OutlineOf, sources: Sources | None = None
) -> Source:
    """From the bytes of a CAP file or a load file."""
    with naming(origin):
        if not data:
            raise Malformed("the file is empty")
        if not data.startswith(_ZIP_MAGIC):
            return with_components(from_load_file(data), origin, outline_of)
        files = (sources or Sources()).unzipped(data, Path(origin))
        return with_components(from_archive((f.name, f.data) for f in files), origin, outline_of)


def with_components(components: Components, origin: str, outline_of: OutlineOf) -> Source:
    """Raises Malformed."""
    structure = Structure(components)
    found = carried(structure)
    return Source(structure, origin, outline_of(found.certificate) if found else None)


def classes_near(source: Source, mentioning: str) -> Mapping[str, ClassFile]:
    """Those that a converter puts in the archive. Or else those beside it: it writes
    `p/javacard/p.cap` next to the classes in `p`."""
    files = [
        InputFile(name, f"{source.origin}!/{name}", data)
        for name, data in source.structure.components.others.items()
        if name.startswith(_PACKED_CLASSES) and is_class(name)
    ]
    if not files:
        here, sources = Path(source.origin).absolute().parent, Sources()
        folders = [here, *[here.parent] * (here.name == "javacard")]
        paths = (each for folder in folders for each in sorted(folder.glob("*.class")))
        files = [sources.file(p, p.name) for p in paths if is_class(p.name) and p.is_file()]
    wanted = (each for each in files if mentioning.encode() in each.data)
    return {cls.name: cls for cls in (parse(each.data, each.origin) for each in wanted)}
