"""Replaces a file whole or not at all, one writer at a time."""

import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ifverifier.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Callable[[bytes], None]]:
    """Waits for other writers, then gives the function that replaces the file, at most once.

    The draft beside the file is also the lock. One that a killed writer left is taken over.
    """
    real = Path(os.path.realpath(path))
    draft = real.parent / f".{real.name}.draft"

    def replace(data: bytes) -> None:
        with _naming(path):
            if is_read_only(real):
                raise InputError(f"{path}: cannot be written: it is read-only")
            os.ftruncate(descriptor, 0)
            with open(descriptor, "wb", closefd=False) as file:
                file.write(data)
            with suppress(FileNotFoundError):
                os.fchmod(descriptor, real.stat().st_mode & 0o777)
            os.fsync(descriptor)
            os.replace(draft, real)
        with suppress(OSError):  # The file is replaced by now, and not every folder can be synced.
            _sync(real.parent)

    with _naming(path):
        if real.exists() and not real.is_file():
            raise InputError(f"{path}: is not a regular file")
        descriptor = _lock(draft)
    try:
        yield replace
    finally:
        if _is_at(descriptor, draft):
            draft.unlink()
        os.close(descriptor)


def is_read_only(path: Path) -> bool:
    """Renaming over a file ignores its permissions, and so does the superuser. This does not."""
    return os.path.exists(path) and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


def _lock(draft: Path) -> int:
    while True:
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, 0o666)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        except BaseException:
            os.close(descriptor)
            raise
        if _is_at(descriptor, draft):  # Else the last writer renamed or removed it meanwhile.
            return descriptor
        os.close(descriptor)


def _is_at(descriptor: int, path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(descriptor), path.lstat())
    except FileNotFoundError:
        return False


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error
