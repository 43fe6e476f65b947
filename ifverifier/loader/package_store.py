"""A `--store` of packages. A change takes effect whole or not at all.

The store keeps each package with its names, and its policy by names. The floor by tokens holds only
for one build of each package, so every change compiles it again, and loads an empty card.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple, replace
from typing import Any

from ifverifier.certificate.envelope import outline_in
from ifverifier.containers.cap import Package, aids, link
from ifverifier.containers.cap.exports import ExportedClass, Exports
from ifverifier.containers.cap.files import source_of
from ifverifier.containers.cap.notes import ClassNote, Local, Note, Notes
from ifverifier.containers.cap.unit import Source
from ifverifier.containers.classfile import Bundle, java_name
from ifverifier.errors import InputError
from ifverifier.images.statuses import Status
from ifverifier.loader.batch import Progress
from ifverifier.loader.card import Card
from ifverifier.loader.packages import load_packages
from ifverifier.loader.store import floor_of, unserved
from ifverifier.loader.storefile import Store
from ifverifier.loader.verdicts import Rejection, StoreVerdict
from ifverifier.packages import CardBundle


def _held(store: Store, origin: str) -> list[Package]:
    try:
        pairs = zip(store.classes, store.card.get("packages", ()), strict=True)
        sources = [_source(data, origin, *noted) for data, noted in pairs]
        return link(sources, _export_files(store))
    except (LookupError, TypeError, ValueError):
        raise InputError(f"{origin}: the store is damaged or cut short") from None


def _named(names: Iterable[str], held: Sequence[Package], origin: str) -> list[Package]:
    """By their Java names, or by their AIDs."""
    chosen = []
    for name in names:
        aid = name.removeprefix("aid_").upper()
        found = [each for each in held if name == _name(each) or aid == aids.spelt(each.aid)]
        if not found:
            is_class = any(name in map(java_name, each.classes) for each in held)
            cause = "; a card deletes a whole package, and not one class" * is_class
            raise InputError(f"{origin}: holds no package named {name}{cause}")
        chosen += found
    return chosen


def change_packages(
    store: Store,
    origin: str,
    inputs: Bundle,
    unload: Iterable[str],
    target: str,
    progress: Progress | None = None,
) -> tuple[StoreVerdict, Store]:
    """The checker's verdict on a change, and the store to keep if that is `ok`."""
    inputs = inputs if inputs.classes else CardBundle()
    if not isinstance(inputs, CardBundle) or (store.classes and not store.card):
        kinds = ("CAP files", "class files")[:: 1 if store.card else -1]
        raise InputError(f"{origin}: the store holds {kinds[0]}, so it takes no {kinds[1]}")
    held, arriving, export_files = _held(store, origin), inputs.packages, inputs.export_files
    leaving = _named(unload, held, origin)
    verdict = StoreVerdict(target, unloaded=sorted(_class_names(leaving)))
    staying = {each.aid: each for each in held if each not in leaving}
    new = [each for each in arriving if each.aid not in staying]
    for each in (each for each in arriving if each.aid in staying):
        if each.load_file == staying[each.aid].load_file:
            verdict.already_loaded += _class_names([each])
        else:
            reason = "the store holds another package of that AID; unload it in the same command"
            verdict.rejections.append(Rejection(_name(each), Status.DUPLICATE.name, reason))
    gone = [each for each in leaving if all(each.aid != other.aid for other in new)]
    for each in staying.values():
        if needed := [_name(other) for other in gone if other.aid in each.imports]:
            reason = f"it stays loaded, and depends on {', '.join(needed)}"
            verdict.rejections.append(Rejection(_name(each), Status.IN_USE.name, reason))
    floor = floor_of(store)
    described = [*{each.aid: each for each in (*_export_files(store), *export_files)}.values()]
    card = link([each.source for each in (*staying.values(), *new)], described)
    refused, verdict.rejections = verdict.rejections, []
    loaded = load_packages(card, floor, described, verdict, progress)
    stays = [each for each in card if each.aid in staying]
    verdict.accepted = _class_names(each for each in loaded if each not in stays)
    blamed = {each.class_name for each in refused}
    verdict.rejections = refused + [r for r in verdict.rejections if r.class_name not in blamed]
    if leaving:
        before = Card({name: cls for each in held for name, cls in each.classes.items()})
        verdict.rejections += unserved(before, verdict, {n for each in stays for n in each.classes})
    verdict.broken = sorted(_class_names(each for each in stays if each not in loaded))
    return verdict, _keeping(store, card, described)


def _name(package: Package) -> str:
    return java_name(package.name)


def _class_names(packages: Iterable[Package]) -> list[str]:
    return [java_name(name) for each in packages for name in each.classes]


# What the load files do not say is kept as JSON.


def _keeping(store: Store, card: Sequence[Package], described: Sequence[Exports]) -> Store:
    noted = {
        "packages": [
            (each.source.structure.components.folder, _flat_notes(each.source.names))
            for each in card
        ],
        "export_files": [_flat_exports(each) for each in described],
    }
    files = tuple(each.source.structure.components.load_file(whole=True) for each in card)
    as_read = json.loads(json.dumps(noted)) if card else {}
    return replace(store, maker=b"", image=b"", classes=files, card=as_read)


def _source(data: bytes, origin: str, folder: str | None, notes: Any) -> Source:
    source = source_of(data, origin, outline_in)
    source.structure.components = replace(source.structure.components, folder=folder)
    return source._replace(names=_notes(*_frozen(notes)) if notes else None)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _flat_notes(notes: Notes | None) -> list[Any]:
    values = vars(notes).values() if notes else ()
    return [[*each.items()] if isinstance(each, dict) else each for each in values]


def _notes(package: str | None, classes: Any, *rest: Any) -> Notes:
    def note(fields: Any) -> Note:
        return Note._make(fields)._replace(locals=tuple(map(Local._make, fields[-1])))

    *members, constants, abstract = rest
    methods, of_interfaces, fields, statics = ({at: note(n) for at, n in each} for each in members)
    named = {at: ClassNote._make((*each[:-1], tuple(map(note, each[-1])))) for at, each in classes}
    return Notes(package, named, methods, of_interfaces, fields, statics, dict(constants), abstract)


def _flat_exports(exports: Exports) -> list[Any]:
    classes = [
        (token, *([*each.items()] if isinstance(each, dict) else each for each in astuple(cls)))
        for token, cls in exports.classes.items()
    ]
    return [exports.name, exports.aid.hex(), exports.major, classes]


def _export_files(store: Store) -> list[Exports]:
    def cls(name: str, is_interface: bool, above: str | None, faces: Any, *tables: Any) -> Any:
        return ExportedClass(name, is_interface, above, faces, *map(dict, tables))

    return [
        Exports(name, bytes.fromhex(aid), major, {each[0]: cls(*each[1:]) for each in classes})
        for name, aid, major, classes in _frozen(store.card.get("export_files", []))
    ]
