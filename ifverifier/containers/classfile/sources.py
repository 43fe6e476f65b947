"""Lists and reads the files in a folder or a jar, within the limits."""

import io
import os
import stat
import zipfile
import zlib
from collections.abc import Container, Iterator
from pathlib import Path
from typing import NamedTuple

from ifverifier.paths import real

from . import limits
from .layouts import refusal

# Everything that zipfile lets out when it is given a damaged archive.
BROKEN_JAR = (
    zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, OverflowError,
    ValueError,
)  # fmt: skip
_ENCRYPTED = 0x1
DIRECTORY_RECORD = b"PK\x01\x02"
_TOO_DEEP = f"folders nest deeper than the limit of {limits.FOLDER_DEPTH}"
_TOO_MANY = f"past the limit of {limits.ENTRIES:,} files"
_OURS = ".ifverifier-"  # drafts and records of an output


class InputFile(NamedTuple):
    """A file: its path inside its folder or jar, how messages name it, and its bytes."""

    name: str
    origin: str
    data: bytes


def path_fault(name: str) -> str | None:
    """Why a path with slashes is unfit to be written under a folder on some system, if it is."""
    parts = name.replace("\\", "/").split("/")
    if "\0" in name or parts[0][1:] == ":" or not {"", ".", ".."}.isdisjoint(parts):
        return "the name is not a plain relative path"
    if len(name) > limits.PATH_LENGTH:
        return f"the name is longer than the limit of {limits.PATH_LENGTH} characters"
    return _TOO_DEEP if len(parts) - 1 > limits.FOLDER_DEPTH else None


def is_class(name: str) -> bool:
    """Case is ignored, since on some file systems a JVM would load `A.CLASS`. No JVM loads
    `._A.class`, in which macOS keeps a file's attributes."""
    return name.lower().endswith(".class") and not name.rpartition("/")[2].startswith("._")


class Sources:
    """Reads the inputs of one command, and counts them against the limits together."""

    def __init__(self, apart: Container[Path] = ()) -> None:
        """`apart` has the real paths of what is not read as part of a folder."""
        self._apart = apart
        self.met: set[Path] = set()
        """Those of `apart` that lie in a folder that was read."""
        self.hidden: list[str] = []
        self.dangling: list[str] = []
        self._bytes = self._class_bytes = self._entries = 0

    def file(self, path: Path, name: str) -> InputFile:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise refusal(path, "not a regular file")
        self._admit(str(path), name, status.st_size)
        return InputFile(name, str(path), path.read_bytes())

    def folder(
        self, path: Path, prefix: str = "", above: tuple[Path, ...] = ()
    ) -> Iterator[InputFile]:
        """The files under a folder, in a fixed order. Symbolic links are followed.

        No package's name starts with a dot, so such a folder is passed over.
        """
        here = real(path)
        if here in above:
            raise refusal(path, "a symbolic link leads back to a folder that holds it")
        if len(above) > limits.FOLDER_DEPTH:
            raise refusal(path, _TOO_DEEP)
        self._admit(str(path), prefix, 0)
        for name in sorted(os.listdir(path)):
            child = path / name
            whole = real(child) if child.is_symlink() else here / name
            if whole in self._apart:
                self.met.add(whole)
            elif name.startswith(".") and not is_class(name):
                self.hidden += [] if name.startswith(_OURS) else [str(child)]
            elif child.is_symlink() and not child.exists():
                self.dangling.append(str(child))
            elif child.is_dir():
                yield from self.folder(child, f"{prefix}{name}/", (*above, here))
            else:
                yield self.file(child, prefix + name)

    def jar(self, path: Path) -> list[InputFile]:
        """Every file in a jar. All the sizes are checked before anything is unzipped."""
        if path.stat().st_size > limits.JAR_BYTES:
            raise refusal(path, limits.too_large(limits.JAR_BYTES))
        return self.unzipped(path.read_bytes(), path)

    def unzipped(self, data: bytes, path: Path) -> list[InputFile]:
        # Counted first, because opening the jar makes an object for every entry.
        if data.count(DIRECTORY_RECORD) > limits.ENTRIES:
            raise refusal(path, _TOO_MANY)
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as jar:
                return [_unzip(jar, each, path) for each in self._members(jar, path, len(data))]
        except BROKEN_JAR as error:
            raise refusal(path, f"broken jar ({str(error) or 'it is cut short'})") from None

    def _members(self, jar: zipfile.ZipFile, path: Path, size: int) -> list[zipfile.ZipInfo]:
        unzipped = sum(member.file_size for member in jar.infolist())
        if unzipped > max(limits.EXPANSION * size, limits.EXPANSION_FLOOR):
            raise refusal(
                path,
                f"would unzip to {unzipped // limits.MB} MB,"
                f" past the limit of {limits.EXPANSION} times its size",
            )
        files = []
        for member in jar.infolist():
            origin = _origin(path, member)
            self._admit(origin, member.filename, member.file_size)
            if member.filename.endswith("/") and not member.file_size:
                continue
            if fault := path_fault(_plain(member.orig_filename)):
                raise refusal(origin, fault)
            if member.flag_bits & _ENCRYPTED:
                raise refusal(origin, "the entry is encrypted")
            # A JVM reads only these two, and zipfile cannot bound what the others expand to.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise refusal(origin, "the entry is neither stored nor deflated")
            files.append(member)
        return files

    def _admit(self, origin: str, name: str, size: int) -> None:
        self._entries += 1
        self._bytes += size
        if is_class(name):
            self._class_bytes += size
            if size > limits.CLASS_BYTES:
                raise refusal(origin, limits.too_large(limits.CLASS_BYTES))
        if self._entries > limits.ENTRIES:
            raise refusal(origin, f"the inputs are {_TOO_MANY}")
        if self._bytes > limits.TOTAL_BYTES:
            raise refusal(origin, f"the inputs are {limits.too_large(limits.TOTAL_BYTES)}")
        if self._class_bytes > limits.TOTAL_CLASS_BYTES:
            raise refusal(origin, f"the classes are {limits.too_large(limits.TOTAL_CLASS_BYTES)}")


def _plain(name: str) -> str:
    """Some tools write `./p/A.class` for `p/A.class`."""
    return "/".join(part for part in name.split("/") if part != ".")


def _origin(path: Path, member: zipfile.ZipInfo) -> str:
    return f"{path}!/{member.orig_filename}"


def _unzip(jar: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> InputFile:
    # With no size, read() would inflate all there is before cutting it to the declared size.
    with jar.open(member) as stream:
        data = stream.read(member.file_size + 1)
    if len(data) != member.file_size:
        raise zipfile.BadZipFile(f"{member.filename} is cut short")
    return InputFile(_plain(member.filename), _origin(path, member), data)
