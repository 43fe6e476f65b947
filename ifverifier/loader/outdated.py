"""Gives the checker classes of format 1, which it does not read, with new certificates."""

import hashlib
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import replace

from ifverifier.analyses.flow.lattice import Level
from ifverifier.certificate.format import Role
from ifverifier.containers.classfile import ClassFile, java_name, parse
from ifverifier.images.images import NO_FLOOR
from ifverifier.images.statuses import Status
from ifverifier.loader.batch import Progress
from ifverifier.loader.checker import HostChecker
from ifverifier.loader.floor import level_of, methods_with
from ifverifier.loader.order import supertypes_first
from ifverifier.loader.store import change, named
from ifverifier.loader.storefile import Store
from ifverifier.loader.verdicts import Rejection, StoreVerdict, Verdict
from ifverifier.migration import is_outdated
from ifverifier.policy import Policy

Classes = Mapping[str, ClassFile]

_FOR_INPUTS = "`ifverifier prove -o` writes format 2, which a device needs"
_FOR_STORE = "the new proofs replace the old when the store is written"


class Renewer:
    """For one command. It proves at no lower a level than the floor, which would reject that."""

    def __init__(
        self,
        floor: bytes,
        policy: Policy | None,
        target: str,
        warn: Callable[[str], None],
        progress: Progress | None = None,
    ) -> None:
        self._floor, self._policy, self._target = floor, policy, target
        self._warn, self._progress = warn, progress
        self._renewed: set[str] = set()
        self._refused: dict[str, str] = {}
        self._originals: dict[str, str] = {}

    def inputs(self, classes: Classes, others: Classes) -> Classes:
        return self._renew(classes, others, _FOR_INPUTS)

    def change(
        self, store: Store, origin: str, arriving: Classes, unload: Iterable[str]
    ) -> tuple[StoreVerdict, Store]:
        """As `store.change`, where the store or the inputs may have format 1."""
        held = {cls.name: cls for cls in (parse(data, origin) for data in store.classes)}
        leaving = named(unload, held, origin)
        store, stored = self.store(store, held)
        staying = {name: cls for name, cls in stored.items() if name not in leaving}
        inputs = self.arrivals(arriving, store, staying)
        verdict, after = change(store, stored, inputs, leaving, self._target, self._progress)
        after = self.remembering(after, {**staying, **inputs}, leaving)
        self.report(verdict)
        return verdict, after

    def store(self, store: Store, held: Classes) -> tuple[Store, Classes]:
        """The store with new certificates. Those that its floor now rejects are set aside."""
        old = {name for name, cls in held.items() if is_outdated(cls)}
        if not old:
            return store, held
        held = self._renew(held, {}, _FOR_STORE)
        checker, ordered = HostChecker(self._floor), supertypes_first(held.values())
        aside = [cls.name for cls in ordered if checker.load(cls.data).status is not Status.OK]
        classes = tuple(cls.data for cls in ordered)
        upgraded = replace(store, maker=b"", classes=classes, set_aside=tuple(sorted(aside)))
        return self.remembering(upgraded, held), held

    def arrivals(self, arriving: Classes, store: Store, staying: Classes) -> Classes:
        """A class that the store once took, byte for byte, is the one that it holds."""
        known = {
            name: staying[name]
            for name, cls in arriving.items()
            if name in staying and store.originals.get(name) == _digest(cls)
        }
        return self.inputs({**arriving, **known}, staying)

    def remembering(self, store: Store, classes: Classes, leaving: Container[str] = ()) -> Store:
        """Notes which class of format 1 each of the store's `classes` came from."""
        originals = {name: each for name, each in store.originals.items() if name not in leaving}
        originals |= self._originals
        self._originals = {}
        return replace(store, originals={n: originals[n] for n in originals if n in classes})

    def report(self, verdict: Verdict) -> None:
        verdict.proved_again = sorted(map(java_name, self._renewed))
        verdict.rejections = list(map(self.explained, verdict.rejections))
        if isinstance(verdict, StoreVerdict):
            verdict.set_aside = list(map(self.explained, verdict.set_aside))

    def explained(self, rejection: Rejection) -> Rejection:
        cause = self._refused.get(rejection.class_name or "")
        if cause is None or rejection.status != Status.BAD_VERSION.name:
            return rejection
        reason = f"it has certificate format 1, and cannot be proved again: {cause}"
        return replace(rejection, reason=reason)

    def _renew(self, classes: Classes, others: Classes, advice: str) -> Classes:
        if not any(map(is_outdated, classes.values())):
            return classes
        from ifverifier.migration.renewal import Terms, renew

        floor = self._floor
        level = Level.EXPLICIT if floor == NO_FLOOR else level_of(floor)
        sources, sinks = methods_with(floor, Role.SOURCE), methods_with(floor, Role.SINK)
        terms = Terms(self._policy, level, self._target, sources=sources, sinks=sinks)
        renewal = renew(classes, others, terms, self._progress)
        if renewal.classes:
            self._warn(renewal.notice(advice))
        self._renewed.update(renewal.classes)
        self._refused |= {java_name(name): cause for name, cause in renewal.refused.items()}
        self._originals |= {n: _digest(classes[n]) for n in renewal.classes if n not in others}
        return {**classes, **renewal.classes}


def _digest(cls: ClassFile) -> str:
    return hashlib.sha256(cls.data).hexdigest()
