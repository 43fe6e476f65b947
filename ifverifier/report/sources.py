"""Finds the source lines that findings name."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ifverifier.errors import InputError
from ifverifier.paths import real
from ifverifier.prover.findings import Place

_LAYOUTS = ("", "src", "src/main/java", "src/java", "java", "source", "sources")
_LEVELS_UP = 4
"""Gradle's `build/classes/java/main` is the deepest usual place for classes."""
_SUFFIXES = (".java", ".kt", ".scala", ".groovy")


class _Source(NamedTuple):
    path: Path
    lines: list[str]


class Sources:
    def __init__(self, roots: Iterable[Path] = (), guesses: Iterable[Path] = ()) -> None:
        """A file lies under its package's folders; in a root, it may also lie at the top."""
        self._roots, self._guesses = list(roots), list(guesses)
        self._found: dict[str | None, _Source | None] = {None: None}

    @staticmethod
    def near(inputs: Iterable[Path], given: Iterable[Path] = ()) -> Sources:
        """The given folders; with none, the usual places around the inputs, nearest first."""
        given = list(given)
        for folder in given:
            if not folder.is_dir():
                raise InputError(f"{folder}: is not a folder of sources")
        if given:
            return Sources(given, (base / layout for base in given for layout in _LAYOUTS))
        starts = [path.absolute() if path.is_dir() else path.absolute().parent for path in inputs]
        around = [base for start in starts for base in (start, *start.parents[:_LEVELS_UP])]
        bases = dict.fromkeys([*around, Path()])
        return Sources((), (base / layout for base in bases for layout in _LAYOUTS))

    def path(self, place: Place) -> Path | None:
        """Relative to the current folder, if it lies there."""
        source = self._source(place.file)
        return source.path if source else None

    def line(self, place: Place) -> str | None:
        source = self._source(place.file)
        if source and place.line and place.line <= len(source.lines):
            return source.lines[place.line - 1].expandtabs(4).strip() or None
        return None

    def location(self, place: Place) -> str:
        """`file:line`, as editors follow it, or what is known without debug data."""
        file = self.path(place) or place.file or place.class_name
        return f"{file}:{place.line}" if place.line else f"{file}, bytecode {place.offset}"

    def _source(self, file: str | None) -> _Source | None:
        if file is not None and file not in self._found:
            self._found[file] = self._search(PurePosixPath(file))
        return self._found[file]

    def _search(self, file: PurePosixPath) -> _Source | None:
        # The class file chooses this name, and must not get any other file quoted in a report.
        if file.is_absolute() or ".." in file.parts or file.suffix not in _SUFFIXES:
            return None
        forms = (unicodedata.normalize(form, str(file)) for form in ("NFC", "NFD"))
        names = list(dict.fromkeys([file, *map(PurePosixPath, forms)]))
        bare = [PurePosixPath(name.name) for name in names]
        given = [root / name for name in (*names, *bare) for root in self._roots]
        for path in (*given, *(folder / name for folder in self._guesses for name in names)):
            if os.path.isfile(path) and os.access(path, os.R_OK) and self._may_quote(real(path)):
                lines = path.read_text(encoding="utf-8-sig", errors="replace").split("\n")
                whole, here = Path(os.path.abspath(path)), Path.cwd()
                return _Source(whole.relative_to(here) if here in whole.parents else whole, lines)
        return None

    def _may_quote(self, path: Path) -> bool:
        """A link must not lead out of the given folders, or to a file that is no source."""
        inside = not self._roots or any(path.is_relative_to(real(root)) for root in self._roots)
        return inside and path.suffix in _SUFFIXES
