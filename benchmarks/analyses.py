"""What each analysis costs on one program: in the certificate, in the prover and in the checker."""

import signal
import time
from collections import Counter
from pathlib import Path
from types import FrameType

import ifverifier
from benchmarks import instructions
from benchmarks.bench import Bench, Figures, afresh
from benchmarks.programs import Program
from benchmarks.proved import proved
from benchmarks.verifiers import NotAccepted
from ifverifier.certificate.format import Section
from ifverifier.errors import InputError

ANALYSES = [each.name.lower() for each in Section if each is not Section.PACKAGE]
_PACKAGE = Path(ifverifier.__file__).parent
_SAMPLED_SECONDS = 1.0
"""For each round."""


def measure(bench: Bench, program: Program) -> Figures:
    """Each cost by analysis. `shared` is what no one analysis causes."""
    _, load, bytecode_bytes, sizes = proved(bench, program)
    try:
        checker = instructions.by_part(bench, load)
    except NotAccepted as error:
        raise InputError(f"{program.name}: the checker says {error}") from error
    return {
        "name": program.name,
        "analyses": [*(name for name in ANALYSES if sizes[name]), "shared"],
        "bytecode_bytes": bytecode_bytes,
        "is_cap": load.is_cap,
        "certificate_bytes": dict(sizes),
        "prover_seconds": afresh(_prover_seconds, program, bench.rounds * _SAMPLED_SECONDS),
        "checker_instructions": dict(checker),
    }


def _prover_seconds(program: Program, duration: float) -> dict[str, float]:
    """Proves it again and again, and divides the least time by where a timer finds the prover."""
    samples, times = Counter[str](), list[float]()
    signal.signal(signal.SIGPROF, lambda _, frame: samples.update([_analysis_of(frame)]))
    while sum(times) < duration:
        start = time.thread_time()
        signal.setitimer(signal.ITIMER_PROF, 0.001, 0.001)
        ifverifier.prove(program.classes, policy=program.policies)
        signal.setitimer(signal.ITIMER_PROF, 0)
        times.append(time.thread_time() - start)
    return {name: min(times) * count / samples.total() for name, count in samples.items()}


def _analysis_of(frame: FrameType | None) -> str:
    """The nearest caller that lies in a folder with an analysis's name."""
    while frame:
        file = Path(frame.f_code.co_filename)
        if file.is_relative_to(_PACKAGE):
            for name in set(file.relative_to(_PACKAGE).parts).intersection(ANALYSES):
                return name
        frame = frame.f_back
    return "shared"
