"""Proves a large library, then verifies it with the checker, the Java loader, ASM and HotSpot."""

from pathlib import Path

from benchmarks import instructions, verifiers
from benchmarks.bench import Bench, Figures, afresh, bytecode_bytes, prove, run
from ifverifier.analyses.flow import section
from ifverifier.containers.classfile import ClassFile, read_inputs
from ifverifier.errors import InputError
from ifverifier.images.images import contracts_image, policy_image
from ifverifier.loader.order import supertypes_first


def measure(bench: Bench, jar: Path, release: Path | None = None) -> Figures:
    """A jar that is annotated already is not proved again. `release` is another checkout."""
    classes = _classes(jar)
    is_annotated = all(map(section.read, classes))
    annotated, proving = (classes, None) if is_annotated else _proved(bench, jar, classes)
    if proving and release:
        bench.step(f"library: proving with {release}")
        command = prove(jar.resolve(), [], bench.folder() / "proved.jar")
        proving["release_cpu_seconds"] = run(command, (0, 1), release).cpu_seconds
    floor, rounds = policy_image(None), 1 + bench.rounds
    bench.step("library: the checker")
    try:
        checker = verifiers.checker(annotated, floor, rounds)
    except verifiers.NotAccepted as error:
        raise InputError(f"{jar}: the checker says {error}") from error
    units = [cls.data for cls in supertypes_first(annotated)]
    count = instructions.total(bench, instructions.Load(contracts_image(), floor, units))
    bench.step("library: the Java loader")
    safe = verifiers.safe_linking(bench, annotated, floor, rounds)
    same = bench.jar(supertypes_first(classes))
    bench.step("library: ASM")
    asm = verifiers.asm(bench, same)
    bench.step("library: HotSpot")
    on, off = (verifiers.linking(bench, same, rounds, verify=verify) for verify in (True, False))
    return {
        "name": jar.resolve().stem,
        "classes": len(classes),
        "bytecode_bytes": bytecode_bytes(classes),
        "proving": proving,
        "checker_instructions": count,
        "checker_seconds": checker,
        "asm_seconds": asm.seconds,
        "asm_verify_seconds": asm.verify_seconds,
        "hotspot_seconds": on.seconds,
        "hotspot_verify_seconds": on.link_seconds - off.link_seconds,
        "hotspot_failed": on.failed,
        # It defines nothing if the library lacks a class that it calls.
        **({"loader_seconds": safe.seconds} if safe.failed <= on.failed else {}),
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
