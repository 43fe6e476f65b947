"""Proves a large library, then verifies it with the checker, ASM and HotSpot."""

from pathlib import Path

from benchmarks import verifiers
from benchmarks.bench import Bench, Figures, afresh, bytecode_bytes, prove, run
from ifverifier.analyses.flow import section
from ifverifier.containers.classfile import ClassFile, read_inputs
from ifverifier.errors import InputError
from ifverifier.images.images import policy_image


def measure(bench: Bench, jar: Path) -> Figures:
    """A jar that is annotated already is not proved again."""
    classes = _classes(jar)
    is_annotated = all(map(section.read, classes))
    annotated, proving = (classes, None) if is_annotated else _proved(bench, jar, classes)
    bench.step("library: the checker")
    try:
        checker = verifiers.checker(annotated, policy_image(None), bench.rounds)
    except verifiers.NotAccepted as error:
        raise InputError(f"{jar}: the checker says {error}") from error
    same = bench.jar(classes)
    bench.step("library: ASM")
    asm = verifiers.asm(bench, same)
    bench.step("library: HotSpot")
    on, off = (verifiers.linking(bench, same, verify=verify) for verify in (True, False))
    return {
        "name": jar.resolve().stem,
        "classes": len(classes),
        "bytecode_bytes": bytecode_bytes(classes),
        "proving": proving,
        "checker_seconds": checker,
        "asm_seconds": asm,
        "hotspot_seconds": on.link_seconds - off.link_seconds,
        "hotspot_failed": on.failed,
    }


def _classes(jar: Path) -> list[ClassFile]:
    return list(read_inputs([jar]).classes.values())


def _proved(bench: Bench, jar: Path, plain: list[ClassFile]) -> tuple[list[ClassFile], Figures]:
    bench.step(f"library: proving {len(plain):,} classes, which can take a minute")
    out = bench.folder() / "proved.jar"
    proving = afresh(run, prove(jar, [], out), (0, 1))
    if not out.exists():
        raise InputError(f"{jar}: the prover refuses it; `ifverifier prove` says why")
    annotated = _classes(out)
    before, after = (sum(len(cls.data) for cls in each) for each in (plain, annotated))
    return annotated, {
        "cpu_seconds": proving.cpu_seconds,
        "peak_bytes": proving.peak_bytes,
        "growth_percent": 100 * (after / before - 1),
    }
