"""Gathers class files, folders and jars into one bundle of classes and resources."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ifverifier.containers.model import ClassFile
from ifverifier.errors import InputError
from ifverifier.paths import composed, real
from ifverifier.program.names import java_name
from ifverifier.text import printable

from .enums import MAGIC
from .kinds import NO_CAP, holds_code, is_cap, is_key_store
from .layouts import refusal
from .reader import parse
from .sources import InputFile, Sources, is_class

_ZIP_MAGIC = b"PK"
_HEAD = 16  # enough bytes to tell a file's kind
_is_versioned = re.compile(r"(?:^|/)META-INF/versions/", re.I).search
is_signature = re.compile(r"META-INF/([^/]*\.(SF|RSA|DSA|EC)|SIG-[^/]*)", re.I).fullmatch


@dataclass
class Bundle:
    """What the inputs hold. Files that are left out of the output are listed by origin."""

    classes: dict[str, ClassFile] = field(default_factory=dict)
    resources: dict[str, bytes] = field(default_factory=dict)
    """Copied to the output, by path."""
    unanalysed: list[str] = field(default_factory=list)
    """Classes under META-INF/versions, which a JVM would run in place of the analysed ones."""
    signatures: list[str] = field(default_factory=list)
    shadowed: list[str] = field(default_factory=list)
    """Resources whose path an earlier input has taken with other bytes."""
    private: list[str] = field(default_factory=list)
    """A folder's hidden files and key stores."""
    unrelated: list[str] = field(default_factory=list)
    """The other files of a folder that is no root of packages, such as a whole project."""
    dangling: list[str] = field(default_factory=list)
    places: dict[Path, dict[str, str]] = field(default_factory=dict)
    """For the real path of each input, where in it each of its classes was found."""
    left_out: dict[Path, list[str]] = field(default_factory=dict)
    """For the real path of each input, what an output that replaced it would lack."""

    def warnings(self, *, writing: bool = False) -> list[str]:
        """One line for each kind of file that is passed over; more if an output is written."""
        fate = " or copied to the output" if writing else ""
        kinds = [
            (self.unanalysed, f"code for other Java versions is not analysed{fate}"),
            (self.dangling, "passed over, as the link leads nowhere"),
        ]
        if writing:
            kinds += [
                (self.signatures, "annotating breaks a jar's signature, so it is not copied"),
                (self.shadowed, "not copied, because an earlier input has a file of that name"),
                (self.private, "hidden files and key stores are not copied"),
                (self.unrelated, "not copied, as the packages do not start in the folder given"),
            ]
        return [printable(f"{some(origins)}: {cause}") for origins, cause in kinds if origins]

    def leave_out(self, name: str) -> str:
        """Drops a class, and returns its origin."""
        origin = self.classes.pop(name).origin
        for source, places in self.places.items():
            if places.pop(name, None):
                self.left_out.setdefault(source, []).append(origin)
        return origin


def read_inputs(
    paths: Iterable[str | os.PathLike[str]],
    *,
    classpath: Iterable[Path] = (),
    output: Path | None = None,
    is_proved: Callable[[bytes], bool] = lambda _: False,
) -> Bundle:
    """Reads class files, folders and jars. Any fault is an InputError that names the file.

    A folder may hold jars of the `classpath`, and an earlier `output`, whose classes `is_proved`
    knows. Neither is input.
    """
    inputs: dict[Path, Path] = {}
    for path in map(Path, paths):
        inputs.setdefault(real(path), path)
    if not inputs:
        raise InputError("no input was given")
    apart = {each for each in (*inputs, *map(real, classpath)) if each.suffix.lower() != ".class"}
    apart = set(filter(os.path.isfile, apart))
    earlier = real(output) if output and real(output) not in inputs else None
    sources = Sources(apart | {earlier} if earlier else apart)
    bundle = Bundle(private=sources.hidden, dangling=sources.dangling)
    for path in inputs.values():
        with _naming(path):
            _add(bundle, path, list(_entries(path, sources)))
    if output and earlier in sources.met:
        with _naming(output):
            for entry in _entries(output, Sources()):
                if _is_code(entry) and not is_proved(entry.data):
                    cause = f"it is inside an input, and {entry.origin} is no earlier output"
                    raise refusal(output, f"cannot be written ({cause})")
    if not bundle.classes:
        raise refusal(", ".join(map(str, inputs.values())), "no class files found")
    bundle.classes = dict(sorted(bundle.classes.items()))
    return bundle


def read_library(path: Path) -> dict[str, ClassFile]:
    """The classes of one entry of a class path, which may have none.

    As for a JVM, jars inside it do not count. A class that is needed from one is missed by name.
    """
    bundle = Bundle()
    with _naming(path):
        entries = _entries(path, Sources())
        _add(bundle, path, [entry for entry in entries if _is_code(entry)])
    return bundle.classes


def some(origins: list[str]) -> str:
    return origins[0] + (f" and {len(origins) - 1} more" if len(origins) > 1 else "")


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise refusal(error.filename or path, f"cannot be read ({error.strerror})") from None


def _entries(path: Path, sources: Sources) -> Iterable[InputFile]:
    if path.is_dir():
        return sources.folder(path)
    if is_class(path.name) or not path.is_file():
        return [sources.file(path, path.name)]
    with path.open("rb") as file:
        start = file.read(_HEAD)
    if is_cap(path.name, start):
        raise refusal(path, NO_CAP)
    if not start:
        raise refusal(path, "the file is empty")
    if path.suffix.lower() == ".jar" or start.startswith(_ZIP_MAGIC):
        entries = sources.jar(path)
        # A card runs the components, and not the copies of the classes that lie beside them.
        if any(is_cap(each.name) and "/javacard/" in f"/{each.name.lower()}" for each in entries):
            raise refusal(path, NO_CAP)
        return entries
    if start.startswith(MAGIC):
        return [sources.file(path, path.name + ".class")]
    raise refusal(path, "not a class file, a folder or a jar")


def _is_code(entry: InputFile) -> bool:
    return is_class(entry.name) and entry.name.rpartition("/")[2] != "module-info.class"


def _add(bundle: Bundle, path: Path, entries: list[InputFile]) -> None:
    source, is_folder = real(path), path.is_dir()
    places = bundle.places[source] = {}

    def leave_out(entry: InputFile, kind: list[str]) -> None:
        kind.append(entry.origin)
        bundle.left_out.setdefault(source, []).append(entry.origin)

    for entry in filter(_is_code, entries):
        if _is_versioned(entry.name):
            leave_out(entry, bundle.unanalysed)
        else:
            _add_class(bundle, entry, places)
    is_root = all(composed(at) == composed(f"{name}.class") for name, at in places.items())
    for entry in entries:
        if _is_code(entry):
            continue
        _refuse_nested_code(entry)
        if is_signature(entry.name):
            leave_out(entry, bundle.signatures)
        elif is_folder and is_key_store(entry.name, entry.data):
            leave_out(entry, bundle.private)
        elif is_folder and not is_root:
            leave_out(entry, bundle.unrelated)
        elif bundle.resources.setdefault(entry.name, entry.data) != entry.data:
            leave_out(entry, bundle.shadowed)


def _add_class(bundle: Bundle, entry: InputFile, places: dict[str, str]) -> None:
    cls = parse(entry.data, entry.origin)
    first = bundle.classes.setdefault(cls.name, cls)
    if first.data != cls.data or cls.name in places:
        cause = f"class {java_name(cls.name)} is defined twice, also in {first.origin}"
        raise refusal(entry.origin, cause)
    places[cls.name] = entry.name


def _refuse_nested_code(entry: InputFile) -> None:
    """Passed over or copied, such code would seem to have been verified with the rest."""
    if is_cap(entry.name, entry.data):
        raise refusal(entry.origin, NO_CAP)
    if holds_code(entry.name, entry.data):
        cause = "an archive inside an input is not analysed; move it out, or name it as an input"
        raise refusal(entry.origin, cause if "!/" not in entry.origin else f"{cause} once unpacked")
