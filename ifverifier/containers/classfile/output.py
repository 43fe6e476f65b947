"""Writes classes and resources to a jar or a folder, whole or not at all."""

import io
import os
import stat
import zipfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

from ifverifier.atomic import is_read_only, replacing
from ifverifier.paths import composed, real

from .folders import make_folders, write_folder
from .inputs import Bundle
from .kinds import ARCHIVE_SUFFIXES, is_cap
from .layouts import refusal
from .sources import path_fault

_MANIFEST = "META-INF/MANIFEST.MF"
_TIMESTAMP = (1980, 2, 1, 0, 0, 0)  # valid in a zip in every time zone
_UNIX = 3


def check_output(bundle: Bundle, out: Path, classpath: Iterable[Path] = ()) -> None:
    """Refuses an output whose writing would lose something that was read."""
    target = real(out)
    if is_cap(out.name):
        raise refusal(out, "cannot be written (class files are not converted; give a CAP file)")
    if is_read_only(target):
        raise refusal(out, "cannot be written (it is read-only)")
    if not target.is_file():
        return
    if target not in bundle.places and target in map(real, classpath):
        raise refusal(out, "cannot be written (it is a library on the class path)")
    if lost := bundle.left_out.get(target):
        raise refusal(out, f"cannot be written ({lost[0]} would be lost); name another output")


def write_output(
    bundle: Bundle,
    classes: Mapping[str, bytes],
    out: Path,
    classpath: Iterable[Path] = (),
    is_proved: Callable[[bytes], bool] = lambda _: False,
) -> list[str]:
    """Writes `classes`, by internal name, and the bundle's resources. The bytes depend on no more.

    `out` becomes a jar or a folder, by its name. Returns the files of an earlier run that were
    removed from a folder; `is_proved` knows the classes that such a run wrote.
    """
    target, libraries = real(out), list(map(real, classpath))
    check_output(bundle, out, libraries)
    paths = _lay_out(bundle, classes, target)
    files = dict(bundle.resources)
    for name, path in paths.items():
        if path in files:
            raise refusal(out, f"two files would be written to {path}")
        files[path] = classes[name]
    for name in files:
        if fault := path_fault(name):
            raise refusal(out, f"{name} cannot be written: {fault}")
    removed = []
    try:
        with ExitStack() as undo:
            make_folders(target.parent, undo)
            if out.suffix.lower() in ARCHIVE_SUFFIXES:
                if target.is_dir():
                    raise refusal(out, "cannot be written (it is a folder)")
                with replacing(out) as replace:
                    replace(zipped(files))
            else:
                originals = {paths[n]: cls.data for n, cls in bundle.classes.items() if n in paths}
                read = {*bundle.places, *libraries}
                removed = write_folder(files, target, originals, read, is_proved)
            undo.pop_all()
    except OSError as error:
        raise refusal(out, f"cannot be written ({error.strerror})") from None
    except UnicodeError:
        raise refusal(out, "cannot be written (a file's name is not valid Unicode)") from None
    return [os.path.join(out, name) for name in removed]


def _lay_out(bundle: Bundle, classes: Iterable[str], target: Path) -> dict[str, str]:
    """Where in the output each class goes."""
    kept: dict[str, str] = {}
    for source, places in bundle.places.items():
        if source.is_file():
            # A jar may keep its classes under a folder, such as WEB-INF/classes.
            for name, path in places.items():
                if composed(path).endswith(composed(f"/{name}.class")):
                    folders = path.split("/")[: -name.count("/") - 1]
                    kept[name] = "/".join([*folders, f"{name}.class"])
    # In place, every class replaces itself, or an unproved twin would stay behind.
    kept |= bundle.places.get(target, {})
    return {name: kept.get(name, f"{name}.class") for name in classes}


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as jar:
        # JarInputStream finds the manifest only at the start.
        for name in sorted(files, key=lambda name: (name != _MANIFEST, name)):
            member = zipfile.ZipInfo(name, _TIMESTAMP)
            member.create_system = _UNIX
            member.external_attr = (stat.S_IFREG | 0o644) << 16
            jar.writestr(member, files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
