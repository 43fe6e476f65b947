"""Plants one-line bugs in an applet's sources, one at a time, and asks `prove` about each."""

import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import ifverifier
from benchmarks.bench import Bench, Figures, joined, run
from benchmarks.programs import Sources
from ifverifier.errors import InputError

KINDS = {
    "encryption-deleted": "Encryption deleted",
    "encryption-halved": "Encryption of half the bytes",
    "encryption-conditional": "Encryption on a condition",
    "offset-moved": "Offset moved",
    "reply-too-long": "Reply too long",
    "wipe-removed": "Wipe removed",
    "wipe-halved": "Wipe of half the bytes",
    "check-removed": "Check removed",
    "check-inverted": "Check inverted",
    "flag-not-cleared": "Flag not cleared",
}
"""As in Bug.java, with their titles."""

Outcome = Literal["caught", "refused", "missed"]


class Draw(NamedTuple):
    seed: int = 0
    most: int = 10
    """Of each kind."""
    kinds: Sequence[str] = tuple(KINDS)


class _Proof(NamedTuple):
    findings: Counter[str]
    refusals: list[str]


def measure(
    bench: Bench, applet: Sources, draw: Draw, api: str = "", libraries: Sequence[Path] = ()
) -> Figures:
    """`api` is only for javac. The `libraries` are also analysed."""
    out = bench.folder()
    classpath = joined(api or bench.classpath("javacard"), *map(str, libraries))
    bugs = list(_plant(bench, applet.folders, draw, classpath, out))
    original = _prove(out / "original", applet.policies, libraries)
    if original.refusals:
        raise InputError(f"{applet.name}: cannot be analysed as it is: {original.refusals[0]}")
    for done, bug in enumerate(bugs, 1):
        bench.step(f"planted: {applet.name}, {bug['kind']} ({done} of {len(bugs)})")
        classes = shutil.copytree(out / "original", bench.folder(), dirs_exist_ok=True)
        shutil.copytree(out / bug.pop("folder"), classes, dirs_exist_ok=True)
        bug["outcome"], bug["said"] = _judge(original, classes, applet.policies, libraries)
        shutil.rmtree(classes)
    bugs.sort(key=lambda bug: (list(KINDS).index(bug["kind"]), bug["file"], bug["line"]))
    findings = original.findings.total()
    return {"name": applet.name, "seed": draw.seed, "original_findings": findings, "bugs": bugs}


def _plant(
    bench: Bench, folders: Iterable[Path], draw: Draw, classpath: str, out: Path
) -> Iterator[Figures]:
    files = []
    for folder in folders:
        if not (found := sorted(folder.rglob("*.java"))):
            raise InputError(f"{folder}: holds no Java source")
        files += found
    planter = bench.tool(sorted(Path(__file__).parent.glob("*.java")), "Planter")
    choice = [str(draw.seed), str(draw.most), ",".join(dict.fromkeys(draw.kinds))]
    for row in run([*planter, out, classpath, *choice, *files]).output.split("\n")[:-1]:
        folder_name, kind, sites, file, line, old, new = row.split("\t")
        place = {"file": file, "line": int(line), "old": old, "new": new}
        yield {"folder": folder_name, "kind": kind, "sites": int(sites), **place}


def _prove(classes: Path, policies: Sequence[Path], libraries: Sequence[Path]) -> _Proof:
    analysis = ifverifier.prove(classes, policy=policies, classpath=libraries, warn=lambda _: None)
    findings = (
        f"{each.place.file}:{each.place.line}: {each.kind}: {each.secret}, {each.target}"
        for finding in analysis.findings
        for each in (finding, *finding.alike)
    )
    refusals = [f"{each.class_name}: {each.reason}" for each in analysis.refusals]
    return _Proof(Counter(findings), refusals)


def _judge(
    original: _Proof, classes: Path, policies: Sequence[Path], libraries: Sequence[Path]
) -> tuple[Outcome, str]:
    """Only a new finding catches a bug. A policy that names a call which is gone also fails the
    build, but the analysis deserves no credit for that."""
    try:
        proof = _prove(classes, policies, libraries)
    except InputError as error:
        return "refused", str(error)
    if new := proof.findings - original.findings:
        return "caught", next(iter(new))
    return ("refused", proof.refusals[0]) if proof.refusals else ("missed", "")
