"""Takes random applets through the monitor, the prover and the checker, and compares."""

import traceback
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from soundness.access import monitor
from soundness.access.programs import Program, generate

from ifverifier.containers.classfile import read_inputs
from ifverifier.images.images import policy_image
from ifverifier.loader.checker import Status
from ifverifier.platform import platform
from ifverifier.policy import bind, read_policy
from ifverifier.prover.analysis import analyse
from support.cases import lab, load_all
from support.java import jcardsim_jar
from support.twins import Twins

BATCH = 200


@dataclass(frozen=True)
class Result:
    program: Program
    broken: dict
    """For each rule that was seen broken, the steps that break it."""
    accepted: bool
    fault: str | None = None
    """What the product got wrong."""
    detail: str = ""


def trials(first, count):
    """A result for each of so many seeds."""
    for start in range(first, first + count, BATCH):
        programs = [generate(seed) for seed in range(start, min(start + BATCH, first + count))]
        with TemporaryDirectory() as work:
            build(programs, Path(work))
            yield from (_try(program, Path(work)) for program in programs)


def build(programs, work):
    """Runs javac once. Each program's source, policy and classes go in its package's folder."""
    for program in programs:
        (work / program.package).mkdir()
        (work / program.package / "Card.java").write_text(program.text)
        (work / program.package / "card.policy").write_text(program.policy)
    sources = [work / program.package / "Card.java" for program in programs]
    lab().compile(sources, work, "8", [jcardsim_jar()])


def _try(program, work):
    broken = monitor.broken_rules(program.rules, monitor.traces(work, program.package))
    try:
        return Result(program, broken, *judge(work / program.package, broken))
    except Exception:
        return Result(program, broken, False, "crash", traceback.format_exc(limit=-3))


def judge(folder, broken):
    """Whether the program is accepted; and what went wrong, and how, if anything did."""
    classes, policy = read_inputs([folder]).classes, read_policy([folder / "card.policy"])
    rules = bind(policy, classes, platform(), strict=True)
    analysis = analyse(classes, {}, rules)
    findings = analysis.findings
    if analysis.refusals or any(each.kind != "access" for each in findings):
        return False, "not analysed", str(analysis.refusals or findings)
    if broken and not findings:
        return True, "missed by the prover", str(broken)

    # The checker is offered the classes even if there are findings: it must see them for itself.
    for floor in (rules, None):
        rejected, outcome = load_all(Twins(policy_image(floor)), analysis.classes)
        accepted = outcome.status == Status.OK
        detail = f"{'with' if floor else 'without'} the floor, on {rejected}: {outcome}"
        if accepted and broken:
            return True, "missed by the checker", f"{detail}; {broken}"
        if accepted == bool(findings):
            return accepted, "disagreement", f"{len(findings)} findings; {detail}"
    return not findings, None, ""
