"""Updates an output folder, without losing a file that an earlier run did not write."""

import errno
import fcntl
import hashlib
import os
import shutil
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ifverifier.atomic import is_read_only

from .sources import is_class

_DRAFT = ".ifverifier-draft"
RECORD = ".ifverifier-resources"
"""A digest of each resource that was copied here. A written class is known by its certificate."""


def write_folder(
    files: Mapping[str, bytes],
    target: Path,
    originals: Mapping[str, bytes],
    read: Collection[Path],
    is_proved: Callable[[bytes], bool],
) -> list[str]:
    """Makes `target` hold `files`; returns the files of an earlier run that it removed.

    `originals` has, by path in the output, the classes as they were read: those may be replaced.
    `read` has the real path of each input and library: nothing in them is removed.
    """
    if target.exists() and not target.is_dir():
        raise OSError(errno.ENOTDIR, "it is a file, and its name does not end in .jar or .zip")
    with _draft(target) as draft:
        record = target / RECORD
        copied = set(record.read_bytes().split()) if record.is_file() else set()

        def is_ours(name: str) -> bool:
            data = (target / name).read_bytes()
            if is_class(name) and (data == originals.get(name) or is_proved(data)):
                return True
            return name == RECORD or _digest(name, data) in copied

        changed = {name: data for name, data in files.items() if not _holds(target / name, data)}
        # A resource that is in place, and that no run copied there, stays its owner's.
        digests = {
            digest
            for name, data in files.items()
            if name not in originals
            and ((digest := _digest(name, data)) in copied or name in changed)
        }
        if digests != copied:
            changed[RECORD] = b"\n".join(sorted(digests))
        others = _others(target, files, read)
        stale = [name for name in others if (copied or is_class(name)) and is_ours(name)]
        _refuse_other_programs(stale, files)
        for name in (*changed, *stale):
            if (target / name).is_file() and not is_ours(name):
                raise OSError(errno.EEXIST, f"it has another {name}, which would be lost")
            if is_read_only(target / name):
                raise OSError(errno.EACCES, f"{name} is read-only")
        staged = draft / "new"
        staged.mkdir()
        for name, data in changed.items():
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            # Exclusive, because a file system that ignores case would merge two classes.
            with (staged / name).open("xb") as file:
                file.write(data)
        if target.exists():
            _merge(list(changed), stale, staged, target, draft)
        else:
            staged.rename(target)
    return stale


def make_folders(path: Path, undo: ExitStack) -> None:
    for folder in (*reversed(path.parents), path):
        if not folder.is_dir():
            folder.mkdir()
            undo.callback(folder.rmdir)


def _others(target: Path, files: Collection[str], read: Collection[Path]) -> Iterator[str]:
    """The files in the folder that this run neither reads nor writes."""
    # By identity, since a file system may list a name in another case or Unicode form.
    written = {(target / name).lstat().st_ino for name in files if (target / name).exists()}
    for folder, below, names in os.walk(target):
        below[:] = sorted(name for name in below if not name.startswith("."))
        for path in (Path(folder, name) for name in sorted(names) if name != RECORD):
            if not path.is_file() or path.lstat().st_ino in written:
                continue
            if not any(
                each in read for each in (path, *path.parents) if each not in target.parents
            ):
                yield path.relative_to(target).as_posix()


def _refuse_other_programs(stale: list[str], files: Collection[str]) -> None:
    """A proved class of another package may be wanted. Left there, it would pass for current."""
    packages = {os.path.dirname(name) for name in files if is_class(name)}
    for name in stale:
        if is_class(name) and os.path.dirname(name) not in packages:
            cause = f"it has {name} from another run; remove that, or put the folder on --classpath"
            raise OSError(errno.EEXIST, cause)


def _merge(names: list[str], stale: list[str], staged: Path, target: Path, backups: Path) -> None:
    """Moves the staged files into an existing folder; on any failure, puts back what was there."""
    with ExitStack() as undo:
        for number, name in enumerate(stale):
            backup = (target / name).replace(backups / f"stale-{number}")
            undo.callback(backup.replace, target / name)
        for number, name in enumerate(names):
            path = target / name
            if not Path(os.path.realpath(path.parent)).is_relative_to(target):
                raise OSError(errno.EXDEV, f"a symbolic link leads {name} out of the folder")
            if path.is_dir():
                raise OSError(errno.EISDIR, f"{name} is a folder there")
            make_folders(path.parent, undo)
            if os.path.lexists(path):
                # A copy, not a move: a kill must leave either the old file or the new one.
                backup = backups / str(number)
                shutil.copy2(path, backup, follow_symlinks=False)
                (staged / name).replace(path)
                undo.callback(backup.replace, path)
            else:
                (staged / name).replace(path)
                undo.callback(path.unlink)
        undo.pop_all()


@contextmanager
def _draft(target: Path) -> Iterator[Path]:
    """An empty folder on the output's file system, so that renaming out of it is atomic.

    Writers take turns, so a draft that is already there was left by one that was killed.
    """
    inside, beside = target / _DRAFT, target.parent / f"{_DRAFT}-{target.name}"
    with ExitStack() as leaving:
        lock = os.open(target.parent, os.O_RDONLY)
        leaving.callback(os.close, lock)
        fcntl.flock(lock, fcntl.LOCK_EX)
        for left in (inside, beside):
            shutil.rmtree(left, ignore_errors=True)
        draft = inside if target.exists() else beside
        draft.mkdir()
        leaving.callback(shutil.rmtree, draft)
        yield draft


def _digest(name: str, data: bytes) -> bytes:
    return hashlib.sha256(os.fsencode(name) + b"\0" + data).hexdigest().encode()


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
