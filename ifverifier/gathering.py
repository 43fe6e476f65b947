"""Decides which of the classes that a command is given make up the program."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from ifverifier.certificate.envelope import certificates
from ifverifier.containers.classfile import Bundle, ClassFile, parse, read_library
from ifverifier.containers.classfile.inputs import some
from ifverifier.errors import InputError
from ifverifier.platform import platform
from ifverifier.policy import Policy
from ifverifier.program.names import java_name
from ifverifier.program.supertypes import Direct
from ifverifier.text import printable

Classes = Mapping[str, ClassFile]


def read_class_path(paths: Iterable[Path]) -> Classes:
    """As in Java, the first class of a name counts."""
    found: dict[str, ClassFile] = {}
    for path in dict.fromkeys(paths):
        found = read_library(path) | found
    return dict(sorted(found.items()))


def libraries_of(found: Classes, inputs: Classes, statements: Policy) -> Classes:
    """An input hides a library's class of its name. A platform class has its contract instead."""
    is_platform = platform().with_outside(statements.outside_packages).is_platform
    return {n: cls for n, cls in found.items() if n not in inputs and not is_platform(n)}


def stubs_of(classes: Classes, statements: Policy) -> dict[str, Direct[str]]:
    """The supertypes of those that stand for a class of the platform with no contract."""
    wider = platform().with_outside(statements.outside_packages)
    stubs = (
        cls for name, cls in classes.items() if wider.is_platform(name) and not wider.get(name)
    )
    return {cls.name: (cls.super_name, cls.interfaces) for cls in stubs}


def leave_out_platform(
    bundle: Bundle, statements: Policy | None, warn: Callable[[str], None]
) -> None:
    """A device runs its own platform classes, so a copy among the inputs tells nothing."""
    is_platform = platform().with_outside((statements or Policy()).outside_packages).is_platform
    strays: dict[str, list[str]] = {}
    for name in list(filter(is_platform, bundle.classes)):
        strays.setdefault(name.rpartition("/")[0], []).append(bundle.leave_out(name))
    for package, origins in strays.items():
        whose = "the platform's" if platform().is_platform(f"{package}/") else "`outside`"
        cause = f"left out, as package {java_name(package)} is {whose}"
        if not bundle.classes:
            raise InputError(f"{some(origins)}: {cause}, and no other class is left")
        warn(printable(f"{some(origins)}: {cause}"))


def has_certificate(cls: ClassFile) -> bool:
    return bool(certificates(cls))


def is_proved(data: bytes) -> bool:
    """Whether a file is a class that `prove` wrote."""
    try:
        return has_certificate(parse(data, ""))
    except InputError:
        return False
