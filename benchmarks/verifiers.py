"""The CPU seconds that each verifier takes on a set of classes."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from benchmarks.bench import Bench, run
from ifverifier.containers.classfile import ClassFile, java_name
from ifverifier.images.statuses import Status
from ifverifier.loader.checker import HostChecker, Outcome
from ifverifier.loader.order import supertypes_first

_WARM_UP = 20


class NotAccepted(Exception):
    """There is no figure, since a verifier that stops early would look fast."""


class Linking(NamedTuple):
    define_seconds: float
    link_seconds: float
    failed: int


def require(outcome: Outcome, cls: ClassFile | None = None) -> None:
    """Assumptions may be left pending: a library need not come with all that it calls."""
    if outcome.status not in (Status.OK, Status.PENDING):
        raise NotAccepted(f"{outcome.status.name} for {java_name(cls.name) if cls else 'the set'}")


def checker(classes: Iterable[ClassFile], policy: bytes, rounds: int) -> float:
    """`ifv_load` for each class and then `ifv_verdict`, on empty dictionaries."""
    ordered, times = supertypes_first(classes), []
    for _ in range(rounds):
        host = HostChecker(policy)
        start = time.thread_time()
        outcomes = [host.load(cls.data) for cls in ordered] + [host.verdict()]
        times.append(time.thread_time() - start)
        for outcome, cls in zip(outcomes, [*ordered, None], strict=True):
            require(outcome, cls)
    return min(times)


def asm(bench: Bench, jar: Path) -> float:
    command = bench.peer("Asm", bench.classpath("asm"))
    return min(map(int, run([*command, jar, str(_WARM_UP + bench.rounds)]).output.split())) / 1e9


def linking(bench: Bench, jar: Path, classpath: str = "", *, verify: bool = True) -> Linking:
    """HotSpot, with a new class loader in each round."""
    option = f"-XX:{'+' if verify else '-'}BytecodeVerificationRemote"
    command = bench.peer("Link", classpath, "-XX:+UnlockDiagnosticVMOptions", option)
    lines = run([*command, jar, str(1 + bench.rounds)]).output.splitlines()
    define, link, failed = zip(*(map(int, line.split()) for line in lines), strict=True)
    return Linking(min(define) / 1e9, min(link) / 1e9, max(failed))
