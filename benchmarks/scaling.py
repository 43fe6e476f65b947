"""`prove` on one copy of the workloads, and on ten copies in one run."""

import re
from pathlib import Path

from benchmarks.bench import PEERS, Bench, Figures, bytecode_bytes, javac, prove, run
from benchmarks.programs import WORKLOADS
from ifverifier.containers.classfile import read_inputs

COPIES = 10


def measure(bench: Bench) -> Figures:
    sources, classes, empty = bench.folder(), bench.folder(), bench.folder()
    policies = [_copy(sources, f"copy{number}") for number in range(COPIES)]
    run(javac([sources], classes))
    run(["javac", "-d", empty, PEERS / "Empty.java"])
    # The ratio divides by the difference of the two short runs, so they are made more often.
    return {
        "empty": _proving(bench, empty, [], times=3),
        "one": _proving(bench, classes / "copy0", policies[0], times=3),
        "ten": _proving(bench, classes, [policy for copy in policies for policy in copy]),
    }


def _copy(sources: Path, package: str) -> list[Path]:
    """Copies each workload into a package under `package`, and returns the copies' policies."""
    for file in WORKLOADS.glob("*/*"):
        name = file.parent.name
        mention = rf"(?<=^package ){name}\b" if file.suffix == ".java" else rf"\b{name}(?=\.[A-Z])"
        copy = sources / package / name / file.name
        copy.parent.mkdir(parents=True, exist_ok=True)
        text = re.sub(mention, f"{package}.{name}", file.read_text("utf-8"), flags=re.MULTILINE)
        copy.write_text(text, "utf-8")
    return sorted((sources / package).glob("*/*.policy"))


def _proving(bench: Bench, classes: Path, policies: list[Path], times: int = 1) -> Figures:
    size = bytecode_bytes(read_inputs([classes]).classes.values())
    command = prove(classes, policies, bench.folder() / "proved.jar")
    return {"bytecode_bytes": size, **bench.best(command, times=times)}
