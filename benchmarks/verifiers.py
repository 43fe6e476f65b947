"""The CPU seconds that each verifier takes on a set of classes."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from benchmarks.bench import PEERS, Bench, Command, joined, run
from ifverifier import api
from ifverifier.containers.classfile import ClassFile, java_name
from ifverifier.images.statuses import Status
from ifverifier.loader.checker import HostChecker, Outcome
from ifverifier.loader.jvm import JAR
from ifverifier.loader.order import supertypes_first

_ASM_WARM_UP = 20


class NotAccepted(Exception):
    """There is no figure, since a verifier that stops early would look fast."""


class Asm(NamedTuple):
    verify_seconds: float
    seconds: float
    """With parsing."""


class Linking(NamedTuple):
    link_seconds: float
    seconds: float
    """With defining, and with checking if the loader does that."""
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


def asm(bench: Bench, jar: Path) -> Asm:
    command = bench.peer("Asm", bench.classpath("asm"))
    rounds = _numbers([*command, jar, str(_ASM_WARM_UP + bench.rounds)])
    return Asm(min(verify for _, verify in rounds) / 1e9, min(map(sum, rounds)) / 1e9)


def linking(
    bench: Bench, jar: Path, rounds: int, classpath: str = "", *, verify: bool = True
) -> Linking:
    """HotSpot, with a new class loader in each round."""
    option = f"-XX:{'+' if verify else '-'}BytecodeVerificationRemote"
    command = bench.peer("Link", classpath, "-XX:+UnlockDiagnosticVMOptions", option)
    return _linking([*command, jar, str(rounds)])


def safe_linking(
    bench: Bench, classes: Iterable[ClassFile], policy: bytes, rounds: int, classpath: str = ""
) -> Linking:
    """The same in a new SafeClassLoader."""
    loader, floor = bench.once(JAR, lambda: _loader(bench)), bench.folder() / "policy.bin"
    floor.write_bytes(policy)
    sources = [PEERS / "SafeLink.java", PEERS / "Link.java"]
    command = bench.tool(sources, "SafeLink", joined(str(loader), classpath))
    return _linking([*command, bench.jar(supertypes_first(classes)), str(rounds), floor])


def _loader(bench: Bench) -> Path:
    api.images(output=(folder := bench.folder()), jvm=True)
    return folder / JAR


def _linking(command: Command) -> Linking:
    rounds = _numbers(command)
    return Linking(
        min(link for _, link, _ in rounds) / 1e9,
        min(define + link for define, link, _ in rounds) / 1e9,
        max(failed for _, _, failed in rounds),
    )


def _numbers(command: Command) -> list[list[int]]:
    return [list(map(int, line.split())) for line in run(command).output.splitlines()]
