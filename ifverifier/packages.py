"""Decides which packages make up the program, when a command is given CAP files or load files."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ifverifier.certificate.envelope import outline_in
from ifverifier.containers.cap import Package, aids, link, packages_of
from ifverifier.containers.cap.carriers import DoesNotFit, with_certificate, without_certificate
from ifverifier.containers.cap.cursor import Malformed
from ifverifier.containers.cap.exports import Exports
from ifverifier.containers.cap.files import (
    CardFile,
    card_files_in,
    is_card_file,
    read_card_file,
    source_of,
)
from ifverifier.containers.cap.linking import naming
from ifverifier.containers.cap.output import lay_out, write_packages
from ifverifier.containers.cap.structure import Structure
from ifverifier.containers.cap.unit import Source
from ifverifier.containers.classfile import Bundle, ClassFile, parse, read_inputs
from ifverifier.containers.classfile.inputs import is_signature
from ifverifier.containers.classfile.sources import Sources
from ifverifier.errors import InputError
from ifverifier.lending import linked
from ifverifier.paths import real
from ifverifier.platform import platform
from ifverifier.policy import Policy
from ifverifier.program.names import java_name
from ifverifier.program.supertypes import Direct

Classes = Mapping[str, ClassFile]
Warn = Callable[[str], None]


@dataclass
class CardBundle(Bundle):
    """Its classes are those of the packages among the inputs."""

    libraries: dict[str, ClassFile] = field(default_factory=dict)
    export_files: list[Exports] = field(default_factory=list)
    other_paths: list[Path] = field(default_factory=list)
    """The files that were read, and are not those packages."""

    @property
    def packages(self) -> list[Package]:
        return packages_of(self.classes.values())


def are_packages(inputs: Iterable[Path]) -> bool:
    """Whether any input is a card's file, or a folder of them."""
    return any(map(_card_paths, inputs))


def read_packages(
    inputs: Sequence[Path],
    classpath: Sequence[Path] = (),
    warn: Warn = lambda _: None,
    *,
    output: Path | None = None,
    embed: bool | None = None,
) -> CardBundle:
    """Class files among the inputs only lend their names. If `embed` is given, the packages are to
    be proved: they lose any old certificate, and get room for an embedded one if it is true."""
    sources, inputs = Sources(), list({real(each): each for each in inputs}.values())
    earlier = real(output) if output and real(output) not in map(real, inputs) else None

    def read(paths: Iterable[Path]) -> list[CardFile]:
        distinct = {real(each): each for each in paths}
        return [read_card_file(each, sources, outline_in) for each in distinct.values()]

    def given(path: Path) -> list[Path]:
        inside = _card_paths(path) if path.is_dir() else []
        return [p for p in inside if earlier not in (real(p), *real(p).parents)] or _card_paths(
            path
        )

    own = read(each for path in inputs for each in given(path))
    others = read(each for path in classpath for each in _card_paths(path, with_classes=True))
    wanted = {each.content.structure.aid: each for each in own if isinstance(each.content, Source)}
    if not wanted:
        raise InputError(f"{own[0].path}: an export file has no code; give the CAP file")
    files = [each for each in own if isinstance(each.content, Source)]
    if embed is not None:
        files = [each._replace(content=_prepared(each.content, embed)) for each in files]
    for each in others:  # As in Java, the first of a name counts.
        if isinstance(each.content, Source) and each.content.structure.aid not in map(_aid, files):
            files.append(each)
    bundle = CardBundle(
        export_files=[each.content for each in own + others if isinstance(each.content, Exports)],
        other_paths=[each.path for each in own + others if each not in wanted.values()],
    )
    plain = [each for each in inputs if not _card_paths(each)]
    lent = read_inputs(plain, classpath=classpath).classes if plain else {}
    codes = [each.content for each in files if isinstance(each.content, Source)]
    for package in linked(codes, bundle.export_files, lent, warn):
        if platform().is_platform(f"{package.name}/"):
            raise InputError(
                f"{package.origin}: package {java_name(package.name)} is the card's own"
            )
        (bundle.classes if package.aid in wanted else bundle.libraries).update(package.classes)
        signed = filter(is_signature, package.source.structure.components.others)
        bundle.signatures += (
            f"{package.origin}!/{each}" for each in signed if package.aid in wanted
        )
    bundle.classes = dict(sorted(bundle.classes.items()))
    return bundle


def reread(files: Mapping[str, bytes], like: Classes, libraries: Classes) -> dict[str, ClassFile]:
    """The classes that proving made of those `like`, from each one's class file or CAP file."""
    if not (files and packages_of(like.values())):
        return {name: parse(data, name) for name, data in files.items()}
    proved = [
        source_of(files[next(iter(each.classes))], each.origin, outline_in)._replace(
            names=each.source.names
        )
        for each in packages_of(like.values())
    ]
    everything = packages_of([*like.values(), *libraries.values()])
    vendors = [each for package in everything for each in package.vendors]
    again = link([*proved, *(each.source for each in packages_of(libraries.values()))], vendors)
    return {name: cls for each in again for name, cls in each.classes.items() if name in files}


def write_proved(bundle: CardBundle, files: Mapping[str, bytes], out: Path) -> None:
    """`files` has the proved CAP file for each class."""
    packages = bundle.packages
    proved = [source_of(files[next(iter(p.classes))], p.origin, outline_in) for p in packages]
    paths = lay_out(packages, out, bundle.other_paths)
    write_packages(packages, [each.structure.components for each in proved], paths)


def require_imports(bundle: Bundle, statements: Policy) -> dict[str, Direct[str]]:
    """A proof needs the code of each import, or else the word that it is the outside world.
    Returns the supertypes of the classes of those that are."""
    if not isinstance(bundle, CardBundle):
        return {}
    is_platform = platform().with_outside(statements.outside_packages).is_platform
    inputs, stubs = bundle.packages, dict[str, Direct[str]]()
    imported = {aid for each in inputs for aid in each.imports}
    for package in reversed(packages_of([*bundle.classes.values(), *bundle.libraries.values()])):
        if package not in inputs and package.aid not in imported:
            continue
        if is_platform(f"{package.name}/"):
            cause = "is `outside`, so give its export file, and not its CAP file"
            raise InputError(f"{package.origin}: package {java_name(package.name)} {cause}")
        if package not in inputs and package.certificate is not None:
            continue
        imported.update(package.imports)
        for aid in package.missing:
            raise InputError(
                f"{package.origin}: it imports package {aids.spelt(aid)}; put that CAP file on the"
                " class path, or its export file if the card has it built in"
            )
        for vendor in package.vendors:
            if not is_platform(f"{vendor.name}/"):
                name = java_name(vendor.name)
                raise InputError(
                    f"{package.origin}: it imports {name}, and an export file does not tell what"
                    f" that does; give its CAP file, or add `outside {name};` to the policy"
                )
            stubs |= {c.name: (c.superclass, c.interfaces) for c in vendor.classes.values()}
    return stubs


def _aid(file: CardFile) -> bytes:
    assert isinstance(file.content, Source)
    return file.content.structure.aid


def _card_paths(path: Path, *, with_classes: bool = False) -> list[Path]:
    """A folder with class files is a folder of those, in which a CAP file is refused."""
    if not path.is_dir():
        return [path] if is_card_file(path) else []
    found, has_classes = card_files_in(path)
    return found if with_classes or not has_classes else []


def _prepared(source: Source | Exports, embed: bool) -> Source:
    """Embedding moves the static fields, and a certificate speaks of them as they will be."""
    assert isinstance(source, Source)
    with naming(source.origin):
        structure = without_certificate(source.structure)
        for custom in structure.directory.customs.values():
            cause = "which may hold code that cannot be analysed; remove it"
            raise Malformed(f"it has the custom component {aids.spelt(custom.aid)}, {cause}")
        try:
            if embed:
                structure = Structure(with_certificate(structure, b"", embed=True))
        except DoesNotFit as cause:
            raise InputError(f"{source.origin}: {cause}") from None
    return source._replace(structure=structure)
