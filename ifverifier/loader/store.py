"""Loads classes into a store, and unloads them. A change takes effect whole or not at all."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace

from ifverifier import __version__
from ifverifier.containers.classfile import ClassFile, java_name, symbols_of
from ifverifier.errors import InputError
from ifverifier.images.images import NO_FLOOR
from ifverifier.images.statuses import Status
from ifverifier.loader import dictionary
from ifverifier.loader.batch import Progress, load_all, open_checker
from ifverifier.loader.card import Card
from ifverifier.loader.checker import HostChecker
from ifverifier.loader.order import supertypes_first
from ifverifier.loader.storefile import Store
from ifverifier.loader.survey import missing_services, survey
from ifverifier.loader.verdicts import Rejection, StoreVerdict
from ifverifier.program.symbols import ClassSymbol

Classes = Mapping[str, ClassFile]

_CONFLICTS = ("BAD_ASSUMPTION", "BAD_LABEL")


def named(names: Iterable[str], held: Classes, origin: str) -> set[str]:
    """The held classes that Java names stand for: a class with its nested ones, or a package."""
    chosen: set[str] = set()
    for name in names:
        matches = {one for one in held if _covers(name, one)}
        if not matches:
            raise InputError(f"{origin}: holds no class or package named {name}")
        chosen |= matches
    return chosen


def _covers(name: str, internal: str) -> bool:
    package, _, simple = internal.rpartition("/")
    prefix = java_name(package) + "." if package else ""
    if name + "." == prefix:
        return True
    nesting = name.removeprefix(prefix).replace(".", "$") + "$"
    return name.startswith(prefix) and (simple + "$").startswith(nesting)


def change(
    store: Store,
    held: Classes,
    arriving: Classes,
    leaving: set[str],
    target: str,
    progress: Progress | None = None,
) -> tuple[StoreVerdict, Store]:
    """The checker's verdict on a change, and the store to keep if that is `ok`."""
    verdict = StoreVerdict(target, unloaded=sorted(map(java_name, leaving)))
    staying = {name: cls for name, cls in held.items() if name not in leaving}
    new = {name: cls for name, cls in arriving.items() if name not in staying}
    rivals = [arriving[name] for name in staying if name in arriving]
    verdict.already_loaded = [java_name(c.name) for c in rivals if c.data == held[c.name].data]
    offered = [*new.values(), *(cls for cls in rivals if cls.data != held[cls.name].data)]
    aside = {java_name(name) for name in store.set_aside if name in staying}
    # The dictionaries lack what is set aside, so the checker would let another take its name.
    usurpers = [cls for cls in offered if java_name(cls.name) in aside]
    offered = [cls for cls in offered if java_name(cls.name) not in aside]

    maker = f"{target} {__version__}".encode()
    image = None
    if store.maker == maker and not (leaving or aside):
        image = _extend(store, staying, offered, verdict, progress)
    if image is None:
        image = _replay(store, staying, offered, verdict, progress)
    verdict.accepted = [name for name in verdict.accepted if _internal(name) not in staying]
    _set_aside(aside, verdict)
    for cls in usurpers:
        reason = "the store keeps a class of that name; unload it in the same command"
        verdict.rejections.append(Rejection(java_name(cls.name), Status.DUPLICATE.name, reason))
    if gone := leaving - new.keys():
        verdict.rejections += _dependants(gone, verdict, staying)
    card = {**staying, **new}
    survey(card, verdict)
    if leaving:
        verdict.rejections += unserved(Card(held), verdict, staying)
    if verdict.rejections:
        verdict.broken = _broken(store, staying, new, {cls.name for cls in offered}, verdict)
    kept = tuple(cls.data for cls in supertypes_first(card.values()))
    names = tuple(sorted(_internal(each.class_name or "") for each in verdict.set_aside))
    return verdict, replace(store, maker=maker, image=image, classes=kept, set_aside=names)


def _set_aside(names: set[str], verdict: StoreVerdict) -> None:
    """These classes were rejected before the change, so they do not stand in its way. Nothing may
    run while the store has one."""
    verdict.set_aside = [each for each in verdict.rejections if each.class_name in names]
    verdict.rejections = [each for each in verdict.rejections if each.class_name not in names]
    verdict.complete &= not verdict.set_aside


def floor_of(store: Store) -> bytes:
    """To the checker no policy means the default floor, which an old store's classes never met."""
    return store.policy or NO_FLOOR


def _extend(
    store: Store,
    staying: Classes,
    offered: list[ClassFile],
    verdict: StoreVerdict,
    progress: Progress | None,
) -> bytes | None:
    """Loads on top of the cached dictionaries, unless the checker cannot use them."""
    classes = [*staying.values(), *offered]
    with open_checker(verdict, floor_of(store), classes, store.image) as checker:
        if checker.verdict().status is Status.BAD_STORE:
            return None
        load_all(checker, offered, verdict, present=staying, progress=progress)
        return checker.image()


def _replay(
    store: Store,
    staying: Classes,
    offered: list[ClassFile],
    verdict: StoreVerdict,
    progress: Progress | None,
) -> bytes:
    """Loads everything into fresh dictionaries. What stays may extend what is offered."""
    # What is set aside comes last, or a conflict with it would be blamed on another class.
    classes = sorted([*staying.values(), *offered], key=lambda cls: cls.name in store.set_aside)
    with open_checker(verdict, floor_of(store), classes) as checker:
        load_all(checker, classes, verdict, progress=progress)
        return checker.image()


def _dependants(gone: set[str], verdict: StoreVerdict, staying: Classes) -> Iterator[Rejection]:
    """The classes that stay, and whose assumptions about those that are gone are pending again."""
    reopened = gone.intersection(map(_owner, verdict.pending))
    for cls in staying.values() if reopened else ():
        names = {each.name for each in symbols_of(cls).of_kind(ClassSymbol)}
        if needed := sorted(map(java_name, reopened & names)):
            reason = f"it stays loaded, and depends on {', '.join(needed)}"
            yield Rejection(java_name(cls.name), "IN_USE", reason)


def unserved(before: Card, verdict: StoreVerdict, staying: Container[str]) -> Iterator[Rejection]:
    """The classes that stay, and would lose the last provider of a service that they call."""
    already = {each.service for each in missing_services(before)}
    for each in verdict.missing_services:
        for user in each.users:
            if each.service not in already and _internal(user) in staying:
                reason = f"it stays loaded, and no applet would provide {each.service}"
                yield Rejection(user, "IN_USE", reason)


def _broken(
    store: Store, staying: Classes, new: Classes, offered: set[str], verdict: StoreVerdict
) -> list[str]:
    """The checker stops at a class's first conflict. So it is asked again with the newcomers
    first, and then rejects each class that assumes something else of them."""
    broken = {_internal(each.class_name or "") for each in verdict.rejections} - offered
    if staying and any(each.status in _CONFLICTS for each in verdict.rejections):
        checker = HostChecker(floor_of(store))
        for cls in supertypes_first([*new.values(), *staying.values()]):
            outcome = checker.load(cls.data)
            if outcome.status.name not in _CONFLICTS:
                continue
            if outcome.constant is not None:
                broken.add(cls.name)
            elif outcome.record:  # Its own supertype, which had to come first, may be the one.
                said = dictionary.read(checker.image()).explain(outcome.record)
                broken.update(name for name in staying if said.startswith(f"{java_name(name)} "))
    return sorted(java_name(name) for name in broken.difference(store.set_aside) if name in staying)


def _owner(key: str) -> str:
    """The class in a dictionary's key, such as `talk.A.foo(I)I`, whose descriptor has no dot."""
    return _internal(key.rpartition(".")[0])


def _internal(name: str) -> str:
    return name.replace(".", "/")
