"""Loads a set of classes into the checker of a target."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Protocol

from ifverifier.certificate.envelope import has_section
from ifverifier.certificate.format import Section
from ifverifier.containers.classfile import ClassFile, java_name
from ifverifier.images.statuses import Status
from ifverifier.loader import dictionary
from ifverifier.loader.checker import HostChecker, Outcome
from ifverifier.loader.floor import read_floor
from ifverifier.loader.order import supertypes_first
from ifverifier.loader.verdicts import AN_ENTRY, Verdict, advised, rejection

Progress = Callable[[int, int], None]

_EXPLAINED = 50
"""So many rejections also say what they conflict with, which takes reading the dictionaries."""


class Checker(Protocol):
    def load(self, data: bytes) -> Outcome: ...
    def verdict(self) -> Outcome: ...
    def image(self) -> bytes: ...


@contextmanager
def open_checker(
    verdict: Verdict, policy: bytes, classes: Iterable[ClassFile], image: bytes | None = None
) -> Iterator[Checker]:
    """The smallest checker of the verdict's target that will do for the policy and the classes.
    The verdict gets its floor, and a device's usage."""
    verdict.floor = read_floor(policy)
    if verdict.target == "host":
        yield HostChecker(policy, store=image)
        return
    from ifverifier.loader.device import DeviceChecker

    with DeviceChecker(verdict.target, policy, image, sections=sections_of(classes)) as device:
        yield device
        verdict.usage = device.usage()


def sections_of(classes: Iterable[ClassFile]) -> list[Section]:
    """Those that any of their certificates has."""
    return sorted({each for cls in classes for each in Section if has_section(cls, each)})


def load_all(
    checker: Checker,
    classes: Iterable[ClassFile],
    verdict: Verdict,
    *,
    present: Iterable[str] = (),
    progress: Progress | None = None,
) -> None:
    """Offers every class to a checker that holds those `present`, and notes what it says."""
    ordered, loaded = supertypes_first(classes), set(present)
    for done, cls in enumerate(ordered, 1):
        outcome = checker.load(cls.data)
        if outcome.status is Status.OK:
            loaded.add(cls.name)
            verdict.accepted.append(java_name(cls.name))
        else:
            explained = outcome.record and len(verdict.rejections) < _EXPLAINED
            image = checker.image() if explained else b""
            verdict.rejections.append(
                advised(rejection(outcome, image, cls, loaded), verdict.floor)
            )
        if progress:
            progress(done, len(ordered))
    outcome = checker.verdict()
    verdict.complete = outcome.status is Status.OK
    if outcome.status in (Status.PENDING, Status.LEAK):
        verdict.pending = dictionary.read(checker.image()).pending()
        if outcome.status is Status.LEAK:  # A library that was loaded before its applet.
            verdict.pending.append(AN_ENTRY)
    elif not verdict.complete:
        verdict.rejections.append(rejection(outcome, checker.image()))


def check_all(
    classes: Iterable[ClassFile], policy: bytes, target: str, progress: Progress | None = None
) -> Verdict:
    verdict, classes = Verdict(target), list(classes)
    with open_checker(verdict, policy, classes) as checker:
        load_all(checker, classes, verdict, progress=progress)
    return verdict
