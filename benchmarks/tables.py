"""Measures one row of the talk's two tables."""

import time
import tracemalloc
from collections import Counter
from statistics import mean

from benchmarks import talk, verifiers
from benchmarks.bench import Bench, Figures, afresh
from benchmarks.programs import Program
from benchmarks.verifiers import NotAccepted, require
from ifverifier.analyses.flow import section
from ifverifier.certificate.envelope import opened
from ifverifier.certificate.format import Section
from ifverifier.containers.classfile import ClassFile, parse, read_inputs
from ifverifier.errors import InputError
from ifverifier.images.images import policy_image
from ifverifier.loader.device import DeviceChecker
from ifverifier.loader.order import supertypes_first
from ifverifier.platform import platform
from ifverifier.policy import Rules, bind, read_policy
from ifverifier.prover.analysis import analyse
from ifverifier.prover.findings import Analysis

KB = 1024
_WARM_UP = 100
"""Rounds, until the JIT has compiled a loader's own code."""


def measure(bench: Bench, program: Program, *, avr: bool = True, loader: bool = True) -> Figures:
    """A figure that cannot be had is left out, and `notes` says why."""
    classes, rules = bound(program)
    analysis = analyse(classes, {}, rules)
    notes: list[str] = []
    row: Figures = {"name": program.name, "talk": talk.figures(program.name), "notes": notes}
    row |= {"classes": len(classes), "methods": analysis.methods}
    row["initial_kb"] = sum(len(cls.data) for cls in classes.values()) / KB
    rounds, jar = _WARM_UP + bench.rounds, bench.jar(supertypes_first(classes.values()))
    plain = verifiers.linking(bench, jar, rounds, program.classpath)
    if plain.failed:
        notes.append(f"the JVM cannot link {plain.failed} of the classes")
    else:
        row["plain_load_ms"] = 1000 * plain.seconds
    policy = policy_image(rules) if program.policies else policy_image(None)
    try:
        proved = annotated(analysis)
        row |= _prover(bench, program, analysis) | _sizes(proved, row["initial_kb"])
        verifiers.checker(proved, policy, 1)
    except NotAccepted as error:
        notes.append(f"not accepted: {error}")
        return row
    if loader and not plain.failed:
        safe = verifiers.safe_linking(bench, proved, policy, rounds, program.classpath)
        if safe.failed:
            notes.append("an assumption is pending, so the loader defines nothing")
        else:
            row["safe_load_ms"] = 1000 * safe.seconds
    try:
        if avr:
            row |= _on_avr(annotated(analyse(classes, {}, rules, target="avr")), policy)
    except (NotAccepted, InputError) as error:
        notes.append(f"not measured on the AVR: {error}")
    return row


def bound(program: Program) -> tuple[dict[str, ClassFile], Rules]:
    classes = read_inputs([program.classes]).classes
    return classes, bind(read_policy(program.policies), classes, platform(), strict=True)


def annotated(analysis: Analysis) -> list[ClassFile]:
    for refusal in analysis.refusals:
        raise NotAccepted(f"the prover refuses {refusal.class_name}, as {refusal.reason}")
    return supertypes_first(parse(data, name) for name, data in analysis.classes.items())


def _prover(bench: Bench, program: Program, analysis: Analysis) -> Figures:
    average, maximum = afresh(_analysis_memory, program)
    return {
        "findings": len(analysis.findings),
        "class_iterations": analysis.class_iterations,
        "bytecode_iterations": analysis.bytecode_iterations,
        "analysis_s": min(afresh(_analysis_time, program) for _ in range(bench.rounds)),
        "prover_average_kb": average / KB,
        "prover_maximum_kb": maximum / KB,
    }


def _analysis_time(program: Program) -> float:
    classes, rules = bound(program)
    start = time.process_time()
    analyse(classes, {}, rules)
    return time.process_time() - start


def _analysis_memory(program: Program) -> tuple[float, int]:
    classes, rules = bound(program)
    samples: list[int] = []

    def sample(_done: int, _total: int) -> None:
        samples.append(tracemalloc.get_traced_memory()[0])

    tracemalloc.start()
    analyse(classes, {}, rules, progress=sample)
    peak = tracemalloc.get_traced_memory()[1]
    return mean(samples or [peak]), peak


def _sizes(proved: list[ClassFile], initial_kb: float) -> Figures:
    parts: Counter[str] = Counter()
    for cls in proved:
        others = sum(len(data) for tag, data in _sections(cls).items() if tag is not Section.FLOW)
        parts.update(section.sizes(cls), others=others)
        parts["policy"] -= others
    annotated_kb = sum(len(cls.data) for cls in proved) / KB
    return {
        "annotated_kb": annotated_kb,
        "growth_percent": 100 * (annotated_kb / initial_kb - 1),
        **{f"{part}_percent": 100 * size / KB / initial_kb for part, size in parts.items()},
    }


def _sections(cls: ClassFile) -> dict[Section, bytes]:
    envelope = opened(cls)
    return envelope.sections if envelope else {}


def _on_avr(proved: list[ClassFile], policy: bytes) -> Figures:
    """A board knows only its deepest stack ever, so each class gets a new one, programmed with
    the dictionaries so far."""
    sections = {tag for cls in proved for tag in _sections(cls)}
    with DeviceChecker("avr", policy, sections=sections) as device:
        image = device.image()
    peaks, cycles = [], 0
    for cls in [*proved, None]:
        with DeviceChecker("avr", policy, image, sections=sections) as device:
            start = device.board.clock
            require(device.load(cls.data) if cls else device.verdict(), cls)
            cycles += device.board.clock - start
            peaks.append(device.board.peak_ram)
            image = device.image()
    return {
        "checker_average_kb": mean(peaks[:-1]) / KB,
        "checker_maximum_kb": max(peaks) / KB,
        "avr_ram_bytes": max(peaks),
        "avr_cycles": cycles,
    }
