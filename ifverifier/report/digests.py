"""The hashes by which an evaluator ties a report to the files that it speaks of."""

import os
from collections.abc import Iterable
from hashlib import file_digest, sha256
from pathlib import Path
from typing import NamedTuple

from ifverifier.errors import InputError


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
    files = (
        Path(folder, name)
        for folder, _, names in os.walk(path)
        for name in names
        if name.endswith((".class", ".jar", ".cap", ".ijc", ".exp"))
    )
    hashes = {os.fsencode(each.relative_to(path)): _hash(each) for each in files if each.is_file()}
    lines = (f"{hashes[name]}  ./".encode() + name + b"\n" for name in sorted(hashes))
    return sha256(b"".join(lines)).hexdigest()
