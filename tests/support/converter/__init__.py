"""Converts class files to CAP files, since no registry serves a converter.

It shares only the tables of opcodes and of the API's tokens with the reader that it tests. It keeps
every flow, but a sum of shorts wraps where Java's would not, so its output is not meant to be run.
"""

import io
import zipfile

from ifverifier.containers.classfile import read_inputs
from support.converter.components import Writer
from support.converter.tokens import UNNAMED, Tokens, Unconvertible, aid_of

__all__ = ["UNNAMED", "Unconvertible", "aid_of", "archive", "components_of", "convert", "files_of"]


def components_of(classes, *, debug=True, descriptor=True):
    """For each package, after those that it imports: its components by name, in loading order.
    The classes must have been compiled with `-g`. Raises Unconvertible."""
    tokens = Tokens(classes)
    writers = {name: Writer(tokens, name) for name in tokens.own}
    ordered = {}
    while len(ordered) < len(writers):
        waiting = writers.keys() - ordered.keys()
        ready = [name for name in sorted(waiting) if waiting.isdisjoint(writers[name].pool.imports)]
        if not ready:
            raise Unconvertible("packages import each other")
        ordered |= {name: writers[name].components(debug, descriptor) for name in ready}
    return ordered


def archive(package, components):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as file:
        for name, data in components.items():
            file.writestr(zipfile.ZipInfo(f"{package}/javacard/{name}.cap"), data)
    return buffer.getvalue()


def files_of(path):
    """The components of a CAP file, by name."""
    with zipfile.ZipFile(path) as file:
        names = (name for name in file.namelist() if name.endswith(".cap"))
        return {name.rpartition("/")[2][:-4]: file.read(name) for name in names}


def convert(folders, out, **options):
    """Writes a CAP file for each package into a folder. Returns their paths, by package."""
    packages, paths = components_of(read_inputs(folders).classes, **options), {}
    out.mkdir(parents=True, exist_ok=True)
    for package, components in packages.items():
        paths[package] = out / f"{package.replace('/', '.')}.cap"
        paths[package].write_bytes(archive(package, components))
    return paths
