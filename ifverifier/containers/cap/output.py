"""Writes proved packages, as CAP files or load files."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

from ifverifier.atomic import is_read_only, replacing
from ifverifier.containers.classfile.folders import make_folders
from ifverifier.containers.classfile.inputs import is_signature
from ifverifier.containers.classfile.kinds import ARCHIVE_SUFFIXES
from ifverifier.containers.classfile.layouts import refusal
from ifverifier.containers.classfile.output import zipped
from ifverifier.paths import real

from .carriers import COMPONENT_NAME, carried, with_certificate
from .components import Components
from .files import SUFFIXES
from .model import Package

_LOAD_FILE = ".ijc"


def certified(package: Package, certificate: bytes) -> bytes:
    """As a CAP file. The certificate is embedded if the package has room for that. Raises
    DoesNotFit."""
    structure = package.source.structure
    room = carried(structure)
    components = with_certificate(structure, certificate, embed=bool(room and room.statics))
    return archive(components, package.name)


def archive(components: Components, name: str) -> bytes:
    """Without a jar's signature, which no longer holds."""
    files = components.files(name, COMPONENT_NAME)
    return zipped({path: data for path, data in files.items() if not is_signature(path)})


def lay_out(packages: Sequence[Package], out: Path, others: Iterable[Path]) -> list[Path]:
    """Where each package goes. Refuses an output whose writing would lose something that was read:
    one of `others`, or a CAP file that a load file would replace."""
    suffix = out.suffix.lower()
    if suffix in SUFFIXES and len(packages) > 1:
        raise refusal(out, f"cannot be written (there are {len(packages)} packages); name a folder")
    if suffix in ARCHIVE_SUFFIXES or (suffix not in SUFFIXES and real(out).is_file()):
        raise refusal(out, "cannot be written (name a .cap file, an .ijc file or a folder)")
    paths = [out] if suffix in SUFFIXES else [out / _file_name(each) for each in packages]
    origins = {real(Path(each.origin)): each for each in packages}
    for path, package in zip(paths, packages, strict=True):
        if paths.count(path) > 1:
            raise refusal(out, f"two files would be written to {path}")
        if real(path) in map(real, others) or origins.get(real(path), package) is not package:
            raise refusal(path, "cannot be written (it is a library, or another input)")
        if is_read_only(real(path)):
            raise refusal(path, "cannot be written (it is read-only)")
        if real(path).is_dir():
            raise refusal(path, "cannot be written (it is a folder)")
    return paths


def write_packages(
    packages: Sequence[Package], proved: Sequence[Components], paths: Sequence[Path]
) -> None:
    """No file is replaced until each can be."""
    with ExitStack() as undo, ExitStack() as drafts:
        for path in paths:
            try:
                make_folders(real(path).parent, undo)
            except OSError as error:
                raise refusal(path, f"cannot be written ({error.strerror})") from None
        replacers = [drafts.enter_context(replacing(path)) for path in paths]
        for replace, package, parts, path in zip(replacers, packages, proved, paths, strict=True):
            is_bare = path.suffix.lower() == _LOAD_FILE
            replace(parts.load_file() if is_bare else archive(parts, package.name))
        undo.pop_all()


def _file_name(package: Package) -> str:
    is_bare = package.source.structure.components.folder is None
    path = Path(package.origin)
    is_named = path.suffix.lower() in SUFFIXES
    return path.name if is_named else path.stem + (_LOAD_FILE if is_bare else ".cap")
