"""A CAP file has lost its source's annotations, and its names too if it has no Debug component.
The class files that it was made of lend both. Their code is never analysed."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from ifverifier.containers.cap import Package, aids, link
from ifverifier.containers.cap.exports import Exports
from ifverifier.containers.cap.files import classes_near
from ifverifier.containers.cap.matching import OtherCode, names_from
from ifverifier.containers.cap.model import CapField, CapMethod
from ifverifier.containers.cap.unit import Source
from ifverifier.containers.classfile import ClassFile, Field, Method
from ifverifier.errors import InputError
from ifverifier.policy.annotations import PACKAGE
from ifverifier.program.names import java_name, package_of
from ifverifier.text import printable

Classes = Mapping[str, ClassFile]
Warn = Callable[[str], None]


def linked(
    sources: Sequence[Source], exports: Sequence[Exports], given: Classes, warn: Warn
) -> list[Package]:
    """The `given` classes must all be of use, lest they seem to have been analysed."""
    by_aid = {each.structure.aid: each for each in sources}
    packages, lenders = link(sources, exports), dict[bytes, list[Classes]]()
    for aid in [each.aid for each in packages]:
        (package,) = (each for each in packages if each.aid == aid)
        has_names = package.source.structure.has_debug
        near = classes_near(package.source, PACKAGE if has_names else "")
        lenders[aid] = [*_by_package(given), *_by_package(near)]
        # Linking passes a method's name on to its overrides, which a second round can then match.
        for _ in () if has_names or package.missing else range(2):
            by_aid[aid], lenders[aid] = _with_names(package, lenders[aid], warn)
            if not (names := by_aid[aid].names):
                break
            packages = link(list(by_aid.values()), exports)
            (package,) = (each for each in packages if each.aid == aid)
            if len(names.methods) == sum(bool(method.code) for _, method in package.members):
                break
    for package in packages:
        own = (each for each in lenders[package.aid] if _package(each) == package.name)
        _annotate(package, next(own, {}))
    for classes in _by_package(given):
        if all(_package(classes) != each.name for each in packages):
            cause = "class files are not analysed together with CAP files, and this one is in none"
            raise InputError(f"{next(iter(classes.values())).origin}: {cause}")
    return packages


def _with_names(
    package: Package, candidates: list[Classes], warn: Warn
) -> tuple[Source, list[Classes]]:
    """Returns the classes that fit too, if any do."""
    is_nameless = package.name == aids.name_of(package.aid)
    for classes in candidates:
        if _package(classes) == package.name or (is_nameless and _package(classes)):
            try:
                return package.source._replace(names=names_from(package, classes)), [classes]
            except OtherCode as cause:
                if not is_nameless:
                    first = next(iter(classes.values())).origin
                    message = f"it was not converted from {first} and the classes beside it"
                    warn(printable(f"{package.origin}: {message} ({cause}), so they lend nothing"))
    return package.source, []


def _annotate(package: Package, classes: Classes) -> None:
    """To pass over a `@Secret` that has no place would prove less than its author thinks."""
    for name, file in classes.items():
        cls = package.classes.get(name)
        converted: list[CapField | CapMethod] = [*cls.fields, *cls.methods] if cls else []
        own = {(each.name, each.descriptor): each for each in converted}
        members: list[Field | Method] = [*file.fields, *file.methods]
        for member in members if file.mentions(PACKAGE) else ():
            ours = tuple(a for a in member.annotations if (a.class_name or "").startswith(PACKAGE))
            if ours and (member.name, member.descriptor) not in own:
                raise InputError(
                    f"{package.origin}: {file.origin} annotates {java_name(name)}.{member.name},"
                    " which is not found here; convert those classes again, with -debug"
                )
            if ours:
                own[member.name, member.descriptor].lent = ours


def _package(classes: Classes) -> str:
    return package_of(next(iter(classes))).removesuffix("/")


def _by_package(classes: Classes) -> list[Classes]:
    found: dict[str, dict[str, ClassFile]] = defaultdict(dict)
    for name, cls in classes.items():
        found[package_of(name)][name] = cls
    return list(found.values())
