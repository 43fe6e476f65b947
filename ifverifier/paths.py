"""File names, as the API takes them."""

import os
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from ifverifier.errors import InputError

PathName = str | os.PathLike[str]
Paths = PathName | Iterable[PathName]


def as_path(given: PathName) -> Path:
    if given == "":  # An unset variable must not come to mean the current folder.
        raise InputError("a file's name is empty")
    return Path(given)


def as_paths(given: Paths) -> list[Path]:
    return [as_path(one) for one in _several(given)]


def as_class_path(given: Paths) -> list[Path]:
    """As in Java, `lib/*` is the jars in `lib`. Unlike there, an empty entry is nothing."""
    paths: list[Path] = []
    for path in (Path(one) for one in _several(given) if one != ""):
        if path.name == "*" and os.path.isdir(path.parent):
            paths += sorted(filter(os.path.isfile, path.parent.glob("[!.]*.[jJ][aA][rR]")))
        else:
            paths.append(path)
    return paths


def real(path: Path) -> Path:
    """With every link followed. Unlike `Path.resolve`, it never raises."""
    return Path(os.path.realpath(path))


def composed(name: str) -> str:
    """One spelling for names that look alike: macOS stores `é` as `e` and an accent."""
    return unicodedata.normalize("NFC", name)


def _several(given: Paths) -> Iterable[PathName]:
    return [given] if isinstance(given, str | os.PathLike) else given
