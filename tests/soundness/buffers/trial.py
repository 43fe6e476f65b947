"""Takes buffer programs through the oracle, the prover and the checker, and compares."""

import traceback
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from soundness.buffers.machine import Thrown
from soundness.buffers.oracle import observed_leak
from soundness.buffers.programs import generate
from soundness.containers.both import judge_packages
from soundness.generated.project import Project
from soundness.generated.trial import shrink
from soundness.generated.verdicts import Part, judge

from ifverifier.containers.classfile import read_inputs
from support.cases import lab
from support.java import jcardsim_jar
from support.lab import LabError

BATCH = 100


@dataclass(frozen=True)
class Result:
    program: Project
    leak: str | None
    """How it was seen to leak."""
    accepted: bool
    fault: str | None = None
    """What the product got wrong."""
    detail: str = ""


def trials(first, count, *, as_cap=False):
    """A result for each of so many seeds."""
    for start in range(first, first + count, BATCH):
        seeds = range(start, min(start + BATCH, first + count))
        yield from try_programs([generate(seed) for seed in seeds], as_cap=as_cap)


def try_programs(programs, *, as_cap=False):
    with TemporaryDirectory() as work:
        for program, part in zip(programs, build(programs, Path(work)), strict=True):
            yield _try(program, part, Path(work, program.name) if as_cap else None)


def shrunk(result, *, as_cap=False):
    """The result of a smallest program that goes wrong in the same way."""

    def outcome(each):
        return each.fault, bool(each.leak), each.accepted

    def keeps(program):
        try:
            return outcome(*try_programs([program], as_cap=as_cap)) == outcome(result)
        except (LabError, ValueError, Thrown):  # It no longer compiles, or cannot be installed.
            return False

    return next(try_programs([shrink(result.program, keeps)], as_cap=as_cap))


def build(programs, work):
    """The part to prove, for each program. Runs javac once."""
    sources = [source for program in programs for source in program.write(work / "sources")]
    lab().compile(sources, work / "classes", "8", [jcardsim_jar()])
    for program in programs:
        (policy := work / f"{program.name}.policy").write_text(program.policy)
        yield Part([work / "classes" / program.name], policy)


def _try(program, part, cap_folder):
    leak = observed_leak(read_inputs(part.folders).classes, program.policy)
    try:
        if cap_folder:
            return Result(program, leak, *judge_packages(part, cap_folder, leaks=bool(leak)))
        return Result(program, leak, *judge([part], leaks=bool(leak)))
    except Exception:
        return Result(program, leak, False, "crash", traceback.format_exc(limit=-3))
