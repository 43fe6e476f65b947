"""The hashes by which an evaluator ties a report to the files that it speaks of."""

import os
from collections.abc import Iterable, Iterator
from hashlib import file_digest, sha256
from pathlib import Path
from typing import NamedTuple

from ifverifier.errors import InputError

_CODE = (".class", ".jar", ".cap", ".ijc", ".exp")
_NAMED = " -o ".join(f"-iname '*{suffix}'" for suffix in _CODE)
FOLDER_COMMAND = (
    rf"find -L . -type f \( {_NAMED} \) | LC_ALL=C sort | xargs -d '\n' sha256sum | sha256sum"
)
"""Gives a folder's hash without this tool."""


class Digest(NamedTuple):
    role: str
    path: str
    sha256: str | None
    """None for what is no file or folder, such as a pipe, which could not be read twice."""


def digests(role: str, paths: Iterable[Path]) -> list[Digest]:
    try:
        return [Digest(role, str(path), _hash(path)) for path in paths]
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from error


def _hash(path: Path) -> str | None:
    """A folder's is the hash of what `sha256sum` prints for its files of code, in byte order."""
    if path.is_file():
        with path.open("rb") as file:
            return file_digest(file, "sha256").hexdigest()
    if not path.is_dir():
        return None
    hashes = {os.fsencode(each.relative_to(path)): _hash(each) for each in _code_in(path, ())}
    lines = (f"{hashes[name]}  ./".encode() + name + b"\n" for name in sorted(hashes))
    return sha256(b"".join(lines)).hexdigest()


def _code_in(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """Links are followed, as they are among the inputs, except round a loop."""
    if (here := folder.resolve()) not in above:
        for each in folder.iterdir():
            if each.is_dir():
                yield from _code_in(each, (*above, here))
            elif each.name.lower().endswith(_CODE) and each.is_file():
                yield each
