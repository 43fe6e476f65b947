"""The tokens of the card's API. A CAP file has no names, so this table is how a call finds its
contract. A token keeps its meaning in every later minor version of its package.

    python -m ifverifier.containers.cap.api FILE.exp... > ifverifier/containers/cap/api.tokens
"""

import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from ifverifier.program.symbols import Key

from .exports import ExportedClass, Exports, read_exports

_TABLE = Path(__file__).with_suffix(".tokens")
_HEADING = """\
# The names behind the tokens of Java Card 2.1.1 to 3.2 and GlobalPlatform's card API. api.py wrote
# this from their export files. A class does not repeat the virtual methods that it inherits.
"""


@cache
def api_packages() -> Mapping[bytes, Exports]:
    """By AID."""
    packages: dict[bytes, Exports] = {}
    for line in _TABLE.read_text("ascii").splitlines():
        match line.split():
            case ["package", name, aid, major]:
                package = packages[bytes.fromhex(aid)] = Exports(
                    name, bytes.fromhex(aid), int(major)
                )
            case ["class" | "interface" as kind, token, simple, *above]:
                cls = ExportedClass(f"{package.name}/{simple}", kind == "interface")
                cls.superclass, cls.interfaces = above[0] if above else None, tuple(above[1:])
                package.classes[int(token)] = cls
            case [kind, token, name, descriptor] if not line.startswith("#"):
                _members(cls)[kind][int(token)] = name, descriptor
    classes = _by_name(packages.values())
    for cls in classes.values():
        cls.virtual_methods = _inherited(cls, classes) | cls.virtual_methods
    return packages


def table_of(files: Iterable[Exports]) -> str:
    """Raises ValueError if two of the files give a token different names."""
    packages: dict[bytes, Exports] = {}
    for each in files:
        _merge(packages.setdefault(each.aid, Exports(each.name, each.aid, each.major)), each)
    classes = _by_name(packages.values())
    ordered = sorted(packages.values(), key=lambda each: each.name)
    return _HEADING + "".join(f"{line}\n" for each in ordered for line in _lines(each, classes))


def _members(cls: ExportedClass) -> dict[str, dict[int, Key]]:
    return {
        "static": cls.static_methods,
        "virtual": cls.virtual_methods,
        "static-field": cls.static_fields,
        "field": cls.instance_fields,
    }


def _by_name(packages: Iterable[Exports]) -> dict[str, ExportedClass]:
    return {cls.name: cls for package in packages for cls in package.classes.values()}


def _inherited(cls: ExportedClass, classes: Mapping[str, ExportedClass]) -> dict[int, Key]:
    if cls.is_interface or not cls.superclass:
        return {}
    above = classes[cls.superclass]
    return _inherited(above, classes) | above.virtual_methods


def _merge(package: Exports, version: Exports) -> None:
    if (package.name, package.major) != (version.name, version.major):
        raise ValueError(f"{version.name} has the AID of another package, or of another version")
    for token, new in version.classes.items():
        cls = package.classes.setdefault(token, new)
        cls.interfaces = tuple(sorted({*cls.interfaces, *new.interfaces}))
        agrees = (cls.name, cls.superclass) == (new.name, new.superclass)
        for known, added in zip(_members(cls).values(), _members(new).values(), strict=True):
            agrees &= all(known.setdefault(at, key) == key for at, key in added.items())
        if not agrees:
            raise ValueError(f"the versions of {new.name} do not agree on a token")


def _lines(package: Exports, classes: Mapping[str, ExportedClass]) -> Iterator[str]:
    yield f"\npackage {package.name} {package.aid.hex().upper()} {package.major}"
    for token, cls in sorted(package.classes.items()):
        head = ("interface" if cls.is_interface else "class", token, cls.name.rpartition("/")[2])
        above = (cls.superclass, *cls.interfaces) if cls.superclass else ()
        yield " ".join(map(str, (*head, *above)))
        for kind, members in _members(cls).items():
            inherited = _inherited(cls, classes) if kind == "virtual" else {}
            for at, key in sorted(members.items()):
                if inherited.get(at) != key:
                    yield f"    {kind} {at} {' '.join(key)}"


if __name__ == "__main__":
    print(table_of(read_exports(Path(each).read_bytes()) for each in sys.argv[1:]), end="")
